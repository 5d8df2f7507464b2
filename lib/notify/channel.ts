// A channel is one way to reach one person, such as their ntfy topic. The queue knows channels only by this interface.
// To add a kind of channel, write a function in `channels/` that returns one.
import type { QuestionReport } from "../model/records/report.ts";
import type { Task } from "../storage/task.ts";
import type { Notification } from "./notification.ts";

export interface Channel {
  /** Makes one attempt, and resolves to undefined if the notification arrived. The queue does any retrying. */
  send(notification: Notification, task: Task, keep?: KeepReceipt): Promise<DeliveryFailure | undefined>;
  /**
   * Brings a message that was sent earlier up to date. A team server calls it for each receipt that `send` kept,
   * whenever that question is answered, reworded, withdrawn, commented on or purged. It may be called twice for one
   * change.
   */
  update?(receipt: Receipt, news: QuestionNews, task: Task): Promise<DeliveryFailure | undefined>;
}

/** What a channel needs in order to find a message again. It is stored, so it must hold none of the question's text. */
export type Receipt = Readonly<Record<string, string>>;

/** Asks for `update` to be called with this receipt when the question changes. */
export type KeepReceipt = (questionId: string, receipt: Receipt) => void;

/** What has become of a question that a person was notified of. */
export interface QuestionNews {
  /** The repository's name. */
  project: string;
  /** The question as it is now, or undefined if it has been purged. A reworded one has `replacedBy`. */
  question: QuestionReport | undefined;
  link: string | undefined;
}

export interface DeliveryFailure {
  /** This is logged and shown, so it must not hold a secret, such as a webhook's path. */
  reason: string;
  /**
   * Set only if the notification certainly did not arrive and another attempt may succeed, so that nobody gets one
   * twice. It is the pause that the service asked for, or 0 to let the queue choose.
   */
  retryAfterMs?: number;
  /** Set if the service takes no more messages today, so that nobody should count on this one. */
  isDailyLimit?: true;
  /** Set if the service says that the channel no longer exists, so that it should be forgotten. */
  isGone?: true;
}
