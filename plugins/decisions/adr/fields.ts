// Reads the fields of an ADR (architecture decision record): labelled values such as "Status: accepted" or
// "Date: 2026-03-02". People write them as lines, list items, table cells and badges.
//
// A statement is one piece of text that can hold a field or a status. It is usually a line, but a line with
// several fields or badges has several statements, and a wrapped sentence is one statement.
import type { MarkdownLine } from "../../../lib/api.ts";
import { FIELD_BY_LABEL, type FieldName, normalizeLabel, STATUS_BY_WORD } from "./vocabulary.ts";

/** A field that idd knows, with its value. */
export interface Field {
  name: FieldName;
  /** The value. It has several entries if it continues in a list or on further lines. */
  lines: string[];
  /**
   * The lines of the file that hold nothing but this field. Empty if the field shares its line or
   * is in a table.
   */
  sourceLines: MarkdownLine[];
}

/**
 * No real field is longer. Lines are cut to this, because some of the patterns take more than linear time.
 */
const MAX_LINE_LENGTH = 1000;
/** MADR 2's template ends each field with a comment, and people often leave it there. */
const HTML_COMMENT = /<!--.*?-->/g;
/**
 * Matches a Markdown image, which may be linked, or an HTML image. It captures the alt text and either kind
 * of address.
 */
const IMAGE = /\[?!\[([^[\]]*)\]\(([^()\s]*)[^()]*\)(?:\]\([^()]*\))?|<img\b[^<>]*?\bsrc="([^"]*)"[^<>]*>/g;
/** Matches a separator, such as `|` or `<br>`, that is followed by another label on the same line. */
const FIELD_SEPARATOR =
  /\s*(?:<br ?\/?>|[|｜·•\u3000]|\s(?=\*\*))\s*(?=(?:\*\*)?\p{L}[\p{L} -]{0,24}(?:\*\*)?[:：])/u;

/** Removes Markdown and HTML emphasis and backticks. Underscores inside a word are kept. */
export const withoutEmphasis = (text: string): string =>
  text.replace(
    /[*`]|<\/?(?:b|strong|em|i|span|mark|p|div)\b[^<>]*>|(?<![\p{L}\p{N}/])_+|_+(?![\p{L}\p{N}])/gu,
    "",
  );

/**
 * Returns the text of a shields.io badge as "label: message". The text is in its address:
 * `/badge/label-message-colour`.
 */
function badgeText(address: string): string | undefined {
  // The host is replaced so that relative and malformed addresses can be parsed too. Nothing is fetched.
  const { pathname, searchParams } = new URL(address.replace(/^[^/]*\/\/[^/]*|^/, "https://badge.invalid/"));
  if (searchParams.has("message")) {
    return `${searchParams.get("label") ?? ""}: ${searchParams.get("message")}`;
  }
  const path = /\/badge\/(.+)/.exec(pathname)?.[1];
  if (path === undefined) return undefined;
  // In a badge's path, "-" separates the parts, "--" is a hyphen and "_" is a space.
  const partsWithoutColour = path.split(/(?<!-)-(?!-)/).slice(0, -1).filter(Boolean);
  const encoded = partsWithoutColour.join(": ").replaceAll("--", "-").replaceAll("_", " ");
  // Unlike `decodeURIComponent`, this does not throw on a stray percent sign.
  return new URLSearchParams(`=${encoded}`).get("")!;
}

const LIST_OR_QUOTE_MARKERS = /^(?:[\s>]|[-+*]\s|\d+[.)]\s)+/;

/** Splits a line into its statements, without comments, list markers or quote markers. */
export function statementsOfLine(line: string): string[] {
  const cleaned = line.slice(0, MAX_LINE_LENGTH).replace(HTML_COMMENT, "").replace(/[ \t\u00a0]+/g, " ");
  const withImagesAsLines = cleaned.replace(
    IMAGE,
    (_, alt = "", address, source) => `\n${badgeText(address ?? source) ?? alt}\n`,
  );
  const pieces = withImagesAsLines.split("\n").flatMap((piece) => piece.split(FIELD_SEPARATOR));
  return pieces.map((piece) => piece.replace(LIST_OR_QUOTE_MARKERS, "").trim()).filter(Boolean);
}

/** Whether a line continues a sentence that was too long for the previous line. */
function isWrappedLine({ text }: MarkdownLine, previous: MarkdownLine | undefined): boolean {
  const previousIsLong = (previous?.text.length ?? 0) >= 50;
  const startsMidSentence = /^[\s>]*(?:[\p{Ll}([`]|ADR|\d+(?![.)]\s))/u.test(text);
  return previousIsLong && startsMidSentence && !looksLikeField(text.slice(0, 50));
}

/**
 * Returns a table row as one line. A row of a status history becomes "Accepted 2026-03-02", whichever column
 * comes first.
 */
function tableRowText(cells: readonly string[]): string {
  const date = cells.find((cell) => /^\d{4}-\d\d-\d\d$/.test(cell));
  const status = cells.find((cell) => STATUS_BY_WORD.has(normalizeLabel(cell)));
  return date && status ? `${status} ${date}` : cells.join(" | ");
}

