// #assignments/GAME
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import type { AssignmentSheet, KeysPressed } from "../engine/protocol";
import { useAnswer } from "../engine/use-answer";
import { useDropping } from "../parts/dropping";
import { FileButton, Menu, RouteField, Segments } from "../parts/fields";
import { RouteHouseRules, useDescription } from "../parts/game-form";
import { useKeys } from "../parts/keys";
import { copy, download, DownloadButton, ShareButton } from "../parts/sharing";
import { Status } from "../parts/status";
import { usePlatforms } from "../state/catalogue";
import { gameIn } from "../state/choices";
import { amend, go, route as address } from "../state/navigation";
import type { Route, ScreenProps } from "../state/route";
import { Cards } from "./cards";
import { Comparison, ownRun } from "./comparison";
import { openAssignment } from "./files";
import { TeachersForm } from "./teacher";

const MAX_ROLLS = 10_000;
const TYPING_MS = 200;

/** Craps is played by hand when the address counts its rolls. */
function keysIn(route: Route): KeysPressed | undefined {
  const rolls = route.get("rolls");
  if (rolls === undefined) return undefined;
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
  // The assignment's own program may want Enter after each key, so that does nothing here.
  useKeys((key) => (["r", "q", "enter"].includes(key) ? () => press(key) : undefined));
  const undone = keys.has_quit ? { quit: undefined } : { rolls: String(Math.max(0, keys.rolls - 1)) };
  // "Start again" keeps the last count, for Undo.
  const undo =
    keys.rolls === 0 && route.get("before") ? { rolls: route.get("before"), before: undefined } : undone;
  return (
    <div class="buttons">
      <button class="primary" aria-disabled={keys.has_quit} onClick={() => press("r")}>
        <kbd>r</kbd> Roll
      </button>
      <button aria-disabled={keys.has_quit} onClick={() => press("q")}>
        <kbd>q</kbd> Quit
      </button>
      <button onClick={() => amend(route.with(undo))}>Undo</button>
      <button
        onClick={() =>
          go(
            route.with({
              rolls: "0",
              quit: undefined,
              before: keys.rolls > 0 ? String(keys.rolls) : route.get("before"),
            }),
          )
        }
      >
        Start again
      </button>
    </div>
  );
}

interface OutputProps {
  text: string;
  isStale: boolean;
  followsTheEnd: boolean;
  /** The number of the line at which the student's own run differs. */
  marked?: number;
}

function Output({ text, isStale, followsTheEnd, marked }: OutputProps): VNode {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const mark = box.current?.querySelector<HTMLElement>(".differs");
    box.current?.scrollTo(
      0,
      mark ? mark.offsetTop - box.current.clientHeight / 2 : followsTheEnd ? box.current.scrollHeight : 0,
    );
  }, [text, marked]);
  return (
    <div class={isStale ? "stale" : ""}>
      <pre
        class="terminal"
        ref={box}
        role={followsTheEnd ? "log" : "group"}
        aria-label="Expected output"
        tabIndex={0}
        inert={isStale}
      >
        {text.match(/.*\n|.+/g)?.map((line, at) => (
          <span key={at} class={at + 1 === marked ? "differs" : undefined}>
            {line}
          </span>
        ))}
      </pre>
    </div>
  );
}

function ChangedRules({ sheet, isAFile }: { sheet: AssignmentSheet; isAFile: boolean }): VNode | null {
  if (!isAFile && sheet.changes.length === 0) return null;
  return (
    <section class="changes" aria-label="Changed rules">
      <h2>
        {sheet.title}, with {sheet.changes.length > 0 ? "changed rules" : "the usual rules"}
      </h2>
      <ul>
        {sheet.changes.map((change) => (
          <li key={change}>{change}</li>
        ))}
      </ul>
    </section>
  );
}

export function AssignmentsScreen({ route }: ScreenProps): VNode {
  const game = gameIn(route);
  const description = useDescription(game);
  const sheet = description?.assignment;
  const run = { game, platform: route.get("rng"), seed: route.get("seed"), keys: keysIn(route) };
  const output = useAnswer(queues.table, { ask: "expected", ...run });
  const own = ownRun.use();
  const difference = useAnswer(queues.work, own.trim() ? { ask: "compare", ...run } : undefined, {
    files: [new Blob([own])],
    version: own,
    delay: TYPING_MS,
  });
  const [shown, current, platforms] = [output.last?.value, output.value, usePlatforms()];
  const keys = sheet?.hand_in ? run.keys : undefined;
  const isOver = useDropping(({ files }) => void openAssignment([...files], "assignments"));
  // One more roll leaves what is shown true, as far as it goes.
  const isARollBehind =
    output.isBusy &&
    JSON.stringify({ ...output.last?.request, keys }) === JSON.stringify({ ask: "expected", ...run });
  return (
    <div class="stack">
      <div class="heading">
        <h1>The three assignments</h1>
        <p>Exactly what a right program prints, for your seed and your platform's dice.</p>
      </div>
      <Cards route={route} current={sheet?.base ?? route.game} />
      {sheet && <ChangedRules sheet={sheet} isAFile={game.assignment !== undefined} />}
      <div class="columns form-first three-parts">
        <section class="card stack" aria-label="Seed and platform">
          <RouteField route={route} name="seed" label="Seed" example={shown?.seed} keys="numeric" />
          <Menu
            label="Platform"
            value={run.platform ?? shown?.platform ?? ""}
            options={platforms}
            onChange={(rng) => go(route.with({ rng }))}
          />
          {sheet?.hand_in && (
            <Segments
              label="Who presses the keys"
              value={keys ? "you" : "run"}
              options={[
                ["run", `To ${sheet.hand_in.in_words}`],
                ["you", "Play it"],
              ]}
              onChange={(who) => {
                const count = route.get("rolls") ?? route.get("before");
                go(
                  route.with(
                    who === "you"
                      ? { rolls: count ?? "0", before: undefined }
                      : { rolls: undefined, quit: undefined, before: count },
                  ),
                );
              }}
            />
          )}
        </section>
        <section class="stack" aria-label="Output">
          {keys && <CrapsKeys route={route} keys={keys} />}
          <Status work={output} />
          {shown && (
            <Output
              text={shown.text}
              isStale={!current && !(keys && isARollBehind)}
              followsTheEnd={keys !== undefined}
              marked={difference.value?.expected?.number}
            />
          )}
          {current && (
            <div class="buttons">
              <button onClick={() => copy(current.text, "Output")}>Copy output</button>
              <DownloadButton
                label="Download"
                onClick={() =>
                  download(`${route.game}-${current.platform}-${current.seed}.txt`, current.text)
                }
              />
              <ShareButton route={() => route} />
            </div>
          )}
          <Comparison work={difference} />
        </section>
        <section class="card stack" aria-label="Other rules">
          <div class={isOver ? "drop over" : "drop"}>
            Drop your teacher's assignment file here
            <FileButton
              label="Open a file"
              many
              onFiles={(files) => void openAssignment(files, "assignments")}
            />
          </div>
          <RouteHouseRules route={route} description={description} />
          {sheet && <TeachersForm route={route} sheet={sheet} />}
        </section>
      </div>
    </div>
  );
}
