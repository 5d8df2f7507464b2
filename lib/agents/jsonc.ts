// Edits of JSON with comments that touch no other byte. jsonc-parser's own `modify` reformats the neighbouring
// lines and drops comments beside what it removes, so it only finds the places here.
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
import { Unreadable } from "../model/json.ts";
import { lineEndingOf } from "./marked_block.ts";

const endOf = ({ offset, length }: Node): number => offset + length;

const splice = (text: string, start: number, end: number, inserted = ""): string =>
  text.slice(0, start) + inserted + text.slice(end);

function treeOf(text: string): Node {
  if (/^<{7} /m.test(text)) throw new Unreadable("holds git's conflict markers");
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true });
  } catch (error) {
    throw error instanceof RangeError ? new Unreadable("is nested too deeply") : error;
  }
  if (errors[0] !== undefined) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw new Unreadable(
      `is not JSON: ${cause} on line ${text.slice(0, errors[0].offset).split("\n").length}`,
    );
  }
  if (root?.type !== "object") throw new Unreadable("does not hold a JSON object");
  return root;
}

/** The nodes along as much of a path as exists, the root first. */
function nodesAlong(text: string, path: JSONPath): Node[] {
  const nodes = [treeOf(text)];
  for (const [depth, step] of path.entries()) {
    const parent = nodes.at(-1)!;
    const type = typeof step === "number" ? "array" : "object";
    if (parent.type !== type) {
      throw new Unreadable(`has a ${path.slice(0, depth).join(".")} that is not an ${type}`);
    }
    // Agents read the last of two, and an edit would find the first.
    if (
      type === "object" && parent.children!.filter(({ children }) => children![0]!.value === step).length > 1
    ) {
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

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

/** As formatters write it: a short list of strings stays on one line. */
function layOut(value: unknown, unit: string, newline: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) {
    return `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
  }
  const inner = newline + unit;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const members = Object.entries(value).map(([key, member]) =>
    (Array.isArray(value) ? "" : `${JSON.stringify(key)}: `) + layOut(member, unit, inner)
  );
  return `${open}${inner}${members.join(`,${inner}`)}${newline}${close}`;
}

/** Adds a last member or item, after any comment that ends the container. */
function append(text: string, container: Node, key: string | number, value: unknown): string {
  const eol = lineEndingOf(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const last = container.children!.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const outer = indentAt(text, container.offset);
  if (last === undefined) {
    const newline = eol + outer + unit;
    const ending = text.slice(at, close).includes("\n") ? "" : eol + outer;
    return splice(text, at, at, newline + label + layOut(value, unit, newline) + ending);
  }
  const isOnOneLine = !text.slice(container.offset, close).includes("\n");
  const lastIndent = indentAt(text, last.offset);
  const newline = eol + (lastIndent.length > outer.length ? lastIndent : outer + unit);
  const added = isOnOneLine
    ? ` ${label}${JSON.stringify(value)}`
    : newline + label + layOut(value, unit, newline);
  return commaAfter(text, last) !== undefined
    ? splice(text, at, at, `${added},`)
    : splice(splice(text, at, at, added), endOf(last), endOf(last), ",");
}

/** Makes the containers that are missing. An index past an array's end adds an item. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  const nodes = nodesAlong(text, path);
  const node = nodes.at(-1)!;
  const [key, ...missing] = path.slice(nodes.length - 1);
  if (key === undefined) {
    if (JSON.stringify(getNodeValue(node)) === JSON.stringify(value)) return text;
    const newline = lineEndingOf(text) + indentAt(text, node.offset);
    return splice(text, node.offset, endOf(node), layOut(value, "  ", newline));
  }
  const nested = missing.reduceRight(
    (inner, step) => typeof step === "number" ? [inner] : { [step]: inner },
    value,
  );
  return append(text, node, key, nested);
}

/** Undoes `withValue`: containers that this leaves with nothing in them, not even a comment, go too. */
export function withoutValue(text: string, path: JSONPath): string {
  const nodes = nodesAlong(text, path);
  const value = nodes[path.length];
  if (value === undefined || path.length === 0) return text;
  const container = nodes[path.length - 1]!;
  const node = container.type === "object" ? value.parent! : value;
  const previous = container.children![container.children!.indexOf(node) - 1];
  const ownComma = commaAfter(text, node);
  const lengthBefore = text.length;
  if (ownComma !== undefined) text = splice(text, ownComma, ownComma + 1);
  // A comment on the line above must not swallow what follows on this one.
  const start = text.slice(0, node.offset).trimEnd().length;
  const keepsLine = endsInLineComment(text.slice(container.offset, start)) &&
    !/^[ \t]*\r?\n/.test(text.slice(endOf(node)));
  text = splice(text, keepsLine ? node.offset : start, endOf(node));
  const earlierComma = ownComma === undefined && previous !== undefined
    ? commaAfter(text, previous)
    : undefined;
  if (earlierComma !== undefined) text = splice(text, earlierComma, earlierComma + 1);

  const close = endOf(container) - 1 - (lengthBefore - text.length);
  if (text.slice(container.offset + 1, close).trim() !== "") return text;
  return withoutValue(splice(text, container.offset + 1, close), path.slice(0, -1));
}

/** Lets `edit` take a file that is blank as an empty object. One that it leaves so is blank again. */
export function editingJson(text: string, edit: (json: string) => string): string {
  const json = text.trim() === "" ? "{}\n" : text;
  const edited = edit(json);
  return edited === json ? text : /^\{\}\r?\n$/.test(edited) ? "" : edited;
}
