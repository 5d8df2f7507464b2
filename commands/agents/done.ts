import { about, defineCommand, shortId, Text, v } from "../../lib/api.ts";
import { openProject } from "../../lib/project/project.ts";
import { markDone } from "../../lib/questions/inbox/done.ts";
import { IdPrefix, Session } from "../../lib/questions/inputs.ts";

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
      "The commit that carries it out, such as HEAD. `why` then shows the answer for its files",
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
  render({ kind, id, stillPending, standing }) {
    if (standing) return `${shortId(id)}  is a standing note, and stays until a person withdraws it`;
    const handled = `${shortId(id)}  ${kind} handled`;
    if (stillPending === undefined) return handled;
    return `${handled}\nA newer answer replaces it: run \`idd show ${shortId(stillPending)}\`.`;
  },
});
