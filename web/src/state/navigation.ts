// The address bar and the browser's history.
import { draftNamed } from "./drafts";
import { pack } from "./packing";
import { parse, type Route } from "./route";
import { Shared } from "./shared";

/** Browsers refuse to have the address rewritten many times a second. */
const SETTLE_MS = 150;
let unwritten: ReturnType<typeof setTimeout> | undefined;

/** Each name in an address that may be a draft's, and the name under which that draft is packed beside it. */
export const FILE_BESIDE = { vs: "vs-rules", strategy: "strategy-file", against: "against-file" };

/** Kept with each step of the history: the names whose packed files were this browser's own drafts at the time. */
function ownDraftsIn(at: Route): string[] {
  const beside = Object.entries(FILE_BESIDE).flatMap(([key, files]) =>
    at.all(key).map((name, place) => [name.trim(), at.unpacked(files, place)]),
  );
  return [[at.game, at.unpacked("rules")], ...beside].flatMap(([name = "", text]) =>
    text !== undefined && draftNamed(name)?.text === text ? name : [],
  );
}

/** Back leads to a draft as it is now. Anyone else's files stay as the link has them. */
function arrive(): Route {
  const at = parse(location.hash);
  const own = Array.isArray(history.state) ? (history.state as string[]) : ownDraftsIn(at);
  if (at.damage || own.length === 0) return at;
  const latest = (name: string, packed: string): string => {
    const draft = own.includes(name) ? draftNamed(name) : undefined;
    return draft ? pack(draft.text) : packed;
  };
  let now = at.with({ rules: at.all("rules").map((packed) => latest(at.game, packed)) });
  for (const [key, files] of Object.entries(FILE_BESIDE))
    now = now.with({
      [files]: at.all(files).map((packed, place) => latest(at.all(key)[place]?.trim() ?? "", packed)),
    });
  history.replaceState(own, "", now.address);
  return now;
}

export const route = new Shared(arrive());

function writeAddress(): void {
  if (unwritten !== undefined) history.replaceState(ownDraftsIn(route.value), "", route.value.address);
  dropUnwritten();
}

function dropUnwritten(): void {
  clearTimeout(unwritten);
  unwritten = undefined;
}

addEventListener("hashchange", () => route.set(arrive()));
addEventListener("popstate", dropUnwritten);
for (const leaving of ["click", "beforeunload"]) addEventListener(leaving, writeAddress, { capture: true });

/** A step that Back can undo. */
export function go(to: Route): void {
  writeAddress();
  history.pushState(ownDraftsIn(to), "", to.address);
  route.set(to);
}

/** A change by typing, which replaces the present step. */
export function amend(to: Route): void {
  route.set(to);
  unwritten ??= setTimeout(writeAddress, SETTLE_MS);
}

/** The same, for a change that must be in the address at once. */
export function replace(to: Route): void {
  amend(to);
  writeAddress();
}
