// `idd decision show`: prints one entry of the ledger, the project's list of recorded decisions.
import { about, defineCommand, idsFrom, Text, v } from "../../../lib/api.ts";
import { amendedEntries } from "../ledger/amendments.ts";
import { entriesReplacedBy, readLedger } from "../ledger/current_state.ts";
import { statusOf, titleOf } from "../ledger/entry.ts";
import { findEntry } from "../ledger/ids.ts";
import { entryText } from "../ledger/render.ts";

export default defineCommand({
  name: "decision show",
  summary: "Show a decision in full",
  effect: "read",
  needs: "project",
  mcp: { members: { id: "" } },
  input: v.strictObject({
    id: about("The decision's id, or a short form of it", idsFrom("decision list", Text)),
  }),
  positionals: ["id"],
  examples: [{ about: "An imported ADR, by its number", argv: ["0007"] }],
  async run({ id }, context) {
    const records = await amendedEntries(context, (await readLedger(context)).records);
    const decision = findEntry(records, id);
    // When idd supersedes an entry, only the older one names the other, so this direction is looked up.
    const replacedIds = entriesReplacedBy(decision, records).map((replaced) => replaced.id);
    return {
      ...decision,
      title: titleOf(decision),
      status: statusOf(decision),
      supersedes: decision.supersedes ?? (replacedIds.length > 0 ? replacedIds : undefined),
    };
  },
  render: entryText,
});
