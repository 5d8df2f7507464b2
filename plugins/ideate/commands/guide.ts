// `idd ideate guide`: prints the instructions that an agent follows to test an idea and record the verdict.
import { defineCommand, v } from "../../../lib/api.ts";
import { GUIDE } from "../guide.ts";

export default defineCommand({
  name: "ideate guide",
  summary: "Print the instructions for testing an idea",
  guide: "shows how to test an idea.",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({}),
  examples: [{ about: "Before testing an idea", argv: [] }],
  run: () => ({ guide: GUIDE }),
  render: ({ guide }) => guide,
});
