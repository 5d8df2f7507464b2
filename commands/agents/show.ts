import { about, defineCommand, type QuestionReport, Refusal, v } from "../../lib/api.ts";
import { adviceOn, adviceOnDecision, TOOL_TIMEOUT } from "../../lib/mcp/advice.ts";
import { withAmendments } from "../../lib/memory/amendments/amended_list.ts";
import type { Decision } from "../../lib/memory/decisions/decision.ts";
import { singleDecisionText } from "../../lib/memory/decisions/render.ts";
import { oneLine } from "../../lib/model/text/text.ts";
import { unknownId } from "../../lib/project/find.ts";
import { requirePermission } from "../../lib/project/actor.ts";
import { openProject } from "../../lib/project/project.ts";
import { withUntoldReason } from "../../lib/questions/announce.ts";
import { getQuestion } from "../../lib/questions/read/get.ts";
import { IdPrefix, QuestionOrDecisionId, Session, WAIT_INPUTS } from "../../lib/questions/inputs.ts";
import { refreshOrWarn } from "../../lib/questions/refresh.ts";
import { reportText } from "../../lib/terminal/question_text.ts";

function isQuestion(shown: QuestionReport | Decision): shown is QuestionReport {
  return "options" in shown;
}

function unknownDecision(id: string): Refusal {
  return new Refusal(`no question or decision in force has the id ${oneLine(id)}`, {
    code: "unknown-id",
    hint: "Run `idd list` or `idd why` for the ids.",
  });
}

export default defineCommand({
  name: "show",
  summary: "Show a question and its answer, or wait for the answer",
  description:
    "Fetches from the remote first. If the question is replaced during a wait, the wait goes on for its replacement. " +
    "It also shows any other decision that `why` lists, such as an ADR.",
  section: "agents",
  effect: "read",
  needs: "project",
  mcp: {
    description: 'Show a question or decision. While it is "open", call again with `wait`; never guess.',
    members: { id: "", timeout: TOOL_TIMEOUT },
  },
  input: v.strictObject({
    id: about("The question's or decision's id, or its start", QuestionOrDecisionId),
    ...WAIT_INPUTS,
    session: Session,
  }),
  positionals: ["id"],
  examples: [
    { about: "Has it been answered?", argv: ["3fa9c1"] },
    { about: "Wait up to a minute", argv: ["3fa9c1", "--wait", "--timeout", "60"] },
  ],
  async run({ id, wait, timeout, acceptUnpublished, session }, context): Promise<QuestionReport | Decision> {
    const project = await openProject(context);
    const mayBeQuestion: boolean = v.is(IdPrefix, id);
    const shouldWait = mayBeQuestion && (wait || timeout !== undefined);
    if (!shouldWait) {
      await refreshOrWarn(project, context);
      const question = mayBeQuestion ? await getQuestion(project, context, id) : undefined;
      if (question === undefined) {
        // Only this needs the decision index.
        const { getDecision } = await import("../../lib/questions/read/get_decision.ts");
        const decision = await getDecision(project, context, id);
        if (decision === undefined) throw mayBeQuestion ? unknownId(id) : unknownDecision(id);
        return decision;
      }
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
  advise: (shown) => isQuestion(shown) ? adviceOn(shown) : adviceOnDecision(shown),
  render: (shown) => isQuestion(shown) ? reportText(shown) : singleDecisionText(shown),
});
