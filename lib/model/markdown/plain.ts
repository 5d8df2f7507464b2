// Splits text that is stored as plain text into paragraphs, code spans and fenced code, which are all the
// structure that it has. CommonMark would give its other characters a meaning, and would drop some of them.

/** A stretch of ordinary text, or one code span. */
export interface Span {
  text: string;
  /** For a code span, the backticks on each side of it. */
  ticks?: string;
}

/** A paragraph, or a block of fenced code. */
export type PlainBlock = { spans: Span[] } | { code: string; language: string };

/** A run of backticks opens a code span if a run of the same length follows. Otherwise it is text. */
export function splitCodeSpans(text: string): Span[] {
  const runs = [...text.matchAll(/`+/g)].map((match) => ({ ticks: match[0], start: match.index }));

  // One backward pass finds each run's partner. Searching forward from each run would take quadratic time.
  const partners = new Array<number | undefined>(runs.length);
  const nextRunByLength = new Map<number, number>();
  for (let index = runs.length - 1; index >= 0; index--) {
    const { length } = runs[index]!.ticks;
    partners[index] = nextRunByLength.get(length);
    nextRunByLength.set(length, index);
  }

  const spans: Span[] = [];
  let position = 0;
  for (let index = 0; index < runs.length; index++) {
    const partner = partners[index];
    if (partner === undefined) continue;
    const { ticks, start } = runs[index]!;
    const codeEnd = runs[partner]!.start;
    if (start > position) spans.push({ text: text.slice(position, start) });
    spans.push({ text: text.slice(start + ticks.length, codeEnd), ticks });
    position = codeEnd + ticks.length;
    index = partner;
  }
  if (position < text.length) spans.push({ text: text.slice(position) });
  return spans;
}

/** An option's preview is Markdown only if it has a fence. Otherwise it is a drawing, whose columns must line up. */
export function hasFence(text: string): boolean {
  return /^ {0,3}(```|~~~)/m.test(text);
}

function isClosingFence(line: string): boolean {
  return line.trimEnd() === "```";
}

/** Returns the language that an opening fence names, which may be "", or undefined for any other line. */
function languageOfFence(line: string): string | undefined {
  return /^```([\w+#-]*)$/.exec(line.trimEnd())?.[1];
}

/** A blank line ends a paragraph, except in fenced code. A fence that is never closed is text. */
export function splitBlocks(body: string): PlainBlock[] {
  const lines = body.split(/\r\n|\r|\n/);
  const lastClosingFence = lines.findLastIndex(isClosingFence);
  const blocks: PlainBlock[] = [];
  let paragraph: string[] = [];

  function endParagraph(): void {
    if (paragraph.length > 0) blocks.push({ spans: splitCodeSpans(paragraph.join("\n")) });
    paragraph = [];
  }

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    const language = index < lastClosingFence ? languageOfFence(line) : undefined;
    if (language !== undefined) {
      endParagraph();
      const codeStart = index + 1;
      index = codeStart;
      while (!isClosingFence(lines[index]!)) index++;
      blocks.push({ code: lines.slice(codeStart, index).join("\n"), language });
    } else if (line.trim() === "") endParagraph();
    else paragraph.push(line);
  }
  endParagraph();
  return blocks;
}
