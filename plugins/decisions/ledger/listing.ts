// Turns a ledger entry (a recorded decision) into a listing, the form in which search, `idd why` and the
// viewer show it. A listing has the text to search, a page for the viewer and, while the decision is in
// force, a summary for agents.
import {
  type Listing,
  type Page,
  type QuestionReport,
  reportedByText,
  type Ruling,
} from "../../../lib/api.ts";
import { linkedEntryIds } from "../adr/text_links.ts";
import { replacedOnceAccepted } from "../import_export/apply_supersedes.ts";
import {
  currentStateOf,
  entriesReplacedBy,
  type LedgerLookup,
  ratificationQuestion,
  sourceQuestionId,
} from "./current_state.ts";
import {
  asList,
  asText,
  deciderOf,
  isInForce,
  isUndecided,
  type LedgerEntry,
  normalizeOption,
  referencedIds,
  statusOf,
  titleOf,
} from "./entry.ts";
import { predecessorsOf } from "./predecessors.ts";
import { isUnratified, RATIFY_OPTION, REJECT_OPTION } from "./ratification.ts";
import { proseSections } from "./render.ts";

/**
 * Search shows excerpts of this text, so each part has a label. Without one, a rejected option could pass for
 * the decision.
 */
function searchText(decision: LedgerEntry): string {
  const lines: string[] = [];
  function add(label: string, text: unknown): void {
    if (asText(text) !== "") lines.push(label + text);
  }
  add("", decision.decision);
  add("", decision.summary);
  add("In the person's words: ", decision.user_words);
  add("Why: ", decision.rationale);
  add("Context: ", decision.context);
  for (const { option, outcome } of asList(decision.options).map(normalizeOption)) {
    add("Considered: ", outcome ? `${option} (${outcome})` : option);
  }
  for (const consequence of asList(decision.consequences)) add("Consequence: ", consequence);
  add("", decision.more);
  const ids = [decision.id, decision.linked_ids, decision.links, decision.sources].flat().map(asText);
  add("Ids: ", ids.filter(Boolean).join(" "));
  return lines.join("\n\n");
}

/**
 * Such as "reported by Claude Code", while no person has confirmed the answer that the entry was made from.
 */
function reporterOf(decision: LedgerEntry, lookup: LedgerLookup): string | undefined {
  const source = sourceQuestionId(decision);
  const reportedBy = source === undefined ? undefined : lookup.questionOf(source)?.reportedBy;
  return reportedBy && decision.ratification?.outcome !== "ratified" ? reportedByText(reportedBy) : undefined;
}

/** What people wrote beside their choice, when they answered or ratified. */
function noteOf({ user_words: words, ratification }: LedgerEntry): string | undefined {
  return [asText(words), asText(ratification?.note)].filter(Boolean).join(" ") || undefined;
}

/** Says who made the decision, as far as the entry itself tells. Returns "" if it does not. */
function recordedDecider(entry: LedgerEntry): string {
  const decider = deciderOf(entry);
  const reporter = asText(entry.reported_by);
  if (decider === "agent") return reporter === "" ? "an agent" : `a person, as ${reporter} reports`;
  const names = asText(entry.answered_by) || asList(entry.deciders).map(asText).join(", ");
  if (names !== "") return names;
  if (decider !== "person") return decider;
  // If no answer backs the entry, there is only the word of the agent that wrote it.
  const isAgentsClaim = sourceQuestionId(entry) === undefined && entry.created_from_session !== undefined;
  return isAgentsClaim ? "a person, as an agent reports" : "a person";
}

/** Says who made the decision, and who ratified (confirmed) it. */
function describeDecider(entry: LedgerEntry, lookup: LedgerLookup): string | undefined {
  const reporter = reporterOf(entry, lookup);
  if (reporter !== undefined) return `an agent (${reporter})`;
  const decider = recordedDecider(entry);
  if (entry.ratification?.outcome !== "ratified") return decider || undefined;
  const ratifier = ratificationQuestion(entry, lookup)?.answeredBy?.user ?? "a person";
  return decider ? `${decider}, ratified by ${ratifier}` : ratifier;
}

function needsConfirmation(entry: LedgerEntry): boolean {
  if (isUnratified(entry)) return true;
  return isUndecided(entry) && entry.ratification?.outcome !== "ratified";
}

/** Whether no person has made or confirmed the decision, as far as the ledger and its questions tell. */
export function isUnconfirmed(entry: LedgerEntry, lookup: LedgerLookup): boolean {
  return needsConfirmation(entry) || reporterOf(entry, lookup) !== undefined;
}

/** What an agent is told about a decision that is in force. */
function summaryForAgents(decision: LedgerEntry, lookup: LedgerLookup): Ruling {
  const decided = asText(decision.decision) || asText(decision.summary);
  return {
    decision: decided === titleOf(decision) ? undefined : decided || undefined,
    options: [decided, ...asList(decision.options).map((option) => normalizeOption(option).option)],
    reason: asText(decision.rationale) || undefined,
    by: describeDecider(decision, lookup),
    unconfirmed: isUnconfirmed(decision, lookup),
    paths: asList(decision.paths).map(asText).filter(Boolean),
    branch: asText(decision.code_branch) || undefined,
    session: asText(decision.created_from_session) || undefined,
  };
}

