// Messages for the whole page.

import { Shared } from "./shared";

/** These stay until they are dismissed. */
export const warnings = new Shared<{ text: string; undo?: () => void }[]>([]);
/** This goes by itself. */
export const toast = new Shared("");

const TOAST_MS = 2500;
let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function warn(text: string, undo?: () => void): void {
  warnings.set([...warnings.value.filter((other) => other.text !== text), { text, undo }]);
}

export function dismiss(text: string): void {
  warnings.set(warnings.value.filter((other) => other.text !== text));
}

export function tell(text: string): void {
  toast.set(text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.set(""), TOAST_MS);
}
