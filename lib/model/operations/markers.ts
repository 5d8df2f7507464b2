// Purge markers. A purge removes a record for good, but other clones may still hold it. A marker is a salted hash
// by which the record is recognised and dropped wherever it turns up again, and which reveals nothing about it.
import { host } from "../../host/mod.ts";
import { isObject } from "../format/json.ts";

/** The hashes of the purged records, by the salt that they were made with. */
export type PurgeMarkers = Readonly<Record<string, readonly string[]>>;

export const MARKERS_PATH = "idd/_purged.json";
/** Lists the commits that purges have replaced. */
export const REPLACED_PATH = "idd/_replaced.txt";
export const NO_MARKERS: PurgeMarkers = {};

/** A question, a thought, a conflict or a plugin's record. */
export interface Identified {
  readonly id: string;
}

type Members = Readonly<Record<string, unknown>>;

export function hasMarkers(markers: PurgeMarkers): boolean {
  return Object.keys(markers).length > 0;
}

export function isMarkers(json: unknown): json is PurgeMarkers {
  const isHash = (hash: unknown) => typeof hash === "string" && /^[0-9a-f]{64}$/.test(hash);
  return isObject(json) &&
    Object.entries(json).every(([salt, hashes]) =>
      /^[0-9a-f]{32}$/.test(salt) && Array.isArray(hashes) && hashes.every(isHash)
    );
}

/** Returns the union of some markers. It is sorted, so that the same markers always make the same file. */
export function mergeMarkers(...all: readonly PurgeMarkers[]): PurgeMarkers {
  const salts = [...new Set(all.flatMap(Object.keys))].sort();
  const hashesWith = (salt: string) => [...new Set(all.flatMap((markers) => markers[salt] ?? []))].sort();
  return Object.fromEntries(salts.map((salt) => [salt, hashesWith(salt)]));
}

/** Returns the markers that are not among those `known`. */
export function unknownMarkers(markers: PurgeMarkers, known: PurgeMarkers): PurgeMarkers {
  const result: Record<string, string[]> = {};
  for (const [salt, hashes] of Object.entries(markers)) {
    const knownHashes = new Set(known[salt]);
    const unknown = hashes.filter((hash) => !knownHashes.has(hash));
    if (unknown.length > 0) result[salt] = unknown;
  }
  return result;
}

/**
 * Returns when a record was made, if it says. A date without a time does not count, because it cannot tell a record
 * from one that is made again on the same day.
 */
export function creationTimeOf(record: Identified): string | undefined {
  const { createdAt, created_at, time } = record as unknown as Members;
  const value = createdAt ?? created_at ?? time;
  return typeof value === "string" && /^\d{4}-\d\d-\d\dT/.test(value) ? value : undefined;
}

/** What a record says, whatever the order of its members and wherever it was imported from. */
function contentOf(record: Identified): unknown {
  return Object.entries(record)
    .filter(([member, value]) => !member.startsWith("source_") && value !== undefined && value !== null)
    .sort(([a], [b]) => a < b ? -1 : 1);
}

/**
 * The ways to recognise a record. A marker is made from the first: the digest of the file that an imported record
 * came from, or else the creation time, or else the content.
 */
function identitiesOf(record: Identified): string[] {
  const { source_digest: sourceDigest, branchHash } = record as unknown as Members;
  const time = creationTimeOf(record);
  const identities: unknown[][] = [];
  if (typeof sourceDigest === "string") identities.push(["source", sourceDigest]);
  if (time !== undefined) identities.push(["time", time]);
  // The id of a question or a thought is a digest of its content already.
  if (time === undefined || branchHash === undefined) identities.push(["content", contentOf(record)]);
  return identities.map((identity) => JSON.stringify([record.id, ...identity]));
}

/** Makes one marker for each record. */
export function markersFor(records: readonly Identified[], salt: string): PurgeMarkers {
  const hashes = records.map((record) => host.sha256(salt + identitiesOf(record)[0]));
  return hashes.length === 0 ? NO_MARKERS : mergeMarkers({ [salt]: hashes });
}

/** Returns a function that says whether one of the markers names a record. */
export function markerTest(markers: PurgeMarkers): (record: Identified) => boolean {
  const salts = Object.keys(markers);
  const hashes = new Set(Object.values(markers).flat());
  return (record) =>
    salts.length > 0 &&
    identitiesOf(record).some((identity) => salts.some((salt) => hashes.has(host.sha256(salt + identity))));
}

/** Collects every object with an id in a JSON value, at any depth. */
export function recordsWithin(json: unknown, found: Identified[] = []): Identified[] {
  if (typeof json !== "object" || json === null) return found;
  if (typeof (json as Members).id === "string") found.push(json as Identified);
  for (const value of Object.values(json)) recordsWithin(value, found);
  return found;
}
