// One game at the table: its moves, the computer's pace, and undo.

import { useEffect, useMemo, useState } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import type { Arrangement, Move, Problem, ViewModel } from "../engine/protocol";
import { useAnswer, type Working } from "../engine/use-answer";
import { freshSeed } from "../state/choices";
import { type GameRecord, keepRecord, keyOf, records, type Turns } from "./records";

/** Long enough to see what the computer rolled. */
const COMPUTER_MS = 1000;

export interface GameInPlay {
  scene?: ViewModel;
  seed: string;
  /** Changes with each roll on show, so that the dice tumble again. */
  rolls: number;
  work: Working;
  /** Why the last move was refused. */
  slip?: Problem;
  isReady: boolean;
  canUndo: boolean;
  move: (move: Move) => void;
  /** A move that goes with the one before it. */
  followWith: (move: Move) => void;
  undo: () => void;
  startAgain: () => void;
}

function isARoll(move: Move): boolean {
  return move === "roll" || (typeof move === "object" && "enter" in move);
}

export function useGame(arrangement: Arrangement, linkedSeed: string | undefined): GameInPlay {
  const key = keyOf(arrangement, linkedSeed);
  const fresh = useMemo((): GameRecord => ({ key, seed: linkedSeed ?? freshSeed(), turns: [] }), [key]);
  const record = records.use().find((kept) => kept.key === key) ?? fresh;
  const [slip, setSlip] = useState<Problem>();
  const moves = record.turns.flat();
  const work = useAnswer(queues.table, { ask: "play", ...arrangement, seed: record.seed, moves });
  const isSameGame = work.answered && keyOf(work.answered, linkedSeed) === key;
  const scene = isSameGame ? work.value : undefined;
  const isReady = scene !== undefined && !work.isBusy && !work.problem && !work.wasStopped;
  const keep = (turns: Turns, seed = record.seed): void => {
    setSlip(undefined);
    keepRecord({ key, seed, turns });
  };
  const followWith = (move: Move): void =>
    keep([...record.turns.slice(0, -1), [...(record.turns.at(-1) ?? []), move]]);

  useEffect(() => {
    if (!isReady || !scene.is_computers_turn) return;
    const timer = setTimeout(
      () => followWith(scene.wants.kind === "roll" ? "roll" : "computer_chooses"),
      COMPUTER_MS,
    );
    return () => clearTimeout(timer);
  }, [isReady, scene]);

  // Faces that were mistyped are taken back, and asked for again.
  useEffect(() => {
    const last = moves.at(-1);
    if (
      !work.problem ||
      work.problem.line ||
      work.problem.wasATrap ||
      !scene ||
      typeof last !== "object" ||
      !("enter" in last)
    )
      return;
    if (work.answered?.moves.length !== moves.length - 1) return;
    keep(record.turns.slice(0, -1));
    setSlip(work.problem);
  }, [work.problem]);

  return {
    scene,
    seed: record.seed,
    rolls: work.answered?.moves.filter(isARoll).length ?? 0,
    work,
    slip,
    isReady,
    canUndo: record.turns.length > 0,
    move: (move) => isReady && keep([...record.turns, [move]]),
    followWith,
    undo: () => keep(record.turns.slice(0, -1)),
    startAgain: () => keep([], freshSeed()),
  };
}
