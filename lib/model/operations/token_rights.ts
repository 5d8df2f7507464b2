// The one rule for what an agent with a team server's token may record, whichever route it comes by.
//
// It may ask, comment, withdraw, wait, take, finish and add unconfirmed ledger entries. It may not speak for a person,
// edit records as it likes, or interfere with what belongs to a live agent that is not of the same token. Nothing that
// it says about itself is trusted: the actor is set here, its sessions get the token's name, and ids are recomputed.
import { Refusal } from "../../errors.ts";
import { contentOfCollection, withEntry } from "../format/files.ts";
import { isObject, sameJson } from "../format/json.ts";
import { type Delta, deltaBetween } from "../merge/delta.ts";
import { author } from "../records/activity.ts";
import { digestOf, questionId, shortId } from "../records/ids.ts";
import { itemIdOfKey } from "../records/items.ts";
import type { Author, CollectionRecord, Records } from "../records/types.ts";
import { threadOf } from "./comments.ts";
import { inboxItems } from "./inbox.ts";
import type { Action, Operation } from "./operations.ts";

const LEDGER = "decisions";
const NEW_LEDGER_MEMBERS = { schema_version: "0.1" };
/** The ledger's word for a decision that an agent made. */
const DECIDED_BY_AGENT = "autonomous";
/** These members of a ledger entry would credit it to a person, or end another entry. */
const RESERVED_ENTRY_MEMBERS = ["answered_by", "user_words", "supersedes"];
const MAX_SESSION_LENGTH = 128;
/** An operation keeps its own time, so that sending it again changes nothing. That may be this far ahead. */
const MAX_CLOCK_AHEAD_MS = 15 * 60_000;

/** The token that an agent has shown, and what the server knows of the repository's agents. */
export interface TokenHolder {
  id: string;
  name: string;
  isAlive(session: string): boolean;
}

function forbidden(what: string, hint?: string): Refusal {
  return new Refusal(`an agent's token cannot ${what}`, { code: "forbidden", hint });
}

function isOwnSession({ name }: Pick<TokenHolder, "name">, session: string): boolean {
  return session.startsWith(`${name}:`);
}

/** Returns the name by which a token's session is recorded, such as `claude-web:1f3a`. It can be applied twice. */
export function tokenSession(token: Pick<TokenHolder, "name">, session: string): string {
  if (isOwnSession(token, session)) return session;
  const prefixed = `${token.name}:${session}`;
  return prefixed.length <= MAX_SESSION_LENGTH ? prefixed : `${token.name}:${digestOf(session)}`;
}

function authorFor(token: TokenHolder, { session, clientSession, tool, branch }: Author): Author {
  return author({
    session: session && tokenSession(token, session),
    clientSession: clientSession && tokenSession(token, clientSession),
    tool,
    user: token.name,
    id: token.id,
    issuer: "token",
    branch,
  });
}

/** Returns the sessions that hold an item: the one that has claimed it, or else its asker and those that wait for it. */
function holdersOf(records: Records, id: string): string[] {
  const item = inboxItems(records, undefined).find((each) => each.id === id);
  if (item?.owner) return [item.owner];
  const { askedBy = item?.askedBy, waiting = {} } = records.activity.get(id) ?? {};
  return [askedBy?.session, askedBy?.clientSession, ...Object.keys(waiting)].filter((each) =>
    each !== undefined
  );
}

function refuseIfHeldByOther(token: TokenHolder, records: Records, id: string, verb: string): void {
  const holders = holdersOf(records, id);
  const other = holders.find((session) => !isOwnSession(token, session) && token.isAlive(session));
  if (other === undefined) return;
  throw forbidden(`${verb} ${shortId(id)}, which ${other} holds`, "That agent is still at work. Leave it.");
}

/** Returns the entries that an edit adds to the ledger, and refuses an edit that does anything else. */
function addedLedgerEntries(delta: Delta): CollectionRecord[] {
  const entriesOf = (side: unknown) => isObject(side) && isObject(side[LEDGER]) ? side[LEDGER][LEDGER] : [];
  const added = entriesOf(delta?.after);
  const isOnlyLedger = sameJson(Object.keys(delta?.after ?? {}), [LEDGER]);
  if (!isOnlyLedger || !Array.isArray(added) || !sameJson(entriesOf(delta.before), [])) {
    throw forbidden(
      "edit records",
      "It can add entries to the ledger, and ask a person for any other change.",
    );
  }
  for (const entry of added) {
    const isAgentsOwn = isObject(entry) && entry.decided_by === DECIDED_BY_AGENT &&
      RESERVED_ENTRY_MEMBERS.every((member) => entry[member] === undefined);
    if (isAgentsOwn) continue;
    throw forbidden(
      "record a decision in a person's name",
      "Record it as your own. An answered question is on record already.",
    );
  }
  return added;
}

