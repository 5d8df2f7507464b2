// Puts the team's Slack app together. This module brings Slack's SDK with it, so only a server that has the tokens
// loads it.
import { SlackError } from "@slack/web-api";
import * as v from "valibot";
import { toCommandError } from "../../../errors.ts";
import type { Channel } from "../../../notify/channel.ts";
import type { StoredSlack } from "../../../notify/stored_channel.ts";
import { RequestRunner, type ServerContext } from "../../http/request_runner.ts";
import { previewText } from "./blocks/message.ts";
import { paragraph, richText, span } from "./blocks/text.ts";
import { botClient, failureOf } from "./client.ts";
import { DirectMessages } from "./direct_messages.ts";
import { Interactions } from "./interactions.ts";
import { LinkCodes } from "./links.ts";
import type { SlackSettings } from "./settings.ts";
import type { ServerParts } from "./slack_visit.ts";
import { runSlashCommand } from "./slash_command.ts";
import { type Envelope, keepConnected } from "./socket.ts";
import { Submissions } from "./submissions.ts";

const SlashCommand = v.object({ team_id: v.string(), user_id: v.string(), text: v.optional(v.string(), "") });

export interface SlackAppOptions extends Omit<ServerParts, "runner"> {
  caller: ServerContext;
  log(line: string): void;
  report(bug: unknown): void;
}

export interface SlackApp {
  codes: LinkCodes;
  channelTo(link: StoredSlack): Channel;
  /** Takes clicks and commands until the caller's signal aborts. */
  run(): Promise<void>;
}

export function createSlackApp(settings: SlackSettings, options: SlackAppOptions): SlackApp {
  const { team, hub, caller, log, report } = options;
  const server = { team, hub, runner: new RequestRunner(caller) };
  const bot = botClient(settings);
  const codes = new LinkCodes();
  const messages = new DirectMessages(bot, server);
  const submissions = new Submissions({ server, messages, onError });
  const interactions = new Interactions(bot, server, submissions);

  function onError(error: unknown): void {
    if (caller.signal.aborted) return;
    const { code } = toCommandError(error);
    if (error instanceof SlackError) log(`a dialog did not open in Slack: ${failureOf(error).reason}`);
    else if (code === "bug") report(error);
    else log(`something that was sent from Slack is not recorded yet (${code})`);
  }

  async function handleCommand({ body, ack }: Envelope, workspaceId: string): Promise<void> {
    const parsed = v.safeParse(SlashCommand, body);
    if (!parsed.success || parsed.output.team_id !== workspaceId) return await ack();
    const { user_id: memberId, text } = parsed.output;
    const reply = await runSlashCommand(text, { memberId, workspaceId }, team.people, codes);
    await ack({ text: previewText(reply), blocks: richText(paragraph(span(reply))) });
  }

  /** If handling fails, nothing is acknowledged. Slack then tells the person, and leaves their form open. */
  function onEnvelope(received: Envelope, workspaceId: string): void {
    // An acknowledgement fails only when the connection has ended, which is logged if it lasts.
    const envelope = { ...received, ack: (response?: object) => received.ack(response).catch(() => {}) };
    const handling = envelope.type === "slash_commands"
      ? handleCommand(envelope, workspaceId)
      : interactions.handle(envelope, workspaceId);
    handling.catch(onError);
  }

  return {
    codes,
    channelTo: (link) => messages.channelTo(link),
    async run() {
      const { signal } = caller;
      // A form that is interrupted stays stored, and the next run records it.
      signal.addEventListener("abort", () => server.runner.stop(), { once: true });
      await Promise.all([keepConnected({ settings, bot, onEnvelope, log }, signal), submissions.run(signal)]);
    },
  };
}
