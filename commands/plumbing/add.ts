import { about, defineCommand, Failure, v } from "../../lib/api.ts";
import { isWriteDenied } from "../../lib/errors.ts";
import { DraftSchema } from "../../lib/model/records/draft.ts";
import { questionDigest } from "../../lib/model/records/ids.ts";
import { addQuestion } from "../../lib/model/records/questions.ts";
import { editRecords } from "../../lib/plumbing/editing.ts";

export default defineCommand({
  name: "add",
  summary: "Add a question to the files, and print its id",
  description:
    "The option X is added for you. Unlike `idd ask`, this refuses a question that already exists.",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    question: about(
      "A JSON object with exactly title, body and options: two to four of {key, text, tag?}",
      DraftSchema,
    ),
  }),
  stdin: { member: "question" },
  examples: [{
    about: "Add a question with two options",
    argv: [],
    stdin: {
      title: "Save when?",
      body: "The form has one field.",
      options: [{ key: "A", text: "On click" }, { key: "B", text: "On Enter" }],
    },
  }],
  async run({ question }, context) {
    try {
      const { questions } = await editRecords(
        context,
        { about: [questionDigest(question)] },
        (records) => addQuestion(records, question, context.now()),
      );
      return { id: questions.at(-1)!.id };
    } catch (error) {
      if (!isWriteDenied(error)) throw error;
      throw new Failure(`cannot write the question: ${(error as Error).message}`, {
        code: "system",
        hint: "Allow writes to the project's folder. After `idd setup`, the temporary folder is enough.",
      });
    }
  },
  render: ({ id }) => id,
});
