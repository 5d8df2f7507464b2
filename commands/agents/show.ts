import { about, defineCommand, type QuestionReport, v } from "../../lib/api.ts";
import { adviceOn, TOOL_TIMEOUT } from "../../lib/mcp/advice.ts";
import { withAmendments } from "../../lib/memory/amendments/amended_list.ts";
import { unknownId } from "../../lib/project/find.ts";
import { requirePermission } from "../../lib/project/actor.ts";
import { openProject } from "../../lib/project/project.ts";
import { withUntoldReason } from "../../lib/questions/announce.ts";
import { getQuestion } from "../../lib/questions/read/get.ts";
import { IdPrefix, Session, WAIT_INPUTS } from "../../lib/questions/inputs.ts";
import { refreshOrWarn } from "../../lib/questions/refresh.ts";
import { reportText } from "../../lib/terminal/question_text.ts";

export default defineCommand({
  name: "show",
  summary: "Show a question and its answer, or wait for the answer",
  description:
    "Fetches from the remote first. If the question is replaced during a wait, the wait goes on for its replacement.",
  section: "agents",
  effect: "read",
  needs: "project",
  mcp: {
    description: 'Show a question and its answer. While it is "open", call again with `wait`; never guess.',
    members: { id: "", timeout: TOOL_TIMEOUT },
  },
  input: v.strictObject({
    id: about("The question's id, or its start", IdPrefix),
    ...WAIT_INPUTS,
    session: Session,
  }),
  positionals: ["id"],
  examples: [
    { about: "Has it been answered?", argv: ["3fa9c1"] },
    { about: "Wait up to a minute", argv: ["3fa9c1", "--wait", "--timeout", "60"] },
  ],
  async run({ id, wait, timeout, acceptUnpublished, session }, context): Promise<QuestionReport> {
    const project = await openProject(context);
    if (!wait && timeout === undefined) {
      await refreshOrWarn(project, context);
      const question = await getQuestion(project, context, id);
      if (question === undefined) throw unknownId(id);
      const [amended] = await withAmendments(project, context, [question]);
      return withUntoldReason(project, context, amended!);
    }

    // Waiting is a write, because it marks the question as blocking an agent.
    requirePermission(context, "ask");
    // Only a wait needs the sync loop.
    const { waitForAnswer } = await import("../../lib/questions/wait.ts");
    const options = { session, timeoutSeconds: timeout, acceptUnpublished, untilComment: true };
    const awaited = await waitForAnswer(project, context, id, options);
    if (awaited.state === "open" && !awaited.refused) context.setExitCode(3);
    const [amended] = await withAmendments(project, context, [awaited]);
    return withUntoldReason(project, context, amended!);
  },
  advise: adviceOn,
  render: reportText,
});
