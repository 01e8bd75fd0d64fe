// Picking a game, its house rules, and how a match ends.

import type { VNode } from "preact";
import { queues } from "../engine/worker-queue";
import type { Description, GameChoice } from "../engine/protocol";
import { useAnswer } from "../engine/use-answer";
import { catalogue } from "../state/catalogue";
import { MATCH_ENDS, matchEndIn, splitSetting } from "../state/choices";
import { draftNamed, drafts } from "../state/drafts";
import { pack } from "../state/packing";
import { amend, go, type Route } from "../state/route";
import { Fold, Menu, RouteField, Switch, TextField } from "./fields";

export function useDescription(game: GameChoice): Description | undefined {
  const { value, answered, problem } = useAnswer(queues.forms, { ask: "describe", game });
  return problem || answered?.game.name !== game.name ? undefined : value;
}

/** A draft goes into the address whole, so that the link works anywhere. */
export async function withGame(route: Route, name: string): Promise<Route> {
  const draft = draftNamed(name);
  return route.with(
    {
      rules: draft && (await pack(draft.text)),
      set: undefined,
      seed: undefined,
      sweep: undefined,
      state: undefined,
    },
    name,
  );
}

export function GamePicker({ route, label = "Game" }: { route: Route; label?: string }): VNode {
  const bundled = catalogue.use().games.map(({ name, title }): [string, string] => [name, title]);
  const options = [...bundled, ...drafts.use().map(({ name }): [string, string] => [name, name])];
  if (!options.some(([name]) => name === route.game)) options.push([route.game, route.game]);
  return (
    <Menu
      label={label}
      value={route.game}
      options={options}
      onChange={(name) => void withGame(route, name).then(go)}
    />
  );
}

export function HouseRules({
  route,
  description,
}: {
  route: Route;
  description?: Description;
}): VNode | null {
  const settings = new Map(route.all("set").map(splitSetting));
  const options = description?.options ?? [];
  if (options.length === 0 && settings.size === 0) return null;

  function change(name: string, value: string, usual: string): void {
    if (value === usual) settings.delete(name);
    else settings.set(name, value);
    amend(route.with({ set: [...settings].map((setting) => setting.join("=")) }));
  }

  return (
    <Fold title="House rules" startsOpen={settings.size > 0}>
      <div class="fields">
        {options.map(({ name, usual, is_flag }) => {
          const [label, value] = [name.replaceAll("_", " "), settings.get(name) ?? usual];
          return is_flag ? (
            <Switch
              key={name}
              label={label}
              value={value === "true"}
              onChange={(isOn) => change(name, String(isOn), usual)}
            />
          ) : (
            <TextField
              key={name}
              label={label}
              value={value}
              example={usual}
              onChange={(text) => change(name, text, usual)}
            />
          );
        })}
      </div>
      {settings.size > 0 && (
        <button onClick={() => go(route.with({ set: undefined }))}>Back to the usual rules</button>
      )}
    </Fold>
  );
}

export function MatchEndFields({ route }: { route: Route }): VNode {
  const { kind, number } = matchEndIn(route);
  return (
    <div class="fields wide-first">
      <Menu
        label="The match ends"
        value={kind}
        options={MATCH_ENDS}
        onChange={(end) => go(route.with({ end, to: undefined }))}
      />
      <RouteField route={route} name="to" label={kind === "rounds" ? "Rounds" : "Score"} example={number} />
    </div>
  );
}
