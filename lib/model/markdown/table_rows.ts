// Keeps all the text of a table's row that has more cells than the header. GitHub's Markdown drops the extra
// cells, so an unescaped `|` as in `string | null` would silently remove the row's last cell.
import type { StateBlock, Token } from "markdown-it";
import { lineText, type Parser } from "./parser.ts";
import { splitCodeSpans } from "./plain.ts";

const UNESCAPED_PIPE = /(?<!\\)\|/;

/** Splits a row at its pipes. The pipes at the start and the end of a row are optional. */
function splitAtPipes(row: string): string[] {
  const cells = row.trim().split(UNESCAPED_PIPE);
  if (cells[0] === "") cells.shift();
  if (cells.at(-1) === "") cells.pop();
  return cells;
}

function escapePipesInCode(row: string): string {
  return splitCodeSpans(row).map(({ text, ticks }) => {
    if (ticks === undefined) return text;
    return ticks + text.split(UNESCAPED_PIPE).join("\\|") + ticks;
  }).join("");
}

/** Returns one cell for each column, or undefined if the row has no extra cells. */
function fitRow(row: string, columnCount: number): string[] | undefined {
  const atEveryPipe = splitAtPipes(row);
  if (atEveryPipe.length <= columnCount) return undefined;
  const outsideCode = splitAtPipes(escapePipesInCode(row));
  // If too few cells are left, the backticks were stray ones in different cells.
  const cells = outsideCode.length >= columnCount ? outsideCode : atEveryPipe;
  while (cells.length > columnCount && cells.at(-1)!.trim() === "") cells.pop();
  const lastCell = cells.slice(columnCount - 1).join("|");
  return [...cells.slice(0, columnCount - 1), lastCell].map((cell) => cell.replaceAll("\\|", "|").trim());
}

/** Makes the parser read a pipe in such a row's code as text, and put any extra cells in the last column. */
export function keepExtraCells(parser: Parser): void {
  // The table rule cannot be configured, so the cells are corrected as it pushes their tokens.
  parser.block.State = class extends parser.block.State {
    columnCount = 0;
    column = 0;
    fittedCells: string[] | undefined;

    override push(...parts: Parameters<StateBlock["push"]>): Token {
      const [type] = parts;
      const previous = this.tokens.at(-1);
      if (type === "table_open") this.columnCount = 0;
      if (type === "th_open") this.columnCount++;
      if (type === "td_open" && previous?.type === "tr_open") {
        this.fittedCells = fitRow(lineText(this, previous.map![0]), this.columnCount);
        this.column = 0;
      }
      if (type === "td_close" && this.fittedCells !== undefined) {
        previous!.content = this.fittedCells[this.column]!;
        this.column++;
      }
      return super.push(...parts);
    }
  };
}
