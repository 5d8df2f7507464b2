// File names and locks for the folder that a clone keeps for each agent session.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { systemCode } from "../errors.ts";
import { toBytes } from "../host/bytes.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { agentsFolder } from "../storage/paths.ts";

const LOCK_WAIT_MS = 3000;

/** Returns a short name for any text, which is safe to use as a file name. */
export function hashedName(text: string): string {
  // `host.sha256` would load Node's cryptography, which costs a hook that has nothing to say 3 ms.
  return bytesToHex(sha256(toBytes(text))).slice(0, 32);
}

/** Returns the session's folder. `home` is idd's folder in the clone. */
export function agentFolder(home: string, session: string): string {
  return join(agentsFolder(home), hashedName(session));
}

/** Takes a lock and returns its release. Returns undefined if another process keeps it, or the folder is read-only. */
export async function lockIn(folder: string, name: string): Promise<(() => void) | undefined> {
  try {
    host.makeFolder(folder);
    return await host.lock(join(folder, name), LOCK_WAIT_MS);
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return undefined;
  }
}
