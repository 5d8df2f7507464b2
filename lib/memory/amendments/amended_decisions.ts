// Applies amendments to decisions of every kind. It takes the decision index as the records themselves make it, and
// gives a newer entry for each decision that amendments affect. index/update.ts adds those entries to the index.
import type { Amendment } from "../../model/amendments/amendment.ts";
import { type Amended, authorName, reportAmendment } from "../../model/amendments/amendment_text.ts";
import {
  confirmationOf,
  type Lifecycle,
  lifecycleOf,
  oldestFirst,
  type Original,
  type SuccessorState,
} from "../../model/amendments/lifecycle.ts";
import type { Decision } from "../decisions/decision.ts";
import { type DecisionEntry, entriesInForce } from "../decisions/entry.ts";
import { describeDecision, type LazyEntry } from "../decisions/lazy_entry.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import { hashKey, idKey } from "../index/keys.ts";

/** An entry whose record says that the decision is in force. Amendments may say otherwise. */
type RecordedEntry = DecisionEntry & { decision: Decision };

/** A decision, and all that has been done to it. */
export interface DecisionHistory {
  recorded: RecordedEntry;
  original: Original;
  /** Its amendments, the oldest first. */
  log: readonly Amendment[];
  lifecycle: Lifecycle;
}

/** An amended entry counts over every other version of its decision. */
const AMENDED_PROGRESS = Number.MAX_SAFE_INTEGER;

function originalOf({ state, title, answer, note, time }: Decision): Original {
  return {
    isConfirmed: state === "decided" || state === "disputed",
    wordsHash: hashKey(JSON.stringify([title, answer, note])).toString(36),
    time,
  };
}

export class AmendedDecisions {
  readonly #recorded: DecisionIndex;
  /** By the id that the decision has now. */
  readonly #logs = new Map<string, Amendment[]>();
  readonly #entries = new Map<string, RecordedEntry | undefined>();
  /** By a successor's id: the decisions that amendments have replaced with it. */
  readonly #predecessors = new Map<string, DecisionHistory[]>();
  #histories: DecisionHistory[] | undefined;

  /** `recorded` is the index without amendments. */
  constructor(recorded: DecisionIndex, amendments: readonly Amendment[]) {
    this.#recorded = recorded;
    for (const amendment of oldestFirst(amendments)) {
      const entry = this.#currentEntry(amendment.decision);
      if (entry === undefined) continue;
      // A record that was made from an answer is the same decision. Any other successor inherits only the files.
      const isSame = entry.id === amendment.decision || entry.decision.question === amendment.decision;
      if (isSame || (amendment.action === "scope" && !amendment.proposed)) {
        this.#logs.set(entry.id, [...this.#logs.get(entry.id) ?? [], amendment]);
      }
    }
    for (const history of this.histories()) {
      const successor = history.lifecycle.ending?.successor;
      const id = successor && this.#currentEntry(successor)?.id;
      if (id) this.#predecessors.set(id, [...this.#predecessors.get(id) ?? [], history]);
    }
  }

  /** Returns the history of the decision with this whole id, or of the record that has taken its place. */
  historyOf(id: string): DecisionHistory | undefined {
    const recorded = this.#currentEntry(id);
    if (recorded === undefined) return undefined;
    const original = originalOf(recorded.decision);
    const log = this.#logs.get(recorded.id) ?? [];
    return { recorded, original, log, lifecycle: lifecycleOf(log, original, this.successorState) };
  }

  /** Returns the history of every decision that has amendments. */
  histories(): DecisionHistory[] {
    this.#histories ??= [...this.#logs.keys()].map((id) => this.historyOf(id)!);
    return this.#histories;
  }

  /** Returns the decisions that this one replaces as soon as a person confirms it. */
  wouldBeReplacedBy(id: string): DecisionHistory[] {
    const awaitsIt = ({ successor = "", awaitsSuccessor }: Amendment) =>
      awaitsSuccessor && this.#currentEntry(successor)?.id === id;
    const proposed = this.histories().filter(({ lifecycle }) => lifecycle.proposals.some(awaitsIt));
    return [...proposed, ...this.claimedBy(id)];
  }

