// Builds what `import "@debonet/idd"` gives: the plugin API, and type declarations that need no other package.
import * as esbuild from "esbuild";
import type TypeScript from "typescript";
import { dirname, join, relative } from "../lib/host/path.ts";
import { COMMON } from "./bundle.ts";
import { ROOT } from "./artifacts.ts";

const API = join(ROOT, "lib", "api.ts");
const VALIBOT_TYPES = join(ROOT, "node_modules", "valibot", "dist", "index.d.mts");
const withSlashes = (path: string): string => path.replaceAll("\\", "/");

/** The API needs only a hash from the host, so the library gets this in the place of the real one. */
const HASHING_HOST = `
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
export const host = { sha256: (text) => bytesToHex(sha256(utf8ToBytes(text))) };`;

const withHashingHost: esbuild.Plugin = {
  name: "hashing-host",
  setup: (build) =>
    build.onLoad({ filter: /[\\/]host[\\/]mod\.ts$/ }, () => ({ contents: HASHING_HOST, resolveDir: ROOT })),
};

/** Bundles lib/api.ts into one module that runs on any runtime. */
async function apiModule(): Promise<string> {
  const { outputFiles } = await esbuild.build({
    ...COMMON,
    entryPoints: [API],
    platform: "neutral",
    minifySyntax: false,
    minifyWhitespace: false,
    plugins: [withHashingHost],
  });
  const { text } = outputFiles![0]!;
  if (/\bhost\.(?!sha256)\w+\(/.test(text)) {
    throw new Error("lib/api.ts exports something that needs the host");
  }
  return text;
}

/** Returns the declarations of api.ts and of all files that they refer to, by their paths in the package. */
function declarations(ts: typeof TypeScript): Record<string, string> {
  const program = ts.createProgram([API], {
    strict: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    allowImportingTsExtensions: true,
    declaration: true,
    emitDeclarationOnly: true,
    newLine: ts.NewLineKind.LineFeed,
    // Deno checks the sources, and only it knows their import map.
    noCheck: true,
    types: [],
  });
  const files: Record<string, string> = {};
  const sources = new Set([API]);
  for (const source of sources) {
    let text: string | undefined;
    program.emit(program.getSourceFile(source), (_, emitted) => {
      text = emitted;
    });
    if (text === undefined) throw new Error(`TypeScript could not write declarations for ${source}`);
    // This points an import at the declarations in the package, and queues the imported file.
    const retarget = (specifier: string): string => {
      if (specifier === "valibot") return withSlashes(relative(dirname(source), join(ROOT, "valibot.js")));
      if (!specifier.startsWith(".")) throw new Error(`The API's types need ${specifier}, through ${source}`);
      sources.add(join(dirname(source), specifier));
      return specifier.replace(/\.ts$/, ".js");
    };
    const path = withSlashes(relative(ROOT, source)).replace(/\.ts$/, ".d.ts");
    files[`dist/types/${path}`] = text.replace(
      /^((?:import|export|\}).* from )"([^"]+)"|(import\()"([^"]+)"/gm,
      (_, from, named, call, called) => `${from ?? call}"${retarget(named ?? called)}"`,
    );
  }
  return files;
}

/** Returns the library's files, by path. */
export async function libraryFiles(): Promise<Record<string, string>> {
  return {
    "dist/api.mjs": await apiModule(),
    // TypeScript is loaded only here, because it takes a second and the quick build has no use for it.
    ...declarations((await import("typescript")).default),
    "dist/types/valibot.d.ts": await Deno.readTextFile(VALIBOT_TYPES),
    "dist/types/package.json": '{ "type": "module" }\n',
  };
}
