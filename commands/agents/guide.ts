import { defineCommand, v } from "../../lib/api.ts";
import { openProject } from "../../lib/project/project.ts";
import { peopleLine } from "../../lib/questions/people/read_people.ts";
import { attempt } from "../../lib/storage/task.ts";
import { guideText } from "../../templates/guide.ts";

export default defineCommand({
  name: "guide",
  summary: "Print the instructions for agents",
  section: "agents",
  effect: "read",
  needs: "nothing",
  mcp: { description: "How to write a good question, wait, and act on answers.", hidden: ["cwd"] },
  input: v.strictObject({}),
  examples: [{ about: "At the start of a session", argv: [] }],
  async run(_input, context) {
    // A plugin's command may bring a paragraph of its own for the guide.
    const catalog = await context.registry.catalog();
    const additions = catalog.flatMap(({ name, guide }) => guide ? [{ name, guide }] : []);
    let guide = guideText(additions);
    // The guide is also read where there is no questionnaire.
    await attempt(async () => {
      const people = await peopleLine(await openProject(context));
      if (people !== undefined) guide += `\n\n${people}`;
    });
    return { guide };
  },
  render: ({ guide }) => guide,
});
