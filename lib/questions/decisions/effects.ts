// Turns a request, such as "retire this decision", into the effects to record, or refuses it. This is where an agent's
// request becomes a proposal: a person's decision stays in force, with all its files, until a person agrees.
import { Refusal } from "../../errors.ts";
import type { AmendedDecisions, DecisionHistory } from "../../memory/amendments/amended_decisions.ts";
import type { Amendment, AmendmentAction, Effect } from "../../model/amendments/amendment.ts";
import { endingText, reportAmendment } from "../../model/amendments/amendment_text.ts";
import { shortId } from "../../model/records/ids.ts";

/** What can be asked for. `accept` and `decline` answer an agent's proposal. */
export const AMEND_ACTIONS = [
  "scope",
  "retire",
  "restore",
  "change",
  "dispute",
  "keep",
  "accept",
  "decline",
] as const;

export interface AmendRequest {
  /** The decision's id, or a short form of it. */
  id: string;
  action: typeof AMEND_ACTIONS[number] | "replace";
  /** For `replace`: the whole id of the decision or open question that takes over. */
  successor?: string;
  /** For `replace`: make it a proposal, even if a person asks for it. */
  propose?: boolean;
  note?: string;
  /** For `scope`: files, folders or globs, from the top of the repository. */
  paths?: readonly string[];
  /** For `change`: the decision in its new words. */
  text?: string;
  /** For `accept` and `decline`: the proposal's id. `accept` needs it if there are several. */
  proposal?: string;
  /** The ids of the amendments that the person was shown. By default, those that this clone holds. */
  saw?: readonly string[];
}

/** A decision, and who wants to amend it. */
export interface Subject {
  history: DecisionHistory;
  amended: AmendedDecisions;
  isAgent: boolean;
}

export function isConfirmed({ original, lifecycle }: DecisionHistory): boolean {
  return original.isConfirmed || lifecycle.confirmation !== undefined;
}

/** Returns the ids of the open proposals that have one of these actions, or of all if none is given. */
function proposalIds({ lifecycle }: DecisionHistory, ...actions: AmendmentAction[]): string[] {
  return lifecycle.proposals
    .filter(({ action }) => actions.length === 0 || actions.includes(action))
    .map(({ id }) => id);
}

function isProposed({ lifecycle }: DecisionHistory, isSame: (proposal: Amendment) => boolean): boolean {
  return lifecycle.proposals.some(isSame);
}

function haveSameMembers(a: readonly string[], b: readonly string[]): boolean {
  return a.every((each) => b.includes(each)) && b.every((each) => a.includes(each));
}

function scopeEffect({ history, amended, isAgent }: Subject, request: AmendRequest): Effect | undefined {
  const { paths = [], note } = request;
  if (paths.length === 0) {
    throw new Refusal("give at least one file, folder or glob", { code: "invalid-input" });
  }
  const current = amended.decisionOf(history).paths ?? [];
  const effect: Effect = { action: "scope", paths, note, settles: proposalIds(history, "scope") };
  const wasSetByPerson = history.log.some(({ action, from }) => action === "scope" && from === "person");
  if (!isAgent || !(isConfirmed(history) || wasSetByPerson)) {
    const isRepeat = history.lifecycle.scopes.some(({ widens }) => !widens) &&
      haveSameMembers(paths, current);
    return isRepeat && effect.settles!.length === 0 ? undefined : effect;
  }

  if (haveSameMembers(paths, current)) return undefined;
  const isKept = (old: string) => paths.some((path) => path === "." || `${old}/`.startsWith(`${path}/`));
  if (current.every(isKept)) return { action: "scope", paths, note, widens: true };
  const isRepeat = isProposed(history, (proposal) => haveSameMembers(proposal.paths ?? [], paths));
  return isRepeat ? undefined : { ...effect, proposed: true };
}

function retireEffect({ history, isAgent }: Subject, note?: string): Effect | undefined {
  if (history.lifecycle.ending) return undefined;
  if (!isAgent || !isConfirmed(history)) return { action: "retire", note, settles: proposalIds(history) };
  if (isProposed(history, (proposal) => proposal.action === "retire" && proposal.note === note)) {
    return undefined;
  }
  return { action: "retire", note, proposed: true, settles: proposalIds(history, "retire") };
}

function replaceEffect({ history, amended, isAgent }: Subject, request: AmendRequest): Effect | undefined {
  const { successor = "", propose, note } = request;
  const id = shortId(history.recorded.id);
  const next = amended.historyOf(successor);
  const { ending } = history.lifecycle;
  if (ending && next && amended.historyOf(ending.successor ?? "")?.recorded.id === next.recorded.id) {
    return undefined;
  }
  if (ending) {
    throw new Refusal(`${id} is no longer in force. ${endingText(reportAmendment(ending))}`, {
      code: "superseded",
    });
  }
  if (next?.recorded.id === history.recorded.id) throw new Refusal(`${id} cannot replace itself`);
  if (next === undefined || next.lifecycle.ending) {
    throw new Refusal(`${shortId(successor)} is not in force, so it cannot take the place of ${id}`);
  }
  if (!propose && !(isAgent && isConfirmed(history))) {
    return { action: "replace", successor, note, settles: proposalIds(history) };
  }
  if (isProposed(history, (proposal) => proposal.successor === successor)) return undefined;
  return {
    action: "replace",
    successor,
    note,
    proposed: true,
    awaitsSuccessor: !isConfirmed(next) || undefined,
  };
}

