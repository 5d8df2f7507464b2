// Works out what a decision's amendments add up to. The result does not depend on the order in which they arrived.
//
// An amendment overrides only those that its author knew of. Where two people acted without knowing of each other,
// nothing is lost: the decision governs the files that either gave it, and any disagreement leaves it in force and
// disputed, until somebody who has seen both sides settles it.
import type { Amendment, AmendmentAction } from "./amendment.ts";

/** What the rules need to know about the decision as it was first recorded. */
export interface Original {
  /** Whether a person made or confirmed it. */
  isConfirmed: boolean;
  /** A hash of its words, to compare with `confirms`. */
  wordsHash: string;
  /** When it was made, or last corrected. */
  time?: string;
}

export interface Lifecycle {
  /** The retirement or replacement that has ended the decision. */
  ending?: Amendment;
  /** The amendments that set its files. There are several if they were made at the same time. */
  scopes: Amendment[];
  /** The amendment that gave it its present words. */
  change?: Amendment;
  /** The amendment by which a person last vouched for its present words. */
  confirmation?: Amendment;
  /** People's objections that nobody has settled. */
  disputes: Amendment[];
  /** The proposals that wait for a person. */
  proposals: Amendment[];
}

/** Says whether a successor is a person's decision, still awaits one, or was withdrawn or rejected. */
export type SuccessorState = (id: string) => "confirmed" | "unconfirmed" | "gone";

export function isEnding({ action }: Pick<Amendment, "action">): boolean {
  return action === "retire" || action === "replace";
}

function withAction(amendments: readonly Amendment[], ...actions: AmendmentAction[]): Amendment[] {
  return amendments.filter(({ action }) => actions.includes(action));
}

/** Returns the amendments that none of `overriding` knew of. */
function unseenBy(overriding: readonly Amendment[], amendments: readonly Amendment[]): Amendment[] {
  const seen = new Set(overriding.flatMap(({ saw }) => saw));
  return amendments.filter(({ id }) => !seen.has(id));
}

function latestOf(amendments: readonly Amendment[]): Amendment[] {
  return unseenBy(amendments, amendments);
}

function areConcurrent(a: Amendment, b: Amendment): boolean {
  return !a.saw.includes(b.id) && !b.saw.includes(a.id);
}

/** Sorts by time, and by id where times are equal, so that every clone has the same order. */
export function oldestFirst(amendments: readonly Amendment[]): Amendment[] {
  return amendments.toSorted((a, b) => Date.parse(a.time) - Date.parse(b.time) || (a.id < b.id ? -1 : 1));
}

/** A change lapses when a person later corrects the answer that the decision came from. */
function currentChanges(log: readonly Amendment[], original: Original): Amendment[] {
  const isOutdated = ({ time }: Amendment) => Date.parse(time) < Date.parse(original.time ?? "");
  return withAction(log, "change").filter((change) => change.from === "person" && !isOutdated(change));
}

/** Returns the amendment by which a person last vouched for the decision's present words. */
export function confirmationOf(log: readonly Amendment[], original: Original): Amendment | undefined {
  const keeps = withAction(log, "keep").filter(({ from, confirms }) =>
    from === "person" && confirms === original.wordsHash
  );
  return currentChanges(log, original).at(-1) ?? keeps.at(-1);
}

/**
 * An agent may end or narrow a decision that no person has made. But a person may have confirmed it in another clone
 * meanwhile, so this is judged again each time.
 */
function needsPerson(amendment: Amendment, log: readonly Amendment[], isConfirmed: boolean): boolean {
  if (amendment.proposed) return true;
  if (amendment.from === "person" || amendment.widens) return false;
  if (isEnding(amendment)) return isConfirmed;
  if (amendment.action !== "scope" && amendment.action !== "restore") return false;
  return log.some((other) => other.from === "person" && areConcurrent(amendment, other));
}

/** Divides the amendments into those that count and the open proposals. Declined proposals are in neither. */
function divide(
  log: readonly Amendment[],
  isConfirmed: boolean,
  successorState: SuccessorState,
): { effective: Amendment[]; proposals: Amendment[] } {
  const settled = new Set(log.flatMap(({ settles = [] }) => settles));
  const effective: Amendment[] = [];
  const proposals: Amendment[] = [];
  for (const amendment of log) {
    if (!needsPerson(amendment, log, isConfirmed)) {
      effective.push(amendment);
      continue;
    }
    const successor = amendment.successor === undefined ? undefined : successorState(amendment.successor);
    if (settled.has(amendment.id) || successor === "gone") continue;
    if (amendment.awaitsSuccessor && successor === "confirmed") effective.push(amendment);
    else proposals.push(amendment);
  }
  return { effective, proposals };
}

/** `log` holds the amendments of one decision, the oldest first. */
export function lifecycleOf(
  log: readonly Amendment[],
  original: Original,
  successorState: SuccessorState,
): Lifecycle {
  const confirmation = confirmationOf(log, original);
  const isConfirmed = original.isConfirmed || confirmation !== undefined;
  const { effective, proposals } = divide(log, isConfirmed, successorState);

  const verdicts = latestOf(withAction(effective, "retire", "replace", "restore", "keep", "change"));
  const endings = verdicts.filter(isEnding);
  const hasEnded = endings.length > 0 && endings.length === verdicts.length;

  const [change, ...otherChanges] = latestOf(currentChanges(effective, original));
  const rivalChanges = otherChanges.filter(({ text }) => text !== change!.text);
  const objections = [...rivalChanges, ...withAction(effective, "dispute")];
  const disputes = [...endings, ...unseenBy(withAction(effective, "keep", "change"), objections)];

  return {
    ending: hasEnded ? endings[0] : undefined,
    scopes: latestOf(withAction(effective, "scope")),
    change,
    confirmation: change ?? confirmation,
    disputes: hasEnded ? [] : disputes,
    // Once a decision has ended, only a proposal to restore it still matters.
    proposals: proposals.filter(({ action }) => (action === "restore") === hasEnded),
  };
}