  /** Returns the decisions in force that this one's record says it replaces, where no amendment has said so yet. */
  claimedBy(id: string): DecisionHistory[] {
    const claimedIds = this.#currentEntry(id)?.wouldReplace ?? [];
    return claimedIds.flatMap((claimedId) => {
      const history = this.historyOf(claimedId);
      if (history?.recorded.id !== claimedId || history.lifecycle.ending) return [];
      // A proposal that a person has declined is not made again.
      return history.log.some(({ successor }) => successor === id) ? [] : [history];
    });
  }

  readonly successorState: SuccessorState = (id) => {
    const entry = this.#currentEntry(id);
    if (entry === undefined) return "gone";
    const original = originalOf(entry.decision);
    const log = this.#logs.get(entry.id) ?? [];
    if (original.isConfirmed || confirmationOf(log, original)) return "confirmed";
    // The successor's own successors are left out, so that two proposals which name each other cannot loop.
    return lifecycleOf(log, original, () => "unconfirmed").ending ? "gone" : "unconfirmed";
  };

  /** Returns the decision as its amendments leave it, whether or not it is in force. */
  decisionOf(history: DecisionHistory): Decision {
    const { decision } = history.recorded;
    const { change, confirmation, disputes } = history.lifecycle;
    const amended: Decision = { ...decision, ...amendedFactsOf(history), paths: this.#pathsOf(history) };
    if (confirmation && !history.original.isConfirmed) {
      amended.state = "decided";
      amended.by = `${decision.by ?? "an agent"}, confirmed by ${authorName(confirmation)}`;
      amended.reportedBy = undefined;
    }
    if (disputes.length > 0) amended.state = "disputed";
    return withNotesOfKeeps(change ? withChange(amended, change) : amended, history);
  }

  /** Returns a newer entry for each decision that amendments affect. */
  entries(): LazyEntry[] {
    const ids = new Set([...this.#logs.keys(), ...this.#predecessors.keys()]);
    return [...ids].map((id) => {
      const described = this.#describe(this.historyOf(id)!);
      return { version: JSON.stringify(described.entry), describe: () => described };
    });
  }

  #describe(history: DecisionHistory): ReturnType<LazyEntry["describe"]> {
    const { id, replaces } = history.recorded;
    const { ending, change } = history.lifecycle;
    if (ending) return { entry: { id, replaces, progress: AMENDED_PROGRESS } };
    const entry = { ...history.recorded, progress: AMENDED_PROGRESS, decision: this.decisionOf(history) };
    const predecessors = this.#ancestorsOf(id).map(({ recorded }) => recorded);
    // Whatever cites or names a decision that this one has replaced concerns this one.
    entry.formerIds = [
      ...entry.formerIds ?? [],
      ...predecessors.flatMap((each) => [each.id, ...each.formerIds ?? []]),
    ];
    entry.namedPaths = [history, ...this.#ancestorsOf(id)]
      .flatMap((each) => setsAllFiles(each) ? [] : each.recorded.namedPaths ?? []);
    if (setsAllFiles(history)) {
      entry.namedPaths = undefined;
      entry.implementation = undefined;
    }
    // Ranking still finds the decision by its recorded entry, so only new words need a wording.
    if (change === undefined) return { entry };
    const wording = { title: change.text!, options: [], text: change.note ?? "", paths: [] };
    const { decision } = describeDecision(entry, entry.decision, wording).entry;
    // The session that recorded the former words has not seen these.
    return { entry: { ...entry, decision, sessions: undefined }, wording };
  }

  /** Returns the decisions that amendments have replaced with this one, then those that they replaced, and so on. */
  #ancestorsOf(id: string): DecisionHistory[] {
    const found = new Set(this.#predecessors.get(id));
    // A set's iterator also visits what is added meanwhile, and each member only once, so a cycle ends.
    for (const { recorded } of found) this.#predecessors.get(recorded.id)?.forEach((each) => found.add(each));
    return [...found];
  }

  /** A successor inherits the files of what it replaces, unless somebody has set its own. */
  #pathsOf(history: DecisionHistory, visited = new Set<string>()): string[] | undefined {
    const { id, decision } = history.recorded;
    if (visited.has(id)) return undefined;
    visited.add(id);
    const paths = history.lifecycle.scopes.flatMap((scope) => scope.paths ?? []);
    if (!setsAllFiles(history)) {
      const inherited = (this.#predecessors.get(id) ?? []).flatMap((each) =>
        this.#pathsOf(each, visited) ?? []
      );
      paths.unshift(...decision.paths ?? [], ...inherited);
    }
    return paths.length === 0 ? undefined : [...new Set(paths)];
  }

  /** Follows corrections and replacements that the records themselves hold. */
  #currentEntry(id: string): RecordedEntry | undefined {
    if (this.#entries.has(id)) return this.#entries.get(id);
    // Records that replace each other end the search here.
    this.#entries.set(id, undefined);
    const related = this.#entriesAbout([id]);
    const successorIds = related.filter(({ replaces }) => replaces?.includes(id)).map((entry) => entry.id);
    const inForce = entriesInForce(
      successorIds.length === 0 ? related : this.#entriesAbout([id, ...successorIds]),
    );
    const entry = inForce.find((each) => each.id === id) ??
      inForce.find(({ replaces }) => replaces?.includes(id)) ??
      successorIds.map((successorId) => this.#currentEntry(successorId)).find(Boolean);
    this.#entries.set(id, entry as RecordedEntry | undefined);
    return entry as RecordedEntry | undefined;
  }

  /** Returns these decisions' entries, and the entries that replace them, the earliest first. */
  #entriesAbout(ids: readonly string[]): DecisionEntry[] {
    return this.#recorded.segments.flatMap((segment) => {
      const numbers = new Set(ids.flatMap((id) => [...segment.find(idKey(id))]));
      return [...numbers].sort((a, b) => a - b).map((number) => segment.record(number));
    });
  }
}

