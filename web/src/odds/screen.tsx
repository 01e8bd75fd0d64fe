// #odds/GAME
import type { VNode } from "preact";
import { RouteField, Segments } from "../parts/fields";
import { useDescription } from "../parts/game-form";
import { ShareButton } from "../parts/sharing";
import { gameIn, tacticsIn } from "../state/choices";
import { go } from "../state/navigation";
import type { ScreenProps } from "../state/route";
import { Answer } from "./answer";
import { Examples, MoreToAsk, Subjects } from "./form";
import { questionIn, viewIn, VIEWS } from "./question";
import { Simulation } from "./simulation";

type Shown = "chart" | "table" | "simulation" | "best" | "working";

const SHOWN: [Shown, string][] = [
  ["chart", "Chart"],
  ["table", "Table"],
  ["simulation", "Simulation"],
  ["best", "Strategy"],
  ["working", "Working"],
];

function Results({ route, shown, isForTwo }: ScreenProps & { shown: Shown; isForTwo: boolean }): VNode {
  const [question, view] = [questionIn(route, isForTwo), viewIn(route)];
  // A sweep's curves are of "at least" unless another view is asked for.
  const usualView = question.sweeps.length > 0 ? "at-least" : "exactly";
  const parts = {
    share: <ShareButton route={() => route} />,
    views: (
      <Segments
        label="The chance of each value"
        value={view ?? usualView}
        options={VIEWS}
        onChange={(view) => go(route.with({ view }))}
      />
    ),
  };
  if (question.games.length === 0)
    return <p class="aside">Type the name of a game, or dice such as 2d6+3.</p>;
  if (shown === "simulation") return <Simulation route={route} question={question} view={view} {...parts} />;
  if (shown === "best") {
    return (
      <>
        <RouteField
          route={route}
          name="state"
          label="For one position"
          example="such as mine=10, theirs=40, turn=15"
        />
        <Answer
          about={{
            ask: "best",
            game: gameIn(route),
            state: route.get("state"),
            strategy: question.strategies?.[0],
            against: question.against,
          }}
          form="report"
          {...parts}
        />
      </>
    );
  }
  return (
    <Answer
      about={{ ask: "odds", question, view }}
      form={shown === "table" ? "table" : "report"}
      {...parts}
    />
  );
}

export function OddsScreen({ route }: ScreenProps): VNode {
  const description = useDescription(gameIn(route), [
    ...tacticsIn(route, "strategy"),
    ...tacticsIn(route, "against"),
  ]);
  const shown = SHOWN.find(([name]) => name === route.get("show"))?.[0] ?? "chart";
  const setAside = shown === "best" ? "Strategy is for one game by itself, so this is not used." : undefined;
  return (
    <div class="stack">
      <div class="heading">
        <h1>Exact odds</h1>
        <Examples />
      </div>
      <div class="columns form-first three-parts">
        <section class="card stack" aria-label="The question">
          <Subjects route={route} setAside={setAside} />
        </section>
        <section class="card stack answer" aria-label="The answer">
          <Segments
            label="Show"
            value={shown}
            options={SHOWN}
            onChange={(show) => go(route.with({ show }))}
          />
          <Results route={route} shown={shown} isForTwo={description?.is_for_two ?? false} />
        </section>
        <section class="card stack folds" aria-label="More to ask">
          <MoreToAsk route={route} description={description} setAside={setAside} />
        </section>
      </div>
    </div>
  );
}
