import { about, defineCommand, flag, Refusal, Text, v } from "../../lib/api.ts";
import { adviceOnAnswers, asAdvice } from "../../lib/mcp/advice.ts";
import {
  allDecisionsMarkdown,
  branchMarkdown,
  type ReportedDecision,
} from "../../lib/memory/decisions/markdown_report.ts";
import { decisionTable } from "../../lib/memory/decisions/markdown_table.ts";
import { decisionListText, headingOnlyIfWeak } from "../../lib/memory/decisions/render.ts";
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
    hidden: ["markdown", "check", "askedOn"],
    members: { paths: "", diff: "Or the files changed since this branch", limit: "" },
  },
  input: v.strictObject({
    paths: about("Files or folders", v.optional(v.array(Text), [])),
    diff: about(
      "The files changed since this branch or commit, committed or not; as `main...`, only committed ones",
      v.optional(Text),
    ),
    limit: about("Only the first so many", v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)))),
    markdown: flag(
      "Print Markdown: with --diff, a report for a pull request; with no path, all decisions by folder",
    ),
    check: flag(
      "With --diff, exit 1 while the branch has an open question, a conflict or an unconfirmed assumption",
    ),
    askedOn: about(
      "The code branch that --markdown and --check report on (default: the checkout's)",
      v.optional(Text),
    ),
  }),
  positionals: ["paths"],
  examples: [
    { about: "Before changing a file", argv: ["src/cart.ts"] },
    { about: "What does this branch touch?", argv: ["--diff", "main"] },
    { about: "For its pull request", argv: ["--diff", "main", "--markdown", "--check"] },
  ],
  async run({ paths, diff, limit, markdown, check, askedOn }, context): Promise<ReportedDecision[]> {
    const isReport = check || askedOn !== undefined ||
      (markdown && (paths.length === 0 || diff !== undefined));
    if (isReport && (paths.length > 0 || limit !== undefined)) {
      throw new Refusal("a report covers a whole branch or project, so it takes no paths and no --limit", {
        code: "invalid-input",
      });
    }
    if (diff === undefined && (check || askedOn !== undefined)) {
      throw new Refusal("--check and --asked-on need --diff", { code: "invalid-input" });
    }
    const project = await openProject(context);
    await refreshOrWarn(project, context, RECENT_SECONDS);
    if (isReport) {
      // Agents call this command often, and never need the reports' code.
      const reports = await import("../../lib/questions/read/decision_reports.ts");
      if (diff === undefined) return reports.allDecisionsInOrder(project, callerOf(context));
      const reported = await reports.decisionsForBranch(project, callerOf(context), { diff, askedOn });
      if (check && reported.some(reports.blocksMerge)) context.setExitCode(1);
      return reported;
    }
    const found = await why(project, callerOf(context), { paths, diff });
    // Some clients show a model the structured result, which must cost it no more than the text does.
    const decisions = context.via === "mcp" ? found.map(headingOnlyIfWeak) : found;
    if (limit === undefined && context.via === "mcp" && decisions.length > DEFAULT_TOOL_LIMIT) {
      context.progress(`these are the first of ${decisions.length}; set --limit for more`);
      return decisions.slice(0, DEFAULT_TOOL_LIMIT);
    }
    return decisions.slice(0, limit);
  },
  advise: (decisions) => asAdvice(adviceOnAnswers(decisions)),
  render(decisions, { paths, diff, markdown }) {
    if (markdown && diff !== undefined) return branchMarkdown(decisions);
    if (markdown) return paths.length === 0 ? allDecisionsMarkdown(decisions) : decisionTable(decisions);
    if (decisions.length === 0) return "idd: no decisions";
    const detail = {
      withEvidence: true,
      withFiles: paths.length > 1 || diff !== undefined,
      // In a list of all decisions, the start of each question's body would bury them.
      withContext: paths.length > 0 || diff !== undefined,
    };
    return decisionListText(decisions, detail);
  },
});
