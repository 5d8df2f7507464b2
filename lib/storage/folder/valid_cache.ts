// Remembers which of a folder's files have passed their schema check, so that an unchanged file is not checked again.
// An entry is a copy or a hash of the file's content, under a name with idd's version. So it cannot go out of date, and
// losing it costs only time.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { VERSION } from "../../version.ts";
import { ifWritable, makeIgnoredFolder, replaceFile } from "../files.ts";

/** For a file smaller than this, the check costs less than the look-up. */
const MIN_CACHED_BYTES = 4096;
/** For a file up to this size, comparing it with a copy costs less than loading a hash function. */
const MAX_COPIED_BYTES = 2 * 1024 * 1024;

const entryPath = (tmp: string, name: string): string => join(tmp, "cache", `${name}-${VERSION}`);

async function entryFor(bytes: Uint8Array): Promise<Uint8Array> {
  return bytes.length <= MAX_COPIED_BYTES ? bytes : new TextEncoder().encode(await host.digest(bytes));
}

/** Whether the file `name` has passed the check with these very bytes. `tmp` is the questionnaire's scratch folder. */
export async function isKnownValid(tmp: string, name: string, bytes: Uint8Array): Promise<boolean> {
  const path = entryPath(tmp, name);
  if (bytes.length < MIN_CACHED_BYTES || host.stat(path)?.kind !== "file") return false;
  return host.sameBytes(host.readFile(path) ?? new Uint8Array(), await entryFor(bytes));
}

export async function rememberValid(tmp: string, name: string, bytes: Uint8Array): Promise<void> {
  if (bytes.length < MIN_CACHED_BYTES) return;
  const entry = await entryFor(bytes);
  ifWritable(() => {
    makeIgnoredFolder(tmp);
    replaceFile(entryPath(tmp, name), entry, {});
  });
}
