// Read-only access to files, which commands get as `context.files` and as part of `context.checkout()`.
import { host } from "../host/mod.ts";
import { resolve } from "../host/path.ts";
import { INPUT_BYTES } from "../limits.ts";
import { parseJson } from "../model/format/json.ts";
import { readingInput, readText } from "../storage/files.ts";
import type { Files } from "./types.ts";

/** Creates a reader whose relative paths start from `root`. Its errors name a path as the caller gave it. */
export function filesFrom(root: string): Files {
  const files: Files = {
    root,
    resolve: (path) => resolve(root, path),
    kind: (path, options = { followLinks: false }) => host.stat(resolve(root, path), options)?.kind,
    readText: (path, limit = INPUT_BYTES) => readText(resolve(root, path), limit, path),
    readJson(path, limit) {
      const text = files.readText(path, limit);
      return text === undefined ? undefined : readingInput(path, () => parseJson(text));
    },
    list: (path) => host.listFolder(resolve(root, path)).sort(),
  };
  return files;
}
