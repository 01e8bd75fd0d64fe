// A student's own run, and the first place where it differs.
import type { VNode } from "preact";
import type { RunDifference } from "../engine/protocol";
import type { Working } from "../engine/use-answer";
import { sentence, Status } from "../parts/status";
import { Shared } from "../state/shared";

/** It stays while the page is open, and is stored nowhere. */
export const ownRun = new Shared("");

export function Comparison({ work }: { work: Working & { value?: RunDifference } }): VNode {
  const found = work.value;
  return (
    <section class="card stack" aria-label="Your own run">
      <label class="field">
        <span>Is yours different? Paste what your program printed</span>
        <textarea
          rows={4}
          wrap="off"
          spellcheck={false}
          value={ownRun.use()}
          onInput={(event) => ownRun.set(event.currentTarget.value)}
        />
      </label>
      <Status work={work} />
      {found && (
        <div class={found.is_right ? "difference right" : "difference"} role="status">
          {found.theirs && <strong>It first differs at your line {found.theirs.number}.</strong>}
          <dl>
            {[found.theirs, found.expected].map(
              (line, at) =>
                line && (
                  <div key={at}>
                    <dt>{at === 0 ? "Yours" : "Expected"}</dt>
                    <dd>{line.text}</dd>
                  </div>
                ),
            )}
          </dl>
          <p>{sentence(found.message)}</p>
        </div>
      )}
    </section>
  );
}
