// Reads Markdown line by line, and says of each line whether it is a heading, a list item, a table's row, or
// part of a code fence or comment. Importers use this when they must keep the text as it was written.
import type { StateBlock, Token } from "markdown-it";
import { oneLine } from "../text/text.ts";
import { createParser, lineText, type ParseEnvironment } from "./parser.ts";
import { type Quotation, quotationOpenedBy } from "./quotation.ts";
import type { MarkdownLine } from "./types.ts";

/** What is known about each line, by its index. An ordinary line has no entry. */
type LineFacts = (Partial<MarkdownLine> | undefined)[];

const QUOTED: Partial<MarkdownLine> = { quoted: true };
const FENCE_AND_COMMENT_RULES = ["fence", "comment"];
const ITEM_MARKER = /^\s*(?:[-*+]|\d+[.)])\s*/;

/** A block rule for HTML comments. CommonMark's other HTML blocks would hide a heading that follows a tag. */
function commentRule(state: StateBlock, firstLine: number, _end: number, isLookingAhead: boolean): boolean {
  if (!lineText(state, firstLine).startsWith("<!--")) return false;
  if (isLookingAhead) return true;
  let lastLine = firstLine;
  while (lastLine < state.lineMax - 1 && !lineText(state, lastLine).includes("-->")) lastLine++;
  const token = state.push("comment", "", 0);
  token.map = [firstLine, lastLine + 1];
  token.markup = "<!--";
  state.line = lastLine + 1;
  return true;
}

const parser = createParser().disable("reference");
parser.block.ruler.before("table", "comment", commentRule, { alt: ["paragraph", "blockquote", "list"] });

function forEachBlockToken(lines: readonly string[], onToken: (token: Token) => void): void {
  // Some keyboards and word processors put a non-breaking or full-width space after a heading's marks.
  const source = lines.join("\n").replace(/^( {0,3}#{1,6})[\u00a0\u3000]/gm, "$1 ");
  const remaining: Token[] = [];
  parser.block.parse(source, parser, { onToken } satisfies ParseEnvironment, remaining);
  remaining.forEach(onToken);
}

/** Parses the lines' block structure. A token's `map` holds its first line, and the line after its last. */
function classifyLines(lines: readonly string[]): LineFacts {
  const facts: LineFacts = new Array(lines.length);
  const usesHashHeadings = lines.some((line) => /^##\s/.test(line));
  const lastTextLine = lines.findLastIndex((line) => line.trim() !== "");

  function markFenceOrComment(token: Token): void {
    const [start, end] = token.map!;
    const startsListItem = facts[start]?.item !== undefined;
    facts.fill(QUOTED, startsListItem ? start + 1 : start, end);
    if (end <= lastTextLine) return;
    // The block reaches the end of the text, so it was closed only if the last line closes it.
    const { closer, endsAt } = quotationOpenedBy(token.markup)!;
    const canCloseThere = token.type === "comment" || lastTextLine > start;
    const isClosed = canCloseThere && endsAt(lines[lastTextLine]!.replace(/^[\s>]+/, ""));
    if (!isClosed) facts[start] = { ...QUOTED, unclosed: closer };
  }

  function markHeading(opening: Token, title: string): void {
    const [start, end] = opening.map!;
    const heading = { level: Number(opening.tag[1]), title: oneLine(title) };
    if (end === start + 1 && /^ {0,3}#/.test(lines[start]!)) {
      facts[start] = { heading };
      return;
    }
    const isUnderlined = opening.level === 0 && end === start + 2;
    // An author who writes headings with `##` means a rule by `---`, even straight under a line of text.
    const isMeantAsRule = usesHashHeadings && heading.level === 2;
    if (!isUnderlined || isMeantAsRule) return;
    facts[start] = { heading };
    facts[start + 1] = { isUnderline: true };
  }

  let previous: Token | undefined;
  let row: Partial<MarkdownLine> | undefined;
  forEachBlockToken(lines, (token) => {
    const start = token.map?.[0] ?? 0;
    if (token.type === "fence" || token.type === "comment") markFenceOrComment(token);
    else if (token.type === "list_item_open" && token.level === 1) {
      facts[start] = { item: lines[start]!.replace(ITEM_MARKER, "") };
    } else if (token.type === "tr_open") {
      row = { ...facts[start], cells: [] };
      facts[start] = row;
    } else if (token.type === "inline") {
      if (previous?.type === "heading_open") markHeading(previous, token.content);
      if (previous?.type === "th_open" || previous?.type === "td_open") row!.cells!.push(token.content);
      if (previous?.type === "th_open") row!.isHeader = true;
    }
    previous = token;
  });
  return facts;
}

/** People indent a fence or a comment to the text after a checkbox, which is too deep for CommonMark to see. */
function markIndentedQuotations(lines: readonly string[], facts: LineFacts): void {
  let open: { quotation: Quotation; start: number } | undefined;
  for (const [index, line] of lines.entries()) {
    if (open === undefined) {
      if (facts[index]?.unclosed) return;
      const quotation = facts[index]?.quoted ? undefined : quotationOpenedBy(line.trimStart());
      if (quotation?.isOneLine) facts[index] = QUOTED;
      else if (quotation !== undefined) open = { quotation, start: index };
    } else if (open.quotation.endsAt(line)) {
      facts.fill(QUOTED, open.start, index + 1);
      open = undefined;
    }
  }
  if (open !== undefined) facts[open.start] = { ...QUOTED, unclosed: open.quotation.closer };
}

function classifyIgnoringFencesAndComments(lines: readonly string[]): LineFacts {
  parser.disable(FENCE_AND_COMMENT_RULES);
  try {
    return classifyLines(lines);
  } finally {
    parser.enable(FENCE_AND_COMMENT_RULES);
  }
}

/** Yields the lines one at a time, so that a large file is never held as objects all at once. */
export function* linesOf(source: string): Generator<MarkdownLine> {
  const lines = source.split(/\r\n?|\n/);
  const facts = classifyLines(lines);
  markIndentedQuotations(lines, facts);

  // A fence or comment that is never closed would hide the rest of the file, so the rest is read again.
  const unclosedLine = facts.findIndex((fact) => fact?.unclosed);
  const restStart = unclosedLine === -1 ? lines.length : unclosedLine + 1;
  const restFacts = classifyIgnoringFencesAndComments(lines.slice(restStart));

  for (const [index, text] of lines.entries()) {
    const fact = index < restStart ? facts[index] : restFacts[index - restStart];
    yield { text, number: index + 1, quoted: false, ...fact };
  }
}
