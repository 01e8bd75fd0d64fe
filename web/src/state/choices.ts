// What an address says, in the engine's terms.

import type { GameChoice, TacticChoice, TypedMatchEnd } from "../engine/protocol";
import { draftNamed } from "./drafts";
import { FILE_BESIDE } from "./navigation";
import { pack } from "./packing";
import { type Changes, Route, type Screen } from "./route";

export const MATCH_ENDS: [TypedMatchEnd["kind"], string][] = [
  ["rounds", "After so many rounds"],
  ["first-to", "First to a score"],
  ["equal-turns", "First to a score, with equal turns"],
];

export function splitSetting(setting: string): [string, string] {
  const at = setting.includes("=") ? setting.indexOf("=") : setting.length;
  return [setting.slice(0, at), setting.slice(at + 1)];
}

export function gameIn(route: Route): GameChoice {
  return {
    name: route.game.trim(),
    rules: route.unpacked("rules"),
    set: route.all("set").map(splitSetting),
    assignment: route.unpacked("file"),
  };
}

export function routeTo(screen: Screen, { name, rules, assignment, set }: GameChoice): Route {
  const [packedRules, file] = [rules, assignment].map((text) =>
    text === undefined ? undefined : pack(text),
  );
  return new Route(screen, name).with({ rules: packedRules, file, ...asHouseRules(set) });
}

export function asHouseRules(set: GameChoice["set"]): Changes {
  return { set: set.map((setting) => setting.join("=")) };
}

export function tacticsIn(route: Route, key: "strategy" | "against"): TacticChoice[] {
  const all = route.all(key).map((name, at) => ({
    name,
    file: route.unpacked(FILE_BESIDE[key], at) ?? draftNamed(name.trim())?.text,
  }));
  return all.filter(({ name }) => name.trim() !== "");
}

export function replaced(list: string[], at: number, item?: string): string[] {
  return [...list.slice(0, at), ...(item === undefined ? [] : [item]), ...list.slice(at + 1)];
}

/** Changes or removes one of the names under a key. A draft goes into the address beside its name. */
export function withNamed(route: Route, key: keyof typeof FILE_BESIDE, at: number, name?: string): Route {
  const draft = name === undefined ? undefined : draftNamed(name.trim());
  const packed = route.all(key).map((_, place) => route.all(FILE_BESIDE[key])[place] ?? "");
  const files = replaced(packed, at, name === undefined ? undefined : draft ? pack(draft.text) : "");
  return route.with({
    [key]: replaced(route.all(key), at, name),
    [FILE_BESIDE[key]]: files.some(Boolean) ? files : undefined,
  });
}

export function usualNumber(kind: TypedMatchEnd["kind"]): string {
  return kind === "rounds" ? "3" : "100";
}

export function matchEndIn(route: Route): TypedMatchEnd | undefined {
  if (!route.get("end") && !route.get("to")) return undefined;
  return {
    kind: MATCH_ENDS.find(([known]) => known === route.get("end"))?.[0] ?? "rounds",
    number: route.typed("to"),
  };
}

export function asMatchEnd(end?: TypedMatchEnd): Changes {
  return { end: end?.kind, to: end?.number };
}

/** An empty box stands for the usual number. */
export function filledIn(end?: TypedMatchEnd): TypedMatchEnd | undefined {
  return end && { kind: end.kind, number: end.number.trim() || usualNumber(end.kind) };
}

/** Every generator takes 31 bits. */
export function freshSeed(): string {
  return String((crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) >>> 1);
}