function restoreEffect({ history, isAgent }: Subject, note?: string): Effect | undefined {
  const { ending, disputes } = history.lifecycle;
  if (ending === undefined) {
    if (!isAgent && disputes.some(({ action }) => action === "retire")) return { action: "restore", note };
    // All that is left to undo is a proposal to retire it.
    const settles = proposalIds(history, "retire");
    return settles.length === 0 ? undefined : { action: "decline", note, settles };
  }
  const needsPerson = isAgent && (ending.from === "person" || isConfirmed(history));
  if (!needsPerson) return { action: "restore", note, settles: [ending.id, ...proposalIds(history)] };
  return proposalIds(history).length > 0 ? undefined : { action: "restore", note, proposed: true };
}

function changeEffect({ history }: Subject, { text, note }: AmendRequest): Effect | undefined {
  const { id, kind } = history.recorded.decision;
  if (kind === "question") {
    throw new Refusal(`${shortId(id)} is the answer to a question, and is changed by answering again`, {
      hint: `Run \`idd reply ${shortId(id)} --change\`.`,
    });
  }
  if (text === undefined) {
    throw new Refusal("a change needs the decision's new words", { code: "invalid-input" });
  }
  const { change, disputes } = history.lifecycle;
  if (change?.text === text && change.note === note && disputes.length === 0) return undefined;
  return { action: "change", text, note, settles: proposalIds(history, "retire", "replace") };
}

function disputeEffect({ history }: Subject, note?: string): Effect | undefined {
  if (note === undefined) {
    throw new Refusal("a dispute needs a note that says why", { code: "invalid-input" });
  }
  return history.lifecycle.disputes.some((each) => each.note === note)
    ? undefined
    : { action: "dispute", note };
}

/** `evidence` is that of the findings which `idd review` has for the decision now. */
export function keepEffect(history: DecisionHistory, evidence: readonly string[], note?: string): Effect {
  return {
    action: "keep",
    note,
    evidence,
    confirms: history.original.wordsHash,
    settles: proposalIds(history),
  };
}

/** Returns a person's own amendment that does what an agent proposed. */
export function acceptEffect({ id, action, paths, successor }: Amendment, note?: string): Effect {
  return { action, paths, successor, note, settles: [id] };
}

function chosenProposals({ lifecycle, recorded }: DecisionHistory, request: AmendRequest): Amendment[] {
  const { action, proposal = "", saw } = request;
  const chosen = lifecycle.proposals.filter(({ id }) =>
    id.startsWith(proposal) && (saw?.includes(id) ?? true)
  );
  if (chosen.length === 0) {
    throw new Refusal(`${shortId(recorded.id)} has no such proposal`, {
      hint: "Somebody may have answered it just now. Run `idd review` for the open ones.",
    });
  }
  if (action === "accept" && chosen.length > 1) {
    const listed = chosen.map((each) => `${each.id} (${each.action})`).join(", ");
    throw new Refusal(`${shortId(recorded.id)} has ${chosen.length} proposals: ${listed}`, {
      code: "ambiguous-id",
      hint: "Name the one to accept with --proposal.",
    });
  }
  return chosen;
}

/** Returns undefined if the decision is already as the request wants it. */
export function effectOf(
  subject: Subject,
  request: AmendRequest,
  evidence: readonly string[],
): Effect | undefined {
  const { history } = subject;
  const { action, note } = request;
  const needsForce = ["scope", "change", "dispute", "keep"].includes(action);
  if (needsForce && history.lifecycle.ending) {
    const id = shortId(history.recorded.id);
    throw new Refusal(`${id} is no longer in force`, {
      code: "retired",
      hint: `Run \`idd retire ${id} --undo\` to put it back.`,
    });
  }
  switch (action) {
    case "scope":
      return scopeEffect(subject, request);
    case "retire":
      return retireEffect(subject, note);
    case "replace":
      return replaceEffect(subject, request);
    case "restore":
      return restoreEffect(subject, note);
    case "change":
      return changeEffect(subject, request);
    case "dispute":
      return disputeEffect(subject, note);
    case "keep":
      return keepEffect(history, evidence, note);
    case "accept":
      return acceptEffect(chosenProposals(history, request)[0]!, note);
    case "decline":
      return { action, note, settles: chosenProposals(history, request).map(({ id }) => id) };
  }
}
