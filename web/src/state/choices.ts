// What an address says, in the engine's terms.

import type { GameChoice, TypedMatchEnd } from "../engine/protocol";
import type { Route } from "./route";

export const MATCH_ENDS: [TypedMatchEnd["kind"], string][] = [
  ["rounds", "After so many rounds"],
  ["first-to", "First to a score"],
  ["equal-turns", "First to a score, with equal turns"],
];

export function splitSetting(setting: string): [string, string] {
  const at = setting.includes("=") ? setting.indexOf("=") : setting.length;
  return [setting.slice(0, at), setting.slice(at + 1)];
}

export function gameIn(route: Route, rules: string | undefined): GameChoice {
  return { name: route.game.trim(), rules, set: route.all("set").map(splitSetting) };
}

export function matchEndIn(route: Route): TypedMatchEnd {
  const kind = MATCH_ENDS.find(([known]) => known === route.get("end"))?.[0] ?? "rounds";
  return { kind, number: route.get("to") ?? (kind === "rounds" ? "3" : "100") };
}

/** Every generator takes 31 bits. */
export function freshSeed(): string {
  return String((crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) >>> 1);
}
