import { defineCommand, v } from "../../lib/api.ts";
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
  async run(_input, { registry }) {
    // A plugin's command may bring a paragraph of its own for the guide.
    const catalog = await registry.catalog();
    const additions = catalog.flatMap(({ name, guide }) => guide ? [{ name, guide }] : []);
    return { guide: guideText(additions) };
  },
  render: ({ guide }) => guide,
});
