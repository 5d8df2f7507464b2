// Finds and reads the file of a plugin that is about to be installed or checked, and makes sure that it is a
// self-contained ES module. None of the plugin's code runs here.
import { parse, type Program } from "acorn";
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, join, resolve } from "../../host/path.ts";
import { IMPORT_BYTES, INPUT_BYTES } from "../../limits.ts";
import { isObject, parseJson } from "../../model/format/json.ts";
import { exists, readingInput, readText } from "../../storage/files.ts";
import { hashOf } from "./installed.ts";

/** A plugin's code, where it was read from, and its SHA-256. */
export interface PluginSource {
  /** The file's absolute path, with symbolic links resolved. */
  path: string;
  text: string;
  hash: string;
}

const BUNDLE_HINT =
  "A plugin is one ES module of JavaScript, and its default export receives the API. Compile TypeScript and " +
  "bundle other code into it, for example with `esbuild --bundle --format=esm --platform=node`.";

/**
 * Finds the plugin's file in a folder: the `main` of its package.json, or a file with a conventional name.
 * `given` is the folder as the user typed it, for error messages.
 */
function findEntryFile(folder: string, given: string): string {
  const name = join(given, "package.json");
  const text = readText(join(folder, "package.json"), INPUT_BYTES, name);
  const manifest = text === undefined ? undefined : readingInput(name, () => parseJson(text));
  if (isObject(manifest) && typeof manifest.main === "string") return manifest.main;
  const names = ["plugin.js", "index.js", `${basename(folder)}.js`];
  const found = names.find((name) => exists(join(folder, name)));
  if (found !== undefined) return found;
  throw new Refusal(`${given} has none of ${names.join(", ")}, and no package.json that names a main file`, {
    hint: "Give the path of the plugin's file.",
  });
}

/** Recognises both `export default x` and `export { x as default }`. */
function isDefaultExport(statement: Program["body"][number]): boolean {
  if (statement.type === "ExportDefaultDeclaration") return true;
  if (statement.type !== "ExportNamedDeclaration") return false;
  const names = statement.specifiers.map(({ exported }) =>
    "name" in exported ? exported.name : exported.value
  );
  return names.includes("default");
}

function parseModule(text: string, name: string): Program {
  try {
    return parse(text, { ecmaVersion: "latest", sourceType: "module" });
  } catch (error) {
    throw new Refusal(`${name} is not a JavaScript module: ${(error as Error).message}`, {
      hint: BUNDLE_HINT,
    });
  }
}

/**
 * Only this one file is copied at installation, so any file that it imported would be missing, or run
 * unchecked.
 */
function refuseUnlessSelfContained(text: string, name: string): void {
  const { body } = parseModule(text, name);
  const imported = body.flatMap((node) => "source" in node && node.source ? [String(node.source.value)] : [])
    .filter((specifier) => !/^node:/.test(specifier));
  if (imported.length > 0) {
    throw new Refusal(`${name} imports ${imported.join(", ")}; it may import only node: modules`, {
      hint: BUNDLE_HINT,
    });
  }
  if (!body.some(isDefaultExport)) throw new Refusal(`${name} has no default export`, { hint: BUNDLE_HINT });
}

/** Reads a plugin's code. `given` is the path of its file or its folder, as the user typed it. */
export async function readSource(cwd: string, given: string): Promise<PluginSource> {
  const givenPath = resolve(cwd, given);
  const entryFile = host.stat(givenPath)?.kind === "folder" ? findEntryFile(givenPath, given) : undefined;
  const path = entryFile === undefined ? givenPath : resolve(givenPath, entryFile);
  const name = entryFile === undefined ? given : join(given, entryFile);
  // Reading a device or a pipe could block for ever.
  if (host.stat(path)?.kind === "other") throw new Refusal(`${name} is not a file`, { code: "unreadable" });
  const text = readText(path, IMPORT_BYTES, name);
  if (text === undefined) throw new Refusal(`${name} does not exist`, { code: "unreadable" });
  refuseUnlessSelfContained(text, name);
  return { path: host.realPath(path), text, hash: await hashOf(text) };
}
