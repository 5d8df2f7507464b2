import { assertEquals } from "@std/assert";
import { walkSync } from "@std/fs/walk";
import catalog from "../../commands/_catalog.ts";
import packageJson from "../../package.json" with { type: "json" };
import { host } from "../../lib/host/mod.ts";
import { dirname, join, relative } from "../../lib/host/path.ts";
import { VERSION } from "../../lib/version.ts";
import { ROOT } from "../support/sandbox.ts";

/** From the top down. A file may import its own layer and those below. */
const LAYERS = [
  ["mod.ts", "commands", "plugins", "web"],
  ["lib/api.ts"],
  ["lib/server", "lib/mcp"],
  ["lib/registry"],
  ["lib/agents"],
  ["lib/plumbing", "lib/setup", "lib/terminal"],
  ["lib/questions"],
  ["lib/memory"],
  ["lib/notify"],
  ["lib/presence"],
  ["lib/sync"],
  ["lib/project"],
  ["templates"],
  ["lib/storage"],
  ["lib/model"],
  ["lib/host"],
  ["lib/errors.ts", "lib/limits.ts", "lib/version.ts"],
];

const nameOf = (path: string) => relative(ROOT, path).replaceAll("\\", "/");
const layerOf = (name: string) =>
  LAYERS.findIndex((layer) => layer.some((part) => name === part || name.startsWith(`${part}/`)));

const sources = ["commands", "plugins", "lib", "templates", "web"]
  .flatMap((folder) => [...walkSync(join(ROOT, folder), { exts: [".ts", ".tsx"], skip: [/generated/] })])
  .map(({ path }) => ({ path, name: nameOf(path), text: Deno.readTextFileSync(path) }));

const IMPORT = /^(?:import|export) (type )?(?:[^;"`]*?from )?"(\.[^"]+)"|\bimport\(\s*"(\.[^"]+)"/gm;

/** Every import of one of the project's files: static, dynamic or of types. */
const imports = sources.flatMap(({ path, name: from, text }) =>
  Array.from(text.matchAll(IMPORT), ([, typeOnly, fixed, dynamic]) => {
    const to = nameOf(join(dirname(path), fixed ?? dynamic));
    return { from, to, typeOnly: Boolean(typeOnly), label: `${from} -> ${to}` };
  })
);

type Import = typeof imports[number];

const offending = (isWrong: (each: Import) => boolean) => imports.filter(isWrong).map(({ label }) => label);

/** Gives the files that a file leads to along `edges`, itself included. */
function reachAlong(edges: Import[]) {
  const bySource = Map.groupBy(edges, ({ from }) => from);
  return (start: string) => {
    const reached = new Set([start]);
    for (const name of reached) for (const { to } of bySource.get(name) ?? []) reached.add(to);
    return reached;
  };
}

Deno.test("imports point down the layers, those of types too", () => {
  assertEquals(sources.filter(({ name }) => layerOf(name) === -1).map(({ name }) => name), []);
  assertEquals(offending(({ from, to }) => layerOf(to) < layerOf(from)), []);
});

Deno.test("no import is part of a cycle", () => {
  const reach = reachAlong(imports);
  assertEquals(offending(({ from, to }) => reach(to).has(from)), []);
});

Deno.test("the browser app takes from outside web/ only types, and helpers in lib/ that need no host", () => {
  const reach = reachAlong(imports.filter(({ typeOnly }) => !typeOnly));
  const isPure = (name: string) => name.startsWith("lib/") && !reach(name).has("lib/host/mod.ts");
  assertEquals(
    offending(({ from, to, typeOnly }) =>
      from.startsWith("web/") && !to.startsWith("web/") && !typeOnly && !isPure(to)
    ),
    [],
  );
});

Deno.test("a first-party plugin uses only the public API and its own folder", () => {
  const folderOf = (name: string) => name.split("/").slice(0, 2).join("/");
  assertEquals(
    offending(({ from, to }) =>
      from.startsWith("plugins/") && to !== "lib/api.ts" && folderOf(to) !== folderOf(from)
    ),
    [],
  );
});

Deno.test("the core names no plugin, outside the generated catalog", () => {
  const isCore = (name: string) => !/^(plugins\/|commands\/_)/.test(name);
  assertEquals(offending(({ from, to }) => isCore(from) && to.startsWith("plugins/")), []);
  const commands = catalog.flatMap(({ name, plugin }) => plugin ? [name] : []).join("|");
  const mention = new RegExp(`"(${commands})"|\\bidd (${commands})(?=[\\\\\`"]| [<-])`);
  const naming = sources.filter(({ name, text }) => isCore(name) && mention.test(text)).map(({ name }) =>
    name
  );
  assertEquals(naming, []);
});

Deno.test("only the host knows the runtime", () => {
  const knowing = sources.filter(({ name, text }) =>
    !/^(lib\/host|templates)\//.test(name) && /\bDeno\.\w|\bprocess\.[a-z]|"node:/.test(text)
  );
  assertEquals(knowing.map(({ name }) => name), []);
});

Deno.test("only the host calls the platform's fetch, so that every request follows the proxy variables", () => {
  const callsFetch = /(?<![\w.#]|async |function )fetch\((?!\)|\w+:)/;
  const calling = sources.filter(({ name, text }) =>
    !/^(lib\/host|web)\//.test(name) && callsFetch.test(text)
  );
  assertEquals(calling.map(({ name }) => name), []);
});

Deno.test("no module exports a variable, whose later values the packed build would not pass on", () => {
  assertEquals(sources.filter(({ text }) => /^export (let|var) /m.test(text)).map(({ name }) => name), []);
});

Deno.test("the program and the package have one version, and the package no run-time dependency", () => {
  assertEquals([VERSION, "dependencies" in packageJson], [packageJson.version, false]);
});

Deno.test("every file and folder that CONTRIBUTING.md names exists", () => {
  const guide = Deno.readTextFileSync(join(ROOT, "CONTRIBUTING.md"));
  const named = guide.match(/(?<=`)(lib|commands|web|scripts|bench|specs)\/[\w./-]*(?=`)/g) ?? [];
  const missing = named.filter((path) => host.stat(join(ROOT, path)) === undefined);
  assertEquals({ namesSome: named.length > 0, missing }, { namesSome: true, missing: [] });
});
