import { defineCommand, flag, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import { WEBHOOK_PATH, webhookSecret } from "../../lib/server/team/webhook.ts";

export default defineCommand({
  name: "team webhook",
  summary: "Print the address and secret for the forge's webhook",
  description:
    "The webhook lets GitHub, Gitea or Forgejo tell the server of every push. Without it, only clones that have " +
    "adopted the server announce theirs. One webhook can serve a repository or a whole organization.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({ rotate: flag("Make a new secret; the old one stops working"), ...DATA_INPUT }),
  examples: [{ about: "Before adding the webhook in the forge's settings", argv: [] }],
  async run({ rotate, data }, context) {
    const team = teamAt(context, data);
    const secret = await webhookSecret(team, { rotate });
    return { url: team.address() + WEBHOOK_PATH, secret };
  },
  render: ({ url, secret }) => `Add a webhook for push events, with\n  URL:    ${url}\n  Secret: ${secret}`,
});
