// What is stored about agents' sessions. A status says whether a session is blocked. A claim reserves an item of
// the inbox for one session, so that two agents do not do the same work.
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { refuseCredentials } from "../text/credentials.ts";
import { about, ClaimKind, Digest, SessionId } from "../records/fields.ts";
import { withEntry, withoutEntry } from "../format/files.ts";
import type { Records } from "../records/types.ts";

export const ClaimRequest = v.strictObject({
  kind: about("The kind of work item", ClaimKind),
  itemId: about("The id of the question, thought or conflict", Digest),
  sessionId: about("The agent session", SessionId),
});
export type ClaimRequest = v.InferOutput<typeof ClaimRequest>;

export function setStatus(
  records: Records,
  sessionId: string,
  state: "blocked" | "working" | "clear",
  now: Date,
): Records {
  if (state === "clear") return { ...records, status: withoutEntry(records.status, sessionId) };
  refuseCredentials(sessionId, "the session id");
  const status = { blocked: state === "blocked", updatedAt: now.toISOString() };
  return { ...records, status: withEntry(records.status, sessionId, status) };
}

/** Returns the key under which a claim is stored. */
export function claimKey(kind: ClaimKind, itemId: string): string {
  return `${kind}:${itemId}`;
}

function refuseOtherOwner(records: Records, key: string, sessionId: string): void {
  const claim = records.claims.get(key);
  if (claim === undefined || claim.sessionId === sessionId) return;
  throw new Refusal(`${key} is claimed by ${claim.sessionId} since ${claim.claimedAt}`, { code: "claimed" });
}

/** Claims an item, or throws if another session has. A session's second claim changes nothing. */
export function claimItem(records: Records, { kind, itemId, sessionId }: ClaimRequest, now: Date): Records {
  const key = claimKey(kind, itemId);
  refuseOtherOwner(records, key, sessionId);
  if (records.claims.has(key)) return records;
  refuseCredentials(sessionId, "the session id");
  return { ...records, claims: withEntry(records.claims, key, { sessionId, claimedAt: now.toISOString() }) };
}

/** Releases a session's claim, or throws if the claim is another session's. */
export function releaseClaim(records: Records, { kind, itemId, sessionId }: ClaimRequest): Records {
  const key = claimKey(kind, itemId);
  refuseOtherOwner(records, key, sessionId);
  return { ...records, claims: withoutEntry(records.claims, key) };
}
