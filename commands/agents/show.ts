import { about, defineCommand, type QuestionReport, v } from "../../lib/api.ts";
import { adviceOn, TOOL_TIMEOUT } from "../../lib/mcp/advice.ts";
import { unknownId } from "../../lib/project/find.ts";
import { IdPrefix, Session, WAIT_INPUTS } from "../../lib/questions/inputs.ts";
import { reportText } from "../../lib/terminal/question_text.ts";

export default defineCommand({
  name: "show",
  summary: "Show a question and its answer, or wait for the answer",
  description: "Asks the remote first. A wait follows a question to its replacement.",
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
  async run(
    { id, wait, timeout, acceptUnpublished, session },
    context,
  ): Promise<QuestionReport & { waiting?: string[] }> {
    const { questions } = context;
    if (!wait && timeout === undefined) {
      await questions.refresh();
      return await questions.get(id) ?? Promise.reject(unknownId(id));
    }
    const awaited = await questions.wait(id, {
      session,
      timeoutSeconds: timeout,
      acceptUnpublished,
      untilComment: true,
    });
    if (awaited.state === "open" && !awaited.refused) context.setExitCode(3);
    return awaited;
  },
  advise: adviceOn,
  render: reportText,
});
