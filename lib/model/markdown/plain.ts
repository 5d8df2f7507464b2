// Text that is stored as plain text has only paragraphs, code spans and fenced code. CommonMark would
// give its other characters a meaning, and would drop some of them.

export interface Span {
  text: string;
  /** For code, the backticks on each side. */
  ticks?: string;
}

export type Block = { spans: Span[] } | { code: string; language: string };

/** A run of backticks opens a span if a run of the same length follows; otherwise it is text. */
export function spansOf(text: string): Span[] {
  const runs = [...text.matchAll(/`+/g)].map((match) => ({ ticks: match[0], at: match.index }));
  const closers: (number | undefined)[] = new Array(runs.length);
  const nextOfLength = new Map<number, number>();
  for (let index = runs.length - 1; index >= 0; index--) {
    closers[index] = nextOfLength.get(runs[index]!.ticks.length);
    nextOfLength.set(runs[index]!.ticks.length, index);
  }
  const spans: Span[] = [];
  let done = 0;
  for (let index = 0; index < runs.length; index++) {
    const { ticks, at } = runs[index]!;
    const closer = closers[index];
    if (closer === undefined) continue;
    if (at > done) spans.push({ text: text.slice(done, at) });
    spans.push({ text: text.slice(at + ticks.length, runs[closer]!.at), ticks });
    done = runs[closer]!.at + ticks.length;
    index = closer;
  }
  return done < text.length ? [...spans, { text: text.slice(done) }] : spans;
}

/** An option's preview is Markdown only if it has a fence. Otherwise it is a drawing, whose columns must line up. */
export function hasFence(text: string): boolean {
  return /^ {0,3}(```|~~~)/m.test(text);
}

export function blocksOf(body: string): Block[] {
  const lines = body.split(/\r\n|\r|\n/);
  const isFence = (line: string) => line.trimEnd() === "```";
  const lastFence = lines.findLastIndex(isFence);
  const blocks: Block[] = [];
  let paragraph: string[] = [];
  const endParagraph = () => {
    if (paragraph.length > 0) blocks.push({ spans: spansOf(paragraph.join("\n")) });
    paragraph = [];
  };
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    const language = index < lastFence ? /^```([\w+#-]*)$/.exec(line.trimEnd())?.[1] : undefined;
    if (language === undefined && line.trim() !== "") paragraph.push(line);
    else endParagraph();
    if (language === undefined) continue;
    const start = index + 1;
    do index++; while (!isFence(lines[index]!));
    blocks.push({ code: lines.slice(start, index).join("\n"), language });
  }
  endParagraph();
  return blocks;
}
