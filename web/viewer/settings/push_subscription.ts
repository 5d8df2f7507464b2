// Subscribes this browser to Web Push, and unsubscribes it.
import type { PushStatus } from "../../../lib/server/protocol.ts";
import { request } from "../core.ts";

/** A browser that cannot reach its push service never answers. */
const SUBSCRIBE_LIMIT_MS = 20_000;

/** Returns why this browser cannot get Web Push here, or undefined if it can. */
export function whyNoPush(): string | undefined {
  if (!isSecureContext) return "Browsers notify only on HTTPS or on this machine's own address.";
  if ("PushManager" in globalThis) return undefined;
  return "This browser cannot notify while the page is closed. On an iPhone or iPad, add the page to the Home " +
    "Screen, and open it from there.";
}

async function presentSubscription(): Promise<PushSubscription | undefined> {
  const registration = await navigator.serviceWorker.getRegistration();
  return await registration?.pushManager.getSubscription() ?? undefined;
}

/** Posts to one of the push routes, about this browser's subscription. */
export async function pushAction(action: "status" | "test" | "off"): Promise<PushStatus> {
  const subscription = await presentSubscription();
  const status = await request<PushStatus>(`push/${action}`, { endpoint: subscription?.endpoint });
  if (action === "off") await subscription?.unsubscribe();
  return status;
}

async function subscribe(publicKey: string): Promise<PushSubscription> {
  await navigator.serviceWorker.register("worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier subscription may be another person's, or be bound to another server's key.
  await (await pushManager.getSubscription())?.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
}

/** Returns the new status, or why the browser would not subscribe. Safari needs this to be called during a tap. */
export async function turnPushOn(publicKey: string): Promise<PushStatus | string> {
  if (await Notification.requestPermission() !== "granted") {
    return "This browser allows no notifications here. You can change that in its settings for this site.";
  }
  const timeLimit = new Promise<undefined>((resolve) => setTimeout(resolve, SUBSCRIBE_LIMIT_MS));
  const subscription = await Promise.race([subscribe(publicKey).catch(() => undefined), timeLimit]);
  if (subscription === undefined) {
    return "This browser could not subscribe. It may be offline, in a private window, or have its push service off.";
  }
  try {
    return await request<PushStatus>("push/on", subscription.toJSON());
  } catch (error) {
    await subscription.unsubscribe();
    throw error;
  }
}
