// Messages for the whole page.

import { Shared } from "./shared";

/** These stay until they are dismissed. */
export const warnings = new Shared<string[]>([]);
/** This goes by itself. */
export const toast = new Shared("");

const TOAST_MS = 2500;
let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function warn(text: string): void {
  if (!warnings.value.includes(text)) warnings.set([...warnings.value, text]);
}

export function dismiss(text: string): void {
  warnings.set(warnings.value.filter((other) => other !== text));
}

export function tell(text: string): void {
  toast.set(text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.set(""), TOAST_MS);
}
