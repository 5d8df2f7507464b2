import { about, defineCommand, v } from "../../lib/api.ts";
import { STATES } from "../../lib/model/records/states.ts";
import { flag } from "../../lib/questions/inputs.ts";
import { RECENT_SECONDS } from "../../lib/questions/refresh.ts";
import type { Listed } from "../../lib/questions/listing.ts";
import type { ListedDecision } from "../../lib/memory/decisions/why.ts";
import { summaryLine } from "../../lib/questions/text/summary.ts";
import { decisionTable } from "../../lib/memory/decisions/render.ts";

const STATE_OF = {
  decided: "answered",
  unconfirmed: "answered",
  disputed: "conflict",
  assumed: "open",
  open: "open",
} as const;

export default defineCommand({
  name: "list",
  summary: "List questions with their answers",
  description: "In the order asked. Superseded questions are left out unless you ask for them.",
  section: "agents",
  effect: "read",
  needs: "project",
  mcp: {
    description: "List questions with their answers. There may be thousands: set `limit`, or use `search`.",
    hidden: ["markdown"],
  },
  input: v.strictObject({
    state: about("Only questions in this state", v.optional(v.array(v.picklist([...STATES, "all"])), [])),
    askedOn: about("Only questions asked from this code branch", v.optional(v.string())),
    limit: about("Only this many, the newest", v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)))),
    markdown: flag("A table for a pull request: what stands of this branch's decisions, the ledger's too"),
  }),
  examples: [
    { about: "What waits for a person?", argv: ["--state", "open"] },
    { about: "This branch's decisions, for its pull request", argv: ["--markdown"] },
  ],
  async run({ state, askedOn, limit, markdown }, { questions }): Promise<Listed[] | ListedDecision[]> {
    await questions.refresh({ maxAgeSeconds: RECENT_SECONDS });
    const wanted = STATES.filter((name) =>
      state.length === 0 ? name !== "superseded" : state.includes(name) || state.includes("all")
    );
    if (!markdown) return questions.list({ state: wanted, askedOn, limit });
    const decided = await questions.decidedOn(askedOn);
    return decided.filter((reason) => wanted.includes(STATE_OF[reason.state])).slice(-(limit ?? Infinity));
  },
  render: (rows, { markdown }) =>
    markdown
      ? decisionTable(rows as ListedDecision[])
      : (rows as Listed[]).map(summaryLine).join("\n") || "idd: no questions",
});
