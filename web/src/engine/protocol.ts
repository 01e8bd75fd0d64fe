// What the page may ask of the library, and what it gets back. `engine/src/requests.rs` has the same shapes.

export interface GameChoice {
  name: string;
  rules?: string;
  set: [string, string][];
}

export interface Problem {
  message: string;
  help?: string | null;
  notes?: string[];
  line?: number | null;
  column?: number | null;
  /** Whether it was the engine that failed, so that asking again may help. */
  wasATrap?: boolean;
}

export interface Progress {
  task: string;
  done: number;
  outOf: number;
}

export interface Span {
  ink: "plain" | "bold" | "faint" | "red" | "green" | "yellow";
  text: string;
}
export type Cell = { text: Span } | { bar: { value: number; full: number } } | { list: string[] };
export interface Grid {
  align: ("left" | "right")[];
  rows: Cell[][];
}
export type Block =
  { line: Span[] } | { prose: Span } | { hint: string } | { detail: string } | { grid: Grid };
export interface Doc {
  blocks: Block[];
}

export interface Point {
  x: number;
  y: number;
}
export interface Layer {
  name: string | null;
  hue: { number: number; out_of: number };
  mark: { kind: "bars"; width: number } | { kind: "line" | "dots" | "cells" };
  points: Point[];
}
export interface Chart {
  title: string;
  subtitle: string;
  x_label: string;
  y_label: string;
  categories: string[];
  y_categories: string[];
  layers: Layer[];
}

export interface Catalogue {
  games: { name: string; title: string; rules: string | null }[];
  starter: string;
  platforms: { name: string; title: string }[];
}

export interface Description {
  title: string;
  summary: string[];
  is_for_two: boolean;
  options: { name: string; usual: string; is_flag: boolean }[];
}

export type Move = "roll" | "computer_chooses" | { enter: string } | { choose: number };
export interface MatchEnd {
  kind: "rounds" | "first-to" | "equal-turns";
  number: string;
}
export const ONE_GAME: MatchEnd = { kind: "rounds", number: "1" };
export interface Player {
  name: string;
  is_computer: boolean;
}
export interface SceneDie {
  face: string;
  has_pips: boolean;
  is_stuck: boolean;
  was_rolled: boolean;
}
export interface Choice {
  label: string;
  pieces: string[];
  worth: string | null;
  is_best: boolean;
}
export interface WantsRoll {
  kind: "roll";
  count: number;
  faces: string[];
  has_pips: boolean;
}
export interface WantsChoice {
  kind: "choice";
  question: string;
  options: Choice[];
  taps: "buttons" | "dice" | { rack: number };
}
export interface Rack {
  label: string;
  tiles: { face: string; is_gone: boolean }[];
}
export interface Scene {
  dice: SceneDie[];
  is_new_turn: boolean;
  heading: string | null;
  seats: { name: string; total: string | null; is_computer: boolean; is_up: boolean; has_won: boolean }[];
  facts: { label: string; value: string }[];
  racks: Rack[];
  news: Doc;
  history: Doc;
  wants: WantsRoll | WantsChoice | { kind: "nothing" };
  is_computers_turn: boolean;
  lacks_some_hints: boolean;
}
export interface Arrangement {
  game: GameChoice;
  players: Player[];
  end: MatchEnd;
  hints: boolean;
}

export type View = "exactly" | "at-least" | "at-most";
export interface Question {
  games: GameChoice[];
  sweeps: string[];
  until: string[];
  players?: string;
  end: MatchEnd;
  of?: string;
  at_least?: string;
  at_most?: string;
  sample?: { trials: string; seed: string };
}
export interface Report {
  text: Doc;
  chart: Chart | null;
}
export type FileForm = "csv" | "svg" | "json";
export type AboutOdds =
  { ask: "odds"; question: Question; view?: View } | { ask: "best"; game: GameChoice; state?: string };

export function oddsOf(game: GameChoice, until: string[] = []): AboutOdds {
  return { ask: "odds", question: { games: [game], sweeps: [], until, end: ONE_GAME } };
}

export interface CheckRow {
  file: string;
  verdict: string;
  line: number | null;
  message: string;
  faults: { line: number; message: string }[];
  untested: string[];
  explanation?: { line: number; text: string; reading: string }[];
}
export interface CheckRequest {
  ask: "check";
  game: GameChoice;
  files: { name: string; length: number | null }[];
  seed?: string;
  dice_pattern?: string;
  score_pattern?: string;
  explain: boolean;
}

export interface Keys {
  rolls: number;
  has_quit: boolean;
}

export type Request =
  | { ask: "catalogue" }
  | { ask: "describe"; game: GameChoice }
  | { ask: "decode" }
  | ({ ask: "play"; seed: string; moves: Move[] } & Arrangement)
  | { ask: "assignment"; game: GameChoice; platform: string; seed: string; keys?: Keys }
  | (AboutOdds & { form: "report" | "table" | FileForm })
  | CheckRequest;

export type Reply<R extends Request> = R extends { ask: "catalogue" }
  ? Catalogue
  : R extends { ask: "describe" }
    ? Description
    : R extends { ask: "play" }
      ? Scene
      : R extends { ask: "check" }
        ? { rows: CheckRow[]; csv: string }
        : R extends { form: "report" | "table" }
          ? Report
          : string;

export type Result<T> = { value: T; problem?: undefined } | { problem: Problem; value?: undefined };

export type ToWorker = { module: WebAssembly.Module } | { request: Request; files: Blob[] };
export type FromWorker = { progress: Progress } | { result: Result<unknown> } | { trap: string };
