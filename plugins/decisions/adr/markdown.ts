// As much of Markdown's structure as an ADR needs, read in one pass over its lines.
import { type Quotation, quotationOpenedBy } from "../../../lib/api.ts";

export interface Section {
  /** 0 for what comes before the first heading. */
  level: number;
  heading: string;
  /** What follows the heading, as written. */
  lines: string[];
  /** Those of the lines that are outside code and comments. */
  prose: string[];
}

const ITEM = /^( {0,3})([-*+]|\d{1,9}[.)])\s+/;

export const isBlank = (line: string): boolean => line.trim() === "";

export function joinLines(lines: readonly string[]): string {
  return lines.slice(Math.max(lines.findIndex((line) => !isBlank(line)), 0)).join("\n").trimEnd();
}

function headingText(rest: string): string {
  let end = rest.length;
  while (rest[end - 1] === "#") end--;
  return (/[ \t]/.test(rest[end - 1] ?? " ") ? rest.slice(0, end) : rest).trim();
}

/** A fence or comment that is never closed is closed at the end, so that sections can be put in another order. */
export function sectionsOf(lines: readonly string[]): Section[] {
  const sections: Section[] = [{ level: 0, heading: "", lines: [], prose: [] }];
  let open: Quotation | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!, section = sections.at(-1)!, opened = quotationOpenedBy(line);
    if (open !== undefined) open = open.endsAt(line) ? undefined : open;
    else if (opened !== undefined) open = opened.isOneLine ? undefined : opened;
    else {
      const marks = /^ ?(#{1,6})(?=\s|$)/.exec(line);
      const standsAlone = /^[^\s|>]/.test(line) && !ITEM.test(line) && isBlank(section.lines.at(-1) ?? "");
      const underline = standsAlone ? /^(={2,}|-{3,})$/.exec(lines[at + 1]?.trimEnd() ?? "")?.[0] : undefined;
      if (marks !== null || underline !== undefined) {
        const level = marks?.[1]?.length ?? (underline![0] === "=" ? 1 : 2);
        sections.push({
          level,
          heading: headingText(line.slice(marks?.[0].length).trimEnd()),
          lines: [],
          prose: [],
        });
        if (marks === null) at++;
        continue;
      }
      section.prose.push(line);
    }
    section.lines.push(line);
  }
  if (open !== undefined) sections.at(-1)!.lines.push(open.closer);
  return sections;
}

/** The items of a text that is nothing but a list. Any other text is one item. */
export function itemsOf(text: string): string[] {
  const items: string[][] = [];
  let margin: number | undefined, width = 0, afterBlank = false;
  for (const line of text.split("\n")) {
    const item = ITEM.exec(line), indent = line.length - line.trimStart().length;
    if (item !== null && indent <= (margin ??= indent)) items.push([line.slice(width = item[0].length)]);
    else if (items.length === 0 || (afterBlank && indent === 0 && line !== "")) return text ? [text] : [];
    else items.at(-1)!.push(line.slice(Math.min(indent, width)));
    afterBlank = line === "";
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
export function splitFrontMatter(lines: readonly string[]): { fields: Map<string, string>; body: string[] } {
  const start = lines.findIndex((line) => !isBlank(line));
  const end = lines[start] === "---"
    ? lines.findIndex((line, at) => at > start && (line === "---" || line === "..."))
    : -1;
  const values = new Map<string, string[]>();
  let value: string[] = [];
  for (const line of lines.slice(start + 1, Math.max(end, 0))) {
    const key = /^([A-Za-z][\w -]{0,40}):/.exec(line);
    if (key !== null) values.set(key[1]!.trim().toLowerCase(), value = []);
    value.push(scalarOf(line.slice(key?.[0].length).trim().replace(/^- /, "")));
  }
  const fields = new Map([...values].map(([key, parts]) => [key, parts.filter(Boolean).join(", ")]));
  return { fields, body: lines.slice(end + 1) };
}
