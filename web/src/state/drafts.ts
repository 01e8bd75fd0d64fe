// The rule files that have been written here.

import { hasStrings, StoredList } from "./storage";

export interface Draft {
  name: string;
  text: string;
  /** Whether this very text has been saved as a file, or was opened from one. */
  is_in_a_file?: boolean;
}

/** The one last changed comes first. */
export const drafts = new StoredList<Draft>("mudlark.drafts", "drafts", (item): item is Draft =>
  hasStrings(item, "name", "text"),
);

export function draftNamed(name: string): Draft | undefined {
  return drafts.value.find((draft) => draft.name === name);
}

export function keepDraft(draft: Draft): void {
  // Unless it is asked not to, a browser may clear a site's storage by itself. One on plain http cannot be asked.
  if (!draftNamed(draft.name))
    void (navigator.storage as StorageManager | undefined)?.persist().catch(() => false);
  drafts.update((all) => [draft, ...all.filter((other) => other.name !== draft.name)]);
}

export function deleteDraft(name: string): void {
  drafts.update((all) => all.filter((draft) => draft.name !== name));
}

/** A file name under which this text would replace no other draft. */
export function freeName(wanted: string, text?: string): string {
  const stem = wanted.replace(/(\.rhai)?(\.txt)?$/i, "").trim() || "my-game";
  for (let number = 1; ; number++) {
    const name = number === 1 ? `${stem}.rhai` : `${stem}-${number}.rhai`;
    const taken = draftNamed(name);
    if (!taken || taken.text === text) return name;
  }
}
