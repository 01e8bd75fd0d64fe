// Keys that act on a game, wherever the focus is, unless it is in a box for text.
import { useLayoutEffect } from "preact/hooks";

const TEXT_BOXES = "input:not([type=checkbox]), textarea, [contenteditable]";
const CONTROLS = "a, button, summary, select, input";

/** Whether the focus got where it is by Tab, and not by a click or a tap. */
let hasTabbed = false;
addEventListener("pointerdown", () => (hasTabbed = false), { capture: true });
addEventListener("keydown", ({ key }) => (hasTabbed ||= key === "Tab"), { capture: true });

/**
 * `actionFor` is given a key in lower case. A control that was reached by Tab keeps Space and Enter for itself, but one
 * in a `.tools` row keeps only Enter. Enter or Escape leaves a box for text.
 */
export function useKeys(actionFor: (key: string) => (() => void) | undefined): void {
  // An ordinary effect runs a frame late, and a key pressed in that frame would act on the game as it was.
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const [target, key] = [event.composedPath()[0] as HTMLElement, event.key.toLowerCase()];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (target.closest(TEXT_BOXES)) {
        if (target.matches("input") && (key === "escape" || (key === "enter" && !target.closest("form"))))
          target.blur();
        return;
      }
      const isOwnKey = key === "enter" || (key === " " && !target.closest(".tools"));
      const act = hasTabbed && isOwnKey && target.closest(CONTROLS) ? undefined : actionFor(key);
      if (!act) return;
      event.preventDefault();
      // Firefox presses a control when Space comes up again, and a game's keys should not go to a form.
      target.blur();
      act();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
