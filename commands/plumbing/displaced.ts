import { about, defineCommand, Refusal, shortId, Text, v } from "../../lib/api.ts";
import { filePath } from "../../lib/model/format/files.ts";
import { currentVersionOf, listDisplaced, settleDisplaced } from "../../lib/plumbing/displaced.ts";
import { editRecords } from "../../lib/plumbing/editing.ts";
import { openProject } from "../../lib/project/project.ts";
import { publish } from "../../lib/sync/publish.ts";
import { refreshOrWarn } from "../../lib/questions/refresh.ts";

export default defineCommand({
  name: "displaced",
  summary: "List plugins' records that lost a merge, and restore or discard one",
  description:
    "When two clones change one record, the published change is kept and the other is set aside. This shows both.",
  section: "plumbing",
  effect: "admin",
  needs: "project",
  input: v.strictObject({
    restore: about("Replace the current version with this one", v.optional(Text)),
    discard: about("Drop this version, and keep the current one", v.optional(Text)),
  }),
  examples: [
    { about: "After `idd doctor` has reported displaced records", argv: [] },
    { about: "The current version is right", argv: ["--discard", "3fa9c1"] },
  ],
  async run({ restore, discard }, context) {
    if (restore && discard) throw new Refusal("--restore and --discard exclude each other");
    await refreshOrWarn(await openProject(context), context);
    const { store } = await openProject(context);
    const id = restore ?? discard;
    if (id !== undefined) {
      await editRecords(context, { scope: "all" }, (all) => settleDisplaced(all, id, restore !== undefined));
      await publish(store, context);
    }
    const { live } = await store.read("all");
    return listDisplaced(live).map((each) => ({ ...each, current: currentVersionOf(live, each) ?? null }));
  },
  render: (versions) =>
    versions.map(({ id, collection, record, member, value, current }) =>
      [
        `${shortId(id)}  ${filePath(collection)}: ${JSON.stringify(record ?? member)}`,
        `  current:   ${JSON.stringify(current)}`,
        `  displaced: ${JSON.stringify(value)}`,
      ].join("\n")
    ).join("\n\n") || "idd: nothing is displaced",
});
