// Starting, opening, naming and saving rule files.

import type { VNode } from "preact";
import { textOf, useDropping } from "../parts/dropping";
import { FileButton, Menu } from "../parts/fields";
import { download, DownloadButton, ShareButton } from "../parts/sharing";
import { catalogue } from "../state/catalogue";
import { deleteDraft, type Draft, draftNamed, drafts, freeName, keepDraft } from "../state/drafts";
import { amend, go } from "../state/navigation";
import { warn } from "../state/notices";
import { pack } from "../state/packing";
import { Route } from "../state/route";

export const STARTER = "my-game";
function add(draft: Draft): void {
  const name = freeName(draft.name, draft.text);
  keepDraft({ ...draft, name });
  go(new Route("edit", name));
}

async function open(files: File[]): Promise<void> {
  for (const file of files) {
    const text = await textOf(file);
    if (text !== undefined) add({ name: file.name, text, is_in_a_file: true });
  }
}

function save(file: Draft): void {
  download(file.name, file.text);
  if (draftNamed(file.name)?.text === file.text) keepDraft({ ...file, is_in_a_file: true });
}

function rename(draft: Draft): void {
  const wanted = prompt("A new name for this draft:", draft.name)?.trim();
  if (!wanted) return;
  const name = freeName(wanted, draft.text);
  if (name === draft.name) return;
  keepDraft({ ...draft, name });
  deleteDraft(draft.name);
  amend(new Route("edit", name));
}

function discard(draft: Draft): void {
  deleteDraft(draft.name);
  warn(`The draft ${draft.name} has been deleted.`, () => add(draft));
  amend(new Route("edit", ""));
}

export function linkTo(screen: Route["screen"], { name, text }: Draft): Route {
  return new Route(screen, name).with({ rules: pack(text) });
}

export function FileBar({ file, picked }: { file: Draft; picked: string }): VNode {
  const examples = catalogue.use().games.filter((game) => game.rules !== null);
  const options: [string, string][] = [
    ...drafts
      .use()
      .map(({ name, is_in_a_file }): [string, string] => [
        name,
        `Draft: ${name}${is_in_a_file ? "" : " (in no file)"}`,
      ]),
    [STARTER, "Example: a game to start from"],
    ...examples.map(({ name, title }): [string, string] => [name, `Example: ${title}`]),
  ];
  if (!options.some(([name]) => name === picked)) options.unshift([picked, `From the link: ${file.name}`]);
  useDropping(({ files }) => void open([...files]));
  const isADraft = draftNamed(picked) !== undefined;
  return (
    <div class="file-bar">
      <Menu label="File" value={picked} options={options} onChange={(name) => go(new Route("edit", name))} />
      <div class="buttons">
        <FileButton label="Open" accept=".rhai,.txt" onFiles={(files) => void open(files)} />
        <DownloadButton label="Save" onClick={() => save(file)} />
        <ShareButton route={() => linkTo("edit", file)} />
        {isADraft && <button onClick={() => rename(file)}>Rename</button>}
        {isADraft && <button onClick={() => discard(file)}>Delete</button>}
      </div>
    </div>
  );
}
