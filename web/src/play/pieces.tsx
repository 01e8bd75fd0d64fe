// What lies on the table: dice, tiles, figures and the players' places.

import type { VNode } from "preact";
import type { Rack, StateView, ViewModel, DieOnTable } from "../engine/protocol";
import { Icon } from "../parts/icon";
import { Face, Mud } from "./die";
import type { Picking } from "./picking";

/** With more dice than this they are drawn small, and then smaller. */
const FEW_DICE = 6;
const MANY_DICE = 18;

function classes(names: Record<string, boolean>): string {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}

/** Before the first roll, the dice wait with any faces up. */
function waitingDice({ wants }: ViewModel): DieOnTable[] {
  if (wants.kind !== "roll") return [];
  const faceOf = (at: number): string =>
    wants.faces.at(-1 - ((at * 2) % Math.max(1, wants.faces.length - 1))) ?? "?";
  return Array.from({ length: wants.count }, (_, at) => ({
    face: faceOf(at),
    has_pips: wants.has_pips,
    is_stuck: false,
    was_rolled: false,
    is_chosen: false,
  }));
}

function spoken(dice: DieOnTable[]): string {
  return dice
    .map((die) => (die.is_stuck ? `${die.face} stuck` : die.is_chosen ? `${die.face} chosen` : die.face))
    .join(", ");
}

interface DiceProps {
  table: ViewModel;
  rolls: number;
  picking?: Picking;
  onTap?: () => void;
}

export function Dice({ table, rolls, picking, onTap }: DiceProps): VNode {
  const isWaiting = table.dice.length === 0;
  const dice = isWaiting ? waitingDice(table) : table.dice;
  const size = dice.length > MANY_DICE ? "many" : dice.length > FEW_DICE ? "several" : "few";
  return (
    <div
      class={classes({
        dice: true,
        [size]: true,
        waiting: isWaiting,
        earlier: table.dice_caption !== null,
        tappable: !!onTap,
      })}
      onClick={onTap}
    >
      <p class="unseen" aria-live="polite">
        {isWaiting ? "" : `Roll ${rolls}: ${spoken(dice)}`}
      </p>
      {table.dice_caption && <p class="caption">{table.dice_caption}</p>}
      {dice.map((die, at) => {
        const look = classes({
          die: true,
          stuck: die.is_stuck,
          rolled: die.was_rolled,
          chosen: die.is_chosen,
        });
        const style = {
          "--turn": `${((at * 7 + (die.is_stuck ? 3 : rolls * 5)) % 13) - 6}deg`,
          "--place": at % FEW_DICE,
        };
        const face = <Face face={die.face} hasPips={die.has_pips} />;
        // A new key starts the tumble again.
        return (
          <span key={die.was_rolled ? `${at}-${rolls}` : at} class={look} style={style}>
            {picking ? (
              <button
                aria-label={`Die showing ${die.face}`}
                aria-pressed={picking.has(at)}
                aria-disabled={!picking.canToggle(at)}
                onClick={() => picking.toggle(at)}
              />
            ) : null}
            {face}
            {die.is_stuck && <Mud />}
          </span>
        );
      })}
    </div>
  );
}

export function Tiles({ rack, picking }: { rack: Rack; picking?: Picking }): VNode {
  return (
    <div class="rack" role="group" aria-label={rack.label}>
      <span class="label">{rack.label}</span>
      {rack.tiles.map(({ face, is_gone }, at) =>
        picking && !is_gone ? (
          <button
            key={at}
            class="tile"
            aria-label={`Tile ${face}`}
            aria-pressed={picking.has(at)}
            aria-disabled={!picking.canToggle(at)}
            onClick={() => picking.toggle(at)}
          >
            {face}
          </button>
        ) : (
          <span key={at} class={classes({ tile: true, gone: is_gone })}>
            {is_gone ? "" : face}
          </span>
        ),
      )}
    </div>
  );
}

export function Facts({ facts }: Pick<StateView, "facts">): VNode | null {
  if (facts.length === 0) return null;
  return (
    <dl class="facts">
      {facts.map(({ label, value }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Scoreboard({ seats }: Pick<ViewModel, "seats">): VNode | null {
  if (seats.length === 0) return null;
  return (
    <ol class="scoreboard" aria-label="Scoreboard">
      {seats.map((seat) => (
        <li key={seat.name} class={classes({ up: seat.is_up, won: seat.has_won })} aria-current={seat.is_up}>
          <span class="name">
            {seat.has_won ? <Icon name="crown" /> : seat.is_computer && <Icon name="computer" />}
            {seat.name}
          </span>
          <strong>{seat.total}</strong>
        </li>
      ))}
    </ol>
  );
}
