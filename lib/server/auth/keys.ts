// The viewer's token, and the keys that a browser gets for it. Rotating the token voids them all.
import { timingSafeEqual } from "@std/crypto/timing-safe-equal";
import { Failure, systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { dirname } from "../../host/path.ts";
import { withLock } from "../../storage/lock.ts";
import {
  readViewerState,
  type ViewerState,
  viewerStatePath,
  writeViewerState,
} from "../../project/viewer_state.ts";

const TICKET_LASTS_MS = 120_000;

export function newToken(): string {
  return `idd_${host.randomHex(24)}`;
}

/** Makes a token if there is none. */
export async function updateViewerState(home: string, change: Partial<ViewerState>): Promise<ViewerState> {
  const path = viewerStatePath(home);
  try {
    host.makeFolder(dirname(path));
    return await withLock(`${path}.lock`, "the viewer's settings", () => {
      const before = readViewerState(home);
      const after = { token: newToken(), ...before, ...change };
      if (JSON.stringify(after) !== JSON.stringify(before)) writeViewerState(home, after);
      return after;
    });
  } catch (error) {
    const cause = systemCode(error);
    if (cause === undefined) throw error;
    // The viewer can do without remembering its port, but not without a token.
    const kept = change.token === undefined ? readViewerState(home) : undefined;
    if (kept !== undefined) return kept;
    throw new Failure(`the viewer keeps its token in ${dirname(path)}, which cannot be written (${cause})`, {
      code: "unwritable",
      hint: "Set XDG_STATE_HOME to a folder of your own that can be written, outside the repository.",
    });
  }
}

/** Follows the file, so that a token rotated by another process counts at once. */
export function tokenReader(home: string): () => string | undefined {
  let version: string | undefined;
  let token: string | undefined;
  return () => {
    const current = host.stat(viewerStatePath(home))?.version;
    if (current === version) return token;
    version = current;
    token = undefined;
    try {
      return token = readViewerState(home)?.token;
    } catch { /* With a damaged file, nobody gets in. */ }
  };
}

export function keyFor(token: string, purpose: string): string {
  return host.sha256(`${purpose} ${token}`);
}

export function isSame(given: string | undefined, secret: string): boolean {
  const digestOf = (text: string) => new TextEncoder().encode(host.sha256(text));
  return given !== undefined && timingSafeEqual(digestOf(given), digestOf(secret));
}

/** Signs in once, and soon. For a browser's command line, which the machine's other users can read. */
export function newTicket(token: string): string {
  const expiry = Date.now() + TICKET_LASTS_MS;
  return `${expiry}.${keyFor(token, `ticket ${expiry}`)}`;
}

export function isFreshTicket(ticket: string, token: string): boolean {
  const expiry = Number(ticket.split(".", 1)[0]);
  return expiry > Date.now() && isSame(ticket, `${expiry}.${keyFor(token, `ticket ${expiry}`)}`);
}
