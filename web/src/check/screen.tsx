// #check/GAME

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import type { CheckRequest, CheckRow } from "../engine/protocol";
import { type Answer, useAnswer } from "../engine/use-answer";
import { isAnAssignmentFile, openAssignment } from "../assignments/files";
import { useDropping } from "../parts/dropping";
import { FileButton, Fold, Menu, RouteField, SetAside } from "../parts/fields";
import { GamePicker, RouteHouseRules, useDescription, withGame } from "../parts/game-form";
import { Icon } from "../parts/icon";
import { download, DownloadButton } from "../parts/sharing";
import { Status } from "../parts/status";
import { catalogue, usePlatforms } from "../state/catalogue";
import { gameIn } from "../state/choices";
import { go } from "../state/navigation";
import { warn } from "../state/notices";
import type { ScreenProps } from "../state/route";
import { Marked, Verdict } from "./marked";
import { clearFiles, dropped, forTheEngine, handIn, type Paper, papers, paste } from "./papers";

const TYPING_MS = 200;

function useCheck({ route }: ScreenProps, all: Paper[], explain: boolean): Answer<CheckRequest> {
  const { listed, files } = forTheEngine(all);
  const request: CheckRequest = {
    ask: "check",
    game: gameIn(route),
    rng: route.get("seed") && route.get("rng"),
    files: listed,
    seed: route.get("seed"),
    dice_pattern: route.get("dice-pattern"),
    score_pattern: route.get("score-pattern"),
    explain,
  };
  return useAnswer(queues.work, request, { files, version: papers.value.version, delay: TYPING_MS });
}

/** For a transcript that does not follow the game that was chosen. */
function OtherGame({ route, paper }: ScreenProps & { paper: Paper }): VNode | null {
  const { value: name } = useAnswer(queues.work, { ask: "identify" }, { files: forTheEngine([paper]).files });
  const game = catalogue.use().games.find((listed) => listed.name === name && name !== route.game);
  if (!game) return null;
  return (
    <p class="warning" role="status">
      <span>This looks like another game: it follows the rules of {game.title}.</span>
      <button onClick={() => go(withGame(route, game.name))}>Check it as that</button>
    </p>
  );
}

function OnePaper(props: ScreenProps & { paper: Paper; hasGradeBook: boolean }): VNode {
  const answer = useCheck(props, [props.paper], true);
  const checked = answer.value;
  // On a phone, a file's verdict is below the form or the class.
  const card = useRef<HTMLElement>(null);
  const isReady = checked !== undefined;
  useEffect(
    () =>
      void (
        !document.activeElement?.matches("textarea, input:not([type=file])") &&
        card.current?.scrollIntoView({ block: "nearest" })
      ),
    [isReady],
  );
  return (
    <section class="card stack" aria-label="The transcript's verdict" ref={card}>
      <Status work={answer} />
      {["wrong", "unreadable"].includes(checked?.rows[0]?.verdict ?? "") && <OtherGame {...props} />}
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
  const [opened, setOpened] = useState<number>();
  const checked = answer.value;
  const shown = opened ?? checked?.rows.findIndex((row) => row.verdict !== "ok") ?? -1;
  const paper = props.all[shown];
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
                  <button aria-pressed={at === shown} onClick={() => setOpened(at)}>
                    <span>
                      {row.file}
                      {row.same_dice_as.length > 0 && (
                        <small>Same dice as {row.same_dice_as.join(", ")}</small>
                      )}
                    </span>
                    <Verdict verdict={row.verdict} />
                  </button>
                </li>
              ))}
            </ul>
          </>
        )}
      </section>
      {checked && paper && <OnePaper {...props} key={shown} paper={paper} hasGradeBook={false} />}
    </>
  );
}

function takeDrop(data: DataTransfer): void {
  if ([...data.files].some(isAnAssignmentFile)) void openAssignment([...data.files], "check");
  else dropped(data).then(handIn, () => warn("That folder could not be read. Try choosing its files."));
}

export function CheckScreen(props: ScreenProps): VNode {
  const { route } = props;
  const description = useDescription(gameIn(route));
  const { pasted, files } = papers.use();
  const isOver = useDropping(takeDrop);
  const platforms = usePlatforms();
  // On a phone, the verdicts are below the form.
  const verdicts = useRef<HTMLDivElement>(null);
  useEffect(() => void (files.length > 0 && verdicts.current?.scrollIntoView({ block: "nearest" })), [files]);
  const all = pasted.trim() ? [...files, { name: "Pasted text", contents: new Blob([pasted]) }] : files;
  const only = all[0];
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
          <GamePicker name={route.game} showsNames onChange={(name) => go(withGame(route, name))} />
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
              onFiles={(picked) => void handIn(picked.map((contents) => ({ name: contents.name, contents })))}
            />
          </div>
          {files.length > 0 && (
            <button onClick={clearFiles}>
              Put away {files.length === 1 ? "the file" : `the ${files.length} files`}
            </button>
          )}
          <RouteHouseRules route={route} description={description} />
          <Fold
            title="Seed and patterns"
            isInUse={["seed", "dice-pattern", "score-pattern"].some((name) => route.get(name))}
          >
            <RouteField route={route} name="seed" label="The seed that was used" keys="numeric" />
            <SetAside why={route.get("seed") ? undefined : "A platform is used only with a seed."}>
              <Menu
                label="Platform"
                value={route.get("rng") ?? ""}
                options={[["", "Any"], ...platforms]}
                onChange={(rng) => go(route.with({ rng }))}
              />
            </SetAside>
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
          {all.length > 1 && <Class {...props} all={all} />}
          {all.length === 1 && only && <OnePaper {...props} paper={only} hasGradeBook />}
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
