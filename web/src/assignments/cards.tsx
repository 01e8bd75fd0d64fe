// The three assignments, to choose from.
import type { VNode } from "preact";
import { Route } from "../state/route";

const ASSIGNMENTS = [
  {
    game: "mud",
    title: "Stuck in the Mud, as a table",
    catch: "Beside a 2 or a 5, the other dice still score.",
  },
  {
    game: "mud-strict",
    title: "Stuck in the Mud, as a log",
    catch: "A roll with a 2 or a 5 scores nothing.",
  },
  { game: "craps", title: "Craps", catch: "A first roll of 10 loses, and every 7 pays $1." },
];

export function isAnAssignment(route: Route): boolean {
  return (
    route.get("file") !== undefined ||
    (!route.get("rules") && ASSIGNMENTS.some(({ game }) => game === route.game))
  );
}

export function Cards({ route, current }: { route: Route; current?: string }): VNode {
  const toGame = (game: string): Route =>
    new Route("assignments", game).with({ seed: route.get("seed"), rng: route.get("rng") });
  return (
    <nav class="cards" aria-label="Assignments">
      {ASSIGNMENTS.map(({ game, title, catch: easyToMiss }) => (
        <a key={game} class="card" href={toGame(game).address} aria-current={game === current}>
          <strong>{title}</strong>
          <span>{easyToMiss}</span>
        </a>
      ))}
    </nav>
  );
}
