// One source, two bundles: CommonJS pieces for Node, and one module for Deno and `deno compile`.
import * as esbuild from "esbuild";
import config from "../deno.json" with { type: "json" };
import { ROOT } from "./catalog.ts";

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
  alias,
  minifySyntax: true,
  minifyWhitespace: true,
  legalComments: "none",
  define: { "import.meta.main": "true" },
  logLevel: "warning",
};

const nodeHost: esbuild.Plugin = {
  name: "node-host",
  setup: (build) =>
    build.onResolve({ filter: /^\.\/deno\.ts$/ }, () => ({ path: `${ROOT}lib/host/node.ts` })),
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

/** CommonJS starts sooner than ESM on Node, but esbuild splits only ESM; so each piece is converted afterwards. */
export async function bundleForNode(): Promise<Bundle> {
  const { outputFiles, metafile } = await esbuild.build({
    ...COMMON,
    stdin: PROGRAM,
    platform: "node",
    splitting: true,
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    entryNames: "idd",
    chunkNames: "parts/[name]-[hash]",
    plugins: [nodeHost],
  });
  const files = new Map<string, string>();
  for (const { path, text } of outputFiles!) {
    const { code } = await esbuild.transform(text.replace(/\b__require\b(?=\()/g, "require"), {
      format: "cjs",
      supported: { "dynamic-import": false },
      minifyWhitespace: true,
    });
    const name = path.slice(ROOT.length).replaceAll("\\", "/");
    files.set(name, `${name === "dist/idd.cjs" ? "#!/usr/bin/env node\n" : ""}"use strict";${code}`);
  }
  files.set("dist/idd-merge-hook.cjs", MERGE_HOOK_BIN);
  return { files, inputs: Object.keys(metafile!.inputs) };
}

export async function bundleForDeno(): Promise<Bundle> {
  const { outputFiles, metafile } = await esbuild.build({
    ...COMMON,
    stdin: PROGRAM,
    platform: "neutral",
    mainFields: ["module", "main"],
    external: ["node:*"],
  });
  return { files: new Map([["build/idd.js", outputFiles![0]!.text]]), inputs: Object.keys(metafile!.inputs) };
}
