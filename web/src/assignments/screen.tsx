// #assignments/GAME

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import type { KeysPressed } from "../engine/protocol";
import { useAnswer } from "../engine/use-answer";
import { Menu, RouteField, Segments } from "../parts/fields";
import { copy, download, DownloadButton, ShareButton } from "../parts/sharing";
import { Status } from "../parts/status";
import { catalogue } from "../state/catalogue";
import { gameIn } from "../state/choices";
import { amend, go, Route, route as address, type ScreenProps } from "../state/route";

const USUAL_SEED = "614";
const MAX_ROLLS = 10_000;
const ASSIGNMENTS = [
  {
    game: "mud",
    title: "Stuck in the Mud, as a table",
    catch: "Beside a 2 or a 5, the other dice still score.",
    platform: "glibc",
  },
  {
    game: "mud-strict",
    title: "Stuck in the Mud, as a log",
    catch: "A roll with a 2 or a 5 scores nothing.",
    platform: "matlab",
  },
  {
    game: "craps",
    title: "Craps",
    catch: "A first roll of 10 loses, and every 7 pays $1.",
    platform: "glibc",
  },
];

export function isAnAssignment(game: string): boolean {
  return ASSIGNMENTS.some((assignment) => assignment.game === game);
}

/** Craps is played by hand when the address counts its rolls. */
function keysIn(route: Route): KeysPressed | undefined {
  const rolls = route.get("rolls");
  if (route.game !== "craps" || rolls === undefined) return undefined;
  return {
    rolls: Math.min(MAX_ROLLS, Math.max(0, Math.floor(Number(rolls)) || 0)),
    has_quit: route.get("quit") === "1",
  };
}

function press(key: string): void {
  const [now, keys] = [address.value, keysIn(address.value)];
  if (!keys || keys.has_quit) return;
  if (key === "r") amend(now.with({ rolls: String(keys.rolls + 1) }));
  if (key === "q") amend(now.with({ quit: "1" }));
}

function CrapsKeys({ route, keys }: { route: Route; keys: KeysPressed }): VNode {
  useEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (!event.ctrlKey && !event.metaKey && !(event.target as Element).closest("input, select"))
        press(event.key.toLowerCase());
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
  return (
    <div class="buttons">
      <button class="primary" aria-disabled={keys.has_quit} onClick={() => press("r")}>
        <kbd>r</kbd> Roll
      </button>
      <button aria-disabled={keys.has_quit} onClick={() => press("q")}>
        <kbd>q</kbd> Quit
      </button>
      <button onClick={() => go(route.with({ rolls: "0", quit: undefined }))}>Start again</button>
    </div>
  );
}

function Output({ text, followsTheEnd }: { text: string; followsTheEnd: boolean }): VNode {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => box.current?.scrollTo(0, followsTheEnd ? box.current.scrollHeight : 0), [text]);
  return (
    <pre
      class="terminal"
      ref={box}
      role={followsTheEnd ? "log" : "group"}
      aria-label="Expected output"
      tabIndex={0}
    >
      {text.split(/(?<=\n)/).map((line, at) => (
        <span key={at}>{line}</span>
      ))}
    </pre>
  );
}

export function AssignmentsScreen({ route }: ScreenProps): VNode {
  const platform =
    route.get("rng") ?? ASSIGNMENTS.find(({ game }) => game === route.game)?.platform ?? "glibc";
  const [seed, keys] = [route.get("seed") ?? USUAL_SEED, keysIn(route)];
  const output = useAnswer(queues.table, {
    ask: "assignment",
    game: gameIn(route, undefined),
    platform,
    seed,
    keys,
  });
  const text = output.problem ? undefined : output.value;
  const platforms = catalogue
    .use()
    .platforms.map(({ name, title }): [string, string] => [name, `${title} (${name})`]);
  return (
    <div class="stack">
      <div class="heading">
        <h1>The three assignments</h1>
        <p>Exactly what a right program prints, for your seed and your platform's dice.</p>
      </div>
      <nav class="cards" aria-label="Assignments">
        {ASSIGNMENTS.map(({ game, title, catch: easyToMiss }) => (
          <a
            key={game}
            class="card"
            href={new Route("assignments", game).with({ seed: route.get("seed") }).address}
            aria-current={game === route.game}
          >
            <strong>{title}</strong>
            <span>{easyToMiss}</span>
          </a>
        ))}
      </nav>
      <div class="columns form-first">
        <section class="card stack" aria-label="Seed and platform">
          <RouteField route={route} name="seed" label="Seed" example={USUAL_SEED} />
          <Menu
            label="Platform"
            value={platform}
            options={platforms}
            onChange={(rng) => go(route.with({ rng }))}
          />
          {route.game === "craps" && (
            <Segments
              label="Who presses the keys"
              value={keys ? "you" : "run"}
              options={[
                ["run", "To 20 losses"],
                ["you", "Play it"],
              ]}
              onChange={(who) => go(route.with({ rolls: who === "you" ? "0" : undefined, quit: undefined }))}
            />
          )}
          <p class="aside">
            Is yours different? <a href={new Route("check", route.game).address}>Check it</a>: its wording may
            be its own.
          </p>
        </section>
        <section class="stack" aria-label="Output">
          <Status work={output} />
          {text !== undefined && <Output text={text} followsTheEnd={keys !== undefined} />}
          {keys && <CrapsKeys route={route} keys={keys} />}
          {text !== undefined && (
            <div class="buttons">
              <button onClick={() => copy(text, "Output")}>Copy output</button>
              <DownloadButton
                label="Download"
                onClick={() => download(`${route.game}-${platform}-${seed}.txt`, text)}
              />
              <ShareButton route={() => route} />
            </div>
          )}
        </section>
      </div>
    </div>
  );
}
