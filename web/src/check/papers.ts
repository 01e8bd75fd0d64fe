// What has been pasted or dropped. It stays while the page is open, and is stored nowhere.

import { warn } from "../state/notices";
import { Shared } from "../state/shared";

/** Larger files are named to the engine, which refuses them, but are not sent. */
const LARGEST_TRANSCRIPT = 100 * 2 ** 20;

export interface Paper {
  name: string;
  contents: Blob;
}

export interface Papers {
  pasted: string;
  files: Paper[];
  /** Counts the changes. */
  version: number;
}

export const papers = new Shared<Papers>({ pasted: "", files: [], version: 0 });

function change(to: Partial<Papers>): void {
  papers.set({ ...papers.value, ...to, version: papers.value.version + 1 });
}

export function paste(pasted: string): void {
  change({ pasted });
}

/** A file is read now, as a browser refuses to once it has been saved again. One that cannot be read is named. */
async function readNow(paper: Paper): Promise<Paper[]> {
  try {
    return [
      paper.contents.size > LARGEST_TRANSCRIPT
        ? paper
        : { ...paper, contents: new Blob([await paper.contents.arrayBuffer()]) },
    ];
  } catch {
    warn(`${paper.name} could not be read.`);
    return [];
  }
}

/** They are added to those that are here, and each replaces any of its own name. */
export async function handIn(more: Paper[]): Promise<void> {
  const read: Paper[] = [];
  for (const paper of more) read.push(...(await readNow(paper)));
  const before = papers.value.files;
  const replaced = before.filter(({ name }) => read.some((paper) => paper.name === name));
  const files = [...before.filter((paper) => !replaced.includes(paper)), ...read];
  change({ files: files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })) });
  if (replaced.length > 0)
    warn(`Replaced by a file of the same name: ${replaced.map(({ name }) => name).join(", ")}.`, () =>
      change({ files: before }),
    );
}

export function clearFiles(): void {
  const { files } = papers.value;
  change({ files: [] });
  warn("The files have been put away.", () => void handIn(files));
}

export function forTheEngine(all: Paper[]): {
  listed: { name: string; length: number | null }[];
  files: Blob[];
} {
  const fits = (paper: Paper): boolean => paper.contents.size <= LARGEST_TRANSCRIPT;
  return {
    listed: all.map((paper) => ({ name: paper.name, length: fits(paper) ? paper.contents.size : null })),
    files: all.filter(fits).map((paper) => paper.contents),
  };
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, entries] = [folder.createReader(), new Array<FileSystemEntry>()];
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (more.length === 0) return entries.filter((entry) => !entry.name.startsWith("."));
    entries.push(...more);
  }
}

async function papersIn(entry: FileSystemEntry): Promise<Paper[]> {
  if (entry.isDirectory)
    return (await Promise.all((await entriesOf(entry as FileSystemDirectoryEntry)).map(papersIn))).flat();
  const contents = await new Promise<File>((resolve, reject) =>
    (entry as FileSystemFileEntry).file(resolve, reject),
  );
  return [{ name: entry.fullPath.slice(1), contents }];
}

/** Folders are searched in depth, and hidden files are passed over. */
export async function dropped({ items }: DataTransfer): Promise<Paper[]> {
  const each = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory
      ? papersIn(entry)
      : Promise.resolve(file ? [{ name: file.name, contents: file }] : []);
  });
  return (await Promise.all(each)).flat();
}
