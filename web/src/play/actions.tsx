// What the player can do now. The chief button stays in one place, so that it keeps the focus from move to move.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Choice, WantsChoice, WantsRoll } from "../engine/protocol";
import { Face } from "./die";
import type { Picking } from "./picking";

/** More options than this are a menu. */
const MAX_BUTTONS = 24;

export interface Action {
  label: string;
  note?: string | null;
  isBest?: boolean;
  /** Without this it waits. */
  act?: () => void;
}

function forOption({ label, worth, is_best }: Choice, act: () => void): Action {
  return { label, note: worth, isBest: is_best, act };
}

export function actionsFor(
  wants: WantsChoice,
  picking: Picking | undefined,
  choose: (option: number) => void,
): Action[] {
  if (!picking) return wants.options.map((option, at) => forOption(option, () => choose(at)));
  const picked = wants.options[picking.option];
  if (picked) return [{ ...forOption(picked, () => choose(picking.option)), label: `Take ${picked.label}` }];
  return [
    {
      label: `Tap ${picking.pickedFaces.length > 0 ? "more" : "the"} ${wants.taps === "dice" ? "dice" : "tiles"}`,
    },
  ];
}

function LongMenu({ actions }: { actions: Action[] }): VNode {
  const [picked, setPicked] = useState(0);
  return (
    <div class="actions">
      <select
        aria-label="Your choice"
        value={picked}
        onChange={(event) => setPicked(event.currentTarget.selectedIndex)}
      >
        {actions.map(({ label, note }, at) => (
          <option key={at} value={at}>
            {note ? `${label}: ${note}` : label}
          </option>
        ))}
      </select>
      <button class="big" onClick={(actions[picked] ?? actions[0])?.act}>
        Choose
      </button>
    </div>
  );
}

export function Actions({ actions }: { actions: Action[] }): VNode {
  if (actions.length > MAX_BUTTONS) return <LongMenu actions={actions} />;
  return (
    <div class="actions">
      {actions.map(({ label, note, isBest, act }, at) => (
        <button key={at} class={isBest ? "big best" : "big"} aria-disabled={!act} onClick={act}>
          <span>{label}</span>
          {note && <small>{note}</small>}
        </button>
      ))}
    </div>
  );
}

/** The faces of real dice, tapped or typed. */
export function RealDice({ wants, onRoll }: { wants: WantsRoll; onRoll: (faces: string) => void }): VNode {
  const [typed, setTyped] = useState("");
  function enter(faces: string): void {
    onRoll(faces);
    setTyped("");
  }
  function tap(face: string): void {
    const faces = `${typed} ${face}`.trim();
    if (faces.split(/[\s,]+/).length >= wants.count) enter(faces);
    else setTyped(faces);
  }
  return (
    <form
      class="real-dice"
      onSubmit={(event) => {
        event.preventDefault();
        enter(typed);
      }}
    >
      <div class="keypad">
        {wants.faces.map((face) => (
          <button key={face} type="button" aria-label={`I rolled a ${face}`} onClick={() => tap(face)}>
            <Face face={face} hasPips={wants.has_pips} />
          </button>
        ))}
      </div>
      <label>
        Roll {wants.count === 1 ? "1 die" : `${wants.count} dice`}, and tap or type what came up
        <input value={typed} autocomplete="off" onInput={(event) => setTyped(event.currentTarget.value)} />
      </label>
      <button>Enter</button>
    </form>
  );
}
