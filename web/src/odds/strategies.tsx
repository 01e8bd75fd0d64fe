// How the players choose.
import type { VNode } from "preact";
import { Fold, TextField } from "../parts/fields";
import { Icon } from "../parts/icon";
import { withNamed } from "../state/choices";
import { amend, go } from "../state/navigation";
import type { ScreenProps } from "../state/route";

export function Strategies({
  route,
  isForTwo,
  comparesSeveral,
}: ScreenProps & { isForTwo: boolean; comparesSeveral: boolean }): VNode {
  const typed = route.all("strategy").length > 0 ? route.all("strategy") : [""];
  return (
    <Fold title="Strategies" isInUse={[...typed, route.typed("against")].some((text) => text.trim())}>
      <p class="aside">
        Type best, random, a draft's name, or a rule such as <code>hold if turn &gt;= 20</code>. Write @at for
        a number to sweep.
      </p>
      {typed.map((text, at) => (
        <div key={at} class="row">
          <TextField
            label={at === 0 ? "Choose by" : "Or by"}
            example="best"
            value={text}
            onChange={(text) => amend(withNamed(route, "strategy", at, text))}
          />
          {at > 0 && (
            <button
              class="plain"
              aria-label={`Remove strategy ${at + 1}`}
              onClick={() => go(withNamed(route, "strategy", at))}
            >
              <Icon name="remove" />
            </button>
          )}
        </div>
      ))}
      {!comparesSeveral && typed.length > 1 && (
        <p class="set-aside">Strategy weighs one against best play, so only the first is used.</p>
      )}
      <button onClick={() => go(route.with({ strategy: [...typed.map((text) => text || "best"), ""] }))}>
        <Icon name="add" />
        Compare another strategy
      </button>
      {(isForTwo || route.get("against")) && (
        <TextField
          label="The other player chooses by"
          example="best"
          value={route.typed("against")}
          onChange={(text) => amend(withNamed(route, "against", 0, text))}
        />
      )}
    </Fold>
  );
}
