// #play/GAME

import type { VNode } from "preact";
import type { Arrangement } from "../engine/protocol";
import { Document } from "../parts/document";
import { Fold, Switch } from "../parts/fields";
import { GamePicker, HouseRules, useDescription } from "../parts/game-form";
import { ShareButton } from "../parts/sharing";
import { gameIn, matchEndIn } from "../state/choices";
import { go, type ScreenProps } from "../state/route";
import { PlayersForm, playersIn } from "./players";
import { Table } from "./table";
import { useGame } from "./use-game";

export function PlayScreen({ route, rules }: ScreenProps): VNode {
  const choice = gameIn(route, rules);
  const description = useDescription(choice);
  const isForTwo = description?.is_for_two ?? false;
  const isOn = (name: string): boolean => route.get(name) === "1";
  const turn = (name: string) => (on: boolean) => go(route.with({ [name]: on ? "1" : undefined }));
  const arrangement: Arrangement = {
    game: choice,
    players: playersIn(route, isForTwo),
    end: matchEndIn(route),
    hints: isOn("hints"),
  };
  const game = useGame(arrangement, route.get("seed"));
  return (
    <div class="columns">
      <section class="stack" aria-labelledby="title">
        <div class="heading">
          <h1 id="title">{description?.title ?? "Play"}</h1>
          <p>{description?.summary[0]}</p>
        </div>
        <Table game={game} hasRealDice={isOn("real")}>
          <ShareButton route={() => route.with({ seed: game.seed })} />
        </Table>
      </section>
      <section class="card stack side" aria-label="Set up the game">
        <GamePicker route={route} />
        <PlayersForm route={route} isForTwo={isForTwo} />
        <div class="buttons">
          <Switch label="Hints" value={isOn("hints")} onChange={turn("hints")} />
          <Switch label="Real dice" value={isOn("real")} onChange={turn("real")} />
        </div>
        <HouseRules route={route} description={description} />
        <Fold title="How to play">
          {description?.summary.map((paragraph) => (
            <p key={paragraph}>{paragraph}</p>
          ))}
          <p class="aside">
            <kbd>Space</kbd> rolls, a choice's first letter picks it, and <kbd>U</kbd> takes a move back.
          </p>
        </Fold>
        <Fold title="What has happened">
          <div class="history" role="group" aria-label="The game so far" tabIndex={0}>
            {game.scene && <Document doc={game.scene.history} label="Scoreboard" />}
          </div>
        </Fold>
      </section>
    </div>
  );
}
