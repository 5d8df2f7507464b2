// `idd decision list`: lists the entries of the ledger, the project's list of recorded decisions.
import { about, defineCommand, flag, v } from "../../../lib/api.ts";
import { amendedEntries } from "../ledger/amendments.ts";
import { readLedger } from "../ledger/current_state.ts";
import { type LedgerEntry, statusOf, titleOf } from "../ledger/entry.ts";
import { isUnratified } from "../ledger/ratification.ts";
import { entryLine } from "../ledger/render.ts";

/** Keeps the members that are useful in a list. `idd decision show` gives the rest. */
function summaryOf(entry: LedgerEntry) {
  return {
    id: entry.id,
    title: titleOf(entry),
    status: statusOf(entry),
    decided_by: entry.decided_by,
    autonomy_tier: entry.autonomy_tier,
    created_at: entry.created_at,
    supersedes: entry.supersedes,
    superseded_by: entry.superseded_by,
    ratification: entry.ratification,
    confirmedBy: entry.confirmedBy,
  };
}

export default defineCommand({
  name: "decision list",
  summary: "List the ledger's decisions",
  description: "Reads this clone only, in the order recorded. To look for a subject, use `search`.",
  effect: "read",
  needs: "project",
  mcp: { description: "List the ledger's decisions. There may be thousands: set `limit`, or use `search`." },
  input: v.strictObject({
    status: about("Only decisions with this status", v.optional(v.array(v.string()), [])),
    unratified: flag("Only agents' own decisions that no person has confirmed or rejected"),
    limit: about("Only this many, the newest", v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)))),
  }),
  examples: [
    { about: "Everything", argv: [] },
    { about: "What did agents decide by themselves?", argv: ["--unratified"] },
  ],
  async run({ status, unratified, limit = Infinity }, context) {
    const wanted = status.map((name) => name.toLowerCase());
    const records = await amendedEntries(context, (await readLedger(context)).records);
    const matching = records.filter((entry) => wanted.length === 0 || wanted.includes(statusOf(entry) ?? ""));
    if (matching.length === 0) {
      // Imported ledgers have statuses of their own, which the caller may not know.
      const inUse = [...new Set(records.flatMap((entry) => statusOf(entry) ?? []))];
      if (inUse.length > 0) context.progress(`the statuses in use are ${inUse.slice(0, 20).join(", ")}`);
    }
    const selected = unratified
      ? matching.filter((entry) => isUnratified(entry) && !entry.confirmedBy)
      : matching;
    return selected.slice(-limit).map(summaryOf);
  },
  render: (decisions, { status, unratified }) =>
    decisions.map(entryLine).join("\n") ||
    `idd: no ${status.length > 0 || unratified ? "such " : ""}decisions`,
});
