// The part of the rule in token_rights.ts that concerns edits. A token's edit may only add records to one of two
// collections: unconfirmed entries to the ledger, or proposals to the amendments.
import { Refusal } from "../../errors.ts";
import { type Amendment, AMENDMENTS, amendmentsIn } from "../amendments/amendment.ts";
import { contentOfCollection, withEntry } from "../format/files.ts";
import { isObject, sameJson } from "../format/json.ts";
import { type Delta, deltaBetween } from "../merge/delta.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Author, CollectionRecord, Records } from "../records/types.ts";

const LEDGER = "decisions";
const NEW_LEDGER_MEMBERS = { schema_version: "0.1" };
/** The ledger's word for a decision that an agent made. */
const DECIDED_BY_AGENT = "autonomous";
/**
 * The members of a ledger entry that an agent adds by itself. Others, such as `ratification` and `question`, would
 * credit it to a person, or put it in the place of a person's decision.
 */
const AGENTS_ENTRY_MEMBERS = [
  "id",
  "title",
  "summary",
  "status",
  "context",
  "decision",
  "rationale",
  "options",
  "consequences",
  "paths",
  "sources",
  "links",
  "linked_ids",
  "code_branch",
  "decided_by",
  "reported_by",
  "autonomy_tier",
  "created_at",
  "created_from_session",
  "created_by_agent",
  "owner_agent",
];
/** The form of the ids that idd gives entries. Under another id, an entry could hide a question's answer or an ADR. */
const GENERATED_ENTRY_ID = /^DEC-\d{8}-[0-9a-f]{12}$/;
const AGENTS_AMENDMENTS = ["scope", "retire", "restore", "replace", "decline"];

export function forbidden(what: string, hint?: string): Refusal {
  return new Refusal(`an agent's token cannot ${what}`, { code: "forbidden", hint });
}

function recordsIn(side: Delta["after"], name: string): unknown {
  const collection = side[name];
  return isObject(collection) ? collection[name] : [];
}

function admitLedgerEntry(entry: CollectionRecord): CollectionRecord {
  const isAgentsOwn = entry.decided_by === DECIDED_BY_AGENT &&
    Object.keys(entry).every((member) => AGENTS_ENTRY_MEMBERS.includes(member));
  if (!isAgentsOwn) {
    const hint = "Record it as your own. An answered question is on record already.";
    throw forbidden("record a decision in a person's name", hint);
  }
  if (!GENERATED_ENTRY_ID.test(entry.id)) {
    throw forbidden("choose a decision's id", "Record it without one, and idd gives it an id.");
  }
  return entry;
}

/** Whether no person can have decided this yet, so that one who does so later also sees what it would replace. */
function isUndecided(records: Records, id: string): boolean {
  if (questionsById(records).has(id)) return States.of(records).state(id) === "open";
  const entries = contentOfCollection(LEDGER, records.collections.get(LEDGER)).records;
  const entry = entries.find((each) => each.id === id);
  // An entry that has been put to a person may have been ratified, and stays an agent's even then.
  const isAgents = entry?.decided_by === DECIDED_BY_AGENT && entry.ratification === undefined &&
    entry.question === undefined;
  return isAgents &&
    !amendmentsIn(records).some(({ decision, from }) => decision === id && from === "person");
}

/** lifecycle.ts judges by itself whether an agent's ending needs a person. For these two it would trust the sender. */
export function isAlwaysProposed({ action }: Pick<Amendment, "action">): boolean {
  return action === "scope" || action === "restore";
}

function admitAmendment(sent: Amendment, by: Author, records: Records): CollectionRecord {
  const { id, decision, source, action, note, paths, successor, time, saw } = sent;
  if (!AGENTS_AMENDMENTS.includes(action)) throw forbidden("confirm, change or dispute a decision");
  const ownIds = amendmentsIn(records).filter((each) => each.by.id === by.id).map((each) => each.id);
  const isProposal = sent.proposed === true || isAlwaysProposed(sent);
  const awaitsSuccessor = action === "replace" && sent.awaitsSuccessor === true &&
    isUndecided(records, successor!);
  const amendment: Amendment = {
    id,
    decision,
    source,
    action,
    note,
    paths,
    successor,
    proposed: isProposal || undefined,
    awaitsSuccessor: awaitsSuccessor || undefined,
    settles: sent.settles?.filter((each) => ownIds.includes(each)),
    from: "agent",
    by,
    time,
    saw,
  };
  // This drops the members that are undefined.
  return JSON.parse(JSON.stringify(amendment));
}

/**
 * Returns a delta that adds the sent one's new records and does nothing else, or undefined if they are there already.
 * `authorFor` gives the author that the server records in place of one that the agent names.
 */
export function admitEdit(
  sent: Delta,
  records: Records,
  authorFor: (claimed: Author) => Author,
): Delta | undefined {
  const [name = "", ...otherNames] = Object.keys(sent.after);
  const offered = recordsIn(sent.after, name);
  const onlyAdds = otherNames.length === 0 && sameJson(recordsIn(sent.before, name), []);
  if (![LEDGER, AMENDMENTS].includes(name) || !onlyAdds || !Array.isArray(offered)) {
    throw forbidden("edit records", "It can add entries to the ledger, and propose changes to decisions.");
  }
  const admitted = offered.map((record) =>
    name === LEDGER ? admitLedgerEntry(record) : admitAmendment(record, authorFor(record.by), records)
  );

  const stored = records.collections.get(name);
  const known = contentOfCollection(name, stored).records;
  const knownIds = new Set(known.map(({ id }) => id));
  const added = admitted.filter(({ id }) => !knownIds.has(id));
  if (added.length === 0) return undefined;
  const members = stored ?? (name === LEDGER ? NEW_LEDGER_MEMBERS : {});
  const collections = withEntry(records.collections, name, { ...members, [name]: [...known, ...added] });
  return deltaBetween(records, { ...records, collections });
}
