// The ledger's side of amendments. idd keeps what people and agents do to a decision, such as `idd retire`, apart from
// the decision's own record. This file shows entries in that light, and sends a replacement there when it has to wait.
import type { Amended, Context, Decision } from "../../../lib/api.ts";
import { currentStateOf, type LedgerLookup } from "./current_state.ts";
import { isInForce, isUndecided, type LedgerEntry, withoutUndefined } from "./entry.ts";
import { isUnconfirmed } from "./listing.ts";

export type AmendedEntry = LedgerEntry & Amended;

function withAmendments(entry: LedgerEntry, decision: Decision): AmendedEntry {
  const { ended, reworded, confirmedBy, disputes, proposals, paths } = decision;
  const amended: AmendedEntry = { ...entry, paths, ended, reworded, confirmedBy, disputes, proposals };
  if (confirmedBy && isUndecided(entry)) amended.status = "accepted";
  if (reworded) {
    amended.title = decision.title;
    amended.decision = reworded.text;
  }
  if (ended) amended.status = ended.successor ? "superseded" : "retired";
  if (ended?.successor) amended.superseded_by = ended.successor;
  return withoutUndefined(amended);
}

/** Returns the entries as amendments leave them. The result is for showing, and is never stored. */
export async function amendedEntries(
  context: Context,
  entries: readonly LedgerEntry[],
): Promise<AmendedEntry[]> {
  const decisions = new Map((await context.questions.amended()).map((decision) => [decision.id, decision]));
  return entries.map((entry) => {
    const decision = decisions.get(entry.id);
    return decision === undefined ? entry : withAmendments(entry, decision);
  });
}

/**
 * Says whether an amendment, and not the ledger, must record that `successor` replaces `stored`. A person's decision
 * stays in force until a person agrees, so neither an agent nor an entry that is merely proposed can end it.
 */
export async function needsAmendment(
  context: Context,
  stored: LedgerEntry,
  successor: LedgerEntry,
  lookup: LedgerLookup,
): Promise<boolean> {
  const old = currentStateOf(stored, lookup);
  if (!isInForce(old)) return false;
  const amended = await context.questions.amended();
  const own = amended.find(({ id }) => id === old.id);
  const isPersons = own?.confirmedBy !== undefined || !isUnconfirmed(old, lookup);
  if (own?.ended) return own.ended.successor !== undefined;
  if (isPersons && (context.actor.kind === "agent" || isUndecided(successor))) return true;
  // An earlier decision has ended because this one was confirmed, which must not be forgotten.
  return amended.some(({ ended }) => ended?.successor === old.id);
}

/** Records the replacement as an amendment. Returns true if it is only a proposal. */
export async function replaceByAmendment(context: Context, id: string, successor: LedgerEntry) {
  const request = {
    id,
    action: "replace",
    successor: successor.id,
    propose: isUndecided(successor),
  } as const;
  const { results, ...publication } = await context.questions.amend([request]);
  const isProposal = results[0]!.outcome === "proposed";
  if (isProposal) {
    context.progress(`${id} is a person's decision, and stays in force until a person agrees to replace it`);
  }
  return { isProposal, publication };
}
