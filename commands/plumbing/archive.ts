import { about, defineCommand, Digest, v } from "../../lib/api.ts";
import { archiveQuestion } from "../../lib/model/records/questions.ts";
import { editRecords } from "../../lib/plumbing/editing.ts";

export default defineCommand({
  name: "archive",
  summary: "Move a question to the history, naming its replacement",
  description: "Its answer, if it has one, stays where it is.",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    questionId: about("An active question", Digest),
    replacementId: about("The active question that takes its place", Digest),
  }),
  positionals: ["questionId", "replacementId"],
  examples: [{ about: "Archive a duplicate", argv: ["<question-id>", "<replacement-id>"] }],
  async run({ questionId, replacementId }, context) {
    const { history } = await editRecords(
      context,
      { about: [questionId, replacementId] },
      (records) => archiveQuestion(records, questionId, replacementId, context.now()),
    );
    return { questionId, replacedBy: replacementId, time: history.at(-1)!.time };
  },
  render: () => "",
});
