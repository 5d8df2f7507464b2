// Reads and edits JSON with comments, and leaves every other byte of the file as it is. jsonc-parser's own `modify`
// reformats neighbouring lines and drops the comments beside what it removes, so that library is used only to parse.
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { Unreadable } from "../../../model/format/json.ts";
import { lineEndingOf } from "./marked_block.ts";

const DEFAULT_INDENT = "  ";

function endOf(node: Node): number {
  return node.offset + node.length;
}

function replaceRange(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function insertAt(text: string, offset: number, inserted: string): string {
  return replaceRange(text, offset, offset, inserted);
}

function deleteRange(text: string, start: number, end: number): string {
  return replaceRange(text, start, end, "");
}

/** Throws `Unreadable` unless the text is a JSON object. */
function parseObject(text: string): Node {
  if (/^<{7} /m.test(text)) throw new Unreadable("holds git's conflict markers");
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true });
  } catch (error) {
    throw error instanceof RangeError ? new Unreadable("is nested too deeply") : error;
  }
  const [firstError] = errors;
  if (firstError !== undefined) {
    // The parser's "CommaExpected" becomes "comma expected".
    const cause = printParseErrorCode(firstError.error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    const line = text.slice(0, firstError.offset).split("\n").length;
    throw new Unreadable(`is not JSON: ${cause} on line ${line}`);
  }
  if (root?.type !== "object") throw new Unreadable("does not hold a JSON object");
  return root;
}

function hasDuplicateKey(object: Node, key: string): boolean {
  return object.children!.filter((property) => property.children![0]!.value === key).length > 1;
}

/** The root, followed by the node for each step of the path, as far as the path exists. */
function nodesAlong(text: string, path: JSONPath): Node[] {
  const nodes = [parseObject(text)];
  for (const [depth, step] of path.entries()) {
    const parent = nodes.at(-1)!;
    const expectedType = typeof step === "number" ? "array" : "object";
    if (parent.type !== expectedType) {
      throw new Unreadable(`has a ${path.slice(0, depth).join(".")} that is not an ${expectedType}`);
    }
    // A client would read the last of two equal keys, and an edit would change the first.
    if (typeof step === "string" && hasDuplicateKey(parent, step)) {
      throw new Unreadable(`has ${path.slice(0, depth + 1).join(".")} twice`);
    }
    const node = findNodeAtLocation(parent, [step]);
    if (node === undefined) break;
    nodes.push(node);
  }
  return nodes;
}

export function valueAt(text: string, path: JSONPath): unknown {
  const node = nodesAlong(text, path)[path.length];
  return node && getNodeValue(node);
}

/** The offset of the comma that follows the node, if there is one. Comments in between are skipped. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function endsInLineComment(text: string): boolean {
  const scanner = createScanner(text);
  while (scanner.getPosition() < text.length) scanner.scan();
  return text.startsWith("//", scanner.getTokenOffset());
}

/** The indentation of the line that holds the offset. */
function indentAt(text: string, offset: number): string {
  const lineStart = text.lastIndexOf("\n", offset) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))![0];
}

/**
 * Formats a value as common formatters do, with a list of strings on one line. `newline` is a line ending followed by
 * the indentation of the value's first line.
 */
