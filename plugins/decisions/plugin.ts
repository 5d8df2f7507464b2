// The decisions plugin keeps the ledger (the project's list of recorded decisions), asks for a person's
// consent before drastic actions, and sends requests to other repositories. This file offers the ledger's
// entries to search and to the viewer, and validates them for `idd check`.
import { definePlugin } from "../../lib/api.ts";
import type { LedgerEntry } from "./ledger/entry.ts";
import { listingOf } from "./ledger/listing.ts";

export default definePlugin({
  name: "decisions",
  describe(record, collection, questionOf, { all, byId }) {
    // The plugin's other collections, of consents and of requests, are bookkeeping and are not listed.
    if (collection !== "decisions") return undefined;
    return listingOf(record as LedgerEntry, { questionOf, recordOf: byId }, all);
  },
  async check(context) {
    // Search loads this file on every run, and does not need the schema.
    const schema = await import("./ledger/schema.ts");
    const { records } = await context.collections.read();
    return records.flatMap((record) => {
      const location = `idd/decisions.json: decision ${JSON.stringify(record.id)}`;
      return schema.entryProblems(record).map((problem) => `${location}: ${problem}`);
    });
  },
});
