import { about, defineCommand, Digest, v } from "../../lib/api.ts";
import { archiveQuestion } from "../../lib/model/records/questions.ts";
import { editRecords } from "../../lib/plumbing/editing.ts";
import { lookUp } from "../../lib/project/find.ts";
import { openProject } from "../../lib/project/project.ts";
import {
  needsAmendment,
  refuseAgentInConflict,
  replaceByAmendment,
} from "../../lib/questions/decisions/replacing.ts";

export default defineCommand({
  name: "archive",
  summary: "Move a question to the history, naming its replacement",
  description:
    "Its answer, if it has one, stays where it is. On a data branch, an agent can only propose to replace a question that a person has answered.",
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
    const project = await openProject(context);
    const found = project.store.recordsAuthors ? await lookUp(project, questionId) : undefined;
    if (found !== undefined) refuseAgentInConflict(project, context, found);
    if (found !== undefined && await needsAmendment(project, context, found)) {
      const proposed = await replaceByAmendment(project, context, questionId, replacementId);
      return { questionId, replacedBy: replacementId, time: context.now().toISOString(), proposed };
    }
    const { history } = await editRecords(
      context,
      { about: [questionId, replacementId] },
      (records) => archiveQuestion(records, questionId, replacementId, context.now()),
    );
    return { questionId, replacedBy: replacementId, time: history.at(-1)!.time };
  },
  render: () => "",
});
