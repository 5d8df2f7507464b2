// A decision as search, the viewer and `why` show it.
import { type Listing, type Page, reportedByText, type Ruling } from "../../lib/api.ts";
import { asItStands, type Lookup, ratificationOf, replacedBy, sourceOf } from "./current.ts";
import { deciderOf, type Decision, idsIn, listOf, partsOf, statusOf, textOf, titleOf } from "./decision.ts";
import { isUnratified, RATIFY, REJECT } from "./ratification.ts";
import { sectionsOf } from "./render.ts";

/** The words of the ledger and of ADRs for a decision that binds nobody. Any other status counts as standing. */
const OVER =
  ("superseded, rejected, deprecated, withdrawn, abandoned, obsolete, reopened, declined, cancelled, " +
    "reverted, retired, archived, replaced").split(", ");
const UNSETTLED =
  ("proposed, draft, pending, open, in review, under review, in discussion, under discussion, " +
    "on hold, deferred, postponed").split(", ");

/** An excerpt of this text is shown too, where an option without its label would pass for the decision. */
function searchText(decision: Decision): string {
  const lines: string[] = [];
  const add = (label: string, text: unknown) => textOf(text) && lines.push(label + text);
  add("", decision.decision);
  add("", decision.summary);
  add("In the person's words: ", decision.user_words);
  add("Why: ", decision.rationale);
  add("Context: ", decision.context);
  for (const { option, outcome } of listOf(decision.options).map(partsOf)) {
    add("Considered: ", outcome ? `${option} (${outcome})` : option);
  }
  for (const consequence of listOf(decision.consequences)) add("Consequence: ", consequence);
  add("", decision.more);
  const ids = [decision.id, decision.linked_ids, decision.links, decision.sources].flat().map(textOf);
  add("Ids: ", ids.filter(Boolean).join(" "));
  return lines.join("\n\n");
}

/** Such as "reported by Claude Code", while no person has confirmed the answer that the entry was made from. */
function reporterOf(decision: Decision, lookup: Lookup): string | undefined {
  const source = sourceOf(decision);
  const reportedBy = source === undefined ? undefined : lookup.questionOf(source)?.reportedBy;
  return reportedBy && decision.ratification?.outcome !== "ratified" ? reportedByText(reportedBy) : undefined;
}

/** What people wrote beside their choice, when they answered or ratified. */
function noteOf({ user_words: words, ratification }: Decision): string | undefined {
  return [textOf(words), textOf(ratification?.note)].filter(Boolean).join(" ") || undefined;
}

function deciderName(decision: Decision, lookup: Lookup): string | undefined {
  const reporter = reporterOf(decision, lookup);
  if (reporter !== undefined) return `an agent (${reporter})`;
  const decider = deciderOf(decision);
  const named = textOf(decision.answered_by) || listOf(decision.deciders).map(textOf).join(", ");
  // With no answer behind it, the ledger has only the word of the agent that wrote the entry.
  const isReported = sourceOf(decision) === undefined && decision.created_from_session !== undefined;
  const person = isReported ? "a person, as an agent reports" : "a person";
  const name = decider === "agent" ? "an agent" : named || (decider === "person" ? person : decider);
  if (decision.ratification?.outcome !== "ratified") return name || undefined;
  const ratifier = ratificationOf(decision, lookup)?.answeredBy?.user ?? "a person";
  return name ? `${name}, ratified by ${ratifier}` : ratifier;
}

const awaitsPerson = (decision: Decision): boolean =>
  isUnratified(decision) ||
  (UNSETTLED.includes(statusOf(decision) ?? "") && decision.ratification?.outcome !== "ratified");

function rulingOf(decision: Decision, lookup: Lookup): Ruling {
  const what = textOf(decision.decision) || textOf(decision.summary);
  return {
    decision: what === titleOf(decision) ? undefined : what || undefined,
    options: [what, ...listOf(decision.options).map((option) => partsOf(option).option)],
    reason: textOf(decision.rationale) || undefined,
    by: deciderName(decision, lookup),
    unconfirmed: awaitsPerson(decision) || reporterOf(decision, lookup) !== undefined,
    paths: listOf(decision.paths).map(textOf).filter(Boolean),
    branch: textOf(decision.code_branch) || undefined,
    session: textOf(decision.created_from_session) || undefined,
  };
}

function pageOf(decision: Decision, lookup: Lookup, all: readonly Decision[]): Page {
  const { id, ratification } = decision;
  const asked = ratificationOf(decision, lookup);
  // Of two ADRs, often only the newer names the other.
  const successors = all.filter((other) => idsIn(other.supersedes).includes(id));
  const linksTo = (label: string, ids: readonly string[]) =>
    [...new Set(ids)].map((other) => ({ label, kind: "decision", id: other }));
  const questionLink = (label: string, question: string | undefined) =>
    question === undefined ? [] : [{ label, kind: "question", id: question }];
  const verdict = ratification?.outcome === "rejected"
    ? `Rejected by ${asked?.answeredBy?.user ?? "a person"}`
    : ratification?.outcome === "ratified"
    ? "Yes"
    : awaitsPerson(decision)
    ? "Not yet"
    : undefined;
  const canRule = awaitsPerson(decision) && deciderOf(decision) !== "person" && asked?.answer === undefined;
  return {
    facts: {
      "Decided by": deciderName(decision, lookup),
      Ratified: verdict,
      "Their note": ratification?.note,
      "Corrected from": textOf((decision.corrected_from as Decision | undefined)?.decision),
      Governs: listOf(decision.paths).map(textOf).join(", "),
      File: textOf(decision.source_path) || textOf(decision.source_file),
    },
    sections: sectionsOf(decision),
    links: [
      ...linksTo("Replaced by", [...idsIn(decision.superseded_by), ...successors.map((other) => other.id)]),
      ...linksTo("Replaces", [
        ...idsIn(decision.supersedes),
        ...replacedBy(decision, all).map((old) => old.id),
      ]),
      ...questionLink("From the question", sourceOf(decision)),
      ...questionLink("Put to a person", asked?.id),
    ],
    ask: canRule
      ? {
        command: "decision ratify",
        input: { id },
        choices: { [RATIFY.key]: "Ratify", [REJECT.key]: "Reject" },
      }
      : undefined,
  };
}

export function listingOf(stored: Decision, lookup: Lookup, all: readonly Decision[]): Omit<Listing, "id"> {
  const decision = asItStands(stored, lookup);
  const status = statusOf(decision) ?? undefined;
  const source = sourceOf(decision);
  const answeredAt = source && lookup.questionOf(source)?.answer?.time;
  const isOver = OVER.includes(status ?? "");
  // Only a successor ends a person's answer, and not one that was given after it.
  const isAnsweredSince = (answeredAt ?? "") > (textOf(decision.superseded_at) || "9");
  const hasSuccessor = status === "superseded" && decision.superseded_by !== undefined;
  const answerStands = (isOver && !hasSuccessor) || isAnsweredSince;
  return {
    kind: "decision",
    title: titleOf(decision),
    text: searchText(decision),
    note: noteOf(decision),
    time: textOf(decision.created_at) || undefined,
    status,
    stands: isOver ? undefined : rulingOf(decision, lookup),
    from: answerStands ? undefined : source,
    page: () => pageOf(decision, lookup, all),
  };
}
