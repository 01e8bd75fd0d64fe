// The question that an address asks.
import type { OddsRequest, View } from "../engine/protocol";
import { filledIn, gameIn, matchEndIn, splitSetting, tacticsIn } from "../state/choices";
import { draftNamed } from "../state/drafts";
import type { Route } from "../state/route";

export const VIEWS: [View, string][] = [
  ["exactly", "Exactly"],
  ["at-least", "At least"],
  ["at-most", "At most"],
];

/** Rows that have yet to be filled in are passed over. */
function filled(settings: string[]): string[] {
  return settings.filter((setting) => splitSetting(setting)[1].trim() !== "");
}

/** A game for two has no series or match, and the form says so. */
export function questionIn(route: Route, isForTwo: boolean): OddsRequest {
  const others = route.all("vs").map((typed, at) => {
    const name = typed.trim();
    return { name, rules: route.unpacked("vs-rules", at) ?? draftNamed(name)?.text, set: [] };
  });
  const players = isForTwo ? undefined : route.get("players");
  return {
    games: [gameIn(route), ...others].filter((game) => game.name !== ""),
    sweeps: filled(route.all("sweep")),
    until: players || isForTwo ? [] : filled(route.all("until")),
    players,
    end: players ? filledIn(matchEndIn(route) ?? { kind: "rounds", number: "" }) : undefined,
    of: route.get("of"),
    strategies: tacticsIn(route, "strategy"),
    against: tacticsIn(route, "against")[0],
    fair: route.get("show") === "simulation" ? undefined : route.get("fair"),
    explain: route.get("show") === "working",
    at_least: route.get("at-least"),
    at_most: route.get("at-most"),
  };
}

export function viewIn(route: Route): View | undefined {
  return VIEWS.find(([view]) => view === route.get("view"))?.[0];
}
