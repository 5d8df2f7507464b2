// `idd decision supersede`: marks one entry of the ledger (the project's list of recorded decisions) as
// replaced by another.
import { about, defineCommand, idsFrom, Text, v } from "../../../lib/api.ts";
import { needsAmendment, replaceByAmendment } from "../ledger/amendments.ts";
import { readLedger, restoreIfSuccessorRejected } from "../ledger/current_state.ts";
import type { LedgerEntry } from "../ledger/entry.ts";
import { findEntry } from "../ledger/ids.ts";
import { supersede, withEntryUpdated } from "../ledger/status_changes.ts";

export default defineCommand({
  name: "decision supersede",
  summary: "Say that a newer decision has taken an older one's place",
  description:
    "Both stay in the ledger. `decision add --supersedes` records the newer one in the same step. " +
    "An agent, or an entry that is only proposed, cannot end a person's decision: that is a proposal until a person agrees.",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    old: about("The decision that is replaced", idsFrom("decision list", Text)),
    new: about("The decision that takes its place", idsFrom("decision list", Text)),
  }),
  positionals: ["old", "new"],
  examples: [{ about: "Replace one decision with another", argv: ["DEC-004", "DEC-009"] }],
  async run(given, context) {
    await context.questions.refresh();
    const { records, lookup } = await readLedger(context);
    const { id } = findEntry(records, given.old);
    const successor = findEntry(records, given.new);
    if (await needsAmendment(context, findEntry(records, id), successor, lookup)) {
      const { isProposal, publication } = await replaceByAmendment(context, id, successor);
      return {
        id,
        status: isProposal ? "proposed" : "superseded",
        superseded_by: successor.id,
        ...publication,
      };
    }
    const publication = await context.collections.update<LedgerEntry>(({ records }) => {
      const old = restoreIfSuccessorRejected(findEntry(records, id), lookup);
      return { records: withEntryUpdated(records, supersede(old, successor, context.now(), records)) };
    });
    return { id, status: "superseded", superseded_by: successor.id, ...publication };
  },
  render: ({ id, status, superseded_by }) =>
    `${id}  ${status === "proposed" ? "proposed to be " : ""}superseded by ${superseded_by}`,
});
