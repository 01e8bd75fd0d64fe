// #edit/NAME: a draft, an example, or the rule file of a link. Changing either of the last two makes a draft.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import { oddsOf, ONE_GAME, type GameChoice, type Problem } from "../engine/protocol";
import { useAnswer } from "../engine/use-answer";
import { ReportView } from "../odds/answer";
import { Segments } from "../parts/fields";
import { fitsInALink } from "../parts/sharing";
import { Table } from "../play/table";
import { useGame } from "../play/use-game";
import { catalogue } from "../state/catalogue";
import { type Draft, draftNamed, drafts, freeName, keepDraft } from "../state/drafts";
import { amend, go, Route, type ScreenProps } from "../state/route";
import { Editor } from "./editor";
import { FileBar, linkTo, STARTER } from "./files";

const TYPING_MS = 400;

type Tab = "odds" | "best" | "play";

const TABS: [Tab, string][] = [
  ["odds", "Odds"],
  ["best", "Strategy"],
  ["play", "Play it"],
];

interface TrialProps {
  game: GameChoice;
  onProblem: (problem?: Problem) => void;
}

function Solved({ game, tab, onProblem }: TrialProps & { tab: Tab }): VNode {
  const answer = useAnswer(
    queues.work,
    tab === "best" ? { ask: "best", game, form: "report" } : { ...oddsOf(game), form: "report" },
  );
  useEffect(() => onProblem(answer.problem), [answer.problem]);
  return <ReportView report={answer.value} work={answer} />;
}

function Played({ game, onProblem }: TrialProps): VNode {
  const played = useGame({ game, players: [], end: ONE_GAME, hints: false }, undefined);
  useEffect(() => onProblem(played.work.problem), [played.work.problem]);
  return <Table game={played} />;
}

/** The text, once typing has paused. */
function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

function Workbench({ file, onChange }: { file: Draft; onChange: (text: string) => void }): VNode {
  const [tab, setTab] = useState<Tab>("odds");
  const [problem, setProblem] = useState<Problem>();
  const game = { name: file.name, rules: useSettled(file.text), set: [] };
  const screen = tab === "play" ? "play" : "odds";
  const openInFull = async (): Promise<void> => {
    const link = (await linkTo(screen, file)).with({ show: tab === "best" ? tab : undefined });
    if (fitsInALink(link)) go(link);
  };
  return (
    <div class="halves">
      <Editor text={file.text} problem={problem} onChange={onChange} />
      <section class="card stack" aria-label="What the rules do">
        <div class="buttons spread">
          <Segments label="Show" value={tab} options={TABS} onChange={setTab} />
          <button onClick={() => void openInFull()}>
            {screen === "play" ? "Play with others" : "Ask more"}
          </button>
        </div>
        {tab === "play" ? (
          <Played game={game} onProblem={setProblem} />
        ) : (
          <Solved game={game} tab={tab} onProblem={setProblem} />
        )}
      </section>
    </div>
  );
}

export function EditScreen({ route, rules }: ScreenProps): VNode {
  const { games, starter } = catalogue.use();
  const latest = drafts.use()[0];
  const picked = route.game || (latest?.name ?? STARTER);
  const draft = draftNamed(picked);
  const isADraft = draft !== undefined && (rules === undefined || rules === draft.text);
  const example = games.find((game) => game.name === picked)?.rules ?? starter;
  const file = isADraft ? draft : { name: freeName(picked), text: rules ?? example };

  // The editor keeps its cursor and its undo history when an example turns into a draft.
  const opened = useRef({ name: file.name, times: 0 });
  if (opened.current.name !== file.name)
    opened.current = { name: file.name, times: opened.current.times + 1 };

  function change(text: string): void {
    keepDraft({ name: file.name, text });
    if (route.game !== file.name || rules !== undefined) amend(new Route("edit", file.name));
  }

  const isKnown = isADraft || rules !== undefined || picked === STARTER || example !== starter;
  return (
    <div class="stack">
      <div class="heading">
        <h1>Your own game</h1>
        <p>Change the rules, and the odds follow. Drafts are kept in this browser.</p>
      </div>
      {!isKnown && starter && (
        <p class="aside">
          There is no draft or example called {picked} here, so this is a game to start from.
        </p>
      )}
      <FileBar file={file} picked={isADraft || rules === undefined ? picked : ""} />
      {starter && <Workbench key={opened.current.times} file={file} onChange={change} />}
    </div>
  );
}
