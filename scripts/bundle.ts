// Bundles the program twice with esbuild: for Node, and for Deno and `deno compile`. Both bundles are split into
// pieces at each `import()`, so that a command loads only the code that it uses.
import { isBuiltin } from "node:module";
import * as esbuild from "esbuild";
import config from "../deno.json" with { type: "json" };
import * as paths from "../lib/host/path.ts";
import { basename, join } from "../lib/host/path.ts";
import { ROOT } from "./artifacts.ts";
import { packForNode, type Piece } from "./pack.ts";

/** esbuild reads no import map, so each `@std` name is pointed at the same package that Deno uses. */
const alias = Object.fromEntries(
  Object.entries(config.imports).map((
    [name, target],
  ) => [name, target.replace(/^npm:deno-std@[^/]+/, "deno-std")]),
);

/** The options that all of the project's bundles share. */
export const COMMON: esbuild.BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  write: false,
  metafile: true,
  format: "esm",
  target: "es2022",
  // The MCP SDK's own shims bring in Ajv and node:process.
  alias: { ...alias, "@modelcontextprotocol/server/_shims": "./lib/mcp/sdk_shims.ts" },
  mainFields: ["module", "main"],
  minifySyntax: true,
  minifyWhitespace: true,
  legalComments: "none",
  define: { "import.meta.main": "true" },
  logLevel: "warning",
};

/** Makes lib/host/mod.ts export the host for Node. */
const nodeHost: esbuild.Plugin = {
  name: "node-host",
  setup: (build) =>
    build.onResolve({ filter: /^\.\/deno\.ts$/ }, () => ({ path: join(ROOT, "lib", "host", "node.ts") })),
};

/** Node has these functions loaded already, so it need not compile `@std/path`'s copies of them. */
const nodePath: esbuild.Plugin = {
  name: "node-path",
  setup: (build) =>
    build.onLoad({ filter: /lib[\\/]host[\\/]path\.ts$/ }, () => ({
      contents: `import path from "node:path"; export const { ${Object.keys(paths).join()} } = path;`,
    })),
};

/** An ES module has no `require`, with which CommonJS libraries such as Slack's SDK load Node's own modules. */
const requiredBuiltins: esbuild.Plugin = {
  name: "required-builtins",
  setup(build) {
    const namespace = "builtin";
    build.onResolve(
      { filter: /^(node:)?[a-z0-9_/]+$/ },
      ({ kind, path }) => kind === "require-call" && isBuiltin(path) ? { path, namespace } : undefined,
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

/** Matches an import from lib/api.ts, and captures the imported names. */
const API_IMPORT = /^import \{([^}]*)\} from "[./]*\/(?:lib\/)?api\.ts";/m;

/**
 * esbuild cannot tree-shake a namespace that is exported again, as the API's `v` is, so every command would load all
 * of valibot. Here commands get `v` from valibot itself, and only outside plugins get a whole copy.
 */
const treeShakeValibot: esbuild.Plugin = {
  name: "shaken-valibot",
  setup(build) {
    const api = join(ROOT, "lib", "api.ts");
    // The suffix makes esbuild keep a second copy of a module. Only the plugin loader imports the API dynamically.
    const suffix = "?whole";
    build.onResolve(
      { filter: /\/api\.ts$/ },
      ({ kind }) => kind === "dynamic-import" ? { path: api, suffix } : undefined,
    );
    build.onResolve(
      { filter: /^valibot\?whole$/ },
      async ({ kind }) => ({ ...await build.resolve("valibot", { kind, resolveDir: ROOT }), suffix }),
    );
    build.onLoad({ filter: /\.ts$/ }, async (file) => {
      const source = await Deno.readTextFile(file.path);
      if (file.path !== api) return { loader: "ts", contents: importValibotDirectly(source) };
      const valibotExport = file.suffix === suffix ? `export * as v from "valibot${suffix}";` : "";
      return { loader: "ts", contents: source.replace('export * as v from "valibot";', valibotExport) };
    });
  },
};

/** Rewrites a module that imports `v` from the API, so that it imports it from valibot. */
function importValibotDirectly(source: string): string {
  return source.replace(API_IMPORT, (statement, names: string) => {
    const importsValue = /\bv\b/.test(names) && !/\btype v\b/.test(names);
    return importsValue ? `${statement.replace(/\bv\b,?/, "")}import * as v from "valibot";` : statement;
  });
}

/** Deno knows Node's modules only with their prefix, which the proxy agent that web-push imports leaves out. */
const prefixBuiltins: esbuild.Plugin = {
  name: "prefixed-builtins",
  setup: (build) =>
    build.onResolve(
      { filter: /^[a-z]+$/ },
      ({ kind, path }) =>
        kind === "import-statement" && isBuiltin(path) ? { path: `node:${path}`, external: true } : undefined,
    ),
};

/** Importing mod.ts for its effect alone lets the bundler drop the exports that the program does not use. */
const PROGRAM = { contents: 'import "./mod.ts";', resolveDir: ROOT };

/** The package's second program, `idd-merge-hook`, which runs `idd merge-hook`. */
const MERGE_HOOK_BIN = `#!/usr/bin/env node
process.argv.splice(1, 1, require.resolve("./idd.cjs"), "merge-hook");
require("./idd.cjs");
`;

export interface Bundle {
  /** The text of each file, by its path from the repository's root. */
  files: Map<string, string>;
  /** The source files that went in. */
  inputs: string[];
}

/** Bundles the program into ES modules. The first piece is the entry point. */
async function split(options: esbuild.BuildOptions): Promise<{ pieces: Piece[]; inputs: string[] }> {
  const { outputFiles, metafile } = await esbuild.build({
    ...COMMON,
    stdin: PROGRAM,
    splitting: true,
    minifyIdentifiers: true,
    outdir: "dist",
    entryNames: "idd",
    ...options,
  });
  const pieces = outputFiles!.map(({ path, text }) => ({ name: basename(path), text }));
  pieces.sort((a, b) => Number(b.name === "idd.js") - Number(a.name === "idd.js"));
  return { pieces, inputs: Object.keys(metafile!.inputs) };
}

/** Returns the files of the npm package. pack.ts turns the pieces into CommonJS. */
export async function bundleForNode(): Promise<Bundle> {
  const { pieces, inputs } = await split({
    platform: "node",
    // The proxy agents import this only for Negotiate authentication, which idd does not turn on.
    external: ["kerberos"],
    plugins: [nodeHost, nodePath, treeShakeValibot],
  });
  const files = Object.entries({ ...packForNode(pieces), "idd-merge-hook.cjs": MERGE_HOOK_BIN });
  return { files: new Map(files.map(([name, text]) => [`dist/${name}`, text])), inputs };
}

/** Returns the ES modules that the binary is compiled from. The entry point is build/deno/idd.js. */
export async function bundleForDeno(): Promise<Bundle> {
  const { pieces, inputs } = await split({
    platform: "neutral",
    external: ["node:*"],
    // `@std/path` looks at this, and that alone makes Deno load its Node support, which doubles start-up.
    define: { ...COMMON.define, "globalThis.process": "undefined" },
    plugins: [requiredBuiltins, prefixBuiltins, treeShakeValibot],
  });
  return { files: new Map(pieces.map(({ name, text }) => [`build/deno/${name}`, text])), inputs };
}
