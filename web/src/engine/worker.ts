// Runs the library, off the page's thread.

import type { FromWorker, EngineRequest, Result, ToWorker } from "./protocol";

interface Engine {
  memory: WebAssembly.Memory;
  make_room(length: number): number;
  answer(jsonLength: number): number;
  message(): number;
}

const MS_BETWEEN_REPORTS = 80;

let starting: Promise<Engine> | undefined;
let lastReport = 0;

function send(message: FromWorker): void {
  postMessage(message);
}

/** Addresses past 2 GB come out of WebAssembly as negative numbers. */
function bytesAt(engine: Engine, address: number, length: number): Uint8Array {
  return new Uint8Array(engine.memory.buffer, address >>> 0, length);
}

/** The plotting library can call a browser, and so lists imports. The library never has it do so. */
function refusals(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => {
      throw new Error(`the engine called ${name}`);
    };
  }
  return imports;
}

async function start(module: WebAssembly.Module): Promise<Engine> {
  function progress(address: number, length: number, done: number, outOf: number): void {
    if (performance.now() - lastReport < MS_BETWEEN_REPORTS) return;
    lastReport = performance.now();
    send({ progress: { task: new TextDecoder().decode(bytesAt(engine, address, length)), done, outOf } });
  }
  const imports = { ...refusals(module), page: { progress } };
  const engine = (await WebAssembly.instantiate(module, imports)).exports as unknown as Engine;
  return engine;
}

async function answer(request: EngineRequest, files: Blob[]): Promise<Result<unknown>> {
  const engine = await starting;
  if (!engine) throw new Error("the engine has not started");
  // Half of a surrogate pair is not text, and the engine would refuse it.
  const json = new TextEncoder().encode(
    JSON.stringify(request, (_, value: unknown) =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value,
    ),
  );
  const bytes = new Uint8Array(files.length > 0 ? await new Blob(files).arrayBuffer() : new ArrayBuffer(0));
  const length = json.length + bytes.length;
  const room = bytesAt(engine, engine.make_room(length), length);
  room.set(json);
  room.set(bytes, json.length);
  const replyLength = engine.answer(json.length);
  return JSON.parse(
    new TextDecoder().decode(bytesAt(engine, engine.message(), replyLength)),
  ) as Result<unknown>;
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    starting = start(data.module);
    // A failure to start is told in answer to the first request.
    starting.catch(() => undefined);
  } else {
    answer(data.request, data.files).then(
      (result) => send({ result }),
      (cause) => send({ trap: String(cause) }),
    );
  }
};
