// Between a match and an address. The address names a stored match, or else says how a new one starts.
import type { Arrangement } from "../engine/protocol";
import { asMatchEnd, filledIn, gameIn, matchEndIn, routeTo, tacticsIn } from "../state/choices";
import { pack } from "../state/packing";
import type { Route } from "../state/route";
import { parsed } from "../state/storage";
import { arrangementOf, isAMatch, type Match } from "./matches";

export function arrangementIn(route: Route): Arrangement {
  const [names, computers] = [route.all("player"), route.all("computer")];
  // A link to a game for two may name the computer's seat alone.
  const seats = Math.max(
    names.length,
    computers.includes("2") || (names.length === 0 && computers.includes("1")) ? 2 : 0,
  );
  const players = Array.from({ length: seats }, (_, id) => ({
    id,
    name: names[id] ?? "",
    is_computer: computers.includes(String(id + 1)),
  }));
  return { game: gameIn(route), players, end: matchEndIn(route), against: tacticsIn(route, "against")[0] };
}

/** Hints and real dice are as `from` has them. */
export function routeFor({ game, players, end, against }: Arrangement, from: Route): Route {
  return routeTo("play", game).with({
    player: players.map((player) => player.name),
    computer: players.flatMap((player, seat) => (player.is_computer ? String(seat + 1) : [])),
    ...asMatchEnd(end),
    against: against?.name,
    "against-file": against?.file && pack(against.file),
    hints: from.get("hints"),
    real: from.get("real"),
  });
}

export function routeOf(match: Match, from: Route): Route {
  return routeFor(arrangementOf(match), from).with({ match: match.id });
}

/** A link that works in any browser. */
export function linkTo(match: Match, from: Route): Route {
  const steps = match.steps.slice(0, match.done);
  const moves = steps.flat().length > 0 ? pack(JSON.stringify({ start: match.start, steps })) : undefined;
  return routeFor(arrangementOf(match), from).with({ seed: match.seed, moves });
}

/** The match that the address starts, under the id and the seed of `fresh`. There is none if its moves are damaged. */
export function matchIn(route: Route, fresh: Match): Match | undefined {
  const [match, moves] = [
    { ...fresh, start: arrangementIn(route), seed: route.get("seed") ?? fresh.seed },
    route.unpacked("moves"),
  ];
  if (moves === undefined) return match;
  const { start, steps } = parsed(moves);
  const carried: unknown = { ...match, start, steps, done: Array.isArray(steps) && steps.length };
  return route.get("seed") && isAMatch(carried) ? carried : undefined;
}

/** What version 1 stored this address's game under. */
export function keyInVersion1(route: Route, isForTwo: boolean): string {
  const players = isForTwo ? 2 : route.all("player").length;
  const end = filledIn(matchEndIn(route) ?? { kind: "rounds", number: "" });
  return JSON.stringify([gameIn(route), players, players > 0 && end, route.get("seed") ?? null]);
}
