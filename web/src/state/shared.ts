// A value that outlives the components that show it.

import { useLayoutEffect, useState } from "preact/hooks";

export class Shared<T> {
  private listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    this.listeners.forEach((listener) => listener());
  }

  /** Reads it, and draws the calling component again when it changes. */
  use(): T {
    const [, setSeen] = useState<{ value: T }>();
    useLayoutEffect(() => {
      const listener = (): void => setSeen({ value: this.value });
      this.listeners.add(listener);
      return () => void this.listeners.delete(listener);
    }, [this]);
    return this.value;
  }
}
