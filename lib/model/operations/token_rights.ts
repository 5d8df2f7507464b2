// The one rule for what an agent with a team server's token may record, whichever route it comes by.
//
// It may ask, comment, withdraw, wait, take, finish, add unconfirmed ledger entries and propose. It may not speak for a
// person, edit records as it likes, or interfere with what a live agent of another token or clone holds. Nothing that
// it says about itself is trusted: the actor is set here, its sessions get the token's name, and ids are recomputed.
import { Refusal } from "../../errors.ts";
import { REVIEW_KEY_PREFIX } from "../amendments/amendment.ts";
import { sameJson } from "../format/json.ts";
import { deltaBetween } from "../merge/delta.ts";
import { author } from "../records/activity.ts";
import { digestOf, questionId, shortId } from "../records/ids.ts";
import { itemIdOfKey } from "../records/items.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Author, Records } from "../records/types.ts";
import { threadOf } from "./comments.ts";
import { latestRevision } from "./corrections.ts";
import { inboxItems } from "./inbox.ts";
import type { Action, Operation } from "./operations.ts";
import { admitEdit, forbidden } from "./token_edits.ts";

const MAX_SESSION_LENGTH = 128;
/** A session's name of this length fits behind the longest name of a token. A longer one is recorded as its hash. */
export const MAX_WHOLE_SESSION_LENGTH = 95;
/** The answer to a question with such a key confirms or ends a decision, whatever the question's words are. */
const VERDICT_KEY_PREFIXES = ["ratify/", REVIEW_KEY_PREFIX];
/** An operation keeps its own time, so that sending it again changes nothing. That may be this far ahead. */
const MAX_CLOCK_AHEAD_MS = 15 * 60_000;

/** The token that an agent has shown, and what the server knows of the repository's agents. */
export interface TokenHolder {
  id: string;
  name: string;
  isAlive(session: string): boolean;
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

/** Returns the id under which a token's operation is recorded, so that it can never be taken for another's. */
export function recordedOperationId(token: Pick<TokenHolder, "id">, sentId: string): string {
  return digestOf(token.id, sentId).slice(0, 16);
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

function refuseFutureTime(time: string): void {
  if (Date.parse(time) < Date.now() + MAX_CLOCK_AHEAD_MS) return;
  throw new Refusal("the operation's time is in the future", {
    code: "invalid-input",
    hint: "Set the clock of the agent's machine.",
  });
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
    const { replaces } = operation;
    if (replaces !== undefined) {
      refuseIfHeldByOther(token, records, replaces, "replace");
      const isDecided = questionsById(records).has(replaces) &&
        ["answered", "conflict"].includes(States.of(records).state(replaces));
      if (isDecided) {
        throw forbidden("replace an answered question", "Ask it as a new question, and say why.");
      }
    }
    const asksForVerdict = operation.questions.some(({ key }) =>
      VERDICT_KEY_PREFIXES.some((prefix) => key?.startsWith(prefix))
    );
    if (asksForVerdict) {
      throw forbidden("ask for a ratification or a review", "Ask it as an ordinary question.");
    }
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
    // Finishing an answer also finishes a revision that confirms it, and ends the claim on that.
    refuseIfHeldByOther(token, records, latestRevision(records, operation.item), "finish");
    return operation;
  },
  "edit"({ delta: sent, id, actor, time }, token, records) {
    const delta = admitEdit(sent, records, (claimed) => authorFor(token, claimed));
    return delta && { kind: "edit", id, actor, time, delta };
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
  refuseFutureTime(sent.time);
  const id = recordedOperationId(token, sent.id);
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
    if (claim !== undefined) refuseFutureTime(claim.claimedAt);
    refuseIfHeldByOther(token, before, itemIdOfKey(key), "take");
  }
}
