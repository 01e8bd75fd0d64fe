// The faces of real dice, tapped or typed.
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { WantsRoll } from "../engine/protocol";
import { Icon } from "../parts/icon";
import { useKeys } from "../parts/keys";
import { Face } from "./die";
import type { GameInPlay } from "./use-game";

export function RealDice({ wants, game }: { wants: WantsRoll; game: GameInPlay }): VNode {
  const box = useRef<HTMLInputElement>(null);
  const rubOut = (): void => game.type(game.halfRoll.replace(/[\s,]*[^\s,]*[\s,]*$/, ""));

  function tap(face: string): void {
    const faces = `${game.halfRoll} ${face}`.trim();
    if (faces.split(/[\s,]+/).length >= wants.count) game.enter(faces);
    else game.type(faces);
  }

  function startTyping(digit: string): void {
    game.type(`${game.halfRoll} ${digit}`.trim());
    box.current?.focus();
  }

  useKeys((key) => {
    if (/^\d$/.test(key)) return () => startTyping(key);
    return key === "backspace" ? rubOut : key === "enter" ? () => game.enter(game.halfRoll) : undefined;
  });

  return (
    <form
      class="actions real-dice"
      onSubmit={(event) => {
        event.preventDefault();
        game.enter(game.halfRoll);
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
        Roll {wants.count === 1 ? "1 die" : `${wants.count} dice`}: tap or type
        <input
          ref={box}
          value={game.halfRoll}
          inputMode={wants.has_pips ? "numeric" : "text"}
          autocomplete="off"
          onInput={(event) => game.type(event.currentTarget.value)}
        />
      </label>
      <button type="button" aria-label="Backspace" onClick={rubOut}>
        <Icon name="backspace" />
      </button>
      <button>Enter</button>
    </form>
  );
}
