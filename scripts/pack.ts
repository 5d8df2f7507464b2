/**
 * Packs esbuild's split ES modules so that a command compiles only the pieces that it uses. Loading them as files
 * costs half a millisecond each, and parsing one whole bundle costs more than most commands do.
 */
import { type AnyNode, type Identifier, type Literal, parse } from "acorn";
import { basename } from "../lib/host/path.ts";

export interface Piece {
  name: string;
  text: string;
}

function forEachNode(node: unknown, visit: (node: AnyNode) => void): void {
  if (typeof node !== "object" || node === null) return;
  if ("type" in node) visit(node as AnyNode);
  for (const child of Object.values(node)) forEachNode(child, visit);
}

const nameOf = (node: Identifier | Literal): string => node.type === "Identifier" ? node.name : node.raw!;

interface Linked {
  /** The module as a function that returns its exports. */
  code: string;
  /** What it imports statically: pieces by number, the runtime's modules by name. */
  imports: (number | string)[];
}

function link({ name, text }: Piece, numbers: ReadonlyMap<string, number>): Linked {
  const edits: { start: number; end: number; text: string }[] = [];
  const exported = new Map<string, string>(), imports: Linked["imports"] = [];
  const targetOf = ({ value }: Literal) =>
    /^\./.test(value as string) ? numbers.get(basename(value as string))! : value as string;
  forEachNode(parse(text, { ecmaVersion: "latest", sourceType: "module" }), (node) => {
    const replace = (text: string, end = node.end) => edits.push({ start: node.start, end, text });
    if (node.type === "ImportDeclaration") {
      imports.push(targetOf(node.source));
      const named = node.specifiers.filter((each) => each.type === "ImportSpecifier");
      const whole = node.specifiers.filter((each) => each.type !== "ImportSpecifier").map((each) =>
        each.local.name
      );
      const pattern = `{${named.map((each) => `${nameOf(each.imported)}:${each.local.name}`).join()}}`;
      replace(
        [pattern, ...whole].map((target) => `const ${target}=__load(${JSON.stringify(imports.at(-1))});`)
          .join(""),
      );
    } else if (node.type === "ExportNamedDeclaration") {
      for (const each of node.specifiers) exported.set(nameOf(each.exported), nameOf(each.local));
      replace("");
    } else if (node.type === "ImportExpression") {
      if (node.source.type === "Literal") replace(`__import(${JSON.stringify(targetOf(node.source))})`);
      else replace("__import", node.start + "import".length);
    } else if (node.type === "Literal" && node.regex !== undefined) {
      // esbuild escapes only strings, and one such character makes V8 hold a whole file at two bytes each.
      replace(
        node.raw!.replace(/[^\0-~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`),
      );
    }
  });
  const body = edits.sort((a, b) => b.start - a.start).reduce(
    (code, edit) => code.slice(0, edit.start) + edit.text + code.slice(edit.end),
    text,
  );
  // Exports are copied once, so none may be assigned to later. idd exports no `let`.
  const members = [...exported].map(([key, local]) => `${key}:${local}`);
  const code =
    `(function(__load,__import,require){"use strict";${body}\nreturn{${members.join()}}})\n//# sourceURL=idd/${name}\n`;
  return { code, imports };
}

/** The first piece is the program. */
function linkAll(pieces: readonly Piece[]): Linked[] {
  const numbers = new Map(pieces.map(({ name }, number) => [name, number]));
  return pieces.map((piece) => link(piece, numbers));
}

function offsetsOf(lengths: readonly number[]): string {
  let total = 0;
  return `[0,${lengths.map((length) => total += length).join()}]`;
}

/** A CommonJS bin, which starts sooner than an ES module, and the file that it reads its pieces from. */
export function packForNode(pieces: readonly Piece[]): { bin: string; pieces: string; offsets: string } {
  const codes = linkAll(pieces).map(({ code }) => code);
  const offsets = offsetsOf(codes.map((code) => new TextEncoder().encode(code).length));
  const bin = `#!/usr/bin/env node
"use strict";
const { existsSync, openSync, readSync } = require("node:fs");
const { Script } = require("node:vm");
function read(file, offsets, number) {
  const bytes = Buffer.allocUnsafeSlow(offsets[number + 1] - offsets[number]);
  readSync(file, bytes, 0, bytes.length, offsets[number]);
  return bytes;
}
// Opened once, so that a running server keeps its own version when the package is upgraded.
const pieces = openSync(__dirname + "/pieces.js", "r");
const offsets = ${offsets};
// There is bytecode only for the Node that built the package; any other compiles as it goes.
const path = [__dirname + "/bytecode", process.versions.v8, process.platform, process.arch].join("-");
const bytecode = existsSync(path) && openSync(path, "r");
const table = bytecode && new Uint32Array(read(bytecode, [0, 4 * offsets.length], 0).buffer);
const loaded = [];
function load(target) {
  if (typeof target === "string") return require(target);
  if (loaded[target] !== undefined) return loaded[target];
  const cachedData = table && table[target] < table[target + 1] ? read(bytecode, table, target) : undefined;
  const script = new Script(read(pieces, offsets, target).toString(), { cachedData, filename: "idd/" + target });
  return loaded[target] = script.runInThisContext()(load, loadLater, require);
}
async function loadLater(target) {
  return typeof target === "string" ? import(target) : load(target);
}
load(0);
`;
  return { bin, pieces: codes.join(""), offsets };
}

/** Every run of Deno reads all of the main module, so a piece past this size gets a module of its own. */
const LARGEST_INLINE = 16_000;

/**
 * By file name: `idd.js`, and the modules that it imports when a command needs them. The small pieces sit in a
 * comment, the one thing that V8 skips at no cost.
 */
export function packForDeno(pieces: readonly Piece[]): Map<string, string> {
  const linked = linkAll(pieces);
  const reachedFrom = (target: number | string, seen = new Set<number | string>()): Set<number | string> => {
    if (seen.has(target)) return seen;
    seen.add(target);
    if (typeof target === "number") { for (const next of linked[target]!.imports) reachedFrom(next, seen); }
    return seen;
  };
  const always = reachedFrom(0);
  const isApart = (target: number | string) =>
    typeof target === "string" || (!always.has(target) && linked[target]!.code.length > LARGEST_INLINE);
  const needs = [...linked.keys()].map((number) =>
    [number, [...reachedFrom(number)].filter(isApart)] as const
  )
    .filter(([, targets]) => targets.length > 0);
  const inline = linked.map(({ code }, number) => isApart(number) ? "" : code), text = inline.join("");
  if (text.includes("*\x01")) {
    throw new Error("The bundle holds the mark that stands for the end of a comment");
  }
  const main = `const offsets = ${offsetsOf(inline.map((code) => code.length))};
const needs = ${JSON.stringify(Object.fromEntries(needs))};
const source = String(pieces), start = source.indexOf("/*") + 2;
const loaded = {}, imported = {};
function load(target) {
  if (typeof target === "string") return imported[target];
  return loaded[target] ??= (imported[target] ??
    (0, eval)(source.slice(start + offsets[target], start + offsets[target + 1]).replaceAll("*\\x01", "*/"))
  )(load, loadLater);
}
async function loadLater(target) {
  if (typeof target === "string") return import(target);
  await Promise.all((needs[target] ?? []).map(async (need) => {
    imported[need] ??= (await import(typeof need === "string" ? need : new URL(need + ".js", import.meta.url).href)).default;
  }));
  return load(target);
}
loadLater(0);
function pieces() {/*${text.replaceAll("*/", "*\x01")}*/}
`;
  const apart = linked.flatMap(({ code }, number) =>
    isApart(number) ? [[`${number}.js`, `export default ${code}`] as const] : []
  );
  return new Map([["idd.js", main], ...apart]);
}
