// #edit/NAME: a draft, an example, or the rule file of a link. Changing either of the last two makes a draft.

import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import { oddsOf, type GameChoice, type Problem } from "../engine/protocol";
import { useAnswer } from "../engine/use-answer";
import { ReportView } from "../odds/answer";
import { Segments } from "../parts/fields";
import { fitsInALink } from "../parts/sharing";
import { type Match, newMatch } from "../play/matches";
import { Table } from "../play/table";
import { useGame } from "../play/use-game";
import { catalogue } from "../state/catalogue";
import { type Draft, draftNamed, drafts, freeName, keepDraft } from "../state/drafts";
import { amend, go } from "../state/navigation";
import { Route, type ScreenProps } from "../state/route";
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
  return <ReportView work={answer} />;
}

/** A trial game lasts only until the rules change, so it is not stored among the matches. */
function Played({ game, onProblem }: TrialProps): VNode {
  const first = useMemo(() => newMatch({ game, players: [] }), []);
  const [tried, setTried] = useState<Match[]>([]);
  const keep = (match: Match): void => setTried((all) => [match, ...all.filter(({ id }) => id !== match.id)]);
  const played = useGame(
    tried[0] ?? first,
    { find: (wanted) => tried.find(({ id }) => id === wanted), keep, open: keep },
    false,
  );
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
  const openInFull = (): void => {
    const link = linkTo(screen, file).with({ show: tab === "best" ? tab : undefined });
    if (fitsInALink(link)) go(link);
  };
  return (
    <div class="halves">
      <Editor text={file.text} problem={problem} onChange={onChange} />
      <section class="card stack" aria-label="What the rules do">
        <div class="buttons spread">
          <Segments label="Show" value={tab} options={TABS} onChange={setTab} />
          <button onClick={openInFull}>{screen === "play" ? "Play with others" : "Ask more"}</button>
        </div>
        {tab === "play" ? (
          <Played key={game.rules} game={game} onProblem={setProblem} />
        ) : (
          <Solved game={game} tab={tab} onProblem={setProblem} />
        )}
      </section>
    </div>
  );
}

export function EditScreen({ route }: ScreenProps): VNode {
  const rules = route.unpacked("rules");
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
        <p>
          Change the rules, and the odds follow. Drafts are kept in this browser, which may clear them: Save
          makes a file.
        </p>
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
