// Splits the Markdown of an ADR (architecture decision record) into its front matter, its sections and their
// list items.
import type { Markdown, MarkdownLine } from "../../../lib/api.ts";

/** A heading with the lines up to the next heading of any level. */
export interface AdrSection {
  /** The heading's level, or 0 for the text before the first heading. */
  level: number;
  heading: string;
  /** What follows the heading, as written. */
  lines: MarkdownLine[];
  /** The lines that are outside code blocks and comments. */
  prose: MarkdownLine[];
}

const isBlankLine = (line: string): boolean => line.trim() === "";

/** Joins lines into a text, without blank lines at its start or end. */
export function joinLines(lines: readonly string[]): string {
  const firstWithText = lines.findIndex((line) => !isBlankLine(line));
  return lines.slice(Math.max(firstWithText, 0)).join("\n").trimEnd();
}

/**
 * Splits lines at their headings. A code fence or comment that is never closed gets its closing line added,
 * because it would otherwise swallow other sections when an export puts them in a different order.
 */
export function splitIntoSections(lines: Iterable<MarkdownLine>): AdrSection[] {
  const sections: AdrSection[] = [{ level: 0, heading: "", lines: [], prose: [] }];
  let missingClosingLine: string | undefined;
  for (const line of lines) {
    const { quoted, unclosed, heading, isUnderline } = line;
    const section = sections.at(-1)!;
    missingClosingLine ??= unclosed;
    if (quoted || missingClosingLine !== undefined) section.lines.push(line);
    else if (heading) sections.push({ level: heading.level, heading: heading.title, lines: [], prose: [] });
    else if (!isUnderline) {
      section.lines.push(line);
      section.prose.push(line);
    }
  }
  if (missingClosingLine !== undefined) {
    sections.at(-1)!.lines.push({ text: missingClosingLine, number: 0, quoted: true });
  }
  return sections;
}

/** Returns the items of a text that is nothing but a list. Any other text is returned as a single item. */
export function listItemsOf(source: string, markdown: Markdown): string[] {
  const items: string[][] = [];
  let markerWidth = 0;
  let afterBlank = false;
  for (const { text, item } of markdown.linesOf(source)) {
    const indent = text.length - text.trimStart().length;
    if (item !== undefined) {
      items.push([item]);
      markerWidth = text.length - item.length;
    } else if (items.length === 0 || (afterBlank && indent === 0 && text !== "")) return [source];
    else items.at(-1)!.push(text.slice(Math.min(indent, markerWidth)));
    afterBlank = text === "";
  }
  return items.map(joinLines);
}

/**
 * Reads a YAML value as text, without its quotes or its comment. Null, and the marker of a multi-line text,
 * give "".
 */
export function parseScalar(text: string): string {
  const doubleQuoted = /^"(?:[^"\\]|\\.){0,4096}"/.exec(text)?.[0];
  if (doubleQuoted !== undefined) return doubleQuoted.slice(1, -1).replace(/\\(["\\])/g, "$1");
  if (text.startsWith("'") && text.lastIndexOf("'") > 0) {
    return text.slice(1, text.lastIndexOf("'")).replaceAll("''", "'");
  }
  // A "#" inside the JSON that idd exports does not start a comment.
  const plain = text.startsWith("{") ? text : text.split(/(?:^|\s)#/, 1)[0]!.trim();
  return /^(null|~|[|>][-+]?)$/.test(plain) ? "" : plain;
}

/** A file's front matter, by its top-level keys in lower case, and the lines after it. */
export interface FrontMatter {
  /** Each value as text. A list's entries are joined with commas. */
  values: Map<string, string>;
  /** Each value's lines as they are written. */
  linesByKey: Map<string, string[]>;
  body: string[];
}

/**
 * This is not a YAML parser, because one would reject what ADR templates tell people to write in the front
 * matter, such as an unquoted link or a colon in a title.
 */
export function splitFrontMatter(lines: readonly string[]): FrontMatter {
  const start = lines.findIndex((line) => !isBlankLine(line));
  const end = lines.findIndex((line, index) => index > start && (line === "---" || line === "..."));
  const linesByKey = new Map<string, string[]>();
  if (lines[start] !== "---" || end === -1) return { values: new Map(), linesByKey, body: [...lines] };

  let valueLines: string[] = [];
  for (const line of lines.slice(start + 1, end)) {
    const [keyWithColon = "", key] = /^(\p{L}[\p{L}\w -]{0,40}):/u.exec(line) ?? [];
    if (key !== undefined) {
      valueLines = [];
      linesByKey.set(key.trim().toLowerCase(), valueLines);
    }
    valueLines.push(line.slice(keyWithColon.length).trim());
  }
  const values = new Map([...linesByKey].map(([key, written]) => [key, valueAsText(written)]));
  return { values, linesByKey, body: lines.slice(end + 1) };
}

function valueAsText(lines: readonly string[]): string {
  return lines.map((line) => parseScalar(line.replace(/^- /, ""))).filter(Boolean).join(", ");
}
