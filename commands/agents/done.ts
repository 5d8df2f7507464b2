import { about, defineCommand, oneLine, shortId, Text, v } from "../../lib/api.ts";
import { openProject } from "../../lib/project/project.ts";
import { type LinkedCommit, markDone } from "../../lib/questions/inbox/done.ts";
import { IdPrefix, Session } from "../../lib/questions/inputs.ts";

const MAX_FILES_NAMED = 5;

function linkText({ commit, files, relation }: LinkedCommit): string {
  const linked = `Linked to commit ${commit.slice(0, 7)}`;
  if (files.length === 0) return `${linked}, but to none of its files.`;
  const others = files.length > MAX_FILES_NAMED ? ` and ${files.length - MAX_FILES_NAMED} more` : "";
  const named = oneLine(files.slice(0, MAX_FILES_NAMED).join(", ")) + others;
  if (relation === "governs") return `${linked}. It now governs ${named}.`;
  return `${linked}. It is related to ${named}. To set the files that it governs, use \`idd scope\`.`;
}

export default defineCommand({
  name: "done",
  summary: "Say that you have acted on an answer, thought or conflict",
  description:
    "Marks it handled and releases its claim. Until then it stays in the inbox, even if a waiting agent saw it.",
  section: "agents",
  effect: "write",
  needs: "project",
  mcp: {
    description:
      "Say that you have acted on an answer, thought or conflict. Until then it stays in the inbox.",
    members: { id: "", commit: "The one that carries it out, such as HEAD" },
    needsCheckout: ["commit"],
    destructive: false,
    idempotent: true,
  },
  input: v.strictObject({
    id: about("The item's id, or its start", IdPrefix),
    commit: about(
      "The commit that carries it out, such as HEAD. `why` then shows the answer, or the assumption, for its files",
      v.optional(Text),
    ),
    session: Session,
  }),
  positionals: ["id"],
  examples: [{ about: "After doing what the answer said", argv: ["3fa9c1"] }],
  run: async ({ id, session, commit }, context) =>
    markDone(await openProject(context), context, id, session, commit),
  advise({ stillPending }) {
    if (stillPending === undefined) return undefined;
    return { next: `A newer answer replaces it: call \`show\` with ${shortId(stillPending)}.` };
  },
  render({ kind, id, stillPending, standing, assumed, linked }) {
    if (standing) return `${shortId(id)}  is a standing note, and stays until a person withdraws it`;
    const assumption = stillPending ? "was assumed" : "is assumed, and still needs its answer";
    const lines = [`${shortId(id)}  ${assumed ? assumption : `${kind} handled`}`];
    if (linked) lines.push(linkText(linked));
    if (stillPending) lines.push(`A newer answer replaces it: run \`idd show ${shortId(stillPending)}\`.`);
    return lines.join("\n");
  },
});
