// Keeps a component's answer in step with its request.

import { useEffect, useRef, useState } from "preact/hooks";
import type { WorkerQueue } from "./worker-queue";
import type { Problem, Progress, Reply, EngineRequest } from "./protocol";

export interface Working {
  isBusy: boolean;
  progress?: Progress;
  problem?: Problem;
  wasStopped: boolean;
  stop: () => void;
  retry: () => void;
}

export interface Answer<R extends EngineRequest> extends Working {
  /** The answer to this very request. */
  value?: Reply<R>;
  /** The last good answer, with the request that it was for. Without `value`, it must be shown as out of date. */
  last?: { value: Reply<R>; request: R };
}

interface Settled<R extends EngineRequest> {
  key?: string;
  last?: Answer<R>["last"];
  problem?: Problem;
  wasStopped?: boolean;
}

interface Options {
  /** How long typing must pause before it asks. */
  delay?: number;
  files?: Blob[];
  /** Tells apart requests that differ only in their files. */
  version?: unknown;
}

export function useAnswer<R extends EngineRequest>(
  queue: WorkerQueue,
  request: R | undefined,
  { delay = 0, files, version }: Options = {},
): Answer<R> {
  const [settled, setSettled] = useState<Settled<R>>({});
  const [progress, setProgress] = useState<Progress>();
  const [tries, setTries] = useState(0);
  const controller = useRef<AbortController>(null);
  const key = request && JSON.stringify([request, version, tries]);

  useEffect(() => {
    if (!request) return;
    const own = (controller.current = new AbortController());
    const ask = async (): Promise<void> => {
      const { value, problem } = await queue.ask(request, {
        files,
        signal: own.signal,
        onProgress: setProgress,
      });
      setSettled((last) =>
        problem ? { ...last, key, problem, wasStopped: false } : { key, last: { value, request } },
      );
    };
    setProgress(undefined);
    const timer = setTimeout(() => void ask(), settled.key ? delay : 0);
    return () => {
      clearTimeout(timer);
      own.abort();
    };
  }, [key]);

  const isCurrent = key !== undefined && settled.key === key;
  return {
    value: isCurrent && !settled.problem && !settled.wasStopped ? settled.last?.value : undefined,
    last: settled.last,
    isBusy: request !== undefined && !isCurrent,
    progress,
    problem: isCurrent ? settled.problem : undefined,
    wasStopped: isCurrent && settled.wasStopped === true,
    stop: () => {
      controller.current?.abort();
      setSettled((last) => ({ ...last, key, problem: undefined, wasStopped: true }));
    },
    retry: () => setTries(tries + 1),
  };
}
