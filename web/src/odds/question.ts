// The question that an address asks.

import type { OddsRequest, View } from "../engine/protocol";
import { gameIn, matchEndIn, splitSetting } from "../state/choices";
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

export function questionIn(route: Route, rules: string | undefined): OddsRequest {
  const others = route
    .all("vs")
    .map((name) => ({ name: name.trim(), rules: draftNamed(name.trim())?.text, set: [] }));
  return {
    games: [gameIn(route, rules), ...others].filter((game) => game.name !== ""),
    sweeps: filled(route.all("sweep")),
    until: route.get("players") ? [] : filled(route.all("until")),
    players: route.get("players"),
    end: matchEndIn(route),
    of: route.get("of"),
    at_least: route.get("at-least"),
    at_most: route.get("at-most"),
  };
}

export function viewIn(route: Route): View | undefined {
  return VIEWS.find(([view]) => view === route.get("view"))?.[0];
}
