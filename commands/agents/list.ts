import { about, defineCommand, Refusal, Text, v } from "../../lib/api.ts";
import { decisionTable } from "../../lib/memory/decisions/markdown_table.ts";
import type { ListedDecision } from "../../lib/memory/decisions/why.ts";
import { type State, STATES } from "../../lib/model/records/states.ts";
import { parseSince } from "../../lib/model/stats/since.ts";
import { openProject } from "../../lib/project/project.ts";
import { flag } from "../../lib/questions/inputs.ts";
import { addresseeFilter } from "../../lib/questions/people/read_directory.ts";
import { type Listed, listQuestions } from "../../lib/questions/read/listing.ts";
import { RECENT_SECONDS, refreshOrWarn } from "../../lib/questions/refresh.ts";
import { summaryLine } from "../../lib/questions/text/summary.ts";

/** --state names the states of questions, so with --markdown each decision's state is translated to one of those. */
const QUESTION_STATE_OF = {
  decided: "answered",
  unconfirmed: "answered",
  disputed: "conflict",
  assumed: "open",
  open: "open",
} as const;

export default defineCommand({
  name: "list",
  summary: "List questions with their answers",
  description:
    "Lists the questions in the order in which they were asked. Superseded questions are left out unless you ask for them.",
  section: "agents",
  effect: "read",
  needs: "project",
  mcp: {
    description: "List questions with their answers. There may be thousands: set `limit`, or use `search`.",
    hidden: ["markdown", "to", "since"],
  },
  input: v.strictObject({
    state: about("Only questions in this state", v.optional(v.array(v.picklist([...STATES, "all"])), [])),
    askedOn: about("Only questions asked from this code branch", v.optional(v.string())),
    to: about("Only questions for this person, or for `me`", v.optional(Text)),
    since: about("Only questions asked since this date, or within an age such as 7d", v.optional(v.string())),
    limit: about("Only this many, the newest", v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)))),
    markdown: flag(
      "Print this branch's decisions in force, with its ledger entries, as a table for a pull request",
    ),
  }),
  examples: [
    { about: "What waits for a person?", argv: ["--state", "open"] },
    { about: "What was Ana asked in the last week?", argv: ["--to", "Ana", "--since", "7d"] },
    { about: "This branch's decisions, for its pull request", argv: ["--markdown"] },
  ],
  async run({ state, askedOn, to, since, limit, markdown }, context): Promise<Listed[] | ListedDecision[]> {
    if (markdown && (to !== undefined || since !== undefined)) {
      throw new Refusal("--to and --since do not go with --markdown", { code: "usage" });
    }
    const start = since === undefined ? undefined : parseSince(since, context.now());
    const project = await openProject(context);
    await refreshOrWarn(project, context, RECENT_SECONDS);
    const states = statesToList(state);
    if (!markdown) {
      const isAddressee = to === undefined ? undefined : await addresseeFilter(project, context, to);
      return listQuestions(project, { state: states, askedOn, isAddressee, since: start, limit });
    }

    // Only --markdown needs the code that reads decisions, which is larger than all the rest of this command.
    const { decidedOn } = await import("../../lib/questions/read/decided_on.ts");
    const decisions = await decidedOn(project, context, askedOn);
    const wanted = decisions.filter((decision) => states.includes(QUESTION_STATE_OF[decision.state]));
    return limit === undefined ? wanted : wanted.slice(-limit);
  },
  render(rows, { markdown }) {
    if (markdown) return decisionTable(rows as ListedDecision[]);
    return (rows as Listed[]).map(summaryLine).join("\n") || "idd: no questions";
  },
});

function statesToList(given: readonly (State | "all")[]): readonly State[] {
  if (given.length === 0) return STATES.filter((state) => state !== "superseded");
  return STATES.filter((state) => given.includes(state) || given.includes("all"));
}
