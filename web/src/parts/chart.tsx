// Draws a chart of the library's at the size and in the colours of the page.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Chart, Layer } from "../engine/protocol";
import { nameOf, Scale } from "./scale";

const MARGIN = { top: 30, right: 14, bottom: 44, left: 48 };
const COLOURS = 7;
/** So that lines can be told apart without their colours. */
const DASHES = ["", "8 4", "2 4", "10 4 2 4"];
const MAX_MARKERS = 45;
const LETTER_WIDTH = 7;
const LONGEST_LABEL = 16;

interface Axes {
  x: Scale;
  y: Scale;
}

function colourOf({ hue, mark }: Layer): string {
  const depth = hue.number / Math.max(1, hue.out_of - 1);
  // From pale to dark, so that a map's order shows without colour.
  if (mark.kind === "cells") return `oklch(${0.93 - 0.56 * depth} 0.11 ${95 + 170 * depth})`;
  if (mark.kind === "area")
    return `color-mix(in srgb, var(--series-${hue.number % COLOURS}) 25%, transparent)`;
  if (hue.out_of <= COLOURS) return `var(--series-${hue.number})`;
  return `oklch(0.7 0.14 ${290 - 260 * depth})`;
}

function isAMap({ layers }: Pick<Chart, "layers">): boolean {
  return layers.some((layer) => layer.mark.kind === "cells");
}

function halfWidth({ mark }: Layer): number {
  return mark.kind === "bars" ? Math.max(0.5, mark.width / 2) : mark.kind === "cells" ? 0.5 : 0;
}

function axesFor({ layers }: Chart, width: number, height: number): Axes {
  const isMap = isAMap({ layers });
  const span = { left: Infinity, right: -Infinity, bottom: isMap ? Infinity : 0, top: isMap ? -Infinity : 0 };
  for (const layer of layers) {
    for (const { x, y } of layer.points) {
      span.left = Math.min(span.left, x - halfWidth(layer));
      span.right = Math.max(span.right, x + halfWidth(layer));
      span.bottom = Math.min(span.bottom, isMap ? y - 0.5 : y * 1.05);
      span.top = Math.max(span.top, isMap ? y + 0.5 : y * 1.05);
    }
  }
  return {
    x: new Scale(span.left, span.right, MARGIN.left + (isMap ? 0 : 8), width - MARGIN.right),
    y: new Scale(span.bottom, span.top, height - MARGIN.bottom, MARGIN.top),
  };
}

function Marks({ layer, axes: { x, y } }: { layer: Layer; axes: Axes }): VNode {
  const { mark, points } = layer;
  const colour = colourOf(layer);
  const dots = points.map((point, at) => (
    <circle key={at} cx={x.place(point.x)} cy={y.place(point.y)} r={points.length > MAX_MARKERS ? 2 : 3.5} />
  ));
  if (mark.kind === "bars") {
    const whole = mark.width * x.unit;
    const width = Math.min(120, Math.max(1, whole > 5 ? whole * 0.86 : whole));
    return (
      <g style={{ fill: colour }}>
        {points.map((point, at) => (
          <rect
            key={at}
            x={x.place(point.x) - width / 2}
            y={Math.min(y.place(point.y), y.place(0))}
            width={width}
            height={Math.abs(y.place(0) - y.place(point.y))}
            rx={Math.min(4, width / 5)}
          />
        ))}
      </g>
    );
  }
  if (mark.kind === "cells") {
    const cells = points.map(
      (point) => `M${x.place(point.x - 0.5)} ${y.place(point.y + 0.5)}h${x.unit}v${y.unit}h${-x.unit}z`,
    );
    return <path d={cells.join("")} style={{ fill: colour }} shape-rendering="crispEdges" />;
  }
  const line = points.map((point) => `${x.place(point.x)},${y.place(point.y)}`).join(" ");
  if (mark.kind === "area") return <polygon points={line} style={{ fill: colour }} />;
  return (
    <g style={{ fill: colour }}>
      {mark.kind === "line" && (
        <polyline
          points={line}
          style={{ stroke: colour }}
          stroke-dasharray={DASHES[layer.hue.number % DASHES.length]}
        />
      )}
      {(mark.kind === "dots" || points.length <= MAX_MARKERS) && dots}
    </g>
  );
}

