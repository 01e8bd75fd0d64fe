// The address, which holds all that a link shares: #SCREEN/GAME?v=1&NAME=VALUE...

import { Shared } from "./shared";

const VERSION = 1;
export const LONGEST_LINK = 200_000;
const SCREENS = ["play", "assignments", "odds", "edit", "check"] as const;

export type Screen = (typeof SCREENS)[number];
/** A list repeats its name, and `undefined` takes the name out. */
export type Changes = Record<string, string | string[] | undefined>;

export class Route {
  constructor(
    readonly screen: Screen,
    readonly game: string,
    private readonly query = new URLSearchParams(),
    /** Why the address could not be used. */
    readonly damage?: string,
  ) {}

  /** An empty value counts as none. */
  get(name: string): string | undefined {
    return this.query.get(name)?.trim() || undefined;
  }

  typed(name: string): string {
    return this.query.get(name) ?? "";
  }

  all(name: string): string[] {
    return this.query.getAll(name);
  }

  with(changes: Changes, game = this.game, screen = this.screen): Route {
    const query = new URLSearchParams(this.query);
    for (const [name, value] of Object.entries(changes)) {
      query.delete(name);
      for (const item of [value || []].flat()) query.append(name, item);
    }
    return new Route(screen, game, query);
  }

  /** The same game and house rules, on another screen. */
  on(screen: Screen): Route {
    return new Route(screen, this.game).with({ rules: this.get("rules"), set: this.all("set") });
  }

  get address(): string {
    const query = this.query.toString();
    return `#${this.screen}/${encodeURIComponent(this.game)}${query && `?v=${VERSION}&${query}`}`;
  }
}

export const HOME = new Route("play", "mud");

function damaged(why: string): Route {
  return new Route(HOME.screen, HOME.game, undefined, why);
}

function parse(hash: string): Route {
  if (hash.length > LONGEST_LINK) return damaged("This link is too long to be one of mudlark's.");
  const [, name = "", game, search] = /^#?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(hash) ?? [];
  const screen = name === "" ? HOME.screen : SCREENS.find((known) => known === name);
  const query = new URLSearchParams(search);
  const version = Number(query.get("v") ?? VERSION);
  query.delete("v");
  if (version > VERSION)
    return damaged("This link was made by a later version of mudlark, so this one cannot open it.");
  if (!screen || version !== VERSION)
    return damaged("This link is damaged: it names no screen or version that mudlark has.");
  try {
    // A % that escapes nothing is the die d%.
    const named = game?.replace(/(?<=d)%(?![0-9a-f]{2})/gi, "%25");
    // The editor has its own default, which is the latest draft.
    return new Route(screen, decodeURIComponent(named ?? (screen === "edit" ? "" : HOME.game)), query);
  } catch {
    return damaged("This link is damaged: its game's name cannot be read. It may have been cut short.");
  }
}

export const route = new Shared(parse(location.hash));
addEventListener("hashchange", () => route.set(parse(location.hash)));

/** Browsers refuse to have the address rewritten many times a second. */
const SETTLE_MS = 150;
let unwritten: ReturnType<typeof setTimeout> | undefined;

function writeAddress(): void {
  if (unwritten !== undefined) history.replaceState(null, "", route.value.address);
  dropUnwritten();
}

function dropUnwritten(): void {
  clearTimeout(unwritten);
  unwritten = undefined;
}

addEventListener("popstate", dropUnwritten);
for (const leaving of ["click", "beforeunload"]) addEventListener(leaving, writeAddress, { capture: true });

/** A step that Back can undo. */
export function go(to: Route): void {
  writeAddress();
  history.pushState(null, "", to.address);
  route.set(to);
}

/** A change by typing, which replaces the present step. */
export function amend(to: Route): void {
  route.set(to);
  unwritten ??= setTimeout(writeAddress, SETTLE_MS);
}

export interface ScreenProps {
  route: Route;
  /** The text of the rule file that the address carries. */
  rules?: string;
}
