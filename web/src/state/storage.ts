// Lists that are kept in the browser. Each is stored as {"version": N, "items": [...]}.

import { warn } from "./notices";
import { Shared } from "./shared";

/** Makes an item of the next version from one of the version before. */
type Migration = (item: unknown, place: number) => unknown;

export class StoredList<T> extends Shared<T[]> {
  /** What could not be read is never written over. */
  private isReadOnly = false;
  private hasWarned = false;
  private lastSeen?: string;

  constructor(
    private key: string,
    private what: string,
    private isSound: (item: unknown) => item is T,
    private migrations: Migration[] = [],
  ) {
    super([]);
    this.load();
    // Another tab may change it, even while this one is frozen.
    addEventListener("storage", (event) => event.key === key && this.load());
    addEventListener("pageshow", () => this.load());
  }

  private get version(): number {
    return this.migrations.length + 1;
  }

  /** It is read again first, so that nothing of another tab's is written over. */
  update(change: (items: T[]) => T[]): void {
    this.load();
    const items = change(this.value);
    this.set(items);
    if (this.isReadOnly) return;
    try {
      const text = JSON.stringify({ version: this.version, items });
      localStorage.setItem(this.key, text);
      this.lastSeen = text;
      this.hasWarned = false;
    } catch {
      if (!this.hasWarned)
        warn(
          `This browser's storage is full or blocked, so your ${this.what} will last only until this page is closed.`,
        );
      this.hasWarned = true;
    }
  }

  private load(): void {
    const text = this.read();
    if (text === null || text === this.lastSeen) return;
    this.lastSeen = text;
    const { version, items } = parsed(text);
    const isKnown =
      typeof version === "number" && version >= 1 && version <= this.version && Array.isArray(items);
    const latest =
      isKnown &&
      this.migrations.slice(version - 1).reduce((all: unknown[], migrate) => all.map(migrate), items);
    if (latest && latest.every(this.isSound)) {
      this.set(latest);
    } else if (typeof version === "number" && version > this.version) {
      this.isReadOnly = true;
      warn(
        `Your saved ${this.what} are from a later version of mudlark. They are left as they are, and changes here will not be saved.`,
      );
    } else {
      this.setAside(text);
    }
  }

  private read(): string | null {
    try {
      return localStorage.getItem(this.key);
    } catch {
      return null;
    }
  }

  private setAside(text: string): void {
    const aside = `${this.key}.damaged`;
    try {
      localStorage.setItem(aside, text);
      localStorage.removeItem(this.key);
    } catch {
      this.isReadOnly = true;
    }
    warn(
      `Your saved ${this.what} are damaged, and cannot be opened. They are kept in the browser's storage, as ${this.isReadOnly ? this.key : aside}.`,
    );
  }
}

/** The fields of some JSON, of which there are none if it is damaged. */
export function parsed(text: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return {};
  }
}

export function hasStrings<K extends string>(
  item: unknown,
  ...keys: K[]
): item is Record<K, string> & Record<string, unknown> {
  return (
    typeof item === "object" &&
    item !== null &&
    keys.every((key) => typeof (item as Record<string, unknown>)[key] === "string")
  );
}
