// The way back to the matches that this browser has kept.
import type { VNode } from "preact";
import { Fold } from "../parts/fields";
import { catalogue } from "../state/catalogue";
import { Route, type ScreenProps } from "../state/route";
import { hasBegun, type Match, matches } from "./matches";

function useOthers({ route }: ScreenProps): { match: Match; href: string; words: string }[] {
  const { games } = catalogue.use();
  const others = matches.use().filter((match) => match.id !== route.get("match") && hasBegun(match));
  return others.map((match) => {
    const { name } = match.start.game;
    const title = games.find((game) => game.name === name)?.title ?? name;
    const usesRealDice = match.steps.flat().some((move) => typeof move === "object" && "enter" in move);
    const href = new Route("play", name).with({
      match: match.id,
      real: usesRealDice ? "1" : undefined,
    }).address;
    return { match, href, words: match.standings ? `${title}: ${match.standings}` : title };
  });
}

export function OfferToGoOn(props: ScreenProps): VNode | null {
  const latest = useOthers(props).find(({ match }) => !match.is_over);
  return latest ? (
    <a class="button go-on" href={latest.href}>
      <span>Go on with {latest.words}</span>
    </a>
  ) : null;
}

export function MatchList(props: ScreenProps): VNode | null {
  const others = useOthers(props);
  if (others.length === 0) return null;
  return (
    <Fold title="Your other games">
      <ul class="match-list">
        {others.map(({ match, href, words }) => (
          <li key={match.id}>
            <a href={href}>{words}</a> {match.is_over && "(over)"}
          </li>
        ))}
      </ul>
    </Fold>
  );
}
