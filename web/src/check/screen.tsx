// #check/GAME

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import type { CheckRequest, CheckRow } from "../engine/protocol";
import { type Answer, useAnswer } from "../engine/use-answer";
import { FileButton, Fold, RouteField } from "../parts/fields";
import { GamePicker, HouseRules, useDescription } from "../parts/game-form";
import { Icon } from "../parts/icon";
import { download, DownloadButton } from "../parts/sharing";
import { Status } from "../parts/status";
import { gameIn } from "../state/choices";
import { warn } from "../state/notices";
import type { ScreenProps } from "../state/route";
import { Marked, Verdict } from "./marked";
import { dropped, forTheEngine, handIn, type Paper, papers, paste } from "./papers";

const TYPING_MS = 200;

function useCheck({ route, rules }: ScreenProps, all: Paper[], explain: boolean): Answer<CheckRequest> {
  const { listed, files } = forTheEngine(all);
  const request: CheckRequest = {
    ask: "check",
    game: gameIn(route, rules),
    files: listed,
    seed: route.get("seed"),
    dice_pattern: route.get("dice-pattern"),
    score_pattern: route.get("score-pattern"),
    explain,
  };
  return useAnswer(queues.work, request, { files, version: papers.value.version, delay: TYPING_MS });
}

function OnePaper(props: ScreenProps & { paper: Paper; hasGradeBook: boolean }): VNode {
  const answer = useCheck(props, [props.paper], true);
  const checked = answer.problem ? undefined : answer.value;
  return (
    <section class="card stack" aria-label="The transcript's verdict">
      <Status work={answer} />
      {checked?.rows[0] && <Marked row={checked.rows[0]} />}
      {checked && props.hasGradeBook && (
        <DownloadButton label="Grade book (CSV)" onClick={() => download("grade-book.csv", checked.csv)} />
      )}
    </section>
  );
}

function tally(rows: CheckRow[]): string {
  const verdicts = [...new Set(rows.map((row) => row.verdict))].sort();
  return verdicts
    .map((verdict) => `${rows.filter((row) => row.verdict === verdict).length} ${verdict}`)
    .join(", ");
}

function Class(props: ScreenProps & { all: Paper[] }): VNode {
  const answer = useCheck(props, props.all, false);
  const [opened, setOpened] = useState<Paper>();
  const checked = answer.problem || answer.isBusy || answer.wasStopped ? undefined : answer.value;
  const paper =
    props.all.find((one) => one === opened) ??
    props.all[checked?.rows.findIndex((row) => row.verdict !== "ok") ?? -1];
  return (
    <>
      <section class="card stack" aria-label="The class">
        <Status work={answer} />
        {checked && (
          <>
            <div class="buttons spread">
              <h2>
                {checked.rows.length} files: {tally(checked.rows)}
              </h2>
              <DownloadButton
                label="Grade book (CSV)"
                onClick={() => download("grade-book.csv", checked.csv)}
              />
            </div>
            <ul class="class-list">
              {checked.rows.map((row, at) => (
                <li key={at}>
                  <button aria-pressed={props.all[at] === paper} onClick={() => setOpened(props.all[at])}>
                    <span>{row.file}</span>
                    <Verdict verdict={row.verdict} />
                  </button>
                </li>
              ))}
            </ul>
          </>
        )}
      </section>
      {checked && paper && (
        <OnePaper {...props} key={props.all.indexOf(paper)} paper={paper} hasGradeBook={false} />
      )}
    </>
  );
}

/** Files may be dropped anywhere on the page. Returns whether some are being dragged over it. */
function useDropping(): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (name: "dragover" | "dragleave" | "drop", then?: (data: DataTransfer) => void): void =>
      addEventListener(
        name,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          setOver(name === "dragover");
          then?.(event.dataTransfer);
        },
        { signal: listening.signal },
      );
    listen("dragover");
    listen("dragleave");
    listen(
      "drop",
      (data) =>
        void dropped(data).then(handIn, () => warn("That folder could not be read. Try choosing its files.")),
    );
    return () => listening.abort();
  }, []);
  return isOver;
}

export function CheckScreen(props: ScreenProps): VNode {
  const { route, rules } = props;
  const description = useDescription(gameIn(route, rules));
  const { pasted, files } = papers.use();
  const isOver = useDropping();
  // On a phone, the verdicts are below the form.
  const verdicts = useRef<HTMLDivElement>(null);
  useEffect(() => void (files.length > 0 && verdicts.current?.scrollIntoView({ block: "nearest" })), [files]);
  const only =
    files[0] ?? (pasted.trim() ? { name: "Pasted text", contents: new Blob([pasted]) } : undefined);
  return (
    <div class="stack">
      <div class="heading">
        <h1>Check a transcript</h1>
        <p>
          <Icon name="lock" /> Nothing leaves this device: the checking is done here, with no network.
        </p>
      </div>
      <div class="columns form-first">
        <section class="card stack" aria-label="What to check">
          <GamePicker route={route} />
          <label class="field">
            <span>Paste what the program printed</span>
            <textarea
              rows={7}
              wrap="off"
              spellcheck={false}
              value={pasted}
              onInput={(event) => paste(event.currentTarget.value)}
            />
          </label>
          <div class={isOver ? "drop over" : "drop"}>
            Or drop a class's files here
            <FileButton
              label="Choose files"
              many
              onFiles={(picked) => handIn(picked.map((contents) => ({ name: contents.name, contents })))}
            />
          </div>
          <HouseRules route={route} description={description} />
          <Fold title="Seed and patterns">
            <RouteField route={route} name="seed" label="The seed that was used" />
            <RouteField
              route={route}
              name="dice-pattern"
              label="Pattern for the dice"
              example="(\d) and (\d)"
            />
            <RouteField
              route={route}
              name="score-pattern"
              label="Pattern for the score"
              example="total: (\d+)"
            />
          </Fold>
        </section>
        <div class="stack verdicts" ref={verdicts}>
          {files.length > 1 && <Class {...props} all={files} />}
          {files.length <= 1 && only && <OnePaper {...props} paper={only} hasGradeBook />}
          {!only && (
            <p class="card empty">
              Any wording will do. mudlark finds the dice, plays them through the rules, and marks each line
              that does not follow.
            </p>
          )}
        </div>
      </div>
    </div>
  );
}
