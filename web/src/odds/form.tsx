// Asking about odds.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Description } from "../engine/protocol";
import { Fold, Menu, RouteField, SetAside, TextField } from "../parts/fields";
import { GamePicker, MatchEndFields, RouteHouseRules, withGame } from "../parts/game-form";
import { Icon } from "../parts/icon";
import { catalogue } from "../state/catalogue";
import { asMatchEnd, matchEndIn, replaced, splitSetting, withNamed } from "../state/choices";
import { drafts } from "../state/drafts";
import { amend, go } from "../state/navigation";
import { Route } from "../state/route";
import { Strategies } from "./strategies";

const MAX_SWEEPS = 2;
const STOPS: [string, string][] = [
  ["games", "Games played"],
  ["wins", "Wins"],
  ["losses", "Losses"],
  ["up", "Up by"],
  ["down", "Down by"],
];
const EXAMPLES: [string, Route][] = [
  ["3d6 or 4d6kh3?", new Route("odds", "3d6").with({ vs: "4d6kh3" })],
  ["Exploding dice", new Route("odds", "2d6!")],
  ["Mud, with 1 to 8 dice", new Route("odds", "mud").with({ sweep: "dice=1..8" })],
  ["Craps, to 20 losses", new Route("odds", "craps").with({ until: "losses=20" })],
  ["When to hold in Pig", new Route("odds", "pig").with({ show: "best" })],
  ["Is holding at 20 good?", new Route("odds", "pig").with({ strategy: "hold if turn >= 20", show: "best" })],
  ["Why craps loses", new Route("odds", "craps").with({ show: "working", fair: "win" })],
];

function RemoveButton({ label, onClick }: { label: string; onClick: () => void }): VNode {
  return (
    <button class="plain" aria-label={label} onClick={onClick}>
      <Icon name="remove" />
    </button>
  );
}

interface FormProps {
  route: Route;
  /** Why all but the game and its house rules are not used. */
  setAside?: string;
}

/** A series or a match of one game would make a slip of a question about the next. */
function withSubject(route: Route, name: string): Route {
  return withGame(route, name).with({ until: undefined, players: undefined, ...asMatchEnd(undefined) });
}

