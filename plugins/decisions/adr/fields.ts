// The labelled values around an ADR's title: lines, list items, table cells and badges.
import type { MarkdownLine } from "../../../lib/api.ts";
import { type FieldName, FIELDS, STATUSES, wordOf } from "./vocabulary.ts";

export interface Field {
  name: FieldName;
  /** Several for a value that goes on in a list, or on the next line. */
  lines: string[];
  /** The lines of the file that hold nothing but this field. */
  own: MarkdownLine[];
}

/** No field or status is longer, and the patterns that read them need not be linear. */
const LONGEST_LINE = 1000;
/** MADR 2's template ends its fields with one, and people leave it there. */
const COMMENT = /<!--.*?-->/g;
const IMAGE = /\[?!\[([^[\]]*)\]\(([^()\s]*)[^()]*\)(?:\]\([^()]*\))?|<img\b[^<>]*?\bsrc="([^"]*)"[^<>]*>/g;
const BETWEEN_FIELDS =
  /\s*(?:<br ?\/?>|[|｜·•\u3000]|\s(?=\*\*))\s*(?=(?:\*\*)?\p{L}[\p{L} -]{0,24}(?:\*\*)?[:：])/u;

export const withoutEmphasis = (text: string): string =>
  text.replace(
    /[*`]|<\/?(?:b|strong|em|i|span|mark|p|div)\b[^<>]*>|(?<![\p{L}\p{N}/])_+|_+(?![\p{L}\p{N}])/gu,
    "",
  );

/** A shields.io badge has its words in its address: `/badge/label-message-colour`. */
function badgeText(address: string): string | undefined {
  const { pathname, searchParams } = new URL(address.replace(/^[^/]*\/\/[^/]*|^/, "https://badge.invalid/"));
  if (searchParams.has("message")) {
    return `${searchParams.get("label") ?? ""}: ${searchParams.get("message")}`;
  }
  const path = /\/badge\/(.+)/.exec(pathname)?.[1];
  if (path === undefined) return undefined;
  const parts = path.split(/(?<!-)-(?!-)/).slice(0, -1).filter(Boolean);
  return new URLSearchParams(`=${parts.join(": ").replaceAll("--", "-").replaceAll("_", " ")}`).get("")!;
}

/** What a line says, in one piece for each field or badge, without its bullet or quotation mark. */
export function statementsOf(line: string): string[] {
  return line.slice(0, LONGEST_LINE).replace(COMMENT, "").replace(/[ \t\u00a0]+/g, " ")
    .replace(IMAGE, (_, alt = "", address, source) => `\n${badgeText(address ?? source) ?? alt}\n`)
    .split("\n").flatMap((piece) => piece.split(BETWEEN_FIELDS))
    .map((piece) => piece.replace(/^(?:[\s>]|[-+*]\s|\d+[.)]\s)+/, "").trim()).filter(Boolean);
}

/** Whether a line goes on with a sentence that was too long for the line before. */
function isWrapped({ text }: MarkdownLine, before: MarkdownLine | undefined): boolean {
  return (before?.text.length ?? 0) >= 50 && /^[\s>]*(?:[\p{Ll}([`]|ADR|\d+(?![.)]\s))/u.test(text) &&
    !isField(text.slice(0, 50));
}

/** A row of a table of dates and statuses reads as "Accepted 2026-03-02", whichever column comes first. */
function historyEntry(cells: readonly string[]): string {
  const date = cells.find((cell) => /^\d{4}-\d\d-\d\d$/.test(cell));
  const status = cells.find((cell) => STATUSES.has(wordOf(cell)));
  return date && status ? `${status} ${date}` : cells.join(" | ");
}

export function statementsIn(lines: readonly MarkdownLine[]): string[] {
  const sentences: string[] = [];
  lines.forEach((line, at) => {
    if (line.isHeader) return;
    if (line.cells) sentences.push(historyEntry(line.cells));
    else if (isWrapped(line, lines[at - 1])) {
      sentences[sentences.length - 1] += line.text.replace(/^[\s>]*/, " ");
    } else sentences.push(line.text);
  });
  return sentences.flatMap(statementsOf);
}

/** Of `label: value`, in bold or not. */
export function labelled(statement: string): { label: string; value: string } | undefined {
  const [start, label] = /^\|?((?:[^:：|[\]]){1,40}?)(?:[:：|](?:\*\*|__)?(?!\/\/))/.exec(statement) ??
    /^\*\*([^*]{1,40})\*\*$/.exec(statement) ?? [];
  if (label === undefined) return undefined;
  return { label: wordOf(label), value: statement.slice(start!.length).replace(/\|$/, "").trim() };
}

function tableFields(header: readonly string[], values: readonly string[]): Field[] {
  return header.flatMap((label, column) => {
    const name = FIELDS.get(wordOf(label));
    return name === undefined ? [] : { name, lines: statementsOf(values[column] ?? ""), own: [] };
  });
}

/** A label in a header names its column, unless the table has two columns and a field in each row. */
function runsAcross(header: readonly string[]): boolean {
  const labels = header.filter((cell) => FIELDS.has(wordOf(cell)) || /^(author|owner)s?$/.test(wordOf(cell)));
  return labels.length > 1 || (header.length > 2 && labels.length > 0);
}

const isField = (statement: string): boolean => /^[^[\]\d]{1,40}[:：](?!\/\/)/.test(statement);

export function fieldsIn(lines: readonly MarkdownLine[]): Field[] {
  const fields: Field[] = [];
  // The field whose value may go on.
  let open: Field | undefined;
  // The header of a table that has a field in each column.
  let columns: string[] | undefined;
  lines.forEach((line, at) => {
    const { text, cells, isHeader } = line;
    const statements = statementsOf(text);
    if (isHeader) columns = runsAcross(cells!) ? cells : undefined;
    if (cells) {
      const found = columns
        ? isHeader ? [] : tableFields(columns, cells)
        : tableFields(cells.slice(0, 1), cells.slice(1));
      return found.forEach((field) => fields.push(field));
    }
    for (const statement of statements) {
      const { label = "", value = "" } = labelled(statement) ?? {};
      const name = FIELDS.get(label);
      if (name !== undefined) {
        const own = statements.length === 1 && !text.startsWith("|") && text.length <= LONGEST_LINE
          ? [line]
          : [];
        fields.push(open = { name, lines: value === "" ? [] : [value], own });
      } else if (open && !isField(statement) && goesOn(open, line, lines[at - 1]!)) {
        const start = isWrapped(line, lines[at - 1]) ? open.lines.pop() ?? "" : "";
        open.lines.push(`${start} ${statement.replace(/^: /, "")}`.trim().slice(0, LONGEST_LINE));
        if (open.own.length > 0 && open.own.at(-1) !== line) open.own.push(line);
      } else open = undefined;
    }
  });
  return fields;
}

/** A value goes on where it is indented or wrapped, or has not begun. After a blank line, only in a list. */
function goesOn({ lines, own }: Field, line: MarkdownLine, before: MarkdownLine): boolean {
  if (own.length === 0) return isWrapped(line, before);
  const isIndented = /^\s/.test(line.text);
  const isInList = own[0]!.item !== undefined;
  if (/^\s*(?:[-+*]|\d+[.)])\s/.test(line.text)) {
    return isIndented || (!isInList && (lines.length === 0 || own.at(-1)!.item !== undefined));
  }
  return before.text !== "" && (isIndented || lines.length === 0 || isWrapped(line, before));
}
