// Markdown as lines that know what they are, for readers that keep the text as it was written.
import type { StateBlock, Token } from "markdown-it";
import { oneLine } from "../text.ts";
import { createParser, type Environment } from "./parser.ts";
import { type Quotation, quotationOpenedBy } from "./quotation.ts";
import type { MarkdownLine } from "./types.ts";

type Marks = Partial<MarkdownLine>;

/** CommonMark's other HTML blocks are left off, as they would hide a heading that follows a tag. */
function comment(state: StateBlock, start: number, _end: number, silent: boolean): boolean {
  const textAt = (line: number) =>
    state.src.slice(state.bMarks[line]! + state.tShift[line]!, state.eMarks[line]);
  if (!textAt(start).startsWith("<!--")) return false;
  if (silent) return true;
  let last = start;
  while (last < state.lineMax - 1 && !textAt(last).includes("-->")) last++;
  Object.assign(state.push("comment", "", 0), { map: [start, last + 1], markup: "<!--" });
  state.line = last + 1;
  return true;
}

const parser = createParser().disable("reference");
parser.block.ruler.before("table", "comment", comment, { alt: ["paragraph", "blockquote", "list"] });

const QUOTING_RULES = ["fence", "comment"];
const ITEM_MARK = /^\s*(?:[-*+]|\d+[.)])\s*/;
const QUOTED: Marks = { quoted: true };

function visitBlocks(texts: readonly string[], onToken: (token: Token) => void): void {
  // Keyboards and word processors put other kinds of space after a heading's marks.
  const source = texts.join("\n").replace(/^( {0,3}#{1,6})[\u00a0\u3000]/gm, "$1 ");
  const last: Token[] = [];
  parser.block.parse(source, parser, { onToken } satisfies Environment, last);
  last.forEach(onToken);
}

/** What the parser makes of each line, by index. */
function marksOf(texts: readonly string[]): (Marks | undefined)[] {
  const marks = new Array<Marks | undefined>(texts.length);
  // Someone who writes `##` means a rule by `---`, even straight under a line of text.
  const usesHashes = texts.some((text) => /^##\s/.test(text));
  const end = texts.findLastIndex((text) => text.trim() !== "") + 1;
  let opener: Token | undefined;
  let row: Marks | undefined;
  visitBlocks(texts, (token) => {
    const { type, level, markup, content } = token;
    const [from, to] = token.map ?? [0, 0];
    if (type === "fence" || type === "comment") {
      marks.fill(QUOTED, marks[from]?.item === undefined ? from : from + 1, to);
      const { closer, endsAt } = quotationOpenedBy(markup)!;
      const isClosed = (type === "comment" || end - 1 > from) &&
        endsAt(texts[end - 1]!.replace(/^[\s>]+/, ""));
      if (to >= end && !isClosed) marks[from] = { ...QUOTED, unclosed: closer };
    } else if (type === "list_item_open" && level === 1) {
      marks[from] = { item: texts[from]!.replace(ITEM_MARK, "") };
    } else if (type === "tr_open") row = marks[from] = { ...marks[from], cells: [] };
    else if (type === "inline" && (opener?.type === "th_open" || opener?.type === "td_open")) {
      row!.cells!.push(content);
      if (opener.type === "th_open") row!.isHeader = true;
    } else if (type === "inline" && opener?.type === "heading_open") {
      const [first, after] = opener.map!;
      const heading = { level: Number(opener.tag[1]), title: oneLine(content) };
      if (/^ {0,3}#/.test(texts[first]!) && after === first + 1) marks[first] = { heading };
      else if (opener.level === 0 && after === first + 2 && !(usesHashes && heading.level === 2)) {
        marks[first] = { heading };
        marks[first + 1] = { isUnderline: true };
      }
    }
    opener = token;
  });
  return marks;
}

/** People indent a fence to the text after a checkbox, which is too deep for CommonMark to see it. */
function markIndentedQuotations(texts: readonly string[], marks: (Marks | undefined)[]): void {
  let open: { quotation: Quotation; start: number } | undefined;
  for (const [at, text] of texts.entries()) {
    if (open === undefined) {
      if (marks[at]?.unclosed) return;
      const quotation = marks[at]?.quoted ? undefined : quotationOpenedBy(text.trimStart());
      if (quotation?.isOneLine) marks[at] = QUOTED;
      else if (quotation !== undefined) open = { quotation, start: at };
    } else if (open.quotation.endsAt(text)) {
      marks.fill(QUOTED, open.start, at + 1);
      open = undefined;
    }
  }
  if (open !== undefined) marks[open.start] = { ...QUOTED, unclosed: open.quotation.closer };
}

function withoutQuoting<T>(read: () => T): T {
  parser.disable(QUOTING_RULES);
  try {
    return read();
  } finally {
    parser.enable(QUOTING_RULES);
  }
}

/** Lines are made one at a time, so a large file is never held as objects. */
export function* linesOf(source: string): Generator<MarkdownLine> {
  const texts = source.split(/\r\n?|\n/);
  const marks = marksOf(texts);
  markIndentedQuotations(texts, marks);
  const restAt = marks.findIndex((mark) => mark?.unclosed) + 1 || texts.length;
  const rest = withoutQuoting(() => marksOf(texts.slice(restAt)));
  for (const [at, text] of texts.entries()) {
    yield { text, number: at + 1, quoted: false, ...at < restAt ? marks[at] : rest[at - restAt] };
  }
}
