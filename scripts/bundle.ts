// One source, two bundles: one for Node, and one for Deno and `deno compile`.
import * as esbuild from "esbuild";
import config from "../deno.json" with { type: "json" };
import * as paths from "../lib/host/path.ts";
import { basename, join } from "../lib/host/path.ts";
import { ROOT } from "./catalog.ts";
import { packForNode, type Piece } from "./pack.ts";

/** esbuild reads no import map, so each `@std` name is pointed at the same package that Deno uses. */
const alias = Object.fromEntries(
  Object.entries(config.imports).map((
    [name, target],
  ) => [name, target.replace(/^npm:deno-std@[^/]+/, "deno-std")]),
);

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

const API_IMPORT = /^import \{([^}]*)\} from "[./]*\/(?:lib\/)?api\.ts";/m;

/**
 * esbuild cannot shake a namespace that is exported again, as the API's `v` is, so every command would load all
 * of valibot. Here commands get `v` from valibot itself, and only outside plugins get a whole copy.
 */
const shakenValibot: esbuild.Plugin = {
  name: "shaken-valibot",
  setup(build) {
    const api = join(ROOT, "lib", "api.ts");
    const suffix = "?whole";
    build.onResolve(
      { filter: /\/api\.ts$/ },
      ({ kind }) => kind === "dynamic-import" ? { path: api, suffix } : undefined,
    );
    build.onResolve(
      { filter: /^valibot\?whole$/ },
      async ({ kind }) => ({ ...await build.resolve("valibot", { kind, resolveDir: ROOT }), suffix }),
    );
    build.onLoad({ filter: /\.ts$/ }, async ({ path, suffix: asked }) => {
      const text = await Deno.readTextFile(path);
      if (path === api) {
        return {
          loader: "ts",
          contents: text.replace(
            'export * as v from "valibot";',
            asked ? `export * as v from "valibot${suffix}";` : "",
          ),
        };
      }
      const contents = text.replace(
        API_IMPORT,
        (line, names: string) =>
          /\bv\b/.test(names) && !/\btype v\b/.test(names)
            ? `${line.replace(/\bv\b,?/, "")}import * as v from "valibot";`
            : line,
      );
      return { loader: "ts", contents };
    });
  },
};

/** Importing mod.ts for its effect alone lets the bundler drop the exports that the program does not use. */
const PROGRAM = { contents: 'import "./mod.ts";', resolveDir: ROOT };

const MERGE_HOOK_BIN = `#!/usr/bin/env node
process.argv.splice(1, 1, require.resolve("./idd.cjs"), "merge-hook");
require("./idd.cjs");
`;

export interface Bundle {
  /** By path from the repository's root. */
  files: Map<string, string>;
  /** The source files that went in. */
  inputs: string[];
}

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

const under = (folder: string, files: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

export async function bundleForNode(): Promise<Bundle> {
  const { pieces, inputs } = await split({
    platform: "node",
    // The proxy agents import this only for Negotiate authentication, which idd does not turn on.
    external: ["kerberos"],
    plugins: [nodeHost, nodePath, shakenValibot],
  });
  return { files: under("dist", { ...packForNode(pieces), "idd-merge-hook.cjs": MERGE_HOOK_BIN }), inputs };
}

export async function bundleForDeno(): Promise<Bundle> {
  const { pieces, inputs } = await split({
    platform: "neutral",
    external: ["node:*"],
    // `@std/path` looks at this, and that alone makes Deno load its Node support, which doubles start-up.
    define: { ...COMMON.define, "globalThis.process": "undefined" },
    plugins: [shakenValibot],
  });
  return { files: new Map(pieces.map(({ name, text }) => [`build/deno/${name}`, text])), inputs };
}
