// A simulation that grows before one's eyes, beside the exact answer.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { queues } from "../engine/worker-queue";
import type { OddsRequest, View } from "../engine/protocol";
import { useAnswer } from "../engine/use-answer";
import { RouteField, Switch } from "../parts/fields";
import { freshSeed } from "../state/choices";
import { go } from "../state/navigation";
import type { Route } from "../state/route";
import { type AnswerParts, ReportView } from "./answer";

const USUAL_SEED = "614";
const STAGES = [10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, 5e5, 1e6];
const STAGE_MS = 380;

interface SimulationProps extends AnswerParts {
  route: Route;
  question: OddsRequest;
  view?: View;
}

export function Simulation({ route, question, view, ...parts }: SimulationProps): VNode {
  const seed = route.get("seed") ?? USUAL_SEED;
  const key = JSON.stringify([question, seed]);
  const first = matchMedia("(prefers-reduced-motion: reduce)").matches ? STAGES.length - 1 : 0;
  const [last, setLast] = useState({ key, stage: first, isPaused: false });
  const { stage, isPaused } = last.key === key ? last : { stage: first, isPaused: false };
  const trials = route.get("trials") ?? String(STAGES[stage]);
  const isASeries = question.until.length > 0;
  const purses = isASeries ? route.get("purses") : undefined;
  const about = { ask: "odds", question: { ...question, purses, sample: { trials, seed } }, view } as const;
  const answer = useAnswer(queues.work, { ...about, form: "report" });
  const isGrowing = stage < STAGES.length - 1 && !route.get("trials");
  const hasLanded = answer.value !== undefined;

  useEffect(() => {
    if (!hasLanded || !isGrowing || isPaused) return;
    const timer = setTimeout(() => setLast({ key, stage: stage + 1, isPaused }), STAGE_MS);
    return () => clearTimeout(timer);
  }, [hasLanded, isGrowing, isPaused, stage, key]);

  return (
    <>
      <div class="row">
        <RouteField
          route={route}
          name="trials"
          label="Trials"
          keys="numeric"
          example={STAGES[stage]?.toLocaleString("en")}
        />
        <RouteField route={route} name="seed" label="Seed" keys="numeric" example={USUAL_SEED} />
        {isGrowing ? (
          <button onClick={() => setLast({ key, stage, isPaused: !isPaused })}>
            {isPaused ? "Go on" : "Pause"}
          </button>
        ) : (
          <button onClick={() => go(route.with({ seed: freshSeed() }))}>Again</button>
        )}
      </div>
      {isASeries && (
        <Switch
          label="Show a few purses over time"
          value={purses !== undefined}
          onChange={(isOn) => go(route.with({ purses: isOn ? "4" : undefined }))}
        />
      )}
      <ReportView
        work={answer}
        about={isGrowing && !isPaused ? undefined : about}
        isBeingRefined={stage > first && !route.get("trials")}
        {...parts}
      />
    </>
  );
}
