import { about, defineCommand, v } from "../../lib/api.ts";
import { countQuestions } from "../../lib/model/records/states.ts";
import { flag } from "../../lib/questions/inputs.ts";
import { openProject } from "../../lib/project/project.ts";

const TYPES = ["conflicts", "unanswered", "answered", "superseded"] as const;

export default defineCommand({
  name: "count",
  summary: "Count conflicting, unanswered, answered and superseded questions",
  description:
    "First fetches the data branch. A data worktree of your own must be clean, and is fast-forwarded.",
  section: "plumbing",
  effect: "read",
  needs: "project",
  input: v.strictObject({
    type: about("Print only this count", v.optional(v.picklist([...TYPES, "c", "u", "a", "s"]))),
    nosync: flag("Read the files as they are, without fetching"),
  }),
  examples: [{ about: "Count the unanswered questions", argv: ["--type", "u"] }],
  async run({ type, nosync }, context) {
    const project = await openProject(context);
    if (!nosync) {
      // The code that syncs is large, and loading it would make --nosync a tenth slower.
      const { syncBeforeReading } = await import("../../lib/plumbing/fast_forward.ts");
      await syncBeforeReading(project, context);
    }
    const wanted = TYPES.filter((name) => name.startsWith(type ?? ""));
    // Sealed files hold only answered and superseded questions, so the other counts need not read them.
    const needsSealed = wanted.includes("answered") || wanted.includes("superseded");
    const counts = countQuestions(await (await project.store.read()).including(needsSealed ? "all" : []));
    return Object.fromEntries(wanted.map((name) => [name, counts[name]]));
  },
  render: (counts, { type }) =>
    Object.entries(counts).map(([name, count]) => type ? count : `${name}: ${count}`).join("\n"),
});
