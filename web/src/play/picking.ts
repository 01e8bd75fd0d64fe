// A choice that is made by tapping dice or tiles.

import type { Choice } from "../engine/protocol";

function count(faces: string[], face: string): number {
  return faces.filter((other) => other === face).length;
}

function holds(option: Choice, faces: string[]): boolean {
  return faces.every((face) => count(faces, face) <= count(option.pieces, face));
}

export class Picking {
  constructor(
    private options: Choice[],
    /** The face of each piece, or nothing for one that is out of play. */
    private faces: (string | undefined)[],
    private picked: number[],
    private onChange: (picked: number[]) => void,
  ) {}

  get pickedFaces(): string[] {
    return this.picked.flatMap((piece) => this.faces[piece] ?? []);
  }

  /** The option that the picked pieces are, or -1. */
  get option(): number {
    return this.options.findIndex(
      (option) => option.pieces.length === this.picked.length && holds(option, this.pickedFaces),
    );
  }

  has(piece: number): boolean {
    return this.picked.includes(piece);
  }

  canToggle(piece: number): boolean {
    const face = this.faces[piece];
    return (
      this.has(piece) ||
      (face !== undefined && this.options.some((option) => holds(option, [...this.pickedFaces, face])))
    );
  }

  /** A digit picks one more piece with that face, or else puts those back. 0 stands for 10 too. */
  actionFor(key: string): (() => void) | undefined {
    if (key === "backspace") return () => this.onChange(this.picked.slice(0, -1));
    if (!/^\d$/.test(key)) return undefined;
    const alike = this.faces.flatMap((face, piece) =>
      face === key || (key === "0" && face === "10") ? piece : [],
    );
    const more = alike.find((piece) => !this.has(piece) && this.canToggle(piece));
    return () =>
      this.onChange(
        more === undefined ? this.picked.filter((piece) => !alike.includes(piece)) : [...this.picked, more],
      );
  }

  toggle(piece: number): void {
    if (this.has(piece)) this.onChange(this.picked.filter((other) => other !== piece));
    else if (this.canToggle(piece)) this.onChange([...this.picked, piece]);
  }
}
