import type { VNode } from "preact";

/** Strokes on a grid of 24. A dot is a stroke of no length. */
const PATHS = {
  play: "M7 3h10a4 4 0 0 1 4 4v10a4 4 0 0 1-4 4H7a4 4 0 0 1-4-4V7a4 4 0 0 1 4-4zM8 8h.1M12 12h.1M16 16h.1",
  odds: "M4 20v-5M9.3 20V7M14.7 20V4M20 20v-9",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  assignments: "M6 3h12v18H6zM9.5 8h5M9.5 12h5M9.5 16h2",
  check: "M4 13l5 5L20 6",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 11h-3",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 11h3",
  backspace: "M9 5h12v14H9l-6-7zM12 9l6 6M18 9l-6 6",
  again: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  link: "M9 15l6-6M11 6l1-1a4.5 4.5 0 0 1 7 7l-1 1M13 18l-1 1a4.5 4.5 0 0 1-7-7l1-1",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  add: "M12 5v14M5 12h14",
  remove: "M6 6l12 12M18 6L6 18",
  computer: "M5 8h14v11H5zM12 4v4M9 13h.1M15 13h.1",
  crown: "M4 18L3 7l5 4 4-7 4 7 5-4-1 11z",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
