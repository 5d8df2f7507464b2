// Putting someone's words into Markdown without letting them change the document around them.
import { oneLine } from "../text.ts";

/** One line of Markdown, safe in a table's cell, that shows the text as it is and mentions nobody. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~&$#]/g, "\\$&")
    .replace(/^[-+=]/, "\\$&").replace(/^(\d+)([.)])/, "$1\\$2")
    .replace(/(?<!\w)@(?=\w)/g, "@&#8203;");
}

function ticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** One line as a code span, whatever backticks it holds. */
export function markdownCode(text: string): string {
  const ticks = ticksAround(text, 1);
  const space = /^`|`$/.test(text) ? " " : "";
  return ticks + space + text + space + ticks;
}

/** A block of code that shows the text as it is. */
export function markdownFence(text: string, language = ""): string {
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

// Escapes and simple code spans are matched only to be passed over. A stray backtick would pair with
// one on the next line.
const OPENER = /\\.|`|<(?=[a-z!/?])|\]\(/gi;
const OPENER_OUTSIDE_CODE = /\\.|`[^`]*`|`|<(?=[a-z!/?])|\]\(/gi;
/** A link's target may hold a backtick, which then opens no code span. */
const UNCLEAR_SPANS = /``|\]\([^`()\s]*[`(\s]/;
const BLOCK_MARK = /^(?:[#>~=_]|[-+*](?![\w*])|\*(?=[* ]*$)|\[[ x]?\]|\[(?=(?:\\.|[^\\\]])*\]:))/i;

export interface InlineOptions {
  /** False turns links and images into text too. */
  links?: boolean;
  /** The text goes into a table's cell. */
  cell?: boolean;
}

/** One line that keeps its author's emphasis and code spans, but can start no block and open no HTML. */
export function inlineMarkdown(text: string, { links = true, cell = false }: InlineOptions = {}): string {
  const line = oneLine(text.replace(/\p{Cc}/gu, " "))
    .replace(
      UNCLEAR_SPANS.test(text) ? OPENER : OPENER_OUTSIDE_CODE,
      (found) => found.length === 1 ? `\\${found}` : found === "](" && !links ? "]\\(" : found,
    )
    .replace(BLOCK_MARK, "\\$&")
    .replace(/^(\d{1,9})([.)](?: |$))/, "$1\\$2");
  return cell ? line.replace(/\\.|\|/g, (found) => found === "|" ? "\\|" : found) : line;
}
