// Turns the channels that a team server has stored for a person into ones that can send.
import type { Channel, DeliveryFailure } from "../../../notify/channel.ts";
import { webhookChannel } from "../../../notify/channels/webhook.ts";
import type { StoredChannel } from "../../../notify/stored_channel.ts";
import type { SlackApp } from "../slack/slack_app.ts";
import type { AllowedHosts } from "../../notifications/allowed_hosts.ts";
import type { PushSender } from "../../notifications/push_sender.ts";

/** What the kinds of channel need from the running server. */
export interface ChannelServices {
  allowedHosts: AllowedHosts;
  /** Set on a server that has Slack's tokens. */
  slack?: SlackApp;
  push: PushSender;
}

/** Returns the channel, or the reason why this server cannot use it as it is run now. */
export function openChannel(stored: StoredChannel, services: ChannelServices): Channel | DeliveryFailure {
  switch (stored.kind) {
    case "slack":
      return services.slack?.channelTo(stored) ?? { reason: "this server has no Slack tokens" };
    case "push":
      return services.push.open(stored);
    case "webhook": {
      const address = new URL(stored.address);
      return services.allowedHosts.origins.includes(address.origin)
        ? webhookChannel(address, stored.format)
        : { reason: `this server no longer sends to ${address.host}` };
    }
  }
}
