// Turns a plugin's record into an entry of the decision index.
//
// A plugin describes each record as a `Listing`, and sets its member `stands` while the record is a decision in force.
// A record can be made from a question. It then takes that question's place, and inherits what it does not say itself.
import type { Listing, Ruling } from "../../model/records/documents.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import type { DecisionState, IndexedDecision } from "./decision.ts";
import type { FileLinks } from "./inheritance.ts";
import { describeDecision, type LazyEntry } from "./lazy_entry.ts";
import { decisionOf } from "./question_entries.ts";

/**
 * `question` is the latest version of the question that the record was made from. `sources` are the links of that
 * question, and of the records that this one replaces.
 */
export function listingEntry(
  listing: Listing,
  question: QuestionReport | undefined,
  sources: readonly FileLinks[] = [],
): LazyEntry {
  const { id, title, text, stands: ruling } = listing;
  const entry = { id, replaces: question && [question.id], progress: correctionTime(question) };
  if (ruling === undefined) return { version: JSON.stringify(entry), describe: () => ({ entry }) };

  const inherited = question && decisionOf(question);
  return {
    version: JSON.stringify([listing, inherited, sources]),
    whole: () => decisionFrom(listing, ruling, inherited),
    describe() {
      const decision = decisionFrom(listing, ruling, inherited);
      const options = ruling.options ?? [ruling.decision ?? ""];
      return describeDecision(
        { ...entry, wouldReplace: ruling.wouldReplace },
        decision,
        { title, text, options, paths: decision.paths ?? [] },
        sources,
      );
    },
  };
}

/** Of a record's copies on several branches, the one that follows the latest correction of the answer counts. */
function correctionTime(question: QuestionReport | undefined): number {
  if (question?.corrects === undefined) return 0;
  return Date.parse(question.answer?.time ?? "") || 0;
}

function decisionFrom(
  listing: Listing,
  ruling: Ruling,
  inherited: IndexedDecision | undefined,
): IndexedDecision {
  const isUnconfirmed = ruling.unconfirmed ?? inherited?.state === "unconfirmed";
  const undisputedState: DecisionState = isUnconfirmed ? "unconfirmed" : "decided";
  const sessions = [...inherited?.sessions ?? []];
  if (ruling.session) sessions.push(ruling.session);
  return {
    kind: listing.kind,
    id: listing.id,
    state: inherited?.state === "disputed" ? "disputed" : undisputedState,
    ...titleAndAnswer(listing, ruling),
    ...personsWords(listing, ruling, inherited),
    reason: ruling.reason,
    context: inherited?.context,
    by: ruling.by ?? inherited?.by,
    reportedBy: isUnconfirmed ? inherited?.reportedBy : undefined,
    time: inherited?.time ?? listing.time,
    paths: [...new Set([...ruling.paths ?? [], ...inherited?.paths ?? []])],
    question: inherited?.id,
    branch: inherited?.branch ?? ruling.branch,
    sessions,
  };
}

/** A title is often only the start of the decision, cut off. The whole decision then serves as the title. */
function titleAndAnswer({ title }: Listing, { decision }: Ruling): { title: string; answer?: string } {
  if (title.endsWith("…") && decision?.startsWith(title.slice(0, -1))) return { title: decision };
  return { title, answer: decision };
}

/** Joins the notes of the question and the record, and says whether the decision is in a person's own words. */
function personsWords(
  { note }: Listing,
  { decision }: Ruling,
  inherited: IndexedDecision | undefined,
): { verbatim?: true; note: string } {
  const notes: string[] = [];
  if (inherited?.note && !note?.includes(inherited.note)) notes.push(inherited.note);
  if (note) notes.push(note);
  // A record that was made from a person's own words repeats them as its decision. They are shown only once.
  const otherNotes = notes.filter((each) => each !== decision);
  const repeatsNote = otherNotes.length < notes.length;
  const repeatsTypedAnswer = inherited?.verbatim && inherited.answer === decision;
  return { verbatim: repeatsNote || repeatsTypedAnswer || undefined, note: otherNotes.join(" ") };
}
