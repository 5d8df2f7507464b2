// Bringing a record in line with its ADR file, where that overrules nothing that happened in the ledger.
import { sameJson } from "../../lib/api.ts";
import type { Hash } from "./adr/checksum.ts";
import { allTextOf, digestOf, FILE_MEMBERS, isProseWithin, ORIGIN_MEMBERS } from "./adr/origin.ts";
import { asMember } from "./adr/parse.ts";
import { type Decision, idsIn, listOf, statusOf, textOf, withoutUndefined } from "./decision.ts";
import { asFirstRecorded, withStatus } from "./ledger.ts";
import { PROSE_MEMBERS } from "./render.ts";

export function withMembersOf(record: Decision, source: Decision, members: readonly string[]): Decision {
  return withoutUndefined({
    ...record,
    ...Object.fromEntries(members.map((member) => [member, source[member]])),
  });
}

/** The file's version, with the members that no file gives, and without what idd did to the record. */
export function asInFile(stored: Decision, file: Decision): Decision {
  return withMembersOf(asFirstRecorded(stored), file, [...FILE_MEMBERS, ...ORIGIN_MEMBERS, "markup"]);
}

/** Supersedes and ratifies the file's version as idd did the stored one. */
function withLedgerSteps(version: Decision, stored: Decision): Decision {
  const { ratification, superseded_at } = stored;
  const ratified = withoutUndefined({ ...version, ratification });
  if (superseded_at !== undefined) {
    const successor = textOf(listOf(stored.superseded_by).at(-1));
    if (statusOf(version) === "superseded" && idsIn(version.superseded_by).includes(successor)) {
      return ratified;
    }
    const successors = asMember([...listOf(version.superseded_by).map(textOf), successor]);
    return { ...withStatus(ratified, "superseded"), superseded_by: successors, superseded_at };
  }
  if (ratification?.outcome === "rejected") return withStatus(ratified, "rejected");
  return ratification?.outcome && statusOf(version) === "proposed"
    ? withStatus(ratified, "accepted")
    : ratified;
}

/**
 * The record as its changed file leaves it, or undefined if the ledger has changed too. `answered` is the record
 * with its latest ratification, and `text` is all of the file.
 */
export function following(
  stored: Decision,
  answered: Decision,
  { decision: file, text }: { decision: Decision; text: string },
  hash: Hash,
): Decision | undefined {
  const first = asFirstRecorded(stored);
  const hasDigest = stored.source_digest !== undefined;
  const isUnedited = hasDigest
    ? [stored.source_digest, file.source_digest].includes(digestOf(first, hash))
    : stored.source_file !== undefined && isProseWithin(first, text);
  if (!isUnedited) return undefined;
  if (answered.ratification !== undefined) {
    // A person's answer is about the words that they were shown.
    const hasSameWords = hasDigest
      ? PROSE_MEMBERS.every((member) =>
        member === "more" || sameJson(first[member] ?? null, file[member] ?? null)
      )
      : isProseWithin(file, allTextOf(first));
    const defiesRejection = answered.ratification.outcome === "rejected" &&
      statusOf(file) !== statusOf(first) &&
      !["rejected", "superseded", "deprecated", "withdrawn"].includes(statusOf(file) ?? "");
    if (!hasSameWords || defiesRejection) return undefined;
  }
  return withLedgerSteps(asInFile(stored, file), stored);
}
