// What a server needs in order to send Web Push: its VAPID keys, and the rule for which subscriptions it accepts.
import { Refusal } from "../../errors.ts";
import { digestOf } from "../../model/records/ids.ts";
import type { Channel, DeliveryFailure } from "../../notify/channel.ts";
import {
  newVapidKeys,
  pushRequest,
  type Subscription,
  type VapidKeys,
  webPushChannel,
} from "../../notify/channels/web_push.ts";
import { testNotification } from "../../notify/notification.ts";
import type { StoredPush } from "../../notify/stored_channel.ts";
import { webAddress } from "../../project/addresses.ts";
import { StateFile } from "../team/folder.ts";
import type { AllowedHosts } from "./allowed_hosts.ts";

export const subscriptionId = (endpoint: string): string => `push-${digestOf(endpoint).slice(0, 16)}`;

export class PushSender {
  readonly #keyFile: StateFile<{ keys?: VapidKeys }>;
  readonly #allowedHosts: AllowedHosts;

  constructor(folder: string, allowedHosts: AllowedHosts) {
    this.#keyFile = new StateFile(folder, "push-keys.json", {});
    this.#allowedHosts = allowedHosts;
  }

  /** The keys are made on first use. They never change, because each subscription is bound to the public one. */
  async keys(): Promise<VapidKeys> {
    const stored = this.#keyFile.read().keys;
    if (stored !== undefined) return stored;
    const keys = await newVapidKeys();
    return (await this.#keyFile.update((file) => file.keys ? file : { keys })).keys!;
  }

  /** Returns a browser's subscription as it is stored, or throws if nothing could be sent to it. */
  async accept({ endpoint, keys }: Subscription, signInId: string): Promise<StoredPush> {
    const url = webAddress("The push service's address", endpoint);
    if (!this.#allowedHosts.allowsPushTo(url) || url.username || url.password) {
      throw new Refusal(`This server sends no notifications to this browser's push service, ${url.origin}`, {
        code: "host-not-allowed",
        hint: "Whoever runs it can allow that with `--notice-host`.",
      });
    }
    await pushRequest({ endpoint, keys }, await this.keys(), testNotification(undefined)).catch(() => {
      throw new Refusal("The subscription's keys are not valid", { code: "invalid-input" });
    });
    return { kind: "push", id: subscriptionId(endpoint), endpoint: url.href, keys, signInId };
  }

  /** Returns the channel, or the reason why this server cannot use it as it is run now. */
  open(subscription: Subscription): Channel | DeliveryFailure {
    const url = new URL(subscription.endpoint);
    return this.#allowedHosts.allowsPushTo(url)
      ? webPushChannel(subscription, () => this.keys())
      : { reason: `this server no longer sends to ${url.host}` };
  }
}
