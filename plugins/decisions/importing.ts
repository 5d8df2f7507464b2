// Taking decisions into the ledger, and changing none that it holds unless only its file has changed.
import { type CollectionContent, type Markdown, sameJson } from "../../lib/api.ts";
import type { AdrTools, IdentifiedAdr } from "./adr/identity.ts";
import { ORIGIN_MEMBERS } from "./adr/origin.ts";
import { parseAdr } from "./adr/parse.ts";
import { madrText, SHOWN_MEMBERS } from "./adr/write.ts";
import type { Decision } from "./decision.ts";
import { asInFile, following, withMembersOf } from "./following.ts";
import { asFirstRecorded } from "./ledger.ts";

export interface Imported {
  added: string[];
  /** Records that now say what their files say. */
  updated: { id: string; members: string[] }[];
  unchanged: string[];
  /** What was skipped, because it was purged. */
  purged: { id: string; path?: string }[];
  /** What the ledger holds with other content, and keeps. */
  conflicts: { id: string; members: string[]; path?: string }[];
}

/** A JSON ledger, or ADR files. */
export type Incoming =
  | { decisions: readonly Decision[]; members: Readonly<Record<string, unknown>> }
  | { adrs: readonly IdentifiedAdr[]; members: Readonly<Record<string, unknown>>; tools: AdrTools };

export interface ImportOptions {
  /** The ledger as an export gives it, with ratifications that are not written into it yet. */
  answered?: readonly Decision[];
  /** Settles each conflict in favour of what comes in. */
  overwrite?: boolean;
  isPurged?(decision: Decision): boolean;
}

/** Stands in a conflict for the ledger's own members, such as `schema_version`. */
const TOP_LEVEL = "(top level)";

/** A member that is null says the same as one that is absent. Where a record came from is not what it says. */
function differingMembers(a: Decision, b: Decision): string[] {
  const left = new Map(Object.entries(a));
  const right = new Map(Object.entries(b));
  return [...new Set([...left.keys(), ...right.keys()])].filter((member) =>
    !ORIGIN_MEMBERS.includes(member) && !sameJson(left.get(member) ?? null, right.get(member) ?? null)
  );
}

/** None when `decision` says what one of the versions says; with `markdown`, as far as an ADR file can. */
export function differences(
  versions: readonly Decision[],
  decision: Decision,
  markdown?: Markdown,
): string[] {
  if (versions.some((version) => differingMembers(version, decision).length === 0)) return [];
  const exported = markdown === undefined
    ? []
    : versions.map((version) => parseAdr("exported.md", madrText(version), markdown)?.decision ?? version);
  return [...versions, ...exported].map((version) => differingMembers(version, decision))
    .reduce((fewest, members) => members.length < fewest.length ? members : fewest);
}

/** `next` is the record to keep. In a conflict, it is the one that overwriting would keep. */
interface Comparison {
  next: Decision;
  conflict?: string[];
}

function compare(stored: Decision, answered: Decision, decision: Decision, markdown?: Markdown): Comparison {
  const members = differences([stored, asFirstRecorded(stored), answered], decision, markdown);
  return members.length === 0 ? { next: stored } : { next: decision, conflict: members };
}

function compareAdr(stored: Decision, answered: Decision, adr: IdentifiedAdr, tools: AdrTools): Comparison {
  const { decision, isEdited } = adr;
  if (isEdited === undefined) {
    const isFileUnchanged = stored.source_digest === decision.source_digest;
    const next = isFileUnchanged
      ? withMembersOf(stored, decision, ORIGIN_MEMBERS)
      : following(stored, answered, adr, tools.hash);
    if (next !== undefined) return { next };
    const { conflict } = compare(stored, answered, decision, tools.markdown);
    return conflict ? { next: asInFile(stored, decision), conflict } : { next: stored };
  }
  // An export holds the rest of the record too, so it shows whether the ledger has moved on since.
  const comparison = compare(stored, answered, decision, tools.markdown);
  const { conflict } = comparison;
  const isLedgerAsExported = stored.former_status === undefined && stored.ratification === undefined &&
    stored.source_digest === decision.source_digest &&
    conflict?.every((member) => SHOWN_MEMBERS.includes(member));
  return isEdited && isLedgerAsExported ? { next: withMembersOf(stored, decision, conflict!) } : comparison;
}

export function importInto(
  ledger: CollectionContent<Decision>,
  incoming: Incoming,
  { answered = [], overwrite = false, isPurged }: ImportOptions = {},
): { ledger: CollectionContent<Decision>; imported: Imported } {
  const byId = new Map(ledger.records.map((decision) => [decision.id, decision]));
  const answeredById = new Map(answered.map((decision) => [decision.id, decision]));
  const imported: Imported = { added: [], updated: [], unchanged: [], purged: [], conflicts: [] };
  const seen = new Set<string>();

  function take(
    decision: Decision,
    path: string | undefined,
    against: (stored: Decision, answered: Decision) => Comparison,
  ) {
    const { id } = decision;
    if (isPurged?.(decision)) return void imported.purged.push({ id, path });
    const stored = byId.get(id);
    const isRepeat = seen.has(id);
    seen.add(id);
    if (stored === undefined) {
      byId.set(id, decision);
      return void imported.added.push(id);
    }
    const { next, conflict } = against(stored, answeredById.get(id) ?? stored);
    const members = differingMembers(stored, next);
    // Of two files that disagree about one record, neither may undo the other.
    if ((conflict && !overwrite) || (isRepeat && members.length > 0)) {
      return void imported.conflicts.push({ id, members: conflict ?? members, path });
    }
    if (!sameJson(stored, next)) byId.set(id, next);
    if (members.length > 0) imported.updated.push({ id, members });
    else imported.unchanged.push(id);
  }

  if ("adrs" in incoming) {
    for (const adr of incoming.adrs) {
      take(adr.decision, adr.path, (...both) => compareAdr(...both, adr, incoming.tools));
    }
  } else for (const each of incoming.decisions) take(each, undefined, (...both) => compare(...both, each));
  const { members } = incoming;
  const merged = overwrite ? { ...ledger.members, ...members } : { ...members, ...ledger.members };
  const kept = Object.keys(members).filter((member) => !sameJson(members[member], merged[member]));
  if (kept.length > 0) imported.conflicts.push({ id: TOP_LEVEL, members: kept });
  return { ledger: { records: [...byId.values()], members: merged }, imported };
}
