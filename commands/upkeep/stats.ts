import { about, defineCommand, v } from "../../lib/api.ts";
import { parseSince } from "../../lib/model/stats/since.ts";
import { openProject } from "../../lib/project/project.ts";
import { readStats } from "../../lib/questions/read/stats.ts";
import { RECENT_SECONDS, refreshOrWarn } from "../../lib/questions/refresh.ts";
import { statsText } from "../../lib/terminal/stats_text.ts";

export default defineCommand({
  name: "stats",
  summary: "Show who is waited for, and how quickly questions are answered",
  description:
    "Shows each person's open questions and the agents that they block, the oldest first. Then it shows the " +
    "questions and the time to answer by week, and how often assumptions were overruled. It covers all branches. " +
    "Open questions are listed however old they are.",
  section: "upkeep",
  effect: "read",
  needs: "project",
  input: v.strictObject({
    since: about(
      "Count from this date, or for an age such as 30d (default: 12 weeks)",
      v.optional(v.string()),
    ),
  }),
  examples: [
    { about: "Who is blocking whom?", argv: [] },
    { about: "The last four weeks", argv: ["--since", "4w"] },
  ],
  async run({ since }, context) {
    const start = since === undefined ? undefined : parseSince(since, context.now());
    const project = await openProject(context);
    await refreshOrWarn(project, context, RECENT_SECONDS);
    return readStats(project, context, context.now(), start);
  },
  render: (stats) => statsText(stats, new Date()),
});
