// The channel that reaches a browser through its maker's push service (RFC 8030), even while the page is closed. The
// message is encrypted for that browser (RFC 8291), and signed with the server's VAPID key (RFC 8292).
import { digestOf } from "../../model/records/ids.ts";
import type { Channel, DeliveryFailure } from "../channel.ts";
import { type Notification, textOf } from "../notification.ts";
import { post, type PostRequest } from "./post.ts";

/** A push service keeps a message for this long while the device is offline. */
const TIME_TO_LIVE_SECONDS = 24 * 60 * 60;
/** VAPID asks for a contact. Apple refuses one on localhost, so the server's own address would not always do. */
const CONTACT = "https://www.npmjs.com/package/@debonet/idd";

/** The library brings in much of Node's own, so only a server that pushes loads it. */
const loadLibrary = () => import("web-push");

/** What a browser's `PushSubscription` gives. The endpoint is a secret. */
export interface Subscription {
  endpoint: string;
  keys: { p256dh: string; auth: string };
}

export interface VapidKeys {
  publicKey: string;
  privateKey: string;
}

/** What the service worker is sent. The texts' limits keep it below the 4 KB that push services take. */
interface PushMessage {
  title: string;
  body: string;
  /** The link's query. The worker adds the address by which this browser knows the viewer. */
  query: string;
  /** A later notification about the same questions takes this one's place. */
  tag: string;
}

export async function newVapidKeys(): Promise<VapidKeys> {
  return (await loadLibrary()).generateVAPIDKeys();
}

function messageOf(notification: Notification): PushMessage {
  const { heading, titles, link } = textOf(notification);
  const tag = digestOf(notification.questions.map(({ id }) => id)).slice(0, 16);
  return { title: heading, body: titles.join("\n"), query: link ? new URL(link).search : "", tag };
}

/** Throws if the subscription's keys are not valid ones. */
export async function pushRequest(
  subscription: Subscription,
  keys: VapidKeys,
  notification: Notification,
): Promise<PostRequest> {
  const { generateRequestDetails } = await loadLibrary();
  const options = { vapidDetails: { ...keys, subject: CONTACT }, TTL: TIME_TO_LIVE_SECONDS, urgency: "high" };
  const details = generateRequestDetails(subscription, JSON.stringify(messageOf(notification)), options);
  const headers = new Headers(details.headers as Record<string, string>);
  headers.delete("content-length");
  return {
    url: new URL(subscription.endpoint),
    headers: Object.fromEntries(headers),
    body: new Uint8Array(details.body as Uint8Array),
  };
}

function subscriptionEnded({ status }: Response): Promise<DeliveryFailure | undefined> {
  const failure = { reason: "the browser's subscription has ended", isGone: true } as const;
  return Promise.resolve(status === 404 || status === 410 ? failure : undefined);
}

export function webPushChannel(subscription: Subscription, loadKeys: () => Promise<VapidKeys>): Channel {
  return {
    async send(notification, task) {
      const request = await pushRequest(subscription, await loadKeys(), notification);
      return post({ ...request, explainRefusal: subscriptionEnded }, task);
    },
  };
}
