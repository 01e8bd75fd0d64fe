// Lists that are kept in the browser. Each is stored as {"version": 1, "items": [...]}.

import { warn } from "./notices";
import { Shared } from "./shared";

const VERSION = 1;

export class StoredList<T> extends Shared<T[]> {
  /** What could not be read is never written over. */
  private isReadOnly = false;
  private hasWarned = false;

  constructor(
    private key: string,
    private what: string,
    private isSound: (item: unknown) => item is T,
  ) {
    super([]);
    this.load();
    // Another tab may change it.
    addEventListener("storage", (event) => event.key === key && this.load());
  }

  save(items: T[]): void {
    this.set(items);
    if (this.isReadOnly) return;
    try {
      localStorage.setItem(this.key, JSON.stringify({ version: VERSION, items }));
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
    if (text === null) return;
    const { version, items } = parsed(text);
    if (version === VERSION && Array.isArray(items) && items.every(this.isSound)) {
      this.set(items);
    } else if (typeof version === "number" && version > VERSION) {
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

function parsed(text: string): { version?: unknown; items?: unknown } {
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
