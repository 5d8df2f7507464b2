import { about, defineCommand, Text, v } from "../../lib/api.ts";
import { importQuestions } from "../../lib/plumbing/import/import_questions.ts";

export default defineCommand({
  name: "import",
  summary: "Fill an empty question file from a page made with the older template",
  description: "The page's `const vaQuestion = [...]` is read as data, and nothing in it is run. " +
    "Either every question is imported or none is.",
  section: "plumbing",
  effect: "write",
  recordsAnswers: true,
  // The command opens the project itself, so that it reports existing questions before a missing idd/page.json.
  needs: "nothing",
  input: v.strictObject({
    page: about("The HTML file", Text),
    branch: about("Use this branch's questionnaire", v.optional(Text)),
  }),
  positionals: ["page"],
  examples: [{ about: "After `idd setup` or `idd init`", argv: ["questions.html"] }],
  async run({ page, branch }, context) {
    const place = { cwd: context.cwd, branch: branch ?? context.branch };
    return { ids: (await importQuestions(place, context, page)).map(({ id }) => id) };
  },
  render: () => "",
});
