// The library's reports. All of their text is shown as text.

import type { VNode } from "preact";
import type { Block, Cell, Doc, Grid, Span } from "../engine/protocol";

function Ink({ span }: { span: Span }): VNode {
  return <span class={`ink-${span.ink}`}>{span.text}</span>;
}

function contents(cell: Cell): VNode | string {
  if ("text" in cell) return <Ink span={cell.text} />;
  if ("list" in cell) return cell.list.join(" ");
  return <span class="bar" style={{ width: `${(100 * cell.bar.value) / cell.bar.full}%` }} />;
}

function Table({ grid, label }: { grid: Grid; label: string }): VNode {
  const align = (column: number): string => grid.align[Math.min(column, grid.align.length - 1)] ?? "left";
  return (
    <div class="scrolls" role="group" aria-label={label} tabIndex={0}>
      <table>
        <tbody>
          {grid.rows.map((row, at) => (
            <tr key={at}>
              {row.map((cell, column) => (
                <td key={column} class={"bar" in cell ? "has-bar" : align(column)}>
                  {contents(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function show(block: Block, label: string): VNode | null {
  if ("grid" in block) return block.grid.rows.length > 0 ? <Table grid={block.grid} label={label} /> : null;
  if ("hint" in block) return <p class="hint">Hint: {block.hint}</p>;
  if ("detail" in block) return <p>{block.detail}</p>;
  // The page draws its dice from the view model.
  if ("dice" in block) return null;
  const spans = "prose" in block ? [block.prose] : block.line;
  return spans.length === 0 ? null : (
    <p>
      {spans.map((span, at) => (
        <Ink key={at} span={span} />
      ))}
    </p>
  );
}

export function Document({ doc, label = "Figures" }: { doc: Doc; label?: string }): VNode {
  return <div class="document">{doc.blocks.map((block) => show(block, label))}</div>;
}
