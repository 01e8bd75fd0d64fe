// The frame around every screen.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { AssignmentsScreen } from "./assignments/screen";
import { CheckScreen } from "./check/screen";
import { EditScreen } from "./edit/screen";
import { OddsScreen } from "./odds/screen";
import { Icon } from "./parts/icon";
import { PlayScreen } from "./play/screen";
import { catalogue, loadCatalogue } from "./state/catalogue";
import { drafts } from "./state/drafts";
import { destination, noteShown, noteTabPressed } from "./state/hand";
import { route } from "./state/navigation";
import { dismiss, toast, warnings } from "./state/notices";
import { HOME, type Screen, type ScreenProps } from "./state/route";

const SCREENS: Record<Screen, { label: string; show: (props: ScreenProps) => VNode }> = {
  play: { label: "Play", show: PlayScreen },
  odds: { label: "Odds", show: OddsScreen },
  edit: { label: "Your game", show: EditScreen },
  assignments: { label: "Assignments", show: AssignmentsScreen },
  check: { label: "Check", show: CheckScreen },
};

function Damaged({ why }: { why: string }): VNode {
  return (
    <section class="card damaged">
      <h1>That link did not open</h1>
      <p role="alert">{why}</p>
      <a class="button primary" href={HOME.address}>
        Play Stuck in the Mud
      </a>
    </section>
  );
}

function Warnings(): VNode {
  return (
    <div role="alert">
      {warnings.use().map(({ text, undo }) => (
        <p class="warning" key={text}>
          <span>{text}</span>
          {undo && <button onClick={() => (dismiss(text), undo())}>Undo</button>}
          <button onClick={() => dismiss(text)}>Dismiss</button>
        </p>
      ))}
    </div>
  );
}

export function App(): VNode {
  const at = route.use();
  catalogue.use();
  drafts.use();
  noteShown(at);
  const Shown = SCREENS[at.screen].show;
  // Listing the games compiles every rule file, so it queues behind the first screen's own requests.
  useEffect(() => void setTimeout(() => void loadCatalogue()), []);
  useEffect(() => void (document.title = `${SCREENS[at.screen].label} · mudlark`), [at.screen]);
  return (
    <>
      <header class="top">
        <a class="brand" href={HOME.address}>
          <Icon name="play" /> mudlark
        </a>
        <nav aria-label="Screens">
          {(Object.keys(SCREENS) as Screen[]).map((screen) => (
            <a
              key={screen}
              href={destination(screen).address}
              onClick={() => noteTabPressed(destination(screen))}
              aria-current={screen === at.screen ? "page" : undefined}
            >
              <Icon name={screen} />
              {SCREENS[screen].label}
            </a>
          ))}
        </nav>
      </header>
      <main>
        <Warnings />
        {at.damage ? <Damaged why={at.damage} /> : <Shown route={at} />}
        <p class="toast" role="status">
          {toast.use()}
        </p>
      </main>
    </>
  );
}
