// The little Markdown that the files under .jdi need: which lines count, and how text stays text.
import { oneLine, quotationOpenedBy } from "../../../lib/api.ts";

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** In a code fence or a comment, where nothing is a heading, an item or a field. */
  quoted: boolean;
  /** Opens a fence or a comment that the file never closes. Nothing after it counts as quoted. */
  unclosed?: true;
  heading?: { level: number; title: string };
}

const HEADING = /^ {0,3}(#{1,6})\s(.*)$/s;

/** Lines are made one at a time, so a large file is never held as objects. */
export function* linesOf(source: string): Generator<Line> {
  const texts = source.split(/\r\n?|\n/);
  for (let index = 0, unclosed = false; index < texts.length; index++) {
    const text = texts[index]!, number = index + 1;
    const end: number | undefined = unclosed ? undefined : endOfQuotation(texts, index);
    if (end === undefined) {
      const [, marks, title] = HEADING.exec(text) ?? [];
      const heading = marks === undefined ? undefined : { level: marks.length, title: oneLine(title!) };
      yield { text, number, quoted: false, heading };
    } else if (end === texts.length) {
      unclosed = true;
      yield { text, number, quoted: true, unclosed };
    } else {
      for (let at = index; at <= end; at++) yield { text: texts[at]!, number: at + 1, quoted: true };
      index = end;
    }
  }
}

/** The last line of the fence or comment that starts at `start`, if one does. */
function endOfQuotation(texts: readonly string[], start: number): number | undefined {
  const quotation = quotationOpenedBy(texts[start]!.trimStart());
  if (quotation === undefined) return undefined;
  if (quotation.isOneLine) return start;
  let end = start + 1;
  while (end < texts.length && !quotation.endsAt(texts[end]!)) end++;
  return end;
}

/** A file's text apart from the `##` sections whose titles match. */
export function withoutSections(source: string, titles: RegExp): string {
  const kept: string[] = [];
  let skipping = false;
  for (const { text, heading } of linesOf(source)) {
    if (heading && heading.level <= 2) skipping = titles.test(heading.title);
    if (!skipping) kept.push(text);
  }
  return kept.join("\n");
}

// Escapes and simple code spans are matched only to be passed over. A stray backtick would pair with
// one on the next line.
const OPENER = /\\.|`|<(?=[a-z!/?])/gi;
const OPENER_OUTSIDE_CODE = /\\.|`[^`]*`|`|<(?=[a-z!/?])/gi;

/**
 * Someone's words as part of one line. They keep their code spans and emphasis, but can start no block,
 * open no HTML, and hold no field label for a reader that looks for one anywhere in a line.
 */
export function inline(text: string): string {
  return oneLine(text.replace(/\p{Cc}/gu, " "))
    .replace(
      text.includes("``") ? OPENER : OPENER_OUTSIDE_CODE,
      (found) => found.length === 1 ? `\\${found}` : found,
    )
    .replace(/(?<=\*\*(?:verify|evidence|source|slug|goal)[^:\\]{0,14}):/gi, "\\:")
    .replace(/^(?:[#>~=_]|[-+*](?![\w*])|\[[ x]?\])/i, "\\$&")
    .replace(/^(\d{1,9})([.)] )/, "$1\\$2");
}

/** For telling whether two texts say the same, whatever their case, accents and punctuation. */
export function wordsOf(text: string): string {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}+#]+/gu, " ").trim();
}

export function shortened(text: string, length: number): string {
  const line = oneLine(text);
  return line.length <= length ? line : `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export const lineEndOf = (source: string): string => source.includes("\r\n") ? "\r\n" : "\n";

/** What adds `lines` to the end of a file in its own line endings, after a blank line if `apart`. */
export function appended(source: string, lines: readonly string[], apart: boolean): { append: string } {
  const ended = source === "" || source.endsWith("\n");
  const spaced = !apart || source === "" || /\n\r?\n$/.test(source.slice(-3));
  return { append: [...ended ? [] : [""], ...spaced ? [] : [""], ...lines, ""].join(lineEndOf(source)) };
}
