// Opening an assignment file, with the rule file that it may name.
import { textOf } from "../parts/dropping";
import { gameIn, routeTo } from "../state/choices";
import { go, route } from "../state/navigation";
import { warn } from "../state/notices";
import type { Screen } from "../state/route";

export function isAnAssignmentFile({ name }: File): boolean {
  return /\.toml(\.txt)?$/i.test(name);
}

/** A rule file alone goes with the assignment file that is open. */
export async function openAssignment(files: File[], screen: Screen): Promise<void> {
  const [file, ruleFile] = [
    files.find(isAnAssignmentFile),
    files.find(({ name }) => /\.rhai(\.txt)?$/i.test(name)),
  ];
  const open = gameIn(route.value);
  if (!file && !(ruleFile && open.assignment))
    return warn("An assignment file's name ends in .toml. Paste a run into its box, or drop it on Check.");
  const [assignment, rules] = [
    file ? await textOf(file) : open.assignment,
    ruleFile && (await textOf(ruleFile)),
  ];
  if (assignment !== undefined)
    go(
      routeTo(screen, { name: file?.name ?? open.name, assignment, rules, set: [] }).with({
        rng: route.value.get("rng"),
      }),
    );
}
