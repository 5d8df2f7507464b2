import { about, defineCommand, Digest, problemsOf, Refusal, Time, v } from "../lib/api.ts";
import { acceptAnswer, refuseBadAnswer, refuseIfAnswered } from "../lib/model/answers.ts";
import { isObject, parseJson } from "../lib/model/json.ts";
import { activeQuestion } from "../lib/model/questions.ts";
import type { Answer } from "../lib/model/types.ts";
import { readingInput } from "../lib/storage/files.ts";
import { editRecords } from "../lib/plumbing/editing.ts";

const AnswerDocument = v.object({
  sChoice: v.string(),
  sNote: v.pipe(v.string(), v.check((note) => note.isWellFormed(), "has half of a surrogate pair")),
  dtm: Time,
});

function readAnswer(text: string): Answer {
  const document = readingInput("the answer document", () => parseJson(text));
  const problems = isObject(document)
    ? problemsOf(AnswerDocument, document)
    : ["the answer document must be a JSON object"];
  if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
  const { sChoice, sNote, dtm } = document as v.InferOutput<typeof AnswerDocument>;
  return { choice: sChoice, note: sNote, time: dtm };
}

export default defineCommand({
  name: "answer",
  summary: "Record an answer document as a question's accepted answer",
  description: "The answer also becomes pending. An accepted answer is never replaced.",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    id: about("An active question", Digest),
    document: about(
      "The built page's answer document: a JSON object with sChoice, sNote and dtm",
      v.string(),
    ),
  }),
  positionals: ["id"],
  // Read as text, because an accepted answer is reported whatever the document holds.
  stdin: { member: "document", format: "text" },
  examples: [{
    about: "Choose B",
    argv: ["<question-id>"],
    stdin: { sChoice: "B", sNote: "", dtm: "2027-01-31T09:30:00Z" },
  }],
  async run({ id, document }, context) {
    const { answers } = await editRecords(context, { about: [id] }, (records) => {
      refuseIfAnswered(records, id);
      const question = activeQuestion(records, id);
      const answer = readAnswer(document);
      refuseBadAnswer(question, answer, { choice: "sChoice", note: "sNote" });
      return acceptAnswer(records, id, answer);
    });
    return { id, ...answers.get(id)! };
  },
  render: () => "",
});
