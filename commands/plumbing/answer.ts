import { about, defineCommand, Digest, problemsOf, Refusal, Time, v } from "../../lib/api.ts";
import { updateActivity } from "../../lib/model/records/activity.ts";
import { acceptAnswer, refuseBadAnswer, refuseIfAnswered } from "../../lib/model/operations/answers.ts";
import { refuseCredentials } from "../../lib/model/text/credentials.ts";
import { isObject, parseJson } from "../../lib/model/format/json.ts";
import { activeQuestion } from "../../lib/model/records/questions.ts";
import { oneLine } from "../../lib/model/text/text.ts";
import type { Answer } from "../../lib/model/records/types.ts";
import { readingInput } from "../../lib/storage/files.ts";
import { editRecords } from "../../lib/plumbing/editing.ts";
import { openProject } from "../../lib/project/project.ts";
import { checkReport } from "../../lib/questions/reply.ts";
import { reporterOf } from "../../lib/project/authors.ts";

const WellFormedText = v.pipe(
  v.string(),
  v.check((text) => text.isWellFormed(), "has half of a surrogate pair"),
);
const AnswerDocument = v.object({
  sChoice: v.string(),
  sNote: WellFormedText,
  dtm: Time,
  sQuestionId: v.optional(v.string()),
  sAnsweredBy: v.optional(v.pipe(WellFormedText, v.maxLength(100, "must be at most 100 characters"))),
});

/** Parses and checks an answer document, and returns the answer and the name of the person who gave it. */
function readAnswer(text: string, id: string): { answer: Answer; name: string } {
  const document = readingInput("the answer document", () => parseJson(text));
  const problems = isObject(document)
    ? problemsOf(AnswerDocument, document)
    : ["the answer document must be a JSON object"];
  if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
  const { sChoice, sNote, dtm, sQuestionId = id, sAnsweredBy = "" } = document as v.InferOutput<
    typeof AnswerDocument
  >;
  if (sQuestionId !== id) {
    throw new Refusal(`the answer document is for another question than ${id}`, {
      code: "invalid-input",
      hint: "Run `idd answer` with the id in the document's sQuestionId.",
    });
  }
  refuseCredentials(sAnsweredBy, "sAnsweredBy");
  return { answer: { choice: sChoice, note: sNote, time: dtm }, name: oneLine(sAnsweredBy) };
}

export default defineCommand({
  name: "answer",
  summary: "Record an answer document as a question's accepted answer",
  description:
    "The answer also becomes pending. An accepted answer is never replaced. From a coding agent's shell it is " +
    "recorded as reported by that agent, except in a folder that holds idd/page.json.",
  section: "plumbing",
  effect: "write",
  recordsAnswers: true,
  needs: "project",
  input: v.strictObject({
    id: about("An active question", Digest),
    document: about(
      "The built page's answer document: a JSON object with sChoice, sNote and dtm",
      v.string(),
    ),
  }),
  positionals: ["id"],
  // The document is parsed in `run`, so that "already answered" is reported even if the document is invalid.
  stdin: { member: "document", format: "text" },
  examples: [{
    about: "Choose B",
    argv: ["<question-id>"],
    stdin: { sChoice: "B", sNote: "", dtm: "2027-01-31T09:30:00Z" },
  }],
  async run({ id, document }, context) {
    const project = await openProject(context);
    const recordsAuthor = project.store.recordsAuthors;
    const reporter = recordsAuthor ? reporterOf(context) : undefined;
    const { answers, activity } = await editRecords(context, { about: [id] }, (records) => {
      refuseIfAnswered(records, id);
      const question = activeQuestion(records, id);
      const { answer, name } = readAnswer(document, id);
      refuseBadAnswer(question, answer, { choice: "sChoice", note: "sNote" });
      if (reporter !== undefined) checkReport(project, records, id, answer);
      const accepted = acceptAnswer(records, id, answer);
      const person = recordsAuthor && name !== "" ? { user: name } : undefined;
      // A name that an agent passes on is only the agent's word.
      const author = reporter ? { reportedBy: { ...reporter, ...person } } : { answeredBy: person };
      return updateActivity(accepted, id, author);
    });
    return { id, ...answers.get(id)!, reportedBy: activity.get(id)?.reportedBy };
  },
  render: () => "",
});
