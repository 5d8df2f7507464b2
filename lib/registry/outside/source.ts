// A plugin's file, read and checked with none of it run.
import { parse, type Program } from "acorn";
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, join, resolve } from "../../host/path.ts";
import { IMPORT_BYTES, INPUT_BYTES } from "../../limits.ts";
import { isObject, parseJson } from "../../model/json.ts";
import { exists, readingInput, readText } from "../../storage/files.ts";
import { hashOf } from "./installed.ts";

export interface Source {
  /** Absolute, without links. */
  path: string;
  text: string;
  hash: string;
}

const BUNDLE_HINT =
  "A plugin is one ES module of JavaScript, and its default export receives the API. Compile TypeScript and " +
  "bundle other code into it, for example with `esbuild --bundle --format=esm --platform=node`.";

function fileIn(folder: string, given: string): string {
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

function programOf(text: string, name: string): Program {
  try {
    return parse(text, { ecmaVersion: "latest", sourceType: "module" });
  } catch (error) {
    throw new Refusal(`${name} is not a JavaScript module: ${(error as Error).message}`, {
      hint: BUNDLE_HINT,
    });
  }
}

/** Only the one file is copied, so whatever else it imported would be missing, or run unchecked. */
function refuseUnlessSelfContained(text: string, name: string): void {
  const { body } = programOf(text, name);
  const imported = body.flatMap((node) => "source" in node && node.source ? [String(node.source.value)] : [])
    .filter((specifier) => !/^node:/.test(specifier));
  if (imported.length > 0) {
    throw new Refusal(`${name} imports ${imported.join(", ")}; it may import only node: modules`, {
      hint: BUNDLE_HINT,
    });
  }
  const exportsDefault = body.some((node) =>
    node.type === "ExportDefaultDeclaration" || node.type === "ExportNamedDeclaration" &&
      node.specifiers.some(({ exported }) =>
        ("name" in exported ? exported.name : exported.value) === "default"
      )
  );
  if (!exportsDefault) throw new Refusal(`${name} has no default export`, { hint: BUNDLE_HINT });
}

/** `given` is the plugin's file, or its folder. */
export async function readSource(cwd: string, given: string): Promise<Source> {
  const place = resolve(cwd, given);
  const inner = host.stat(place)?.kind === "folder" ? fileIn(place, given) : undefined;
  const path = inner === undefined ? place : resolve(place, inner);
  const name = inner === undefined ? given : join(given, inner);
  // A device or a pipe could hold the read up for ever.
  if (host.stat(path)?.kind === "other") throw new Refusal(`${name} is not a file`, { code: "unreadable" });
  const text = readText(path, IMPORT_BYTES, name);
  if (text === undefined) throw new Refusal(`${name} does not exist`, { code: "unreadable" });
  refuseUnlessSelfContained(text, name);
  return { path: host.realPath(path), text, hash: await hashOf(text) };
}
