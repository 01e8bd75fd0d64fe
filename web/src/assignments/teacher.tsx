// The form in which a teacher makes an assignment file. What is typed is kept in the address.
import type { VNode } from "preact";
import { queues } from "../engine/worker-queue";
import type { AssignmentSheet } from "../engine/protocol";
import { useAnswer } from "../engine/use-answer";
import { Fold, RouteField, TextField } from "../parts/fields";
import { download, DownloadButton, ShareButton } from "../parts/sharing";
import { Status } from "../parts/status";
import { gameIn, routeTo, splitSetting } from "../state/choices";
import { amend } from "../state/navigation";
import type { ScreenProps } from "../state/route";

export function TeachersForm({ route, sheet }: ScreenProps & { sheet: AssignmentSheet }): VNode {
  const [game, points] = [gameIn(route), new Map(route.all("points").map(splitSetting))];
  const typed = {
    title: route.get("title"),
    points: [...points],
    seed: route.get("run-seed"),
    until: route.get("run-until"),
  };
  const file = useAnswer(queues.forms, { ask: "write_assignment", game, ...typed });
  const [text, name] = [file.value, game.assignment === undefined ? `${sheet.base}.toml` : game.name];
  const setPoints = (check: string, worth: string): void =>
    amend(route.with({ points: [...points.set(check, worth)].map((pair) => pair.join("=")) }));

  function save(text: string): void {
    download(name, text);
    if (game.rules !== undefined) download("rules.rhai", game.rules);
  }

  return (
    <Fold
      title="For teachers: make an assignment file"
      isInUse={["title", "points", "run-seed", "run-until"].some((name) => route.get(name))}
    >
      <p class="aside">
        It takes the house rules above. These go only into the file, and the link for students.
      </p>
      <RouteField route={route} name="title" label="Title" example={sheet.title} />
      {sheet.hand_in && (
        <div class="fields">
          <RouteField
            route={route}
            name="run-seed"
            label="Hand in seed"
            example={sheet.hand_in.seed}
            keys="numeric"
          />
          <RouteField route={route} name="run-until" label="Played until" example={sheet.hand_in.until} />
        </div>
      )}
      {sheet.checks.map(({ name, about, worth }) => (
        <div key={name} class="points">
          <TextField
            label={about}
            value={points.get(name) ?? ""}
            example={String(worth)}
            keys="decimal"
            onChange={(text) => setPoints(name, text)}
          />
        </div>
      ))}
      <Status work={file} />
      {text !== undefined && (
        <div class="buttons">
          <DownloadButton label="Save the file" onClick={() => save(text)} />
          <ShareButton
            label="Link for students"
            route={() => routeTo("assignments", { name, rules: game.rules, assignment: text, set: [] })}
          />
        </div>
      )}
    </Fold>
  );
}
