// The secrets of `idd serve`. Its token is kept in a file of the user's. A browser gets keys that are derived from the
// token, and is first let in with a short-lived ticket. Rotating the token therefore voids all of them.
import { timingSafeEqual } from "@std/crypto/timing-safe-equal";
import { Failure, systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { dirname } from "../../host/path.ts";
import {
  readViewerState,
  type ViewerState,
  viewerStatePath,
  writeViewerState,
} from "../../project/viewer_state.ts";
import { withLock } from "../../storage/lock.ts";

const TICKET_LIFETIME_MS = 120_000;

export function newToken(): string {
  return `idd_${host.randomHex(24)}`;
}

/** Changes the token or the port that the viewer at `home` remembers, and returns both. A missing token is created. */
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
    const unchanged = change.token === undefined ? readViewerState(home) : undefined;
    if (unchanged !== undefined) return unchanged;
    throw new Failure(`the viewer keeps its token in ${dirname(path)}, which cannot be written (${cause})`, {
      code: "unwritable",
      hint: "Set XDG_STATE_HOME to a folder of your own that can be written, outside the repository.",
    });
  }
}

function readTokenIfIntact(home: string): string | undefined {
  try {
    return readViewerState(home)?.token;
  } catch {
    // While the file is damaged, nobody is admitted.
    return undefined;
  }
}

/** Returns a function that gives the current token. It follows the file, so a rotation elsewhere counts at once. */
export function tokenReader(home: string): () => string | undefined {
  let lastVersion: string | undefined;
  let token: string | undefined;
  return () => {
    const version = host.stat(viewerStatePath(home))?.version;
    if (version !== lastVersion) {
      lastVersion = version;
      token = readTokenIfIntact(home);
    }
    return token;
  };
}

/** Derives a key from the token. It reveals neither the token nor the key for another purpose. */
export function keyFor(token: string, purpose: string): string {
  return host.sha256(`${purpose} ${token}`);
}

/** Compares in constant time. Both sides are hashed first, because that comparison needs equal lengths. */
export function matchesSecret(given: string | undefined, secret: string): boolean {
  const hashOf = (text: string) => new TextEncoder().encode(host.sha256(text));
  return given !== undefined && timingSafeEqual(hashOf(given), hashOf(secret));
}

function ticketExpiringAt(expiry: number, token: string): string {
  return `${expiry}.${keyFor(token, `ticket ${expiry}`)}`;
}

/** Creates a stand-in for the token, to put on a browser's command line, which the machine's other users can read. */
export function newTicket(token: string): string {
  return ticketExpiringAt(Date.now() + TICKET_LIFETIME_MS, token);
}

/** Whether a ticket was made from this token and has not expired. The gate sees to it that each is used only once. */
export function isValidTicket(ticket: string, token: string): boolean {
  const expiry = Number(ticket.split(".", 1)[0]);
  return expiry > Date.now() && matchesSecret(ticket, ticketExpiringAt(expiry, token));
}
