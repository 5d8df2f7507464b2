import { about, defineCommand, Refusal, v } from "../../lib/api.ts";
import { flag, IdPrefix } from "../../lib/questions/inputs.ts";
import { openProject } from "../../lib/project/project.ts";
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
    note: about("Your own words; X needs them", v.optional(v.string())),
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
    if (id !== undefined && (key ?? text ?? note) !== undefined) {
      return context.questions.reply({ id, choice: key, value: text, note, change });
    }
    if (id === undefined && ((text ?? note) !== undefined || change)) {
      throw new Refusal("--text, --note and --change need a question's id");
    }
    const { prompt } = context;
    if (prompt === undefined) {
      throw new Refusal("there is no terminal to ask on", {
        hint: "Run `idd reply <id> <key>`; `idd list --state open` has the ids.",
      });
    }
    await context.questions.refresh();
    const { walk } = await import("../../lib/terminal/walk.ts");
    const only = id === undefined ? undefined : { id, change };
    return walk(await openProject(context), context, prompt, only);
  },
  render(replied) {
    if (Array.isArray(replied)) return replied.map(summaryLine).join("\n");
    if (replied.accepted && replied.state === "answered") return summaryLine(replied);
    const lead = replied.accepted ? [] : [lateReplyText(replied)];
    return [summaryLine({ ...replied, answer: undefined }), ...lead, ...outcomeLines(replied)].join("\n");
  },
});
