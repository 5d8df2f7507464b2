import { about, defineCommand, flag, v } from "../../../lib/api.ts";
import { statusOf, titleOf } from "../decision.ts";
import { readLedger } from "../current.ts";
import { isUnratified } from "../ratification.ts";
import { decisionLine } from "../render.ts";

export default defineCommand({
  name: "decision list",
  summary: "List the ledger's decisions",
  description: "Reads this clone only, in the order recorded. To look for a subject, use `search`.",
  effect: "read",
  needs: "project",
  mcp: { description: "List the ledger's decisions. There may be thousands: set `limit`, or use `search`." },
  input: v.strictObject({
    status: about("Only decisions with this status", v.optional(v.array(v.string()), [])),
    unratified: flag("Only agents' own standing decisions that no person has ruled on"),
    limit: about("Only this many, the newest", v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)))),
  }),
  examples: [
    { about: "Everything", argv: [] },
    { about: "What did agents decide by themselves?", argv: ["--unratified"] },
  ],
  async run({ status, unratified, limit = Infinity }, context) {
    const wanted = status.map((name) => name.toLowerCase());
    const { records } = await readLedger(context);
    const matching = records.filter((one) => wanted.length === 0 || wanted.includes(statusOf(one) ?? ""));
    if (matching.length === 0) {
      const inUse = [...new Set(records.flatMap((one) => statusOf(one) ?? []))];
      if (inUse.length > 0) context.progress(`the statuses in use are ${inUse.slice(0, 20).join(", ")}`);
    }
    return matching
      .filter((decision) => !unratified || isUnratified(decision))
      .slice(-limit)
      .map((decision) => {
        const { id, decided_by, autonomy_tier, created_at, supersedes, superseded_by, ratification } =
          decision;
        const title = titleOf(decision);
        const status = statusOf(decision);
        return {
          id,
          title,
          status,
          decided_by,
          autonomy_tier,
          created_at,
          supersedes,
          superseded_by,
          ratification,
        };
      });
  },
  render: (decisions, { status, unratified }) =>
    decisions.map(decisionLine).join("\n") ||
    `idd: no ${status.length > 0 || unratified ? "such " : ""}decisions`,
});
