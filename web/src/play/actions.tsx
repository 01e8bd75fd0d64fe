// What the player can do now. The big button never moves, and only ever rolls or takes what has been picked, so that a
// second tap on it can end nothing.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Choice, WantsChoice } from "../engine/protocol";
import type { Picking } from "./picking";

/** More options than this are a menu. */
const MAX_BUTTONS = 3;
export const [UNDO_KEY, REDO_KEY] = ["u", "y"];

export interface Action {
  label: string;
  note?: string | null;
  isBest?: boolean;
  key?: string;
  /** Without this it waits. */
  act?: () => void;
}

export interface Offered {
  chief: Action;
  others: Action[];
}

function forOption({ label, worth, is_best }: Choice, act: () => void): Action {
  return { label, note: worth, isBest: is_best, act };
}

/** Each gets its initial if that is its alone, and otherwise a digit that is free. */
function withKeys(actions: Action[]): Action[] {
  const initials = actions.map(({ label }) => label.charAt(0).toLowerCase());
  const isOwn = (key = ""): boolean =>
    /^[a-z\d]$/.test(key) && [...initials, UNDO_KEY, REDO_KEY].filter((other) => other === key).length === 1;
  const free = [..."123456789"].filter((digit) => !initials.includes(digit));
  return actions.map((action, at) => ({ ...action, key: isOwn(initials[at]) ? initials[at] : free.shift() }));
}

export function offeredAt(
  wants: WantsChoice,
  picking: Picking | undefined,
  choose: (option: number) => void,
): Offered {
  if (!picking) {
    const all = withKeys(wants.options.map((option, at) => forOption(option, () => choose(at))));
    const chief = all.find(({ label }) => label === "roll") ?? { label: "Choose below" };
    return { chief, others: all.filter((action) => action !== chief) };
  }
  const picked = wants.options[picking.option];
  const waiting = `Pick ${picking.pickedFaces.length > 0 ? "more" : "the"} ${wants.taps === "dice" ? "dice" : "tiles"}`;
  return {
    chief: picked
      ? { ...forOption(picked, () => choose(picking.option)), label: `Take ${picked.label}` }
      : { label: waiting },
    others: [],
  };
}

function LongMenu({ actions }: { actions: Action[] }): VNode {
  const [picked, setPicked] = useState(0);
  return (
    <>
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
      <button onClick={(actions[picked] ?? actions[0])?.act}>Choose</button>
    </>
  );
}

function ActionButton({
  action: { label, note, isBest, key, act },
  isChief,
}: {
  action: Action;
  isChief?: boolean;
}): VNode {
  const shownKey = isChief ? act && "Space" : key?.toUpperCase();
  return (
    <button
      class={`big ${isChief ? "chief" : ""} ${isBest ? "best" : ""}`}
      aria-disabled={!act}
      aria-keyshortcuts={shownKey}
      onClick={act}
    >
      <span>{label}</span>
      {note && <small>{note}</small>}
      {shownKey && <kbd aria-hidden="true">{shownKey}</kbd>}
    </button>
  );
}

export function Actions({ chief, others }: Offered): VNode {
  return (
    <div class="actions">
      <ActionButton action={chief} isChief />
      <div class="others">
        {others.length > MAX_BUTTONS ? (
          <LongMenu actions={others} />
        ) : (
          others.map((action, at) => <ActionButton key={at} action={action} />)
        )}
      </div>
    </div>
  );
}