export function Subjects({ route, setAside }: FormProps): VNode {
  const others = route.all("vs");
  // Typing is one step of the history, and typing the old name again brings back all that went with it.
  const typing = useRef<{ from: Route; latest: Route }>(null);

  function rename(name: string): void {
    const from = typing.current?.latest === route ? typing.current.from : route;
    const latest = name === from.game ? from : withSubject(from, name);
    (typing.current?.latest === route ? amend : go)(latest);
    typing.current = { from, latest };
  }

  return (
    <>
      <TextField label="Type dice" example="4d6kh3" value={route.game} onChange={rename} />
      <GamePicker name={route.game} label="Or a game" onChange={(name) => go(withSubject(route, name))} />
      <SetAside why={others.length > 0 ? setAside : undefined}>
        {others.map((name, at) => (
          <div key={at} class="row">
            <TextField
              label="Compared with"
              example="2d10"
              list="games"
              value={name}
              onChange={(text) => amend(withNamed(route, "vs", at, text))}
            />
            <RemoveButton
              label={`Stop comparing with ${name}`}
              onClick={() => go(withNamed(route, "vs", at))}
            />
          </div>
        ))}
        <button onClick={() => go(route.with({ vs: [...others, ""] }))}>
          <Icon name="add" />
          Compare with another
        </button>
      </SetAside>
      <datalist id="games">
        {catalogue.use().games.map(({ name, title }) => (
          <option key={name} value={name} label={title} />
        ))}
        {drafts.use().map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

interface RowsProps {
  route: Route;
  /** In the address, where each row is NAME=VALUE. */
  name: string;
  names: [string, string][];
  labels: { name: string; value: string; example: string; add: string };
  most: number;
}

function SettingRows({ route, name, names, labels, most }: RowsProps): VNode {
  const rows = route.all(name);
  const unused = names.find(([known]) => !rows.some((row) => splitSetting(row)[0] === known));
  const withRow = (at: number, row?: string): Route => route.with({ [name]: replaced(rows, at, row) });
  return (
    <>
      {rows.map(splitSetting).map(([key, value], at) => (
        <div key={at} class="row">
          <Menu
            label={labels.name}
            value={key}
            options={names}
            onChange={(other) => go(withRow(at, `${other}=${value}`))}
          />
          <TextField
            label={labels.value}
            example={labels.example}
            keys={name === "until" ? "numeric" : undefined}
            value={value}
            onChange={(text) => amend(withRow(at, `${key}=${text}`))}
          />
          <RemoveButton label={`Remove ${key}`} onClick={() => go(withRow(at))} />
        </div>
      ))}
      {unused && rows.length < most && (
        <button onClick={() => go(route.with({ [name]: [...rows, `${unused[0]}=`] }))}>
          <Icon name="add" /> {labels.add}
        </button>
      )}
    </>
  );
}

export function MoreToAsk({
  route,
  description,
  setAside,
}: FormProps & { description?: Description }): VNode {
  const has = (...names: string[]): boolean => names.some((name) => route.get(name));
  const options = description?.options.map(({ name }): [string, string] => [name, name]) ?? [];
  const hasItsOwnEnding = description?.is_for_two
    ? `${description.title} is for two, and ends by its own house rules, so this is not used.`
    : undefined;
  return (
    <>
      <RouteHouseRules route={route} description={description} />
      <Strategies route={route} isForTwo={description?.is_for_two ?? false} comparesSeveral={!setAside} />
      {(options.length > 0 || has("sweep")) && (
        <Fold title="Sweep a rule" isInUse={has("sweep")}>
          <SetAside why={setAside}>
            <SettingRows
              route={route}
              name="sweep"
              names={options}
              most={MAX_SWEEPS}
              labels={{ name: "Rule", value: "Values", example: "1..8", add: "Add a sweep" }}
            />
          </SetAside>
        </Fold>
      )}
      <Fold title="A series or a match" isInUse={has("until", "players")}>
        <SetAside why={setAside ?? hasItsOwnEnding}>
          {!has("players") && (
            <SettingRows
              route={route}
              name="until"
              names={STOPS}
              most={STOPS.length}
              labels={{ name: "Play until", value: "Number", example: "20", add: "Play until…" }}
            />
          )}
          <RouteField route={route} name="players" label="Players in a match" example="none" keys="numeric" />
          {has("players") && (
            <MatchEndFields end={matchEndIn(route)} onChange={(end) => amend(route.with(asMatchEnd(end)))} />
          )}
        </SetAside>
      </Fold>
      <Fold title="Ask for more" isInUse={has("of", "at-least", "at-most", "fair")}>
        <SetAside why={setAside}>
          <div class="fields">
            <RouteField route={route} name="at-least" label="Chance of at least" />
            <RouteField route={route} name="at-most" label="Chance of at most" />
          </div>
          <RouteField route={route} name="of" label="Count" example="score, rolls, or a tally" />
          <SetAside
            why={
              has("fair") && route.get("show") === "simulation"
                ? "A fair value is exact, so a simulation has none."
                : undefined
            }
          >
            <Menu
              label="Find the fair value of"
              value={route.get("fair") ?? ""}
              options={[["", "nothing"], ...options]}
              onChange={(fair) => go(route.with({ fair }))}
            />
          </SetAside>
        </SetAside>
      </Fold>
    </>
  );
}

export function Examples(): VNode {
  return (
    <nav class="examples" aria-label="Examples">
      Try:
      {EXAMPLES.map(([title, route]) => (
        <a key={title} href={route.address}>
          {title}
        </a>
      ))}
    </nav>
  );
}
