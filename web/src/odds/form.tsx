// Asking about odds.

import type { VNode } from "preact";
import type { Description } from "../engine/protocol";
import { Fold, Menu, RouteField, TextField } from "../parts/fields";
import { GamePicker, HouseRules, MatchEndFields, withGame } from "../parts/game-form";
import { Icon } from "../parts/icon";
import { catalogue } from "../state/catalogue";
import { splitSetting } from "../state/choices";
import { draftNamed, drafts } from "../state/drafts";
import { amend, go, Route } from "../state/route";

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
];

function replaced(list: string[], at: number, item?: string): string[] {
  return list.flatMap((old, place) => (place === at ? (item ?? []) : old));
}

function RemoveButton({ label, onClick }: { label: string; onClick: () => void }): VNode {
  return (
    <button class="plain" aria-label={label} onClick={onClick}>
      <Icon name="remove" />
    </button>
  );
}

export function Subjects({ route }: { route: Route }): VNode {
  const others = route.all("vs");
  function rename(name: string): void {
    amend(route.with({ rules: undefined, set: undefined, sweep: undefined, state: undefined }, name));
    if (draftNamed(name)) void withGame(route, name).then(amend);
  }
  return (
    <>
      <div class="fields subject">
        <TextField label="Type dice" example="4d6kh3" list="games" value={route.game} onChange={rename} />
        <GamePicker route={route} label="Or a game" />
      </div>
      {others.map((name, at) => (
        <div key={at} class="row">
          <TextField
            label="Compared with"
            example="2d10"
            list="games"
            value={name}
            onChange={(text) => amend(route.with({ vs: replaced(others, at, text) }))}
          />
          <RemoveButton
            label={`Stop comparing with ${name}`}
            onClick={() => go(route.with({ vs: replaced(others, at) }))}
          />
        </div>
      ))}
      <datalist id="games">
        {catalogue.use().games.map(({ name, title }) => (
          <option key={name} value={name} label={title} />
        ))}
        {drafts.use().map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <button onClick={() => go(route.with({ vs: [...others, ""] }))}>
        <Icon name="add" /> Compare with another
      </button>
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

export function MoreToAsk({ route, description }: { route: Route; description?: Description }): VNode {
  const has = (...names: string[]): boolean => names.some((name) => route.get(name));
  const options = description?.options.map(({ name }): [string, string] => [name, name]) ?? [];
  return (
    <>
      <HouseRules route={route} description={description} />
      {options.length > 0 && (
        <Fold title="Sweep a rule" startsOpen={has("sweep")}>
          <SettingRows
            route={route}
            name="sweep"
            names={options}
            most={MAX_SWEEPS}
            labels={{ name: "Rule", value: "Values", example: "1..8", add: "Add a sweep" }}
          />
        </Fold>
      )}
      <Fold title="A series or a match" startsOpen={has("until", "players")}>
        {!has("players") && (
          <SettingRows
            route={route}
            name="until"
            names={STOPS}
            most={STOPS.length}
            labels={{ name: "Play until", value: "Number", example: "20", add: "Play until…" }}
          />
        )}
        <RouteField route={route} name="players" label="Players in a match" example="none" />
        {has("players") && <MatchEndFields route={route} />}
      </Fold>
      <Fold title="Ask for more" startsOpen={has("of", "at-least", "at-most")}>
        <div class="fields">
          <RouteField route={route} name="at-least" label="Chance of at least" />
          <RouteField route={route} name="at-most" label="Chance of at most" />
        </div>
        <RouteField route={route} name="of" label="Count" example="score, rolls, or a tally" />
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
