// Who is playing.

import type { VNode } from "preact";
import type { Player } from "../engine/protocol";
import { Switch, TextField } from "../parts/fields";
import { MatchEndFields } from "../parts/game-form";
import { Icon } from "../parts/icon";
import { amend, go, type Route } from "../state/route";

const MAX_PLAYERS = 20;

/** As they were typed, so a name may be empty. */
function typedPlayers(route: Route, isForTwo: boolean): Player[] {
  const names = route.all("player");
  const seats = isForTwo ? [names[0] ?? "", names[1] ?? ""] : names;
  return seats.map((name, seat) => ({ name, is_computer: route.all("computer").includes(String(seat + 1)) }));
}

function usualName({ is_computer }: Player, seat: number): string {
  return `${is_computer ? "Robot" : "Player"} ${seat + 1}`;
}

export function playersIn(route: Route, isForTwo: boolean): Player[] {
  return typedPlayers(route, isForTwo).map((player, seat) => ({
    ...player,
    name: player.name.trim() || usualName(player, seat),
  }));
}

export function PlayersForm({ route, isForTwo }: { route: Route; isForTwo: boolean }): VNode {
  const players = typedPlayers(route, isForTwo);
  const seated = (all: Player[]): Route =>
    route.with({
      player: all.map((player) => player.name),
      computer: all.flatMap((player, seat) => (player.is_computer ? String(seat + 1) : [])),
    });
  const changed = (seat: number, change: Partial<Player>): Route =>
    seated(players.map((player, at) => (at === seat ? { ...player, ...change } : player)));
  const add = (is_computer: boolean): void =>
    go(
      seated([
        ...(players.length > 0 ? players : [{ name: "", is_computer: false }]),
        { name: "", is_computer },
      ]),
    );
  const remove = (seat: number): void =>
    go(seated(players.length > 2 ? players.filter((_, at) => at !== seat) : []));
  return (
    <>
      {players.map((player, seat) => (
        <div key={seat} class="row" role="group" aria-label={`Seat ${seat + 1}`}>
          <TextField
            label={`Player ${seat + 1}`}
            example={usualName(player, seat)}
            value={player.name}
            onChange={(name) => amend(changed(seat, { name }))}
          />
          <Switch
            label="Computer"
            value={player.is_computer}
            onChange={(is_computer) => go(changed(seat, { is_computer }))}
          />
          {!isForTwo && (
            <button class="plain" aria-label={`Remove player ${seat + 1}`} onClick={() => remove(seat)}>
              <Icon name="remove" />
            </button>
          )}
        </div>
      ))}
      {!isForTwo && players.length < MAX_PLAYERS && (
        <div class="buttons">
          <button onClick={() => add(false)}>
            <Icon name="add" /> Add a player
          </button>
          <button onClick={() => add(true)}>
            <Icon name="computer" /> Add the computer
          </button>
        </div>
      )}
      {!isForTwo && players.length > 0 && <MatchEndFields route={route} />}
    </>
  );
}
