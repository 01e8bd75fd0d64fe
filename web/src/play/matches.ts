// Matches, each as its seed and its moves, which the engine plays again after a reload.
import type { Arrangement, Move } from "../engine/protocol";
import { freshSeed } from "../state/choices";
import { hasStrings, parsed, StoredList } from "../state/storage";

const MAX_KEPT = 100;

export interface Match {
  id: string;
  seed: string;
  start: Arrangement;
  /** What one Undo takes back: a person's move, with all that followed from it. The first is what came before any. */
  steps: Move[][];
  /** How many of those stand. The rest can be redone. */
  done: number;
  /** The faces so far of a roll of real dice. */
  half_roll?: string;
  /** The match that "New game" left for this one; and the one that an Undo of "New game" left for this. */
  previous?: string;
  next?: string;
  /** For the list of matches. */
  standings?: string;
  is_over?: boolean;
  /** From version 1, where a game had no names and was found by its settings, until an address with those opens it. */
  key?: string;
}

export function newMatch(start: Arrangement): Match {
  return { id: freshSeed() + freshSeed(), seed: freshSeed(), start, steps: [[]], done: 1 };
}

export function hasBegun({ steps }: Match): boolean {
  return steps.some((step) => step.length > 0);
}

export function movesOf({ steps, done }: Match): Move[] {
  return steps.slice(0, done).flat();
}

export function changesIn(moves: Move[]): Arrangement[] {
  return moves.flatMap((move) => (typeof move === "object" && "change" in move ? move.change : []));
}

export function arrangementOf(match: Match): Arrangement {
  return changesIn(movesOf(match)).at(-1) ?? match.start;
}

export function withStep(match: Match, move: Move): Match {
  return {
    ...match,
    steps: [...match.steps.slice(0, match.done), [move]],
    done: match.done + 1,
    next: undefined,
  };
}

/** For a move that goes with the one before it. */
export function withSequel(match: Match, move: Move): Match {
  return {
    ...match,
    steps: [...match.steps.slice(0, match.done - 1), [...(match.steps[match.done - 1] ?? []), move]],
  };
}

/** Changes with no move between them are one change, so that what is typed on the way, such as the 5 of 500, does nothing. */
export function withChange(match: Match, change: Arrangement): Match {
  const last = match.steps[match.done - 1] ?? [];
  const replacesTheLast = match.done > 1 && last.length === 1 && changesIn(last).length === 1;
  return withStep(replacesTheLast ? { ...match, done: match.done - 1 } : match, { change });
}

function isAnArrangement(item: unknown): boolean {
  if (!hasStrings(item) || !hasStrings(item.game, "name") || !Array.isArray(item.players)) return false;
  const { rules = "", assignment = "", set } = item.game;
  return (
    hasStrings({ rules, assignment }, "rules", "assignment") &&
    Array.isArray(set) &&
    set.every((setting) => Array.isArray(setting) && hasStrings(setting, "0", "1")) &&
    item.players.every((player) => hasStrings(player, "name")) &&
    (item.against === undefined || hasStrings(item.against, "name")) &&
    (item.end === undefined || hasStrings(item.end, "kind", "number"))
  );
}

/** As far as the page itself relies on it. The engine checks the rest. */
export function isAMatch(item: unknown): item is Match {
  if (!hasStrings(item, "id", "seed") || typeof item.done !== "number" || !Array.isArray(item.steps))
    return false;
  const isAMove = (move: unknown): boolean =>
    typeof move === "string" || (hasStrings(move) && (!("change" in move) || isAnArrangement(move.change)));
  return (
    isAnArrangement(item.start) && item.steps.every((step) => Array.isArray(step) && step.every(isAMove))
  );
}

/** There, a game's `key` was the JSON of its rules, its number of players, its ending, and its link's seed. */
function fromVersion1(item: unknown, place: number): unknown {
  if (!hasStrings(item, "key", "seed") || !Array.isArray(item.turns)) return item;
  const { 0: game, 1: count, 2: end } = parsed(item.key);
  const players = Array.from({ length: Math.min(Number(count), 100) }, (_, id) => ({
    id,
    name: "",
    is_computer: false,
  }));
  const steps = [[], ...(item.turns as unknown[])];
  return {
    id: `${item.seed}-${place}`,
    seed: item.seed,
    start: { game, players, end: end || undefined },
    steps,
    done: steps.length,
    key: item.key,
  };
}

/** The one last played comes first. */
export const matches = new StoredList("mudlark.games", "games", isAMatch, [fromVersion1]);

/** Past the limit, the oldest that is over or was never begun goes, or else the oldest of all. */
export function keepMatch(match: Match): void {
  matches.update((all) => {
    const others = all.filter((other) => other.id !== match.id);
    const oldestFirst = others.slice(1).reverse();
    const dropped =
      others.length < MAX_KEPT
        ? undefined
        : (oldestFirst.find((other) => other.is_over || !hasBegun(other)) ?? oldestFirst[0]);
    return [match, ...others.filter((other) => other !== dropped)];
  });
}
