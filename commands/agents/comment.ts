import { about, defineCommand, v } from "../../lib/api.ts";
import { adviceOn } from "../../lib/mcp/advice.ts";
import { requirePermission } from "../../lib/project/actor.ts";
import { openProject } from "../../lib/project/project.ts";
import { comment } from "../../lib/questions/comment.ts";
import { IdPrefix, isPerson, Session } from "../../lib/questions/inputs.ts";
import { threadLines } from "../../lib/questions/text/comments.ts";
import { summaryLine } from "../../lib/questions/text/summary.ts";

export default defineCommand({
  name: "comment",
  summary: "Ask back, explain, or hand a question over",
  description:
    "A comment decides nothing, and the question stays open. A person's comment wakes the agent that " +
    "asked, which replies in the same thread.",
  section: "agents",
  effect: "write",
  needs: "project",
  mcp: {
    description: "Reply to a person's comment. It decides nothing.",
    members: { id: "", text: "" },
    destructive: false,
  },
  input: v.strictObject({
    id: about("The question's id, or its start", IdPrefix),
    text: about("Markdown", v.optional(v.string())),
    to: about("Hand it over to this person", v.optional(v.string())),
    session: Session,
  }),
  positionals: ["id", "text"],
  examples: [
    { about: "Ask back", argv: ["3fa9c1", "How many customers would this affect?"] },
    { about: "Hand it over", argv: ["3fa9c1", "Billing is yours", "--to", "Ana"] },
  ],
  async run({ id, text = "", to, session }, context) {
    const byPerson = session === undefined && isPerson(context);
    if (byPerson) requirePermission(context, "answer");
    return comment(await openProject(context), context, { id, text, to, session, byPerson });
  },
  advise: adviceOn,
  render: (question) => [summaryLine(question), ...threadLines(question)].join("\n"),
});
