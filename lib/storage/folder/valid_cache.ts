// Remembers a folder's files that passed their own checks, by their content and idd's version. An entry cannot go
// stale, and losing one costs only time.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { VERSION } from "../../version.ts";
import { ifWritable, makeIgnoredFolder, replaceFile } from "../files.ts";

/** Below this, checking a file costs less than looking it up. */
const WORTH_CACHING_BYTES = 4096;
/** Up to here, comparing with a copy costs less than loading a hash function. */
const OWN_PROOF_BYTES = 2 * 1024 * 1024;

const pathOf = (tmp: string, name: string): string => join(tmp, "cache", `${name}-${VERSION}`);

async function proofOf(bytes: Uint8Array): Promise<Uint8Array> {
  return bytes.length <= OWN_PROOF_BYTES ? bytes : new TextEncoder().encode(await host.digest(bytes));
}

export async function isKnownValid(tmp: string, name: string, bytes: Uint8Array): Promise<boolean> {
  const path = pathOf(tmp, name);
  if (bytes.length < WORTH_CACHING_BYTES || host.stat(path)?.kind !== "file") return false;
  return host.sameBytes(host.readFile(path) ?? new Uint8Array(), await proofOf(bytes));
}

export async function rememberValid(tmp: string, name: string, bytes: Uint8Array): Promise<void> {
  if (bytes.length < WORTH_CACHING_BYTES) return;
  const proof = await proofOf(bytes);
  ifWritable(() => (makeIgnoredFolder(tmp), replaceFile(pathOf(tmp, name), proof, {})));
}
