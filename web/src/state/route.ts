// What an address holds, which is all that a link shares: #SCREEN/GAME?v=1&NAME=VALUE...
import { unpack } from "./packing";

const VERSION = 1;
export const LONGEST_LINK = 200_000;
const SCREENS = ["play", "assignments", "odds", "edit", "check"] as const;
/** The names whose values are packed, those whose values are NAME=VALUE, and those with only a few values. */
const PACKED = ["rules", "file", "vs-rules", "strategy-file", "against-file", "moves"];
const PAIRS = ["set", "sweep", "until"];
const KNOWN_VALUES: Record<string, string[] | undefined> = {
  end: ["rounds", "first-to", "equal-turns"],
  show: ["chart", "table", "simulation", "best", "working"],
  view: ["exactly", "at-least", "at-most"],
};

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

  unpacked(name: string, at = 0): string | undefined {
    const packed = this.all(name)[at];
    return packed ? unpack(packed).text : undefined;
  }

  with(changes: Changes, game = this.game, screen = this.screen): Route {
    const query = new URLSearchParams(this.query);
    for (const [name, value] of Object.entries(changes)) {
      query.delete(name);
      for (const item of [value || []].flat()) query.append(name, item);
    }
    return new Route(screen, game, query);
  }

  /** The same game and house rules, and nothing else, on another screen. */
  on(screen: Screen): Route {
    return new Route(screen, this.game).with({
      rules: this.get("rules"),
      file: this.get("file"),
      set: this.all("set"),
    });
  }

  get address(): string {
    const query = this.query.toString();
    return `#${this.screen}/${encodeURIComponent(this.game)}${query && `?v=${VERSION}&${query}`}`;
  }
}

export const HOME = new Route("play", "mud");

export interface ScreenProps {
  route: Route;
}

function damaged(why: string): Route {
  return new Route(HOME.screen, HOME.game, undefined, why);
}

/** `undefined` if an escape is broken. A % that escapes nothing is the die d%. */
function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text.replace(/(d)%(?![0-9a-f]{2})/gi, "$1%25"));
  } catch {
    return undefined;
  }
}

function damageIn(part: string): string | undefined {
  const [, name = "", value] = /^([\w-]+)=(.*)$/s.exec(decoded(part) ?? "") ?? [];
  if (part.startsWith("amp;"))
    return "This link is damaged: each & in it has become &amp;. Change those back.";
  if (value !== undefined && PACKED.includes(name))
    return ["vs-rules", "strategy-file"].includes(name) && !value ? undefined : unpack(value).damage;
  const isWhole =
    value !== undefined &&
    (KNOWN_VALUES[name]?.includes(value) ?? (!PAIRS.includes(name) || value.includes("=")));
  return isWhole
    ? undefined
    : `This link is damaged at “${part.slice(0, 40) || "&"}”. It may have been cut short.`;
}

export function parse(hash: string): Route {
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
  // The editor has its own default, which is the latest draft.
  const named = decoded(game ?? (screen === "edit" ? "" : HOME.game));
  if (named === undefined)
    return damaged("This link is damaged: its game's name cannot be read. It may have been cut short.");
  const damage = search ? search.split("&").map(damageIn).find(Boolean) : undefined;
  return damage ? damaged(damage) : new Route(screen, named, query);
}
