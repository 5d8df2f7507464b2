import { defineCommand, Refusal, v } from "../../lib/api.ts";
import { counted, tally } from "../../lib/model/text/text.ts";
import { retryInBackground } from "../../lib/questions/sync_background.ts";
import { syncNow } from "../../lib/questions/sync_now.ts";
import { flag } from "../../lib/questions/inputs.ts";
import { openProject } from "../../lib/project/project.ts";

export default defineCommand({
  name: "sync",
  summary: "Merge with the remote, and publish what this clone holds",
  description:
    "Merges record by record, so there is never a conflict to resolve by hand. It also publishes what " +
    "plumbing commands changed and what sandboxed agents left in an outbox. Invalid data on either side " +
    "is refused, and local work is kept.",
  section: "upkeep",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    republish: flag("Put back what a rewritten or deleted remote branch has lost"),
    adoptRemote: flag("Accept a rewritten remote branch, after listing the records that would be lost"),
    yes: flag("With --republish or --adopt-remote, drop the records that only this clone has"),
    background: flag("If the remote cannot be reached, keep trying for up to an hour"),
  }),
  examples: [{ about: "After working offline", argv: [] }],
  async run({ republish, adoptRemote, yes, background }, context) {
    if (republish && adoptRemote) throw new Refusal("--republish and --adopt-remote exclude each other");
    if (background) {
      await retryInBackground(
        await openProject(context),
        context,
      );
    }
    if (republish) return syncNow(await openProject(context), context, "republish", { yes });
    return syncNow(await openProject(context), context, adoptRemote ? "adopt-remote" : undefined, { yes });
  },
  render({ branch, remote, pushed, received, dropped = [] }) {
    const news = tally(received);
    const done: string[] = [];
    if (news) done.push(`new: ${news}`);
    if (dropped.length > 0) done.push(`dropped ${counted(dropped.length, "record")}`);
    if (pushed) done.push("pushed local changes");
    const where = remote === null ? "is committed, and kept in this clone only" : `is in sync with ${remote}`;
    return `${branch} ${where}${done.length > 0 ? ` (${done.join("; ")})` : ""}`;
  },
});