/** Splits several lines into statements, joining wrapped lines and leaving out table headers. */
export function statementsOfLines(lines: readonly MarkdownLine[]): string[] {
  const unwrapped: string[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.isHeader) continue;
    if (line.cells) {
      unwrapped.push(tableRowText(line.cells));
    } else if (isWrappedLine(line, lines[index - 1])) {
      unwrapped[unwrapped.length - 1] += line.text.replace(/^[\s>]*/, " ");
    } else {
      unwrapped.push(line.text);
    }
  }
  return unwrapped.flatMap(statementsOfLine);
}

const LABEL_WITH_SEPARATOR = /^\|?((?:[^:：|[\]]){1,40}?)(?:[:：|](?:\*\*|__)?(?!\/\/))/;
const BOLD_LABEL_ALONE = /^\*\*([^*]{1,40})\*\*$/;

/** Splits `label: value` into its normalised label and its value. Returns undefined if there is no label. */
export function splitLabel(statement: string): { label: string; value: string } | undefined {
  const match = LABEL_WITH_SEPARATOR.exec(statement) ?? BOLD_LABEL_ALONE.exec(statement);
  if (match === null) return undefined;
  const value = statement.slice(match[0].length).replace(/\|$/, "").trim();
  return { label: normalizeLabel(match[1]!), value };
}

/** Pairs labels with the values at the same positions, and keeps those whose label names a field. */
function tableFields(header: readonly string[], values: readonly string[]): Field[] {
  return header.flatMap((label, column) => {
    const name = FIELD_BY_LABEL.get(normalizeLabel(label));
    return name === undefined ? [] : { name, lines: statementsOfLine(values[column] ?? ""), sourceLines: [] };
  });
}

/** Whether a table's header row holds labels. If not, the table has a label and a value in each row. */
function hasFieldPerColumn(header: readonly string[]): boolean {
  const labels = header.filter((cell) =>
    FIELD_BY_LABEL.has(normalizeLabel(cell)) || /^(author|owner)s?$/.test(normalizeLabel(cell))
  );
  return labels.length > 1 || (header.length > 2 && labels.length > 0);
}

/** Whether a statement starts with a label, even one that idd does not know. */
const looksLikeField = (statement: string): boolean => /^[^[\]\d]{1,40}[:：](?!\/\/)/.test(statement);

/**
 * `columnLabels` is the header of a table that has a field in each column, and undefined for other tables.
 */
function fieldsOfTableRow({ cells, isHeader }: MarkdownLine, columnLabels: string[] | undefined): Field[] {
  if (columnLabels === undefined) return tableFields(cells!.slice(0, 1), cells!.slice(1));
  return isHeader ? [] : tableFields(columnLabels, cells!);
}

/**
 * Whether a line continues the field's value. It does if it is indented or wrapped, or if the value has not
 * begun. After a blank line, only a list item does.
 */
function continuesValue({ lines, sourceLines }: Field, line: MarkdownLine, previous: MarkdownLine): boolean {
  if (sourceLines.length === 0) return isWrappedLine(line, previous);
  const isIndented = /^\s/.test(line.text);
  const hasNoValueYet = lines.length === 0;
  const isListItem = /^\s*(?:[-+*]|\d+[.)])\s/.test(line.text);
  if (!isListItem) {
    return previous.text !== "" && (isIndented || hasNoValueYet || isWrappedLine(line, previous));
  }
  if (isIndented) return true;
  // If the field is itself a list item, an item at the same level is the next field and not
  // part of the value.
  const fieldIsListItem = sourceLines[0]!.item !== undefined;
  const valueIsList = sourceLines.at(-1)!.item !== undefined;
  return !fieldIsListItem && (hasNoValueYet || valueIsList);
}

function extendValue(field: Field, statement: string, line: MarkdownLine, previous: MarkdownLine): void {
  const sentenceStart = isWrappedLine(line, previous) ? field.lines.pop() ?? "" : "";
  // A definition list puts ": " before the value.
  const text = `${sentenceStart} ${statement.replace(/^: /, "")}`;
  field.lines.push(text.trim().slice(0, MAX_LINE_LENGTH));
  if (field.sourceLines.length > 0 && field.sourceLines.at(-1) !== line) field.sourceLines.push(line);
}

/** Finds the known fields in some lines of an ADR, in order. */
export function fieldsIn(lines: readonly MarkdownLine[]): Field[] {
  const fields: Field[] = [];
  let current: Field | undefined;
  let columnLabels: string[] | undefined;
  for (const [index, line] of lines.entries()) {
    const { text, cells, isHeader } = line;
    if (isHeader) columnLabels = hasFieldPerColumn(cells!) ? cells : undefined;
    if (cells) {
      for (const field of fieldsOfTableRow(line, columnLabels)) fields.push(field);
      continue;
    }
    const previous = lines[index - 1];
    const statements = statementsOfLine(text);
    const holdsOneStatement = statements.length === 1 && !text.startsWith("|") &&
      text.length <= MAX_LINE_LENGTH;
    for (const statement of statements) {
      const { label = "", value = "" } = splitLabel(statement) ?? {};
      const name = FIELD_BY_LABEL.get(label);
      if (name !== undefined) {
        current = { name, lines: value === "" ? [] : [value], sourceLines: holdsOneStatement ? [line] : [] };
        fields.push(current);
      } else if (current && !looksLikeField(statement) && continuesValue(current, line, previous!)) {
        extendValue(current, statement, line, previous!);
      } else {
        current = undefined;
      }
    }
  }
  return fields;
}
