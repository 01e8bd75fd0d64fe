// What has been pasted or dropped. It stays while the page is open, and is stored nowhere.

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

export function paste(pasted: string): void {
  papers.set({ pasted, files: [], version: papers.value.version + 1 });
}

export function handIn(files: Paper[]): void {
  const sorted = [...files].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  papers.set({ ...papers.value, files: sorted, version: papers.value.version + 1 });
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
