// A board of numbered squares, with its jumps and a counter for each player.
import type { VNode } from "preact";
import type { Board, Seat } from "../engine/protocol";

const SIDE = 40;
const COLOURS = 7;

export function BoardView({ board, seats }: { board: Board; seats: Seat[] }): VNode {
  const centres = new Map(
    board.rows.flatMap((row, y) =>
      row.map((square, x) => [square, { x: (x + 0.5) * SIDE, y: (y + 0.5) * SIDE }] as const),
    ),
  );
  // Before the first square, a counter waits to the left of it.
  const centre = (square: number): { x: number; y: number } =>
    centres.get(square) ?? { x: -SIDE / 2, y: (board.rows.length - 0.5) * SIDE };
  const racers = seats.flatMap(({ name, square }) => (square === null ? [] : { name, square }));
  const counters = racers.length > 0 ? racers : [{ name: "", square: board.at }];
  const spoken = counters.map(({ name, square }) => `${name || "You"} on ${square}`).join(", ");
  const squares = board.rows.flat().filter((square) => square !== null);
  return (
    <svg
      class="board"
      viewBox={`${-SIDE} 0 ${((board.rows[0]?.length ?? 0) + 2) * SIDE} ${board.rows.length * SIDE}`}
      role="img"
      aria-label={`The board: ${spoken}`}
    >
      {squares.map((square) => (
        <rect
          key={square}
          class={square % 2 ? "odd" : "even"}
          x={centre(square).x - SIDE / 2}
          y={centre(square).y - SIDE / 2}
          width={SIDE}
          height={SIDE}
        />
      ))}
      {board.jumps.map(([from, to], at) => (
        <g key={`jump ${at}`} class={to > from ? "up" : "down"}>
          <line x1={centre(from).x} y1={centre(from).y} x2={centre(to).x} y2={centre(to).y} />
          <circle cx={centre(from).x} cy={centre(from).y} r={SIDE / 3} />
        </g>
      ))}
      {squares.map((square) => (
        <text key={square} {...centre(square)}>
          {square}
        </text>
      ))}
      {counters.map(({ name, square }, seat) => {
        const [{ x, y }, below] = [
          centre(square),
          counters.slice(0, seat).filter((other) => other.square === square).length,
        ];
        return (
          <g
            key={seat}
            class="counter"
            style={{
              translate: `${x + 5 * below}px ${y - 14 * below}px`,
              fill: `var(--series-${(seat + 1) % COLOURS})`,
            }}
          >
            <circle r={SIDE * 0.42} />
            <text>{/\d+$/.exec(name)?.[0] ?? [...name][0]}</text>
          </g>
        );
      })}
    </svg>
  );
}
