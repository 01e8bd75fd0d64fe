// Files that are dropped on the page.
import { useEffect, useRef, useState } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import { warn } from "../state/notices";
import { sentence } from "./status";

/** Enough to tell that a file is over the limit. */
const MAX_BYTES_READ = (1 << 20) + 1;

/** Files may be dropped anywhere, and nothing else sees them. Returns whether some are being dragged over the page. */
export function useDropping(onDrop: (data: DataTransfer) => void): boolean {
  const [isOver, setOver] = useState(false);
  const latest = useRef(onDrop);
  latest.current = onDrop;
  useEffect(() => {
    const listening = new AbortController();
    function take(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type === "dragover");
      if (event.type === "drop") latest.current(event.dataTransfer);
    }
    for (const name of ["dragover", "dragleave", "drop"] as const)
      addEventListener(name, take, { signal: listening.signal, capture: true });
    return () => listening.abort();
  }, []);
  return isOver;
}

/** Of a rule file or an assignment file. If there is none, the user has been told why. */
export async function textOf(file: File): Promise<string | undefined> {
  const { value, problem } = await queues.forms.ask(
    { ask: "decode" },
    { files: [file.slice(0, MAX_BYTES_READ)] },
  );
  if (problem) warn(`${file.name} was not opened. ${sentence(problem.message)}`);
  return value;
}
