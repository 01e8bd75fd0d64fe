// Games in progress, each as its seed and its moves. The engine plays them again after a reload.

import type { Arrangement, Move } from "../engine/protocol";
import { hasStrings, StoredList } from "../state/storage";

const MAX_KEPT = 20;

/** A person's moves, each with all that followed from it, so that an undo takes back the whole of that. */
export type Turns = Move[][];

export interface GameRecord {
  key: string;
  seed: string;
  turns: Turns;
}

function isARecord(item: unknown): item is GameRecord {
  return hasStrings(item, "key", "seed") && Array.isArray(item.turns) && item.turns.every(Array.isArray);
}

export const records = new StoredList("mudlark.games", "games", isARecord);

/** Hints, names and who is the computer can all change in the middle of a game. */
export function keyOf({ game, players, end }: Arrangement, linkedSeed: string | undefined): string {
  return JSON.stringify([game, players.length, players.length > 0 && end, linkedSeed ?? null]);
}

export function keepRecord(record: GameRecord): void {
  records.save([record, ...records.value.filter((other) => other.key !== record.key)].slice(0, MAX_KEPT));
}
