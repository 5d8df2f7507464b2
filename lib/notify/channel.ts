// A channel is one way to reach one person, such as their ntfy topic. The queue knows channels only by this interface.
// To add a kind of channel, write a function in `channels/` that returns one.
import type { Task } from "../storage/task.ts";
import type { Notification } from "./notification.ts";

export interface Channel {
  /** Makes one attempt, and resolves to undefined if the notification arrived. The queue does any retrying. */
  send(notification: Notification, task: Task): Promise<DeliveryFailure | undefined>;
}

export interface DeliveryFailure {
  /** This is logged and shown, so it must not hold a secret, such as a webhook's path. */
  reason: string;
  /**
   * Set only if the notification certainly did not arrive and another attempt may succeed, so that nobody gets one
   * twice. It is the pause that the service asked for, or 0 to let the queue choose.
   */
  retryAfterMs?: number;
}