function Frame({
  chart,
  axes: { x, y },
  width,
  height,
}: {
  chart: Chart;
  axes: Axes;
  width: number;
  height: number;
}): VNode {
  const widest = Math.max(
    ...[...chart.categories, nameOf(Math.round(x.low), []), nameOf(Math.round(x.high), [])].map(
      (label) => label.length,
    ),
  );
  const isMap = isAMap(chart);
  return (
    <g class="frame">
      {y.ticks(44, chart.y_categories, isMap).map(({ at, label }) => (
        <g key={at}>
          <line x1={MARGIN.left} x2={width - MARGIN.right} y1={at} y2={at} />
          <text x={MARGIN.left - 6} y={at + 4} text-anchor="end">
            {label}
          </text>
        </g>
      ))}
      {x
        .ticks(14 + LETTER_WIDTH * Math.min(widest, LONGEST_LABEL), chart.categories, true)
        .map(({ at, label }) => (
          <text key={at} x={at} y={height - MARGIN.bottom + 18} text-anchor="middle">
            {label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label}
          </text>
        ))}
      <text class="axis" x={0} y={14}>
        {chart.y_label}
      </text>
      <text class="axis" x={(MARGIN.left + width) / 2} y={height - 5} text-anchor="middle">
        {chart.x_label}
      </text>
    </g>
  );
}

/** The value on the x axis, of those that have a point, that is nearest to this one. */
function nearest({ layers }: Chart, wanted: number): number | undefined {
  const values = layers
    .filter((layer) => layer.mark.kind !== "cells")
    .flatMap((layer) => layer.points.map((point) => point.x));
  return values.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0];
}

function placeName({ ranges, categories }: Chart, x: number): string {
  const [, low, high] = ranges.find(([middle]) => middle === x) ?? [];
  return low === undefined || high === undefined
    ? `At ${nameOf(x, categories)}`
    : `From ${nameOf(low, [])} to ${nameOf(high, [])}`;
}

function Legend({ chart, pointedAt }: { chart: Chart; pointedAt?: number }): VNode {
  const reading = (layer: Layer): string => {
    const [point, other] = layer.points.filter(({ x }) => x === pointedAt);
    if (point && other) return `: ${nameOf(point.y, [])} to ${nameOf(other.y, [])}`;
    return point ? `: ${nameOf(point.y, [])}${chart.y_label.includes("(%)") ? "%" : ""}` : "";
  };
  return (
    <figcaption class="legend">
      {pointedAt !== undefined && <strong>{placeName(chart, pointedAt)}</strong>}
      {isAMap(chart) && <strong>{chart.subtitle}:</strong>}
      {chart.layers.map((layer, at) => (
        <span key={at} hidden={chart.layers.length === 1 && pointedAt === undefined}>
          <i style={{ background: colourOf(layer) }} />
          {layer.name}
          {reading(layer)}
        </span>
      ))}
    </figcaption>
  );
}

export function ChartView({ chart }: { chart: Chart }): VNode {
  const figure = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(320);
  const [pointedAt, setPointedAt] = useState<number>();
  useLayoutEffect(() => {
    const measure = (): void => setWidth(Math.max(240, figure.current?.clientWidth ?? 0));
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);
  const height = Math.round(Math.min(440, Math.max(250, width * 0.46)));
  const axes = axesFor(chart, width, height);
  const point = (event: PointerEvent): void => {
    const left = figure.current?.getBoundingClientRect().left ?? 0;
    setPointedAt(nearest(chart, axes.x.valueAt(event.clientX - left)));
  };
  const label = `Chart of ${chart.title}: ${chart.y_label} by ${chart.x_label}. Its figures are also given as a table.`;
  return (
    <figure class="chart" ref={figure}>
      <svg
        viewBox={`0 0 ${width} ${height}`}
        role="img"
        aria-label={label}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={(event) => event.pointerType === "mouse" && setPointedAt(undefined)}
      >
        <Frame chart={chart} axes={axes} width={width} height={height} />
        {chart.layers.map((layer, at) => (
          <Marks key={at} layer={layer} axes={axes} />
        ))}
        {pointedAt !== undefined && (
          <line
            class="pointer"
            x1={axes.x.place(pointedAt)}
            x2={axes.x.place(pointedAt)}
            y1={MARGIN.top}
            y2={height - MARGIN.bottom}
          />
        )}
      </svg>
      <Legend chart={chart} pointedAt={pointedAt} />
    </figure>
  );
}
