// Turns a questionnaire's questions and standing notes into entries of the decision index.
import { standingNotes } from "../../model/operations/standing_notes.ts";
import { isReported } from "../../model/records/activity.ts";
import { outcomeOf } from "../../model/records/decision_text.ts";
import { groupsOf } from "../../model/records/items.ts";
import { questionsById } from "../../model/records/questions.ts";
import { filesChangedFor, type QuestionReport, reportQuestion } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import type { Records } from "../../model/records/types.ts";
import { isPluginStep, recordedWording } from "../search/wording.ts";
import type { Decision, IndexedDecision } from "./decision.ts";
import { linksOfQuestion } from "./inheritance.ts";
import { describeDecision, type LazyEntry } from "./lazy_entry.ts";

/** Where several copies of a question differ, the one whose state has the highest number counts. */
const PROGRESS_BY_STATE = { open: 0, withdrawn: 1, answered: 2, conflict: 3, superseded: 3 };

/** Returns an entry for each question that has not been replaced, in the order in which they were asked. */
export function questionEntries(records: Records): LazyEntry[] {
  const states = States.of(records);
  const groups = groupsOf(records);
  const questions = questionsById(records);
  return records.questions.map((question) => {
    const { id } = question;
    const state = states.state(id);
    // A question's group holds the questions that it replaced, and also its conflicts.
    const replaces = groups.get(id)!.filter((other) => other !== id && questions.has(other));
    return {
      // The id comes first, because update.ts finds a question's version by it.
      version: [
        id.slice(0, 16),
        state,
        replaces.length,
        records.answers.get(id)?.time,
        isReported(records, id),
        filesChangedFor(records, id)?.length,
        records.activity.get(id)?.commits?.length,
      ].join(),
      describe() {
        const entry = { id, replaces, progress: PROGRESS_BY_STATE[state] };
        if (state === "withdrawn" || isPluginStep(question)) return { entry };
        const decision = decisionOf(reportQuestion(records, id));
        return describeDecision(
          entry,
          decision,
          recordedWording(records, question),
          linksOfQuestion(records, id),
        );
      },
    };
  });
}

/** Returns an entry for each standing note, including those that were withdrawn. */
export function standingNoteEntries(records: Records): LazyEntry[] {
  return standingNotes(records).map(({ id, text, createdAt }) => {
    const { askedBy, withdrawnAt } = records.activity.get(id)!;
    return {
      version: `${id} ${withdrawnAt}`,
      describe() {
        if (withdrawnAt) return { entry: { id, progress: 1 } };
        return describeDecision(
          { id, progress: 0 },
          { kind: "note", id, state: "decided", title: text, by: askedBy?.user, time: createdAt },
          { title: text, options: [], text: "", paths: [] },
        );
      },
    };
  });
}

/** Returns a question as a decision, with its texts at full length. */
export function decisionOf(report: QuestionReport): IndexedDecision {
  const { id, title, body, createdAt, answer, askedBy, paths } = report;
  return {
    kind: "question",
    id,
    title,
    ...outcomeAndAuthor(report),
    context: body,
    time: answer?.time ?? createdAt,
    paths,
    branch: askedBy?.branch,
    sessions: [askedBy?.session, askedBy?.clientSession].filter((name) => name !== undefined),
  };
}

/** Says what was answered or assumed, and by whom. */
function outcomeAndAuthor(report: QuestionReport): Pick<Decision, "state"> & Partial<Decision> {
  const { answer, assumed, askedBy, answeredBy, reportedBy } = report;
  if (answer !== undefined) {
    const undisputedState = reportedBy === undefined ? "decided" : "unconfirmed";
    return {
      state: report.state === "conflict" ? "disputed" : undisputedState,
      ...outcomeOf(answer),
      by: answeredBy?.user,
      reportedBy: reportedBy && { tool: reportedBy.tool },
    };
  }
  if (assumed === undefined) return { state: "open" };
  // An assumption is the key of an option, several keys, or free text.
  const keys = report.kind === "many" ? assumed.split(",") : [assumed];
  const optionTexts = report.options.filter(({ key }) => keys.includes(key)).map(({ text }) => text);
  return { state: "assumed", answer: optionTexts.join("; ") || assumed, by: askedBy?.tool ?? "an agent" };
}
