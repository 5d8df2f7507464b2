// What agent sessions say of themselves: their status and their claims.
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

export function claimKey(kind: ClaimKind, itemId: string): string {
  return `${kind}:${itemId}`;
}

function refuseOtherOwner(records: Records, key: string, sessionId: string): void {
  const claim = records.claims.get(key);
  if (claim === undefined || claim.sessionId === sessionId) return;
  throw new Refusal(`${key} is claimed by ${claim.sessionId} since ${claim.claimedAt}`, { code: "claimed" });
}

export function claimItem(records: Records, { kind, itemId, sessionId }: ClaimRequest, now: Date): Records {
  const key = claimKey(kind, itemId);
  refuseOtherOwner(records, key, sessionId);
  if (records.claims.has(key)) return records;
  refuseCredentials(sessionId, "the session id");
  return { ...records, claims: withEntry(records.claims, key, { sessionId, claimedAt: now.toISOString() }) };
}

export function releaseClaim(records: Records, { kind, itemId, sessionId }: ClaimRequest): Records {
  const key = claimKey(kind, itemId);
  refuseOtherOwner(records, key, sessionId);
  return { ...records, claims: withoutEntry(records.claims, key) };
}
