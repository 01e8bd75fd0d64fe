// The address bar and the browser's history.
import { draftNamed } from "./drafts";
import { pack } from "./packing";
import { parse, type Route } from "./route";
import { Shared } from "./shared";

/** Browsers refuse to have the address rewritten many times a second. */
const SETTLE_MS = 150;
let unwritten: ReturnType<typeof setTimeout> | undefined;

/** Kept with each step of the history: the names whose packed rules were this browser's own drafts at the time. */
function ownDraftsIn(at: Route): string[] {
  const carried = [
    [at.game, at.unpacked("rules")],
    ...at.all("vs").map((name, place) => [name.trim(), at.unpacked("vs-rules", place)]),
  ];
  return carried.flatMap(([name = "", rules]) =>
    rules !== undefined && draftNamed(name)?.text === rules ? name : [],
  );
}

/** Back leads to a draft as it is now. Anyone else's rules stay as the link has them. */
function arrive(): Route {
  const at = parse(location.hash);
  if (at.damage) return at;
  const own = Array.isArray(history.state) ? (history.state as string[]) : ownDraftsIn(at);
  const latest = (name: string, packed?: string): string => {
    const draft = own.includes(name) ? draftNamed(name) : undefined;
    return draft ? pack(draft.text) : (packed ?? "");
  };
  if (own.length === 0) return at;
  const others = at.all("vs-rules").map((packed, place) => latest(at.all("vs")[place]?.trim() ?? "", packed));
  const now = at.with({ rules: at.get("rules") && latest(at.game, at.get("rules")), "vs-rules": others });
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
