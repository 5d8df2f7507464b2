// `idd ideate init`: creates the decision log, a Markdown file that gets one line for each
// verdict on an idea.
import { defineCommand, Refusal, v } from "../../../lib/api.ts";
import { DECISION_LOG } from "../verdict_files.ts";

const EMPTY_LOG = "# Decisions\n\nOne dated line for each decision, the newest last.\n\n";

export default defineCommand({
  name: "ideate init",
  summary: "Create the decision log that points at each verdict",
  description: `Writes ${DECISION_LOG} in the code checkout. A log that is already there is left as it is.`,
  effect: "write",
  needs: "nothing",
  input: v.strictObject({}),
  examples: [{ about: "Once for a repository", argv: [] }],
  async run(_, context) {
    const checkout = await context.checkout();
    let created = false;
    await checkout.update((): Record<string, string> => {
      const kind = checkout.kind(DECISION_LOG, { followLinks: true });
      if (kind !== undefined && kind !== "file") throw new Refusal(`${DECISION_LOG} is not a file`);
      created = kind === undefined;
      return created ? { [DECISION_LOG]: EMPTY_LOG } : {};
    });
    return { decision_path: DECISION_LOG, created };
  },
  render: ({ decision_path, created }) =>
    created ? `Created ${decision_path}.` : `${decision_path} is already there.`,
});
