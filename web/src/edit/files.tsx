// Starting, opening, naming and saving rule files.

import type { VNode } from "preact";
import { queues } from "../engine/worker-queue";
import { FileButton, Menu } from "../parts/fields";
import { download, DownloadButton, ShareButton } from "../parts/sharing";
import { sentence } from "../parts/status";
import { catalogue } from "../state/catalogue";
import { deleteDraft, type Draft, draftNamed, drafts, freeName, keepDraft } from "../state/drafts";
import { warn } from "../state/notices";
import { pack } from "../state/packing";
import { amend, go, Route } from "../state/route";

export const STARTER = "my-game";
/** Enough to tell that a file is over the limit. */
const MAX_BYTES_READ = (1 << 20) + 1;

async function open(file: File): Promise<void> {
  const { value: text, problem } = await queues.forms.ask(
    { ask: "decode" },
    { files: [file.slice(0, MAX_BYTES_READ)] },
  );
  if (problem) return warn(`${file.name} was not opened. ${sentence(problem.message)}`);
  const name = freeName(file.name, text);
  keepDraft({ name, text });
  go(new Route("edit", name));
}

function rename(draft: Draft): void {
  const wanted = prompt("A new name for this draft:", draft.name)?.trim();
  if (!wanted || wanted === draft.name) return;
  const name = freeName(wanted);
  keepDraft({ ...draft, name });
  deleteDraft(draft.name);
  amend(new Route("edit", name));
}

function discard({ name }: Draft): void {
  if (!confirm(`Delete the draft ${name}? This cannot be undone.`)) return;
  deleteDraft(name);
  amend(new Route("edit", ""));
}

export async function linkTo(screen: Route["screen"], { name, text }: Draft): Promise<Route> {
  return new Route(screen, name).with({ rules: await pack(text) });
}

export function FileBar({ file, picked }: { file: Draft; picked: string }): VNode {
  const examples = catalogue.use().games.filter((game) => game.rules !== null);
  const options: [string, string][] = [
    ...drafts.use().map(({ name }): [string, string] => [name, `Draft: ${name}`]),
    [STARTER, "Example: a game to start from"],
    ...examples.map(({ name, title }): [string, string] => [name, `Example: ${title}`]),
  ];
  if (!options.some(([name]) => name === picked)) options.unshift([picked, `From the link: ${file.name}`]);
  const isADraft = draftNamed(picked) !== undefined;
  return (
    <div class="file-bar">
      <Menu label="File" value={picked} options={options} onChange={(name) => go(new Route("edit", name))} />
      <div class="buttons">
        <FileButton label="Open" accept=".rhai,.txt" onFiles={([first]) => first && void open(first)} />
        <DownloadButton label="Save" onClick={() => download(file.name, file.text)} />
        <ShareButton route={() => linkTo("edit", file)} />
        {isADraft && <button onClick={() => rename(file)}>Rename</button>}
        {isADraft && <button onClick={() => discard(file)}>Delete</button>}
      </div>
    </div>
  );
}
