// How work is going, and what went wrong with it.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Problem } from "../engine/protocol";
import type { Working } from "../engine/use-answer";

/** Work that is over sooner than this shows no bar. */
const DELAY_MS = 350;

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

export function ProblemNote({ problem }: { problem: Problem }): VNode {
  const lines = [...(problem.notes ?? []), ...(problem.help ? [problem.help] : [])];
  const note = useRef<HTMLDivElement>(null);
  // It is brought into sight, unless that would take away the box that is being typed in.
  useEffect(() => {
    if (!document.activeElement?.matches("input:not([type=file]), textarea, .editor"))
      note.current?.scrollIntoView({ block: "nearest" });
  }, [problem]);
  return (
    <div class="problem" role="alert" ref={note}>
      <strong>
        {problem.line ? `Line ${problem.line}: ` : ""}
        {sentence(problem.message)}
      </strong>
      {lines.map((line) => (
        <p key={line}>{sentence(line)}</p>
      ))}
    </div>
  );
}

function Busy({ work: { progress, stop } }: { work: Working }): VNode | null {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isSlow) return null;
  const task = progress?.task ?? "Working";
  return (
    <div class="busy">
      <span>
        {task}
        {progress?.done ? `: ${progress.done.toLocaleString("en")}` : "…"}
      </span>
      {progress?.outOf ? (
        <progress key="known" aria-label={task} value={progress.done} max={progress.outOf} />
      ) : (
        <progress key="unknown" aria-label={task} />
      )}
      <button onClick={stop}>Stop</button>
    </div>
  );
}

export function Status({ work }: { work: Working }): VNode | null {
  if (work.isBusy) return <Busy work={work} />;
  return (
    <>
      {work.problem && <ProblemNote problem={work.problem} />}
      {(work.wasStopped || work.problem?.wasATrap) && (
        <div class="busy">
          <span role="status">Stopped.</span>
          <button onClick={work.retry}>Try again</button>
        </div>
      )}
    </>
  );
}
