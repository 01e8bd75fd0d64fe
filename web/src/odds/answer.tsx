// An answer: its chart, its figures, and the files that it can be saved as.

import type { ComponentChildren, VNode } from "preact";

import { queues } from "../engine/worker-queue";
import type { AboutOdds, FileForm, Illustrated } from "../engine/protocol";
import { useAnswer, type Working } from "../engine/use-answer";

import { ChartView } from "../parts/chart";
import { Document } from "../parts/document";
import { asPng, download, DownloadButton } from "../parts/sharing";
import { sentence, Status } from "../parts/status";
import { warn } from "../state/notices";

/** A pause in typing. */
export const TYPING_MS = 120;

function nameFor(about: AboutOdds): string {
  const games = about.ask === "odds" ? about.question.games : [about.game];
  return `${games.map((game) => game.name.replace(/\.rhai$/, "")).join("-vs-")}-${about.ask}`;
}

export function Downloads({ about, children }: { about: AboutOdds; children?: ComponentChildren }): VNode {
  async function save(kind: FileForm | "png"): Promise<void> {
    const { value, problem } = await queues.work.ask({ ...about, form: kind === "png" ? "svg" : kind });
    if (problem) warn(sentence(problem.message));
    else download(`${nameFor(about)}.${kind}`, kind === "png" ? await asPng(value) : value);
  }
  return (
    <div class="buttons">
      {(["csv", "svg", "png", "json"] as const).map((kind) => (
        <DownloadButton key={kind} label={kind.toUpperCase()} onClick={() => void save(kind)} />
      ))}
      {children}
    </div>
  );
}

/** The last good report stays, faded, under a mistake, so that the page does not jump while one types. */
export function ReportView({ report, work }: { report?: Illustrated; work: Working }): VNode {
  const isStale = work.problem !== undefined || work.wasStopped;

  return (
    <>
      <Status work={work} />
      <div class="stack report" aria-busy={work.isBusy}>
        {report?.chart && (
          <div class={isStale ? "stale" : ""} aria-hidden={isStale}>
            <ChartView chart={report.chart} />
          </div>
        )}
        {report && !isStale && <Document doc={report.text} />}
      </div>
    </>
  );
}

export function Answer({
  about,
  form,
  children,
}: {
  about: AboutOdds;
  form: "report" | "table";
  children?: ComponentChildren;
}): VNode {
  const answer = useAnswer(queues.work, { ...about, form }, { delay: TYPING_MS });
  return (
    <>
      <ReportView report={answer.value} work={answer} />
      {answer.value && !answer.problem && !answer.wasStopped && (
        <Downloads about={about}>{children}</Downloads>
      )}
    </>
  );
}
