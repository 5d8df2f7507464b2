// The format of Slack's incoming webhooks, which Mattermost, Rocket.Chat and Google Chat also accept.
import type { NotificationText } from "../notification.ts";
import type { WebhookMessage } from "./webhook_format.ts";

const ZERO_WIDTH_SPACE = "\u200b";
/** The characters that begin a mention, a link's target or a code fence in Mattermost's Markdown. */
const MARKDOWN_SYNTAX = /@|\](?=[(:[])|([`~])(?=\1)/g;

/** An agent's words must mention nobody and disguise no link. Slack itself reads only `<…>`, as in `<!channel>`. */
function escapeText(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(MARKDOWN_SYNTAX, `$&${ZERO_WIDTH_SPACE}`);
}

export function slackMessage({ heading, titles, footer }: NotificationText): WebhookMessage {
  const text = `${escapeText([heading, ...titles].join("\n"))}\n${footer}`;
  return { headers: { "content-type": "application/json" }, body: JSON.stringify({ text }) };
}
