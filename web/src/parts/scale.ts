// Where a chart's values fall on the screen, and which of them get a label.

export interface Tick {
  at: number;
  label: string;
}

export class Scale {
  constructor(
    readonly low: number,
    readonly high: number,
    private from: number,
    private to: number,
  ) {}

  place(value: number): number {
    return this.from + ((value - this.low) / (this.high - this.low || 1)) * (this.to - this.from);
  }

  valueAt(place: number): number {
    return this.low + ((place - this.from) / (this.to - this.from)) * (this.high - this.low);
  }

  get unit(): number {
    return Math.abs(this.place(1) - this.place(0));
  }

  /** Round numbers about `room` pixels apart, or the names of those places. */
  ticks(room: number, names: string[], areWhole: boolean): Tick[] {
    const rough = (this.high - this.low || 1) / Math.max(1, Math.abs(this.to - this.from) / room);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = Math.max(
      areWhole ? 1 : 0,
      power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10),
    );
    const first = Math.ceil(this.low / step);
    return Array.from({ length: Math.max(0, Math.floor(this.high / step) - first + 1) }, (_, at) => {
      const value = (first + at) * step;
      return { at: this.place(value), label: nameOf(value, names) };
    });
  }
}

export function nameOf(value: number, names: string[]): string {
  if (names.length > 0) return names[value] ?? "";
  return (value + 0).toLocaleString("en", Number.isInteger(value) ? {} : { maximumSignificantDigits: 4 });
}
