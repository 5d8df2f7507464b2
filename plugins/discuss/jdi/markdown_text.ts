// Reads, compares, escapes and appends the text of the Markdown files under .jdi, where phases are planned.
import { type Files, inlineMarkdown, loadMarkdown, type Markdown } from "../../../lib/api.ts";

/** Access to files, together with the Markdown parser. */
export type MarkdownFiles<Base extends Files = Files> = Base & { markdown: Markdown };

/** Loads the Markdown parser once, so that the code that reads the files can be synchronous. */
export async function withMarkdown<Base extends Files>(files: Base): Promise<MarkdownFiles<Base>> {
  return { ...files, markdown: await loadMarkdown() };
}

/** Returns a file's text without the sections, of level 1 or 2, whose titles match. */
export function withoutSections(source: string, titles: RegExp, markdown: Markdown): string {
  const kept: string[] = [];
  let skipping = false;
  for (const { text, heading } of markdown.linesOf(source)) {
    if (heading && heading.level <= 2) skipping = titles.test(heading.title);
    if (!skipping) kept.push(text);
  }
  return kept.join("\n");
}

/**
 * Escapes a user's text for use inside one line. It also escapes field labels such as `**Verify:**`, because
 * other tools look for those anywhere in a line.
 */
export function escapeInline(text: string): string {
  return inlineMarkdown(text).replace(/(?<=\*\*(?:verify|evidence|source|slug|goal)[^:\\]{0,14}):/gi, "\\:");
}

/** Reduces a text to its words, so that texts can be compared regardless of case, accents and punctuation. */
export function normalizeWords(text: string): string {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}+#]+/gu, " ").trim();
}

/** Returns the line ending that a file uses. */
export const lineEndingOf = (source: string): string => source.includes("\r\n") ? "\r\n" : "\n";

/**
 * Returns the write that appends `lines` to a file whose text is `source`, in the file's own line endings.
 */
export function appendLines(
  source: string,
  lines: readonly string[],
  { afterBlankLine }: { afterBlankLine: boolean },
): { append: string } {
  const lineEnding = lineEndingOf(source);
  let separator = "";
  if (source !== "") {
    const endsInBlankLine = /\n\r?\n$/.test(source.slice(-3));
    if (!source.endsWith("\n")) separator += lineEnding;
    if (afterBlankLine && !endsInBlankLine) separator += lineEnding;
  }
  return { append: separator + lines.map((line) => line + lineEnding).join("") };
}
