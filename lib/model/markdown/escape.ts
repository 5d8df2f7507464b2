// Puts someone's words into a Markdown document without letting them change the document around them.
import { oneLine } from "../text/text.ts";

/** Returns one line of Markdown that shows the text as it is, mentions nobody, and is safe in a table's cell. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~&$#]/g, "\\$&")
    // These would start a list, or underline a heading.
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])/, "$1\\$2")
    // A zero-width space keeps a forge from notifying the user named after an `@`.
    .replace(/(?<!\w)@(?=\w)/g, "@&#8203;");
}

/** Returns a run of backticks that is longer than any run in the text. */
function enclosingBackticks(text: string, minLength: number): string {
  const runs: string[] = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), minLength));
}

/** Returns one line as a code span, whatever backticks it holds. */
export function markdownCode(text: string): string {
  const ticks = enclosingBackticks(text, 1);
  const padding = text.startsWith("`") || text.endsWith("`") ? " " : "";
  return ticks + padding + text + padding + ticks;
}

/** Returns a fenced block of code that shows the text as it is. */
export function markdownFence(text: string, language = ""): string {
  const fence = enclosingBackticks(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/**
 * Matches an existing escape, a backtick, the `<` of a tag, or the `](` of a link. A stray backtick needs an
 * escape because it could pair with one on the next line of the document.
 */
const INLINE_MARK = /\\.|`|<(?=[a-z!/?])|\]\(/gi;
/** The same, but a simple code span is matched whole so that its content is left alone. */
const INLINE_MARK_OR_CODE_SPAN = /\\.|`[^`]*`|`|<(?=[a-z!/?])|\]\(/gi;
/** With double backticks, or a backtick that may be in a link's target, a pattern cannot tell what is code. */
const AMBIGUOUS_CODE_SPANS = /``|\]\([^`()\s]*[`(\s]/;
/** The start of a heading, quote, fence, rule, bullet, checkbox or link definition. */
const BLOCK_MARK = /^(?:[#>~=_]|[-+*](?![\w*])|\*(?=[* ]*$)|\[[ x]?\]|\[(?=(?:\\.|[^\\\]])*\]:))/i;
const LIST_NUMBER = /^(\d{1,9})([.)](?: |$))/;

export interface InlineOptions {
  /** False turns links and images into text too. */
  links?: boolean;
  /** True if the text goes into a table's cell, where a `|` needs an escape. */
  cell?: boolean;
}

/** Returns one line that keeps its author's emphasis and code spans, but can start no block and open no HTML. */
export function inlineMarkdown(text: string, { links = true, cell = false }: InlineOptions = {}): string {
  function escapeMark(mark: string): string {
    if (mark === "`" || mark === "<") return `\\${mark}`;
    if (mark === "](" && !links) return "]\\(";
    return mark;
  }
  const marks = AMBIGUOUS_CODE_SPANS.test(text) ? INLINE_MARK : INLINE_MARK_OR_CODE_SPAN;
  const line = oneLine(text.replace(/\p{Cc}/gu, " "))
    .replace(marks, escapeMark)
    .replace(BLOCK_MARK, "\\$&")
    .replace(LIST_NUMBER, "$1\\$2");
  if (!cell) return line;
  return line.replace(/\\.|\|/g, (match) => match === "|" ? "\\|" : match);
}
