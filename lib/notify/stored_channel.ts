// How a person's channels are stored. To add a kind, add its members here; the compiler then asks for its entry in
// lib/server/team/notifications/channels.ts.
import type { Subscription } from "./channels/web_push.ts";

/** A person has at most one webhook, and this is its id. */
export const WEBHOOK_ID = "webhook";

/** An ntfy topic, or a chat's incoming webhook. The address is a secret. */
export interface StoredWebhook {
  kind: "webhook";
  id: typeof WEBHOOK_ID;
  address: string;
  format?: string;
}

/** A person has at most one Slack account, and this is its channel's id. */
export const SLACK_ID = "slack";

/** A Slack account, which gets direct messages from the team's app, and whose answers there count as the person's. */
export interface StoredSlack {
  kind: "slack";
  id: typeof SLACK_ID;
  memberId: string;
  /** It is missing if the operator made the link. */
  workspaceId?: string;
}

/** One browser's Web Push subscription. */
export interface StoredPush extends Subscription {
  kind: "push";
  id: string;
  /** The sign-in with which it was made. It ends when that does. */
  signInId: string;
}

/** Each has an `id` that is unique among one person's channels, and that is no secret. */
export type StoredChannel = StoredPush | StoredSlack | StoredWebhook;

/** Adds a channel to a list, or replaces the one that has its id. */
export function withChannel<T extends StoredChannel>(channels: readonly T[] = [], channel: T): T[] {
  return [...withoutChannel(channels, channel.id), channel];
}

export function withoutChannel<T extends StoredChannel>(channels: readonly T[] = [], id: string): T[] {
  return channels.filter((channel) => channel.id !== id);
}
