// One transcript, with its faults on their lines and how each line was read.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { CheckRow } from "../engine/protocol";
import { sentence } from "../parts/status";

/** Of a long file, these many lines are shown from the start, and a few around each fault. */
const OPENING_LINES = 1500;
const AROUND_A_FAULT = 10;

export function Verdict({ verdict }: { verdict: string }): VNode {
  return <span class={`verdict ${verdict}`}>{verdict}</span>;
}

export function Marked({ row }: { row: CheckRow }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const explained = row.explanation ?? [];
  const unexplained = row.faults.filter((fault) => explained.every(({ line }) => line !== fault.line));
  const all = [
    ...explained,
    ...unexplained.map(({ line, text }) => ({ line, text: text ?? "", reading: "" })),
  ].sort((a, b) => a.line - b.line);
  const isNearAFault = (line: number): boolean =>
    row.faults.some((fault) => Math.abs(fault.line - line) <= AROUND_A_FAULT);
  const lines = all.filter(({ line }, at) => at < OPENING_LINES || isNearAFault(line));
  useLayoutEffect(() => {
    const first = box.current?.querySelector<HTMLElement>(".fault");
    box.current?.scrollTo(0, first ? first.offsetTop - box.current.clientHeight / 2 : 0);
  }, [row]);
  return (
    <div class="stack">
      <h2>
        {row.file} <Verdict verdict={row.verdict} />
      </h2>
      <p role="status">
        {row.line !== null && <strong>Line {row.line}: </strong>}
        {sentence(row.message)}
      </p>
      {row.untested.length > 0 && row.verdict !== "unreadable" && (
        <p class="aside">Never tested: {row.untested.join(", ")}.</p>
      )}
      {lines.length > 0 && (
        <div class="scrolls marked" ref={box} role="group" aria-label="The transcript" tabIndex={0}>
          <table>
            <thead>
              <tr>
                <th>Line</th>
                <th>Text, and how it was read</th>
              </tr>
            </thead>
            <tbody>
              {lines.map(({ line, text, reading }, at) => {
                const fault = row.faults.find((found) => found.line === line);
                return (
                  <tr key={at} class={fault ? "fault" : ""}>
                    <td>{line}</td>
                    <td>
                      <code>{text}</code>
                      <span class="reading">{reading}</span>
                      {fault && <strong>{sentence(fault.message)}</strong>}
                    </td>
                  </tr>
                );
              })}
            </tbody>
          </table>
        </div>
      )}
      {lines.length < all.length && (
        <p class="aside">Only the first lines, and those around each fault, are shown. All were checked.</p>
      )}
    </div>
  );
}
