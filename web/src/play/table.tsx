// The table at which any game is played.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { ViewModel } from "../engine/protocol";
import { Document } from "../parts/document";
import { Icon } from "../parts/icon";
import { ProblemNote, Status } from "../parts/status";
import { type Action, Actions, actionsFor, RealDice } from "./actions";
import { Picking } from "./picking";
import { Dice, Facts, Scoreboard, Tiles } from "./pieces";
import type { GameInPlay } from "./use-game";

interface TableProps {
  game: GameInPlay;
  hasRealDice?: boolean;
  /** More buttons, beside Undo. */
  children?: ComponentChildren;
}

function usePicking(scene: ViewModel): Picking | undefined {
  const [last, setLast] = useState({ scene, picked: new Array<number>() });
  const { wants } = scene;
  if (wants.kind !== "choice" || wants.taps === "buttons" || scene.is_computers_turn) return undefined;
  const faces =
    wants.taps === "dice"
      ? scene.dice.map((die) => (die.is_stuck ? undefined : die.face))
      : (scene.racks[wants.taps.rack]?.tiles.map((tile) => (tile.is_gone ? undefined : tile.face)) ?? []);
  return new Picking(wants.options, faces, last.scene === scene ? last.picked : [], (picked) =>
    setLast({ scene, picked }),
  );
}

/** Somebody who has just chosen to roll needs no second tap. */
function useChoosing(game: GameInPlay, scene: ViewModel, hasRealDice: boolean): (option: number) => void {
  const [rollsAfter, setRollsAfter] = useState<ViewModel>();
  useEffect(() => {
    if (!rollsAfter || rollsAfter === scene || !game.isReady) return;
    setRollsAfter(undefined);
    if (scene.wants.kind === "roll" && !scene.is_computers_turn) game.followWith("roll");
  }, [scene, game.isReady]);
  return (option) => {
    if (!hasRealDice && scene.wants.kind === "choice" && scene.wants.options[option]?.label === "roll")
      setRollsAfter(scene);
    game.move({ choose: option });
  };
}

/** Space does the first action, a digit or an initial picks one, and U undoes. */
function useKeys(actions: Action[], undo: () => void): void {
  // An ordinary effect runs a frame late, and a key pressed in that frame would act on the table as it was.
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const target = event.composedPath()[0] as Element;
      if (
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        target.closest("input, select, textarea, [contenteditable]")
      )
        return;
      const key = event.key.toLowerCase();
      const isFree = !target.closest("a, button, summary, [tabindex]");
      const byInitial = actions.filter((action) => action.label.toLowerCase().startsWith(key));
      const action =
        key === " " || key === "enter"
          ? isFree
            ? actions[0]
            : undefined
          : byInitial.length === 1
            ? byInitial[0]
            : actions[Number(key) - 1];
      const act = action?.act ?? (key === "u" ? undo : undefined);
      if (!act) return;
      event.preventDefault();
      act();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}

function Felt({ game, scene, hasRealDice }: { game: GameInPlay; scene: ViewModel; hasRealDice: boolean }): VNode {
  const { wants } = scene;
  const picking = usePicking(scene);
  const choose = useChoosing(game, scene, hasRealDice);
  const isPersonToRoll = wants.kind === "roll" && !scene.is_computers_turn;
  const roll = isPersonToRoll && !hasRealDice ? () => game.move("roll") : undefined;

  function actionsNow(): Action[] {
    if (wants.kind === "nothing") return [{ label: "Play again", act: game.startAgain }];
    if (scene.is_computers_turn) return [{ label: "The computer is playing" }];
    if (wants.kind === "choice") return actionsFor(wants, picking, choose);
    return roll ? [{ label: "Roll", act: roll }] : [];
  }
  const actions = actionsNow();
  useKeys(actions, game.undo);

  const taps = wants.kind === "choice" ? wants.taps : "buttons";
  const best =
    picking && wants.kind === "choice" ? wants.options.find((option) => option.is_best) : undefined;
  return (
    <div class={wants.kind === "nothing" ? "felt over" : "felt"}>
      <Scoreboard seats={scene.seats} />
      {scene.heading && (
        <p class="turn" aria-live="polite">
          {scene.heading}
        </p>
      )}
      <Facts facts={scene.facts} />
      {scene.racks.map((rack, at) => (
        <Tiles
          key={rack.label}
          rack={rack}
          picking={typeof taps === "object" && taps.rack === at ? picking : undefined}
        />
      ))}
      <Dice scene={scene} rolls={game.rolls} picking={taps === "dice" ? picking : undefined} onTap={roll} />
      <div class="news" aria-live="polite">
        <Document doc={scene.news} />
        {wants.kind === "choice" && wants.question && <p>{wants.question}</p>}
        {best && (
          <p class="hint">
            Hint: take {best.label}, for {best.worth}
          </p>
        )}
      </div>
      {game.slip && <ProblemNote problem={game.slip} />}
      {isPersonToRoll && hasRealDice ? (
        <RealDice wants={wants} onRoll={(faces) => game.move({ enter: faces })} />
      ) : (
        <Actions actions={actions} />
      )}
    </div>
  );
}

export function Table({ game, hasRealDice = false, children }: TableProps): VNode {
  const { scene } = game;
  return (
    <div class="stack">
      {scene ? (
        <Felt game={game} scene={scene} hasRealDice={hasRealDice} />
      ) : (
        !game.work.problem && <div class="felt" />
      )}
      <Status work={game.work} />
      {scene?.lacks_some_hints && (
        <p class="aside">This game is too large to solve in full, so some hints are left out.</p>
      )}
      <div class="buttons">
        <button aria-disabled={!game.canUndo} onClick={game.undo}>
          <Icon name="undo" /> Undo
        </button>
        <button onClick={game.startAgain}>
          <Icon name="again" /> New game
        </button>
        {children}
      </div>
    </div>
  );
}
