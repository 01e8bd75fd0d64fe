// A browser runs WebAssembly at half speed until it has seen which parts are busy, and all workers share what it learns.
// So a spare worker shows it, while the user is still reading their first answer.

import { Lane } from "./lane";
import { oddsOf, type AboutOdds } from "./protocol";

/** One for each part of the solver: long fractions, a series, primes, floats, a pool, a rule file, and two players. */
const EXERCISES: AboutOdds[] = [
  oddsOf({ name: "mud-strict", set: [["dice", "70"]] }),
  oddsOf({ name: "craps", set: [] }, ["losses=150"]),
  oddsOf({ name: "craps", set: [] }, ["down=120", "up=120"]),
  oddsOf({ name: "casino-craps", set: [] }, ["down=5"]),
  oddsOf({ name: "40d40kh20", set: [] }),
  oddsOf({ name: "shut-the-box", set: [] }),
  { ask: "best", game: { name: "pig", set: [["target", "25"]] } },
];

let hasBegun = false;

/** Works only the first time that it is called. */
export async function warmUp(): Promise<void> {
  if (hasBegun) return;
  hasBegun = true;
  const spare = new Lane();
  for (const exercise of EXERCISES) await spare.ask({ ...exercise, form: "report" });
  spare.endWorker();
}
