import { about, defineCommand, Text, v } from "../../lib/api.ts";
import { adviceOnAnswers, asAdvice } from "../../lib/mcp/advice.ts";
import { closingLines, decisionText } from "../../lib/memory/decisions/render.ts";
import { RECENT_SECONDS } from "../../lib/questions/refresh.ts";

/** More would only fill a model's context. */
const TOOL_LIMIT = 50;

export default defineCommand({
  name: "why",
  summary: "Show what was decided about a file, a folder or a diff",
  description:
    "Lists the decisions in force, the newest first, with their notes and who made them; with no path, all of them. A decision " +
    "governs the paths that it was given, those that its text names, and the files of the commit that " +
    "`done --commit` recorded. Renames are followed.",
  section: "agents",
  effect: "read",
  needs: "project",
  mcp: {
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
    limit: about("Only this many, the newest", v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)))),
  }),
  positionals: ["paths"],
  examples: [
    { about: "Before changing a file", argv: ["src/cart.ts"] },
    { about: "What does this branch touch?", argv: ["--diff", "main"] },
  ],
  async run({ paths, diff, limit }, { questions, via, progress }) {
    await questions.refresh({ maxAgeSeconds: RECENT_SECONDS });
    const all = await questions.why({ paths, diff });
    const most = limit ?? (via === "mcp" ? TOOL_LIMIT : Infinity);
    if (limit === undefined && all.length > most) {
      progress(`these are the newest of ${all.length}; set --limit for more`);
    }
    return all.slice(0, most);
  },
  advise: (decisions) => asAdvice(adviceOnAnswers(decisions)),
  render(decisions, { paths, diff }) {
    // In a list of everything, the start of each question's body would bury the decisions.
    const isAll = paths.length === 0 && diff === undefined;
    const detail = { withFiles: paths.length > 1 || diff !== undefined, withContext: !isAll };
    if (decisions.length === 0) return "idd: no decisions";
    return [...decisions.map((decision) => decisionText(decision, detail)), ...closingLines(decisions)].join(
      "\n",
    );
  },
});
