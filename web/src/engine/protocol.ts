// What the page may ask of the library, and what it gets back. The library's own types are in `generated.ts`.

import type * as Engine from "./generated";

export type * from "./generated";

type Asking<Kind> = Extract<Engine.EngineRequest, { ask: Kind }>;

export type AboutOdds = Omit<Asking<"odds">, "form"> | Omit<Asking<"best">, "form">;
export type FileForm = Exclude<Engine.OutputForm, "report" | "table">;
/** The browser has a `Document` of its own. */
export type Doc = Engine.Document;
export type CheckRow = Engine.CheckedJson;
export type CheckRequest = Asking<"check">;
export type WantsRoll = Extract<Engine.Wants, { kind: "roll" }>;
export type WantsChoice = Extract<Engine.Wants, { kind: "choice" }>;

export type Reply<R extends Engine.EngineRequest> = R extends { ask: "catalogue" }
  ? Engine.Catalogue
  : R extends { ask: "describe" }
    ? Engine.Description
    : R extends { ask: "play" }
      ? Engine.ViewModel
      : R extends { ask: "expected" }
        ? Engine.ExpectedRun
        : R extends { ask: "compare" }
          ? Engine.RunDifference
          : R extends { ask: "check" }
            ? Engine.CheckedClass
            : R extends { form: "report" | "table" }
              ? Engine.Illustrated
              : string;

export interface Problem extends Partial<Engine.EngineProblem> {
  message: string;
  /** Whether it was the engine that failed, so that asking again may help. */
  wasATrap?: boolean;
}

export interface Progress {
  task: string;
  done: number;
  outOf: number;
}

export type Result<T> = { value: T; problem?: undefined } | { problem: Problem; value?: undefined };

export type ToWorker = { module: WebAssembly.Module } | { request: Engine.EngineRequest; files: Blob[] };
export type FromWorker = { progress: Progress } | { result: Result<unknown> } | { trap: string };

export function oddsOf(game: Engine.GameChoice): AboutOdds {
  return { ask: "odds", question: { games: [game], sweeps: [], until: [] } };
}
