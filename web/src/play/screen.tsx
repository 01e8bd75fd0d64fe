// #play/GAME
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { Arrangement, ViewModel } from "../engine/protocol";
import { Document } from "../parts/document";
import { Fold, Switch } from "../parts/fields";
import { GamePicker, HouseRules, useDescription, withGame } from "../parts/game-form";
import { ShareButton } from "../parts/sharing";
import { ProblemNote } from "../parts/status";
import { amend, go, replace } from "../state/navigation";
import type { Route, ScreenProps } from "../state/route";
import { arrangementIn, keyInVersion1, linkTo, matchIn, routeFor, routeOf } from "./links";
import {
  arrangementOf,
  changesIn,
  hasBegun,
  keepMatch,
  type Match,
  matches,
  newMatch,
  withChange,
} from "./matches";
import { MatchList, OfferToGoOn } from "./match-list";
import { PlayersForm } from "./players";
import { Table } from "./table";
import { type Shelf, useGame } from "./use-game";

function storedShelf(route: Route): Shelf {
  return {
    find: (id) => matches.value.find((match) => match.id === id),
    keep: (match) => {
      keepMatch(match);
      if (route.get("match") !== match.id) replace(routeOf(match, route));
    },
    open: (match) => {
      keepMatch(match);
      go(routeOf(match, route));
    },
  };
}

/** Notes how a stored match stands, for the list. */
function useStandings(id: string, table?: ViewModel): void {
  useLayoutEffect(() => {
    const stored = matches.value.find((match) => match.id === id);
    if (!table || !stored) return;
    const seats = table.seats.map(({ name, total }) => `${name} ${total ?? ""}`.trim());
    const standings = (
      seats.length > 0 ? seats : table.view.facts.slice(0, 1).map(({ label, value }) => `${label} ${value}`)
    ).join(", ");
    const is_over = table.wants.kind === "nothing";
    if (stored.standings !== standings || stored.is_over !== is_over)
      matches.update((all) =>
        all.map((match) => (match.id === id ? { ...match, standings, is_over } : match)),
      );
  }, [id, table]);
}

function MatchScreen({ route, match, isStored }: ScreenProps & { match: Match; isStored: boolean }): VNode {
  const [arrangement, shelf] = [arrangementOf(match), storedShelf(route)];
  const description = useDescription(arrangement.game);
  const isOn = (name: string): boolean => route.get(name) === "1";
  const turn = (name: string) => (on: boolean) => amend(route.with({ [name]: on ? "1" : undefined }));
  const game = useGame(match, shelf, isOn("hints"));
  const isFresh = !isStored && !hasBegun(match);
  useStandings(match.id, game.isReady ? game.table : undefined);

  // The match decides, and the address follows it.
  const wanted = isStored ? routeOf(match, route) : route;
  useLayoutEffect(() => void (wanted.address !== route.address && amend(wanted)), [wanted.address, route]);

  // A game of version 1 is taken up once, by the address that it was played at, which has its players' names.
  const key = isFresh && description ? keyInVersion1(route, description.is_for_two) : undefined;
  useEffect(() => {
    const old = matches.value.find((other) => key && other.key === key);
    if (old) shelf.keep({ ...old, start: { ...old.start, players: arrangement.players }, key: undefined });
  }, [key]);

  function rearrange(change: Partial<Arrangement>): void {
    const changed = { ...arrangement, ...change };
    if (isFresh) amend(routeFor(changed, route).with({ seed: route.get("seed") }));
    else shelf.keep(hasBegun(match) ? withChange(match, changed) : { ...match, start: changed });
  }

  const ids = [match.start, ...changesIn(match.steps.flat())].flatMap(({ players }) =>
    players.map(({ id }) => id),
  );
  const newGameOf = (name: string): Route =>
    withGame(routeFor({ ...arrangement, end: undefined }, route), name);
  return (
    <div class="columns play">
      <section class="stack" aria-labelledby="title">
        <div class="heading">
          <h1 id="title">{description?.title ?? "Play"}</h1>
          <p>{description?.summary[0]}</p>
        </div>
        {!isStored && route.get("match") && (
          <p class="warning">
            That match is not in this browser, so this is a new one. Its "Copy link" can bring it here.
          </p>
        )}
        <Table game={game} hasRealDice={isOn("real")} offer={isFresh && <OfferToGoOn route={route} />}>
          <ShareButton route={() => linkTo(match, route)} />
        </Table>
      </section>
      <section class="card stack side" aria-label="Set up the game">
        <GamePicker name={arrangement.game.name} onChange={(name) => go(newGameOf(name))} />
        <PlayersForm
          arrangement={arrangement}
          description={description}
          freeId={Math.max(0, ...ids) + 1}
          onChange={rearrange}
        />
        <div class="buttons">
          <Switch label="Hints" value={isOn("hints")} onChange={turn("hints")} />
          <Switch label="Real dice" value={isOn("real")} onChange={turn("real")} />
        </div>
        <HouseRules
          set={arrangement.game.set}
          description={description}
          onChange={(set) => rearrange({ game: { ...arrangement.game, set } })}
        />
        <Fold title="How to play">
          {description?.summary.map((paragraph) => (
            <p key={paragraph}>{paragraph}</p>
          ))}
          <p class="aside">
            <kbd>Space</kbd> or <kbd>Enter</kbd> presses the big button, and any other shows its own key.
            Digits pick dice and tiles, or type a real roll. <kbd>U</kbd> is undo, and <kbd>Y</kbd> is redo.{" "}
            <kbd>Esc</kbd> leaves a box.
          </p>
        </Fold>
        <Fold title="What has happened">
          <div class="history" role="group" aria-label="The game so far" tabIndex={0}>
            {game.table && <Document doc={game.table.history} label="Scoreboard" />}
          </div>
        </Fold>
        <MatchList route={route} />
      </section>
    </div>
  );
}

export function PlayScreen({ route }: ScreenProps): VNode {
  const stored = matches.use().find((match) => match.id === route.get("match"));
  const fresh = useMemo(() => newMatch(arrangementIn(route)), [route.game, route.get("match")]);
  const match = stored ?? matchIn(route, fresh);
  if (!match) return <ProblemNote problem={{ message: "this link is damaged: its moves cannot be read" }} />;
  return <MatchScreen route={route} match={match} isStored={stored !== undefined} />;
}
