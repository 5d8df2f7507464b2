import { about, defineCommand, Refusal, v } from "../../lib/api.ts";
import { openProject } from "../../lib/project/project.ts";
import { flag, IdPrefix } from "../../lib/questions/inputs.ts";
import { refreshOrWarn } from "../../lib/questions/refresh.ts";
import { reply } from "../../lib/questions/reply.ts";
import { lateReplyText } from "../../lib/questions/text/answers.ts";
import { outcomeLines } from "../../lib/questions/text/outcome.ts";
import { summaryLine } from "../../lib/questions/text/summary.ts";

export default defineCommand({
  name: "reply",
  summary: "Answer a question, or go through the open ones",
  description:
    "The first answer is the accepted one. A later, different answer is kept as a conflict. With --change " +
    "the question is replaced by a revision that has your answer, and that reaches the agents' inbox. " +
    "From a coding agent's shell, the answer is recorded as reported by that agent, and is unconfirmed until a " +
    "person gives it too.",
  section: "people",
  effect: "write",
  recordsAnswers: true,
  needs: "project",
  input: v.strictObject({
    id: about("The question's id, or its start", v.optional(IdPrefix)),
    key: about("The option that you choose, or several: A,C", v.optional(v.string())),
    text: about("Your answer, where the question asks for a text", v.optional(v.string())),
    note: about("A note in your own words. Option X, none of the above, needs one", v.optional(v.string())),
    change: flag("Correct the accepted answer, or settle a conflict"),
  }),
  positionals: ["id", "key"],
  examples: [
    { about: "Go through the open questions", argv: [] },
    { about: "Choose B, with a note", argv: ["3fa9c1", "B", "--note", "Only for signed-in users"] },
    { about: "Give a value", argv: ["3fa9c1", "--text", "10 MB"] },
    { about: "Correct a wrong answer", argv: ["3fa9c1", "A", "--change"] },
  ],
  async run({ id, key, text, note, change }, context) {
    const project = await openProject(context);
    const hasAnswer = key !== undefined || text !== undefined || note !== undefined;
    if (id !== undefined && hasAnswer) {
      return reply(project, context, { id, choice: key, value: text, note, change });
    }
    if (id === undefined && (hasAnswer || change)) {
      throw new Refusal("--text, --note and --change need a question's id");
    }

    const { prompt } = context;
    if (prompt === undefined) {
      throw new Refusal("there is no terminal to ask on", {
        hint: "Run `idd reply <id> <key>`; `idd list --state open` has the ids.",
      });
    }
    await refreshOrWarn(project, context);
    // Showing questions to a person needs the Markdown parser, which a reply in the arguments does not.
    const { answerInteractively } = await import("../../lib/terminal/answer_interactively.ts");
    const only = id === undefined ? undefined : { id, change };
    return answerInteractively(project, context, prompt, only);
  },
  render(replied) {
    if (Array.isArray(replied)) return replied.map(summaryLine).join("\n");
    if (replied.accepted && replied.state === "answered") return summaryLine(replied);
    // The answers are given in full below, so the first line leaves the accepted one out.
    const lines = [summaryLine({ ...replied, answer: undefined })];
    if (!replied.accepted) lines.push(lateReplyText(replied));
    return [...lines, ...outcomeLines(replied)].join("\n");
  },
});
