// Questions and plugins' listings as entries of the index of decisions.
import { isReported } from "../../model/records/activity.ts";
import { fitOutcome, outcomeOf } from "../../model/records/decision_text.ts";
import type { Listing } from "../../model/records/documents.ts";
import { groupsOf } from "../../model/records/items.ts";
import { questionsById } from "../../model/records/questions.ts";
import { filesChangedFor, type QuestionReport, reportQuestion } from "../../model/records/report.ts";
import { standingNotes } from "../../model/operations/standing_notes.ts";
import { States } from "../../model/records/states.ts";
import { clipped } from "../../model/text/text.ts";
import type { Records } from "../../model/records/types.ts";
import { pathsNamedIn } from "../files/named_paths.ts";
import type { DecisionEntry, IndexedDecision } from "./decision.ts";
import { isPluginStep, recordedWording, type Wording } from "../search/wording.ts";

export interface DescribedEntry {
  entry: DecisionEntry;
  wording?: Wording;
}

/** An entry that is made only if the index lacks it. */
export interface LazyEntry {
  /** Differs whenever the entry would. */
  version: string;
  describe(): DescribedEntry;
}

const LONGEST = { title: 300, reason: 400, context: 200 };
const OUTCOME_ROOM = { answer: 400, note: 2000 };
const SEARCHED_FOR_PATHS = 20_000;

const PROGRESS = { open: 0, withdrawn: 1, answered: 2, conflict: 3, superseded: 3 };

function outcomeAndDecider(
  report: QuestionReport,
): Pick<IndexedDecision, "state"> & Partial<IndexedDecision> {
  const { state, answer, assumed, options, kind, askedBy, answeredBy, reportedBy } = report;
  if (answer !== undefined) {
    const undisputed = reportedBy === undefined ? "decided" : "unconfirmed";
    return {
      state: state === "conflict" ? "disputed" : undisputed,
      ...outcomeOf(answer),
      by: answeredBy?.user,
      reportedBy: reportedBy && { tool: reportedBy.tool },
    };
  }
  if (assumed === undefined) return { state: "open" };
  const keys = kind === "many" ? assumed.split(",") : [assumed];
  const texts = options.filter(({ key }) => keys.includes(key)).map(({ text }) => text);
  return { state: "assumed", answer: texts.join("; ") || assumed, by: askedBy?.tool ?? "an agent" };
}

export function decisionOf(report: QuestionReport): IndexedDecision {
  const { id, title, body, createdAt, answer, askedBy, paths = [], changed = [] } = report;
  return {
    kind: "question",
    id,
    title,
    ...outcomeAndDecider(report),
    context: body,
    time: answer?.time ?? createdAt,
    paths: [...new Set([...paths, ...changed])],
    branch: askedBy?.branch,
    sessions: [askedBy?.session, askedBy?.clientSession].filter((name) => name !== undefined),
  };
}

/** The index is read whole for `why`, so it holds nothing that is empty. */
function withoutEmpty<T extends object>(value: T): T {
  const members = Object.entries(value).filter(([member, each]) => member === "title" || each?.length !== 0);
  return Object.fromEntries(members) as T;
}

function described(entry: DecisionEntry, whole: IndexedDecision, wording: Wording): DescribedEntry {
  const { sessions, answer, note, verbatim, ...facts } = whole;
  const outcome = fitOutcome({ answer, note, verbatim }, OUTCOME_ROOM) ?? { tooLong: true as const };
  const decision: IndexedDecision = { ...facts, ...outcome };
  const { title, options, text } = wording;
  const named = pathsNamedIn([title, ...options, text].join("\n").slice(0, SEARCHED_FOR_PATHS));
  for (const [member, length] of Object.entries(LONGEST) as [keyof typeof LONGEST, number][]) {
    decision[member] &&= clipped(decision[member], length);
  }
  return { entry: withoutEmpty({ ...entry, decision: withoutEmpty(decision), named, sessions }), wording };
}

/** One for each chain of replacements, in the order asked. */
export function questionEntries(records: Records): LazyEntry[] {
  const states = States.of(records);
  const groups = groupsOf(records);
  const questions = questionsById(records);
  return records.questions.map((question) => {
    const { id } = question;
    const state = states.state(id);
    const covers = groups.get(id)!.filter((other) => other !== id && questions.has(other));
    return {
      version: [
        id.slice(0, 16),
        state,
        covers.length,
        records.answers.get(id)?.time,
        isReported(records, id),
        filesChangedFor(records, id)?.length,
      ].join(),
      describe() {
        const entry = { id, covers, progress: PROGRESS[state] };
        if (state === "withdrawn" || isPluginStep(question)) return { entry };
        return described(entry, decisionOf(reportQuestion(records, id)), recordedWording(records, question));
      },
    };
  });
}

export function standingNoteEntries(records: Records): LazyEntry[] {
  return standingNotes(records).map(({ id, text, createdAt: time }) => {
    const { askedBy, withdrawnAt } = records.activity.get(id)!;
    const entry = { id, progress: withdrawnAt ? 1 : 0 };
    const decision: IndexedDecision = {
      kind: "note",
      id,
      state: "decided",
      title: text,
      by: askedBy?.user,
      time,
    };
    return {
      version: `${id} ${withdrawnAt}`,
      describe: () =>
        withdrawnAt
          ? { entry }
          : described(entry, decision, { title: text, options: [], text: "", paths: [] }),
    };
  });
}

/** `source` is the latest version of the listing's question. */
export function listingEntry(listing: Listing, source: QuestionReport | undefined): LazyEntry {
  const { kind, id, title, text, note, time, stands } = listing;
  // Of a record's copies on several branches, the one that follows the latest correction counts.
  const progress = source?.corrects === undefined ? 0 : Date.parse(source.answer?.time ?? "") || 0;
  const entry = { id, covers: source && [source.id], progress };
  const asked = source && decisionOf(source);
  return {
    version: JSON.stringify(stands ? [listing, asked] : entry),
    describe() {
      if (stands === undefined) return { entry };
      const paths = [...new Set([...stands.paths ?? [], ...asked?.paths ?? []])];
      const isUnconfirmed = stands.unconfirmed ?? asked?.state === "unconfirmed";
      const repeatsNote = asked?.note !== undefined && note?.includes(asked.note);
      const notes = new Set([repeatsNote ? undefined : asked?.note, note].filter(Boolean));
      // An entry that was made from a person's own words repeats them, and they need not be shown twice.
      const verbatim = notes.delete(stands.decision) || (asked?.verbatim && asked.answer === stands.decision);
      return described(entry, {
        kind,
        id,
        state: asked?.state === "disputed" ? "disputed" : isUnconfirmed ? "unconfirmed" : "decided",
        // A title is often only the decision's start.
        ...title.endsWith("…") && stands.decision?.startsWith(title.slice(0, -1))
          ? { title: stands.decision }
          : { title, answer: stands.decision },
        verbatim: verbatim || undefined,
        note: [...notes].join(" "),
        reason: stands.reason,
        context: asked?.context,
        by: stands.by ?? asked?.by,
        reportedBy: isUnconfirmed ? asked?.reportedBy : undefined,
        time: asked?.time ?? time,
        paths,
        question: source?.id,
        branch: asked?.branch ?? stands.branch,
        sessions: [...asked?.sessions ?? [], ...stands.session ? [stands.session] : []],
      }, { title, text, options: stands.options ?? [stands.decision ?? ""], paths });
    },
  };
}