type OperationOf<Kind> = Extract<Operation, { kind: Kind }>;

/** Returns the operation as it may be recorded, or undefined if it has been recorded before. It throws to refuse. */
type Rule<Kind> = (
  operation: OperationOf<Kind>,
  token: TokenHolder,
  records: Records,
) => Operation | undefined;

const never = (what: string) => (): never => {
  throw forbidden(what, "Only a person can. Put it to one with `ask`.");
};

const RULES: { [Kind in Action["kind"]]: Rule<Kind> } = {
  "ask"(operation, token, records) {
    if (operation.replaces !== undefined) refuseIfHeldByOther(token, records, operation.replaces, "replace");
    const { branchHash } = records.page;
    const questions = operation.questions.map((question) => (
      { ...question, branchHash, id: questionId(branchHash, question) }
    ));
    return { ...operation, questions };
  },
  "comment"(operation, _token, records) {
    if (operation.from !== "agent") throw forbidden("comment in a person's name");
    const last = threadOf(records, operation.item).at(-1);
    const isRepeat = last !== undefined && last.by.id === operation.actor.id &&
      last.by.session === operation.actor.session && last.text === operation.text && last.to === operation.to;
    return isRepeat ? undefined : operation;
  },
  "wait": (operation, token) => ({ ...operation, session: tokenSession(token, operation.session) }),
  "withdraw"(operation, token, records) {
    refuseIfHeldByOther(token, records, operation.item, "withdraw");
    return operation;
  },
  "done"(operation, token, records) {
    refuseIfHeldByOther(token, records, operation.item, "finish");
    return operation;
  },
  // The delta is made anew from the server's records, so that it holds nothing but the new entries.
  "edit"({ delta, id, actor, time }, _token, records) {
    const sent = addedLedgerEntries(delta);
    const ledger = records.collections.get(LEDGER);
    const entries = contentOfCollection(LEDGER, ledger).records;
    const knownIds = new Set(entries.map((entry) => entry.id));
    const added = sent.filter((entry) => !knownIds.has(entry.id));
    if (added.length === 0) return undefined;
    const members = ledger ?? NEW_LEDGER_MEMBERS;
    const collections = withEntry(records.collections, LEDGER, {
      ...members,
      [LEDGER]: [...entries, ...added],
    });
    return { kind: "edit", id, actor, time, delta: deltaBetween(records, { ...records, collections }) };
  },
  "reply": never("answer a question"),
  "dismiss": never("withdraw a question in a person's name"),
  "think": never("send a thought or a standing note"),
  "end-note": never("withdraw a standing note"),
};

/**
 * Returns the operation as the server records it for the token, or undefined if it would only repeat an earlier one.
 * Throws a refusal if the token may not perform it. `records` must hold the ledger and what the operation names.
 */
export function admitOperation(sent: Operation, token: TokenHolder, records: Records): Operation | undefined {
  if (!Object.hasOwn(RULES, sent.kind)) throw forbidden("perform an operation of an unknown kind");
  if (!(Date.parse(sent.time) < Date.now() + MAX_CLOCK_AHEAD_MS)) {
    throw new Refusal("the operation's time is in the future", {
      code: "invalid-input",
      hint: "Set the clock of the agent's machine.",
    });
  }
  const id = digestOf(token.id, sent.id).slice(0, 16);
  const rule = RULES[sent.kind] as (operation: Operation, ...rest: [TokenHolder, Records]) => Operation;
  return rule({ ...sent, id, actor: authorFor(token, sent.actor) }, token, records);
}

/** Taking an item is decided on the remote's tip, and is no operation. This throws unless the change is only that. */
export function admitTaking(before: Records, after: Records, token: TokenHolder): void {
  const changedFiles = Object.keys(deltaBetween(before, after).after);
  if (changedFiles.some((name) => name !== "claims")) throw forbidden("edit records");
  for (const key of new Set([...before.claims.keys(), ...after.claims.keys()])) {
    const claim = after.claims.get(key);
    if (sameJson(claim, before.claims.get(key))) continue;
    if (claim !== undefined && !isOwnSession(token, claim.sessionId)) {
      throw forbidden("take an item for another's session");
    }
    refuseIfHeldByOther(token, before, itemIdOfKey(key), "take");
  }
}
