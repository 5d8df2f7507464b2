// How commands and front ends read the files that a caller names: `context.files`, folders and attachments.
import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { resolve } from "../host/path.ts";
import { IMAGE_BYTES, INPUT_BYTES } from "../limits.ts";
import { parseJson } from "../model/format/json.ts";
import { type Actor, isLocal } from "../project/actor.ts";
import { readBytes, readingInput, readText } from "../storage/files.ts";
import type { Files } from "./types.ts";

/** Creates a reader whose relative paths start from `root`. Its errors name a path as the caller gave it. */
function filesFrom(root: string): Files {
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

/** Creates a reader to which every folder is empty. */
function noFiles(root: string): Files {
  return {
    root,
    resolve: (path) => resolve(root, path),
    kind: () => undefined,
    readText: () => undefined,
    readJson: () => undefined,
    list: () => [],
  };
}

/** The files that an actor may read. One whom a server has admitted sees none of the server's. */
export function filesFor(actor: Actor, root: string): Files {
  return isLocal(actor) ? filesFrom(root) : noFiles(root);
}

/** Resolves a folder's path and its symbolic links, and refuses a path that is not a folder. */
export function realFolder(base: string, path: string): string {
  const folder = resolve(base, path);
  if (host.stat(folder)?.kind !== "folder") {
    throw new Refusal(`${path} is not a folder`, { code: "no-folder" });
  }
  return host.realPath(folder);
}

/** Reads the file that a question names as an attachment. A caller that has checked its real `path` passes that. */
export function readAttachmentFile(name: string, cwd: string, path: string = resolve(cwd, name)): Uint8Array {
  const label = `the attachment ${JSON.stringify(name)}`;
  const isFile = host.stat(path)?.kind === "file";
  const bytes = isFile ? readingInput(label, () => readBytes(path, IMAGE_BYTES)) : undefined;
  if (bytes === undefined) throw new Refusal(`${label} is not a file`, { code: "invalid-input" });
  return bytes;
}
