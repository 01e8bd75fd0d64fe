// The rule files that have been written here.

import { hasStrings, StoredList } from "./storage";

export interface Draft {
  name: string;
  text: string;
}

/** The one last changed comes first. */
export const drafts = new StoredList<Draft>("mudlark.drafts", "drafts", (item): item is Draft =>
  hasStrings(item, "name", "text"),
);

export function draftNamed(name: string): Draft | undefined {
  return drafts.value.find((draft) => draft.name === name);
}

export function keepDraft(draft: Draft): void {
  drafts.save([draft, ...drafts.value.filter((other) => other.name !== draft.name)]);
}

export function deleteDraft(name: string): void {
  drafts.save(drafts.value.filter((draft) => draft.name !== name));
}

/** A file name under which this text would replace no other draft. */
export function freeName(wanted: string, text?: string): string {
  const stem = wanted.replace(/\.rhai$/i, "").trim() || "my-game";
  for (let number = 1; ; number++) {
    const name = number === 1 ? `${stem}.rhai` : `${stem}-${number}.rhai`;
    const taken = draftNamed(name);
    if (!taken || taken.text === text) return name;
  }
}
