// #odds/GAME

import type { VNode } from "preact";
import { RouteField, Segments } from "../parts/fields";
import { useDescription } from "../parts/game-form";
import { ShareButton } from "../parts/sharing";
import { gameIn } from "../state/choices";
import { go, type ScreenProps } from "../state/route";
import { Answer } from "./answer";
import { Examples, MoreToAsk, Subjects } from "./form";
import { questionIn, viewIn, VIEWS } from "./question";
import { Simulation } from "./simulation";

type Shown = "chart" | "table" | "simulation" | "best";

const SHOWN: [Shown, string][] = [
  ["chart", "Chart"],
  ["table", "Table"],
  ["simulation", "Simulation"],
  ["best", "Strategy"],
];

function Results({ route, rules, shown }: ScreenProps & { shown: Shown }): VNode {
  const [question, view] = [questionIn(route, rules), viewIn(route)];
  const share = <ShareButton route={() => route} />;
  if (question.games.length === 0)
    return <p class="aside">Type the name of a game, or dice such as 2d6+3.</p>;
  if (shown === "simulation") {
    return (
      <Simulation route={route} question={question} view={view}>
        {share}
      </Simulation>
    );
  }
  if (shown === "best") {
    return (
      <>
        <RouteField
          route={route}
          name="state"
          label="For one position"
          example="such as mine=10, theirs=40, turn=15"
        />
        <Answer about={{ ask: "best", game: gameIn(route, rules), state: route.get("state") }} form="report">
          {share}
        </Answer>
      </>
    );
  }
  return (
    <Answer about={{ ask: "odds", question, view }} form={shown === "table" ? "table" : "report"}>
      {share}
    </Answer>
  );
}

export function OddsScreen({ route, rules }: ScreenProps): VNode {
  const description = useDescription(gameIn(route, rules));
  const shown = SHOWN.find(([name]) => name === route.get("show"))?.[0] ?? "chart";
  // A sweep's curves are of "at least" unless another view is asked for.
  const usualView = questionIn(route, rules).sweeps.length > 0 ? "at-least" : "exactly";
  return (
    <div class="stack">
      <div class="heading">
        <h1>Exact odds</h1>
        <Examples />
      </div>
      <div class="columns form-first three-parts">
        <section class="card stack" aria-label="The question">
          <Subjects route={route} />
        </section>
        <section class="card stack" aria-label="The answer">
          <div class="buttons spread">
            <Segments
              label="Show"
              value={shown}
              options={SHOWN}
              onChange={(show) => go(route.with({ show }))}
            />
            {shown !== "best" && (
              <Segments
                label="The chance of each value"
                value={viewIn(route) ?? usualView}
                options={VIEWS}
                onChange={(view) => go(route.with({ view }))}
              />
            )}
          </div>
          <Results route={route} rules={rules} shown={shown} />
        </section>
        <section class="card stack folds" aria-label="More to ask">
          <MoreToAsk route={route} description={description} />
        </section>
      </div>
    </div>
  );
}
