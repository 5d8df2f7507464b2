import { defineCommand, v } from "../lib/api.ts";
import { GUIDE } from "../templates/guide.ts";

export default defineCommand({
  name: "guide",
  summary: "Print the instructions for agents",
  section: "agents",
  effect: "read",
  needs: "nothing",
  mcp: true,
  input: v.strictObject({}),
  examples: [{ about: "At the start of a session", argv: [] }],
  run: () => ({ guide: GUIDE }),
  render: ({ guide }) => guide,
});