function describeRatification(entry: LedgerEntry, question: QuestionReport | undefined): string | undefined {
  const outcome = entry.ratification?.outcome;
  if (outcome === "rejected") return `Rejected by ${question?.answeredBy?.user ?? "a person"}`;
  if (outcome === "ratified") return "Yes";
  return needsConfirmation(entry) ? "Not yet" : undefined;
}

function linksOf(
  entry: LedgerEntry,
  ratificationId: string | undefined,
  all: readonly LedgerEntry[],
): Page["links"] {
  // Often only one of two entries names the other, so both directions are looked up.
  const namedAsReplaced = all.filter((other) => referencedIds(other.supersedes).includes(entry.id));
  const successorIds = [...referencedIds(entry.superseded_by), ...namedAsReplaced.map(({ id }) => id)];
  const predecessorIds = [
    ...referencedIds(entry.supersedes),
    ...entriesReplacedBy(entry, all).map(({ id }) => id),
  ];
  const entryLinks = (label: string, ids: readonly string[]) =>
    [...new Set(ids)].map((id) => ({ label, kind: "decision", id }));
  const questionLinks = (label: string, id: string | undefined) =>
    id === undefined ? [] : [{ label, kind: "question", id }];
  return [
    ...entryLinks("Replaced by", successorIds),
    ...entryLinks("Replaces", predecessorIds),
    ...questionLinks("From the question", sourceQuestionId(entry)),
    ...questionLinks("Put to a person", ratificationId),
  ];
}

function pageOf(entry: LedgerEntry, lookup: LedgerLookup, all: readonly LedgerEntry[]): Page {
  const question = ratificationQuestion(entry, lookup);
  const canBeRatified = needsConfirmation(entry) && deciderOf(entry) !== "person" &&
    question?.answer === undefined;
  const ratifyButtons = {
    command: "decision ratify",
    input: { id: entry.id },
    choices: { [RATIFY_OPTION.key]: "Ratify", [REJECT_OPTION.key]: "Reject" },
  };
  return {
    facts: {
      "Decided by": describeDecider(entry, lookup),
      Ratified: describeRatification(entry, question),
      "Their note": entry.ratification?.note,
      "Corrected from": asText((entry.corrected_from as LedgerEntry | undefined)?.decision),
      Governs: asList(entry.paths).map(asText).join(", "),
      File: asText(entry.source_path) || asText(entry.source_file),
    },
    sections: proseSections(entry),
    links: linksOf(entry, question?.id, all),
    isWrapped: entry.markup === "markdown",
    linkedIds: linkedEntryIds(entry, searchText(entry), all),
    ask: canBeRatified ? ratifyButtons : undefined,
  };
}

export /**
 * Returns the id of the question that the entry was made from, so that the entry is shown instead of that
 * answer. Returns undefined if the answer should count by itself: only a successor ends a person's answer,
 * and only if the answer is older than that.
 */
function representedQuestionId(entry: LedgerEntry, lookup: LedgerLookup): string | undefined {
  const questionId = sourceQuestionId(entry);
  if (questionId === undefined) return undefined;
  const hasSuccessor = statusOf(entry) === "superseded" && entry.superseded_by !== undefined;
  if (!isInForce(entry) && !hasSuccessor) return undefined;
  const supersededAt = asText(entry.superseded_at);
  const answeredAt = lookup.questionOf(questionId)?.answer?.time ?? "";
  const wasAnsweredAfterwards = supersededAt !== "" && answeredAt > supersededAt;
  return wasAnsweredAfterwards ? undefined : questionId;
}

/** An entry that is still in force keeps its files to itself, even if another says that it supersedes it. */
function inheritedFrom(
  entry: LedgerEntry,
  lookup: LedgerLookup,
  all: readonly LedgerEntry[],
): Ruling["predecessors"] {
  const replaced = predecessorsOf(entry, all).filter((earlier) =>
    !isInForce(currentStateOf(earlier, lookup))
  );
  return replaced.map((earlier) => ({
    id: earlier.id,
    text: `${titleOf(earlier)}\n${searchText(earlier)}`,
    paths: asList(earlier.paths).map(asText).filter(Boolean),
    from: sourceQuestionId(earlier),
  }));
}

/** Returns the listing of a stored entry, with people's latest answers applied. `all` is the whole ledger. */
export function listingOf(
  stored: LedgerEntry,
  lookup: LedgerLookup,
  all: readonly LedgerEntry[],
): Omit<Listing, "id"> {
  const decision = currentStateOf(stored, lookup);
  return {
    kind: "decision",
    title: titleOf(decision),
    text: searchText(decision),
    note: noteOf(decision),
    time: asText(decision.created_at) || undefined,
    status: statusOf(decision) ?? undefined,
    stands: isInForce(decision)
      ? {
        ...summaryForAgents(decision, lookup),
        predecessors: inheritedFrom(decision, lookup, all),
        wouldReplace: replacedOnceAccepted(decision, all).map(({ id }) => id),
      }
      : undefined,
    from: representedQuestionId(decision, lookup),
    page: () => pageOf(decision, lookup, all),
  };
}
