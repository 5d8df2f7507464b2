// Packs esbuild's split ES modules, the "pieces", for Node, so that a command compiles only those that it uses.
//
// Each piece becomes a function that returns its exports. The pieces that every run needs are in idd.cjs. The others
// are in pieces.js, from which idd.cjs reads each when it is first imported. Without this step, commands on Node 20
// take 20 to 35% longer (docs/performance.md, "What packing saves").
import {
  type AnyNode,
  type Identifier,
  type ImportDeclaration,
  type Literal,
  parse,
  type Program,
} from "acorn";
import { basename } from "../lib/host/path.ts";

/** One of esbuild's output files. */
export interface Piece {
  name: string;
  text: string;
}

/** Visits a node and all inside it, but not what is inside one for which `visit` returns false. */
function forEachNode(node: unknown, visit: (node: AnyNode) => boolean | void): void {
  if (typeof node !== "object" || node === null) return;
  if ("type" in node && visit(node as AnyNode) === false) return;
  for (const child of Object.values(node)) forEachNode(child, visit);
}

const nameOf = (node: Identifier | Literal): string => node.type === "Identifier" ? node.name : node.raw!;

/** What a piece imports: another piece by its number, or one of Node's modules by its name. */
type Target = number | string;

interface Linked {
  /** The module as a function that returns its exports. */
  code: string;
  /** What it imports statically. */
  imports: Target[];
}

/**
 * Returns the variables that the top level declares but does not set. esbuild writes a module that is loaded by
 * `require` that way, and sets its variables later.
 */
function unsetVariables(program: Program): string[] {
  const unset = new Set<string>();
  forEachNode(program, (node) => {
    if (node.type === "VariableDeclarator" && !node.init && node.id.type === "Identifier") {
      unset.add(node.id.name);
    }
    if (node.type === "AssignmentExpression" && node.left.type === "Identifier") unset.delete(node.left.name);
    return !node.type.includes("Function");
  });
  return [...unset];
}

/** Turns an import statement into declarations that call `__load`. */
function importAsCalls({ specifiers }: ImportDeclaration, target: Target): string {
  const members: string[] = [];
  const wholeModuleNames: string[] = [];
  for (const specifier of specifiers) {
    if (specifier.type === "ImportSpecifier") {
      members.push(`${nameOf(specifier.imported)}:${specifier.local.name}`);
    } else wholeModuleNames.push(specifier.local.name);
  }
  const bindings = [`{${members.join()}}`, ...wholeModuleNames];
  return bindings.map((binding) => `const ${binding}=__load(${JSON.stringify(target)});`).join("");
}

/** Rewrites a piece as a function. Its imports become calls of `__load` and `__import`, which idd.cjs passes in. */
function link({ name, text }: Piece, numbers: ReadonlyMap<string, number>): Linked {
  const edits: { start: number; end: number; text: string }[] = [];
  const exported = new Map<string, string>();
  const imports: Linked["imports"] = [];
  const targetOf = ({ value }: Literal) =>
    /^\./.test(value as string) ? numbers.get(basename(value as string))! : value as string;
  const program = parse(text, { ecmaVersion: "latest", sourceType: "module" });
  forEachNode(program, (node) => {
    const replace = (text: string, end = node.end) => edits.push({ start: node.start, end, text });
    if (node.type === "ImportDeclaration") {
      const target = targetOf(node.source);
      imports.push(target);
      replace(importAsCalls(node, target));
    } else if (node.type === "ExportNamedDeclaration") {
      for (const each of node.specifiers) exported.set(nameOf(each.exported), nameOf(each.local));
      replace("");
    } else if (node.type === "ImportExpression") {
      if (node.source.type === "Literal") replace(`__import(${JSON.stringify(targetOf(node.source))})`);
      else replace("__import", node.start + "import".length);
    } else if (node.type === "Literal" && node.regex !== undefined) {
      // esbuild leaves characters beyond ASCII in patterns, and one of them makes V8 use two bytes for every character.
      replace(
        node.raw!.replace(/[^\0-~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`),
      );
    }
  });
  // The edits are applied from the end, so that the positions of the others stay right.
  const body = edits.sort((a, b) => b.start - a.start).reduce(
    (code, edit) => code.slice(0, edit.start) + edit.text + code.slice(edit.end),
    text,
  );
  // Exports are copied once, so none may be assigned to later. A test checks that idd exports no `let`.
  if (unsetVariables(program).some((variable) => [...exported.values()].includes(variable))) {
    throw new Error(`${name} exports a variable that is set later. Is a module both required and imported?`);
  }
  const members = [...exported].map(([key, local]) => `${key}:${local}`);
  return {
    code: `(function(__load,__import,require){"use strict";${body}\nreturn{${members.join()}}})`,
    imports,
  };
}

/** Links every piece. A piece is numbered by its position, and piece 0 is the entry point. */
function linkAll(pieces: readonly Piece[]): Linked[] {
  const numbers = new Map(pieces.map(({ name }, number) => [name, number]));
  return pieces.map((piece) => link(piece, numbers));
}

/** Returns a piece and all that it imports statically, at any depth. */
function reachedFrom(start: number, linked: readonly Linked[]): Set<Target> {
  const reached = new Set<Target>([start]);
  for (const target of reached) {
    if (typeof target === "number") linked[target]!.imports.forEach((next) => reached.add(next));
  }
  return reached;
}

/** Returns the source of an object that holds these pieces by number. */
function tableOf(targets: ReadonlySet<Target>, linked: readonly Linked[]): string {
  return `{\n${
    linked.flatMap(({ code }, number) => targets.has(number) ? [`${number}: ${code},\n`] : []).join("")
  }}`;
}

/** Returns idd.cjs and pieces.js by name. The program is CommonJS, which starts sooner than an ES module. */
export function packForNode(pieces: readonly Piece[]): Record<string, string> {
  const linked = linkAll(pieces);
  const atStart = reachedFrom(0, linked);
  const later = linked.map(({ code }, number) => atStart.has(number) ? "" : `${code};\n`);
  // Piece n lies between offsets n and n + 1 of pieces.js.
  const offsets = [0];
  for (const code of later) offsets.push(offsets.at(-1)! + new TextEncoder().encode(code).length);
  const bin = `#!/usr/bin/env node
"use strict";
const { openSync, readSync } = require("node:fs");
const { runInThisContext } = require("node:vm");
// Opened once, so that a running server keeps its own version when the package is upgraded.
const file = openSync(__dirname + "/pieces.js", "r");
const offsets = ${JSON.stringify(offsets)};
function compile(number) {
  const bytes = Buffer.allocUnsafeSlow(offsets[number + 1] - offsets[number]);
  readSync(file, bytes, 0, bytes.length, offsets[number]);
  return runInThisContext(bytes.toString(), { filename: "idd/" + number });
}
const loaded = [];
function load(target) {
  if (typeof target === "string") return require(target);
  return loaded[target] ??= (pieces[target] ?? compile(target))(load, loadLater, require);
}
async function loadLater(target) {
  return typeof target === "string" ? import(target) : load(target);
}
const pieces = ${tableOf(atStart, linked)};
load(0);
`;
  return { "idd.cjs": bin, "pieces.js": later.join("") };
}
