// The frame around every screen.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { AssignmentsScreen, isAnAssignment } from "./assignments/screen";
import { CheckScreen } from "./check/screen";
import { EditScreen } from "./edit/screen";
import { OddsScreen } from "./odds/screen";
import { Icon } from "./parts/icon";
import { PlayScreen } from "./play/screen";
import { catalogue, loadCatalogue } from "./state/catalogue";
import { dismiss, toast, warnings } from "./state/notices";
import { unpack, type Unpacked } from "./state/packing";
import { HOME, Route, route, type Screen, type ScreenProps } from "./state/route";

const SCREENS: Record<Screen, { label: string; show: (props: ScreenProps) => VNode }> = {
  play: { label: "Play", show: PlayScreen },
  odds: { label: "Odds", show: OddsScreen },
  edit: { label: "Your game", show: EditScreen },
  assignments: { label: "Assignments", show: AssignmentsScreen },
  check: { label: "Check", show: CheckScreen },
};

/** The game goes along to any screen that can use it. */
function destination(from: Route, screen: Screen): Route {
  const isAGame =
    from.screen === "play" ||
    from.get("rules") !== undefined ||
    catalogue.value.games.some((game) => game.name === from.game);
  if (screen === from.screen && !from.damage) return from;
  if (screen === "edit")
    return from.get("rules") ? from.on(screen).with({ set: undefined }) : new Route(screen, "");
  if (screen === "assignments") return new Route(screen, isAnAssignment(from.game) ? from.game : HOME.game);
  return isAGame ? from.on(screen) : new Route(screen, HOME.game);
}

function useRules(packed: string | undefined): Unpacked | undefined {
  const [last, setLast] = useState<{ packed: string; unpacked: Unpacked }>();
  useEffect(() => {
    let isWanted = true;
    if (packed) void unpack(packed).then((unpacked) => isWanted && setLast({ packed, unpacked }));
    return () => void (isWanted = false);
  }, [packed]);
  return last?.packed === packed ? last?.unpacked : undefined;
}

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

function Current({ at }: { at: Route }): VNode | null {
  const rules = useRules(at.get("rules"));
  const damage = at.damage ?? rules?.damage;
  if (damage) return <Damaged why={damage} />;
  const Shown = SCREENS[at.screen].show;
  return at.get("rules") && !rules ? null : <Shown route={at} rules={rules?.text} />;
}

function Warnings(): VNode {
  return (
    <div role="alert">
      {warnings.use().map((text) => (
        <p class="warning" key={text}>
          <span>{text}</span>
          <button onClick={() => dismiss(text)}>Dismiss</button>
        </p>
      ))}
    </div>
  );
}

export function App(): VNode {
  const at = route.use();
  catalogue.use();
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
              href={destination(at, screen).address}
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
        <Current at={at} />
        <p class="toast" role="status">
          {toast.use()}
        </p>
      </main>
    </>
  );
}
