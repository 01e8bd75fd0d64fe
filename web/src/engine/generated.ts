// Made by the test in src/app/tests.rs. Do not edit it.

export type Align = "left" | "right";

export type AnyReply = Catalogue | Description | ViewModel | Illustrated | CheckedClass | string;

export type Arrangement = { game: GameChoice, 
/**
 * With none, one person plays alone.
 */
players: Array<Player>, end: TypedMatchEnd, hints: boolean, };

export type Bar = { value: number, 
/**
 * The value of a bar of full length.
 */
full: number, 
/**
 * In columns of a terminal: a full bar's greatest length, and the room that the rest of its row needs.
 */
longest: number, beside: number, };

export type Block = { "line": Array<Span> } | { "prose": Span } | { "hint": string } | { "detail": string } | { "grid": Grid } | { "dice": { have_pips: boolean, } };

export type Catalogue = { games: Array<CatalogueEntry>, starter: string, platforms: Array<Platform>, };

export type CatalogueEntry = { name: string, title: string, 
/**
 * A rule file that plays it.
 */
rules: string | null, };

export type Cell = { "text": Span } | { "bar": Bar } | { "list": Array<string> };

export type Chart = { title: string, subtitle: string, x_label: string, y_label: string, 
/**
 * Names for whole-number places on the x axis.
 */
categories: Array<string>, 
/**
 * The same for the y axis.
 */
y_categories: Array<string>, layers: Array<Layer>, };

export type ChartMark = { "kind": "bars", width: number, } | { "kind": "line" } | { "kind": "dots" } | { "kind": "cells" };

export type ChartPoint = { x: number, y: number, };

export type CheckedClass = { rows: Array<CheckedJson>, csv: string, };

export type CheckedJson = { file: string, verdict: string, line: number | null, message: string, rolls: number, fits: Array<string>, rng: Array<string>, figures: number, text: string | null, faults: Array<FaultJson>, not_found: Array<string>, untested: Array<string>, same_dice_as: Array<string>, explanation?: Array<LineJson>, };

export type Choice = { label: string, 
/**
 * The faces to tap for it, in order of their text.
 */
pieces: Array<string>, worth: string | null, is_best: boolean, };

export type Description = { title: string, summary: Array<string>, is_for_two: boolean, options: Array<HouseRule>, };

export type Document = { blocks: Array<Block>, };

export type EngineProblem = { message: string, help: string | null, notes: Array<string>, line: number | null, column: number | null, };

export type EngineRequest = { "ask": "catalogue" } | { "ask": "describe", game: GameChoice, } | { "ask": "decode" } | { "ask": "play", seed: string, moves: Array<Move>, game: GameChoice, 
/**
 * With none, one person plays alone.
 */
players: Array<Player>, end: TypedMatchEnd, hints: boolean, } | { "ask": "assignment", game: GameChoice, platform: string, seed: string, keys?: KeysPressed, } | { "ask": "odds", question: OddsRequest, view?: View, form: OutputForm, } | { "ask": "best", game: GameChoice, state?: string, form: OutputForm, } | { "ask": "check", game: GameChoice, 
/**
 * Their bytes come with the request, one after another.
 */
files: Array<SentFile>, 
/**
 * A negative one is unknown.
 */
seed?: string, rng?: string, until?: Array<string>, dice_pattern?: string, score_pattern?: string, explain: boolean, };

export type Fact = { label: string, value: string, };

export type FaultJson = { line: number, message: string, };

export type GameChoice = { 
/**
 * A name in the catalogue, a dice expression, or the name of the rule file.
 */
name: string, rules?: string, set: Array<[string, string]>, };

export type Grid = { 
/**
 * By column. The last goes for any further ones.
 */
align: Array<Align>, rows: Array<Array<Cell>>, };

export type HouseRule = { name: string, 
/**
 * As it would be typed.
 */
usual: string, is_flag: boolean, };

export type Hue = { number: number, out_of: number, };

export type Illustrated = { text: Document, chart: Chart | null, };

export type Ink = "plain" | "bold" | "faint" | "red" | "green" | "yellow";

export type KeysPressed = { rolls: number, has_quit: boolean, };

export type Layer = { 
/**
 * In the legend.
 */
name: string | null, hue: Hue, mark: ChartMark, points: Array<ChartPoint>, };

export type LineJson = { line: number, text: string, reading: string, };

export type Move = "roll" | { "enter": string } | { "choose": number } | "computer_chooses";

export type OddsRequest = { 
/**
 * The first one's house rules go for all that have them.
 */
games: Array<GameChoice>, sample?: Sample, sweeps: Array<string>, of?: string, at_least?: string, at_most?: string, tail?: number, until: Array<string>, 
/**
 * Their number, or their names with commas between.
 */
players?: string, 
/**
 * It counts only where players take turns at a game for one.
 */
end: TypedMatchEnd, };

export type OutputForm = "report" | "table" | "csv" | "svg" | "json";

export type Platform = { name: string, title: string, };

export type Player = { name: string, is_computer: boolean, };

export type Rack = { label: string, tiles: Array<Tile>, };

export type Sample = { trials: string, seed: string, };

export type SceneDie = { face: string, has_pips: boolean, is_stuck: boolean, was_rolled: boolean, };

export type Seat = { name: string, total: string | null, is_computer: boolean, is_up: boolean, has_won: boolean, };

export type SentFile = { name: string, 
/**
 * `None` for one that was too large to send.
 */
length: number | null, };

export type Span = { ink: Ink, text: string, };

export type Taps = "buttons" | "dice" | { "rack": number };

export type Tile = { face: string, is_gone: boolean, };

export type TypedMatchEnd = { "kind": "rounds", "number": string } | { "kind": "first-to", "number": string } | { "kind": "equal-turns", "number": string };

export type View = "exactly" | "at-least" | "at-most";

export type ViewModel = { 
/**
 * As they last landed.
 */
dice: Array<SceneDie>, 
/**
 * Whether the next roll is of fresh dice.
 */
is_new_turn: boolean, heading: string | null, seats: Array<Seat>, facts: Array<Fact>, racks: Array<Rack>, 
/**
 * What the last move led to, and the last few hundred lines of the whole game.
 */
news: Document, history: Document, wants: Wants, is_computers_turn: boolean, lacks_some_hints: boolean, };

export type Wants = { "kind": "roll", count: number, faces: Array<string>, has_pips: boolean, } | { "kind": "choice", question: string, options: Array<Choice>, taps: Taps, } | { "kind": "nothing" };
