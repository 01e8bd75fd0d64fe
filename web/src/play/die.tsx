import type { VNode } from "preact";

/** Places on a grid of three by three. */
const PIPS: Record<string, number[]> = {
  1: [4],
  2: [2, 6],
  3: [2, 4, 6],
  4: [0, 2, 6, 8],
  5: [0, 2, 4, 6, 8],
  6: [0, 2, 3, 5, 6, 8],
};
const LONGEST_FACE = 9;

export function Face({ face, hasPips }: { face: string; hasPips: boolean }): VNode {
  const pips = hasPips ? PIPS[face] : undefined;
  const text = face.length > LONGEST_FACE ? `${face.slice(0, LONGEST_FACE - 1)}…` : face;
  return (
    <svg class="face" viewBox="0 0 100 100" aria-hidden="true">
      <rect class="edge" x="2" y="6" width="96" height="93" rx="20" />
      <rect class="top-side" x="2" y="1" width="96" height="91" rx="20" />
      {pips?.map((place) => (
        <circle
          key={place}
          cx={26 + 24 * (place % 3)}
          cy={23 + 23.5 * Math.floor(place / 3)}
          r={pips.length === 1 ? 12 : 9}
        />
      )) ?? (
        <text x="50" y="47" font-size={Math.min(52, 140 / text.length)}>
          {text}
        </text>
      )}
    </svg>
  );
}

export function Mud(): VNode {
  return (
    <svg class="mud" viewBox="0 0 120 50" aria-hidden="true">
      <path d="M2 32c0-9 9-10 12-17 4-8 11-4 14 1s10 4 14-3 11-6 15 1 11 8 16 1 11-8 15-2 6 8 12 5 9 3 10 8c5 2 8 4 8 8 0 10-28 15-58 15S2 43 2 32z" />
      <circle cx="8" cy="7" r="3.5" />
      <circle cx="112" cy="5" r="2.5" />
      <text x="60" y="40">
        stuck
      </text>
    </svg>
  );
}
