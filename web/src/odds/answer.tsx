// An answer: its chart, its figures, and the files that it can be saved as.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import type { AboutOdds, FileForm, Illustrated } from "../engine/protocol";
import { useAnswer, type Working } from "../engine/use-answer";
import { ChartView } from "../parts/chart";
import { Document } from "../parts/document";
import { asPng, download, DownloadButton } from "../parts/sharing";
import { Status } from "../parts/status";

/** A pause in typing. */
export const TYPING_MS = 120;

type Kind = FileForm | "png";

function nameFor(about: AboutOdds): string {
  const games = about.ask === "odds" ? about.question.games : [about.game];
  return `${games.map((game) => game.name.replace(/\.rhai$/, "")).join("-vs-")}-${about.ask}`;
}

/** A file is work like any other: it can be stopped, and it ends when its question goes. */
function Downloads({
  about,
  hasChart,
  children,
}: {
  about: AboutOdds;
  hasChart: boolean;
  children?: ComponentChildren;
}): VNode {
  const [wanted, setWanted] = useState<{ kind: Kind; time: number }>();
  const file = useAnswer(
    queues.work,
    wanted && { ...about, form: wanted.kind === "png" ? "svg" : wanted.kind },
    { version: wanted?.time },
  );
  useEffect(() => {
    if (!wanted || file.value === undefined) return;
    const name = `${nameFor(about)}.${wanted.kind}`;
    if (wanted.kind === "png") void asPng(file.value).then((picture) => download(name, picture));
    else download(name, file.value);
    setWanted(undefined);
  }, [file.value]);
  const kinds: Kind[] = hasChart ? ["csv", "svg", "png", "json"] : ["csv", "json"];
  return (
    <>
      <div class="buttons">
        {kinds.map((kind) => (
          <DownloadButton
            key={kind}
            label={kind.toUpperCase()}
            onClick={() => setWanted({ kind, time: performance.now() })}
          />
        ))}
        {children}
      </div>
      <Status work={file} />
    </>
  );
}

export interface AnswerParts {
  /** The control that picks which chance is shown for each value. */
  views?: ComponentChildren;
  share?: ComponentChildren;
}

interface ReportProps extends AnswerParts {
  work: Working & { value?: Illustrated; last?: { value: Illustrated } };
  /** For downloads. */
  about?: AboutOdds;
  /** Whether the last answer is to this same question, and is only being refined. */
  isBeingRefined?: boolean;
}

/** The last answer stays, faded and labelled, so that the page does not jump while one types. */
export function ReportView({ work, about, isBeingRefined, views, share }: ReportProps): VNode {
  const report = work.last?.value;
  const isStale = !work.value && !(isBeingRefined && work.isBusy);
  return (
    <>
      {report?.has_values && views}
      <Status work={work} />
      <div class={isStale && report ? "report stale" : "report"} aria-busy={work.isBusy}>
        <div class="stack" inert={isStale} aria-hidden={isStale}>
          {report?.chart && <ChartView chart={report.chart} />}
          {report && <Document doc={report.text} />}
        </div>
      </div>
      {report && about && !isStale && (
        <Downloads key={JSON.stringify(about)} about={about} hasChart={report.chart !== null}>
          {share}
        </Downloads>
      )}
    </>
  );
}

export function Answer({
  about,
  form,
  ...parts
}: { about: AboutOdds; form: "report" | "table" } & AnswerParts): VNode {
  const answer = useAnswer(queues.work, { ...about, form }, { delay: TYPING_MS });
  return <ReportView work={answer} about={about} {...parts} />;
}
