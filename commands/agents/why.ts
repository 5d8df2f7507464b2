import { about, defineCommand, Text, v } from "../../lib/api.ts";
import { adviceOnAnswers, asAdvice } from "../../lib/mcp/advice.ts";
import { closingLines, decisionText } from "../../lib/memory/decisions/render.ts";
import { why } from "../../lib/memory/decisions/why.ts";
import { openProject } from "../../lib/project/project.ts";
import { RECENT_SECONDS, refreshOrWarn } from "../../lib/questions/refresh.ts";
import { callerOf } from "../../lib/registry/context.ts";

/** The most decisions that the MCP tool returns if it is given no limit. More would only fill a model's context. */
const DEFAULT_TOOL_LIMIT = 50;

export default defineCommand({
  name: "why",
  summary: "Show what was decided about a file, a folder or a diff",
  description:
    "Lists the decisions that govern the files, the best first, and then up to five that are related, each with the evidence. " +
    "A decision governs its own paths, the files that its text names, the files that cite it, and those of a small " +
    "commit that `done --commit` linked. Renames are followed. With no path, it lists all decisions in force, the newest first.",
  section: "agents",
  effect: "read",
  needs: "project",
  mcp: {
    needsCheckout: ["diff"],
    description:
      "What has been decided about files or folders, by whom and why. Check before you change them.",
    members: { paths: "", diff: "Or the files changed since this branch", limit: "" },
  },
  input: v.strictObject({
    paths: about("Files or folders", v.optional(v.array(Text), [])),
    diff: about(
      "The files changed since this branch or commit, committed or not; as `main...`, only committed ones",
      v.optional(Text),
    ),
    limit: about("Only the first so many", v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)))),
  }),
  positionals: ["paths"],
  examples: [
    { about: "Before changing a file", argv: ["src/cart.ts"] },
    { about: "What does this branch touch?", argv: ["--diff", "main"] },
  ],
  async run({ paths, diff, limit }, context) {
    const project = await openProject(context);
    await refreshOrWarn(project, context, RECENT_SECONDS);
    const decisions = await why(project, callerOf(context), { paths, diff });
    if (limit === undefined && context.via === "mcp" && decisions.length > DEFAULT_TOOL_LIMIT) {
      context.progress(`these are the first of ${decisions.length}; set --limit for more`);
      return decisions.slice(0, DEFAULT_TOOL_LIMIT);
    }
    return decisions.slice(0, limit);
  },
  advise: (decisions) => asAdvice(adviceOnAnswers(decisions)),
  render(decisions, { paths, diff }) {
    if (decisions.length === 0) return "idd: no decisions";
    const detail = {
      withEvidence: true,
      withFiles: paths.length > 1 || diff !== undefined,
      // In a list of all decisions, the start of each question's body would bury them.
      withContext: paths.length > 0 || diff !== undefined,
    };
    const texts = decisions.map((decision) => decisionText(decision, detail));
    return [...texts, ...closingLines(decisions)].join("\n");
  },
});