function formatValue(value: unknown, indentUnit: string, newline: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isArray = Array.isArray(value);
  if (isArray && value.every((item) => typeof item === "string")) {
    return `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
  }
  const innerNewline = newline + indentUnit;
  const members = Object.entries(value).map(([key, member]) => {
    const label = isArray ? "" : `${JSON.stringify(key)}: `;
    return label + formatValue(member, indentUnit, innerNewline);
  });
  const content = innerNewline + members.join(`,${innerNewline}`) + newline;
  return isArray ? `[${content}]` : `{${content}}`;
}

/** Adds a last member to an object or a last item to an array, after any comments and in the style of its neighbours. */
function append(text: string, container: Node, key: string | number, value: unknown): string {
  const eol = lineEndingOf(text);
  const indentUnit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? DEFAULT_INDENT;
  const containerIndent = indentAt(text, container.offset);
  const closingBracket = endOf(container) - 1;
  const contentEnd = text.slice(0, closingBracket).trimEnd().length;
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const onNewLine = (indent: string) => eol + indent + label + formatValue(value, indentUnit, eol + indent);

  const lastChild = container.children!.at(-1);
  if (lastChild === undefined) {
    const isBracketOnOwnLine = text.slice(contentEnd, closingBracket).includes("\n");
    const beforeBracket = isBracketOnOwnLine ? "" : eol + containerIndent;
    return insertAt(text, contentEnd, onNewLine(containerIndent + indentUnit) + beforeBracket);
  }

  const isOnOneLine = !text.slice(container.offset, closingBracket).includes("\n");
  const lastIndent = indentAt(text, lastChild.offset);
  const indent = lastIndent.length > containerIndent.length ? lastIndent : containerIndent + indentUnit;
  const added = isOnOneLine ? ` ${label}${JSON.stringify(value)}` : onNewLine(indent);
  const usesTrailingComma = commaAfter(text, lastChild) !== undefined;
  if (usesTrailingComma) return insertAt(text, contentEnd, `${added},`);
  return insertAt(insertAt(text, contentEnd, added), endOf(lastChild), ",");
}

/** Sets the value at a path, and creates any containers that are missing. An index past an array's end appends. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  const nodes = nodesAlong(text, path);
  const deepest = nodes.at(-1)!;
  const [missingKey, ...deeperKeys] = path.slice(nodes.length - 1);
  if (missingKey === undefined) {
    if (JSON.stringify(getNodeValue(deepest)) === JSON.stringify(value)) return text;
    const newline = lineEndingOf(text) + indentAt(text, deepest.offset);
    return replaceRange(text, deepest.offset, endOf(deepest), formatValue(value, DEFAULT_INDENT, newline));
  }
  const nested = deeperKeys.reduceRight(
    (inner, key) => typeof key === "number" ? [inner] : { [key]: inner },
    value,
  );
  return append(text, deepest, missingKey, nested);
}

/** Removes one member or item, with the white space before it and one comma. */
function removeChild(text: string, container: Node, child: Node): string {
  // The text is edited from back to front, so that the nodes' offsets stay valid.
  const ownComma = commaAfter(text, child);
  let edited = ownComma === undefined ? text : deleteRange(text, ownComma, ownComma + 1);

  // If the line above ends in a comment, its line break must stay, or the comment would swallow the rest of this line.
  const whitespaceStart = edited.slice(0, child.offset).trimEnd().length;
  const followsLineComment = endsInLineComment(edited.slice(container.offset, whitespaceStart));
  const endsItsLine = /^[ \t]*\r?\n/.test(edited.slice(endOf(child)));
  edited = deleteRange(
    edited,
    followsLineComment && !endsItsLine ? child.offset : whitespaceStart,
    endOf(child),
  );

  const previous = container.children![container.children!.indexOf(child) - 1];
  if (ownComma !== undefined || previous === undefined) return edited;
  const previousComma = commaAfter(edited, previous);
  return previousComma === undefined ? edited : deleteRange(edited, previousComma, previousComma + 1);
}

/** Undoes `withValue`. A container that is left with nothing in it, not even a comment, is removed too. */
export function withoutValue(text: string, path: JSONPath): string {
  const nodes = nodesAlong(text, path);
  const value = nodes[path.length];
  if (value === undefined || path.length === 0) return text;
  const container = nodes[path.length - 1]!;
  const edited = removeChild(text, container, container.type === "object" ? value.parent! : value);

  const contentStart = container.offset + 1;
  const closingBracket = endOf(container) - 1 - (text.length - edited.length);
  if (edited.slice(contentStart, closingBracket).trim() !== "") return edited;
  return withoutValue(deleteRange(edited, contentStart, closingBracket), path.slice(0, -1));
}

/** Applies `edit` to a file's text. A blank file is treated as `{}`, and a file that the edit reduces to `{}` is blank. */
export function editJson(text: string, edit: (json: string) => string): string {
  const json = text.trim() === "" ? "{}\n" : text;
  const edited = edit(json);
  if (edited === json) return text;
  return /^\{\}\r?\n$/.test(edited) ? "" : edited;
}