/** Whether the decision has been given a whole new list of files, and not only further ones. */
function setsAllFiles({ log, lifecycle }: DecisionHistory): boolean {
  const replacesFiles = ({ action, widens, proposed }: Amendment) =>
    action === "scope" && !widens && !proposed;
  // An agent's additions come on top of the list that it saw.
  return lifecycle.scopes.some((scope) =>
    !scope.widens || log.some((earlier) => scope.saw.includes(earlier.id) && replacesFiles(earlier))
  );
}

/** The reasons for the former words do not explain the new ones, so they are left out. */
function withChange(decision: Decision, change: Amendment): Decision {
  // A question remains a fitting title. Any other title may state the former decision.
  const title = decision.question === undefined ? change.text! : decision.title;
  const isAllInTitle = title === change.text && title.length <= 200;
  return {
    ...decision,
    title,
    answer: isAllInTitle ? undefined : change.text,
    verbatim: true,
    note: change.note,
    tooLong: undefined,
    reason: undefined,
    by: authorName(change),
    time: change.time,
  };
}

/** A person may keep a decision on a condition, so what they wrote then is shown wherever its own note is. */
function withNotesOfKeeps(decision: Decision, { log, original, lifecycle }: DecisionHistory): Decision {
  const { change } = lifecycle;
  const notes = log
    .filter(({ action, from, note }) => action === "keep" && from === "person" && note)
    .filter(({ confirms, saw }) => change ? saw.includes(change.id) : confirms === original.wordsHash)
    .map((keep) => `${authorName(keep)}, on keeping it: ${keep.note}`);
  if (notes.length === 0) return decision;
  return { ...decision, note: [decision.note, ...new Set(notes)].filter(Boolean).join(" · ") };
}

/** Returns what results say about a decision's amendments. */
function amendedFactsOf(history: DecisionHistory): Amended {
  const { original, lifecycle, log } = history;
  const { ending, change, confirmation, disputes, proposals } = lifecycle;
  return {
    ended: ending && reportAmendment(ending),
    reworded: change && reportAmendment(change),
    scoped: setsAllFiles(history) || undefined,
    confirmedBy: confirmation && !original.isConfirmed ? authorName(confirmation) : undefined,
    disputes: disputes.length === 0 ? undefined : disputes.map(reportAmendment),
    proposals: proposals.length === 0 ? undefined : proposals.map(reportAmendment),
    amendments: log.length === 0 ? undefined : log.map(({ id }) => id),
  };
}
