// An ADR's front matter, sections and lists.
import type { Markdown, MarkdownLine } from "../../../lib/api.ts";

export interface Section {
  /** 0 for what comes before the first heading. */
  level: number;
  heading: string;
  /** What follows the heading, as written. */
  lines: MarkdownLine[];
  /** Those of the lines that are outside code and comments. */
  prose: MarkdownLine[];
}

export const isBlank = (line: string): boolean => line.trim() === "";

export function joinLines(lines: readonly string[]): string {
  return lines.slice(Math.max(lines.findIndex((line) => !isBlank(line)), 0)).join("\n").trimEnd();
}

/** A fence or comment that is never closed is closed at the end, so that sections can be put in another order. */
export function sectionsOf(lines: Iterable<MarkdownLine>): Section[] {
  const sections: Section[] = [{ level: 0, heading: "", lines: [], prose: [] }];
  let closer: string | undefined;
  for (const line of lines) {
    const { quoted, unclosed, heading, isUnderline } = line;
    const section = sections.at(-1)!;
    closer ??= unclosed;
    if (quoted || closer !== undefined) section.lines.push(line);
    else if (heading) sections.push({ level: heading.level, heading: heading.title, lines: [], prose: [] });
    else if (!isUnderline) {
      section.lines.push(line);
      section.prose.push(line);
    }
  }
  if (closer !== undefined) sections.at(-1)!.lines.push({ text: closer, number: 0, quoted: true });
  return sections;
}

/** The items of a text that is nothing but a list. Any other text is one item. */
export function itemsOf(source: string, markdown: Markdown): string[] {
  const items: string[][] = [];
  let width = 0;
  let afterBlank = false;
  for (const { text, item } of markdown.linesOf(source)) {
    const indent = text.length - text.trimStart().length;
    if (item !== undefined) {
      items.push([item]);
      width = text.length - item.length;
    } else if (items.length === 0 || (afterBlank && indent === 0 && text !== "")) return [source];
    else items.at(-1)!.push(text.slice(Math.min(indent, width)));
    afterBlank = text === "";
  }
  return items.map(joinLines);
}

function scalarOf(text: string): string {
  const quoted = /^"(?:[^"\\]|\\.){0,4096}"/.exec(text)?.[0];
  if (quoted !== undefined) return quoted.slice(1, -1).replace(/\\(["\\])/g, "$1");
  if (text.startsWith("'") && text.lastIndexOf("'") > 0) {
    return text.slice(1, text.lastIndexOf("'")).replaceAll("''", "'");
  }
  const plain = text.startsWith("{") ? text : text.split(/(?:^|\s)#/, 1)[0]!.trim();
  return /^(null|~|[|>][-+]?)$/.test(plain) ? "" : plain;
}

/**
 * The front matter's top-level values, as text. A YAML parser would refuse what ADR templates tell people to
 * write there, such as an unquoted link or a colon in a title.
 */
export function splitFrontMatter(lines: readonly string[]): { values: Map<string, string>; body: string[] } {
  const start = lines.findIndex((line) => !isBlank(line));
  const end = lines[start] === "---"
    ? lines.findIndex((line, at) => at > start && (line === "---" || line === "..."))
    : -1;
  const parts = new Map<string, string[]>();
  let value: string[] = [];
  for (const line of lines.slice(start + 1, Math.max(end, 0))) {
    const key = /^(\p{L}[\p{L}\w -]{0,40}):/u.exec(line);
    if (key !== null) parts.set(key[1]!.trim().toLowerCase(), value = []);
    value.push(scalarOf(line.slice(key?.[0].length).trim().replace(/^- /, "")));
  }
  const values = new Map([...parts].map(([key, texts]) => [key, texts.filter(Boolean).join(", ")]));
  return { values, body: lines.slice(end + 1) };
}
