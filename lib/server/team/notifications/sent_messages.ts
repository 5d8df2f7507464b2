// Keeps the messages that a team server has sent up to date, on the channels that can change a message. Their receipts
// are stored in `sent.json`, which holds no text of any question.
import { markerTest } from "../../../model/operations/markers.ts";
import { threadOf } from "../../../model/operations/comments.ts";
import { digestOf } from "../../../model/records/ids.ts";
import type { QuestionReport } from "../../../model/records/report.ts";
import { States } from "../../../model/records/states.ts";
import type { Records } from "../../../model/records/types.ts";
import type { DeliveryFailure, Receipt } from "../../../notify/channel.ts";
import type { StoredChannel } from "../../../notify/stored_channel.ts";
import type { Clone } from "../../../storage/clone.ts";
import { knownMarkers } from "../../../storage/purge/known_markers.ts";
import { isEntry } from "../../views/entries.ts";
import type { Overview } from "../../views/overview.ts";
import { StateFile } from "../folder.ts";
import { DAY_MS } from "../person.ts";

/** A message is followed long after its question has been answered, because the question may still be purged. */
const FOLLOW_FOR_MS = 365 * DAY_MS;
const DEFAULT_RETRY_MS = 30_000;

export interface SentMessage {
  /** The person's id. */
  to: string;
  /** A copy of their channel, so that a purge can delete the message even after they have been revoked. */
  channel: StoredChannel;
  /** The repository's id. */
  repository: string;
  /** With the id, `createdAt` is what a purge's marker recognises. */
  question: { id: string; createdAt: string; branchHash: string };
  receipt: Receipt;
  /** The version of the question that the message shows. */
  version: string;
  sentAt: number;
}

/** Updates one message. `question` is undefined if it has been purged. */
export type UpdateMessage = (
  message: SentMessage,
  question: QuestionReport | undefined,
) => Promise<DeliveryFailure | undefined>;

/** Changes whenever a message about the question would read differently. It starts with the question's state. */
export function versionOf(records: Records, id: string): string {
  const states = States.of(records);
  const latest = states.latest(id);
  // Purging a record takes its text out of the questions that quote it.
  const quoted = Object.keys(records.activity.get(latest)?.quotes ?? {});
  const commentCount = threadOf(records, latest).length;
  const details = digestOf(
    latest,
    states.state(latest),
    states.decision(latest) ?? null,
    commentCount,
    quoted,
  );
  return `${states.state(id)} ${details.slice(0, 16)}`;
}

const keyOf = ({ to, channel, question, receipt }: SentMessage): string =>
  JSON.stringify([to, channel.id, question.id, receipt]);

/** Returns the question's present version, `purged`, or undefined if it is out of sight for another reason. */
function presentVersion(message: SentMessage, overview: Overview, copy: Clone): string | undefined {
  const { id, createdAt } = message.question;
  const itemKey = overview.keyOf(id);
  if (itemKey !== undefined && !isEntry(itemKey)) {
    // A sealed question no longer changes, so only its state needs comparing.
    return message.version.startsWith(itemKey.view) ? message.version : itemKey.view;
  }
  // A question that is asked again after a purge has the same id, and another time.
  const isSame = itemKey?.kind === "question" && itemKey.question.createdAt === createdAt;
  if (!isSame && markerTest(knownMarkers(copy))(message.question)) return "purged";
  return itemKey?.kind === "question" ? versionOf(itemKey.source.records, id) : undefined;
}

export class SentMessages {
  readonly #file: StateFile<{ messages: readonly SentMessage[] }>;
  readonly #now: () => number;
  /** When each message whose update failed may be tried again. */
  readonly #retryAt = new Map<string, number>();

  constructor(folder: string, now: () => number) {
    this.#file = new StateFile<{ messages: readonly SentMessage[] }>(folder, "sent.json", { messages: [] });
    this.#now = now;
  }

  isEmpty(): boolean {
    return this.#file.read().messages.length === 0;
  }

  async add(added: readonly SentMessage[]): Promise<void> {
    if (added.length === 0) return;
    const keys = new Set(added.map(keyOf));
    const isKept = (message: SentMessage) =>
      !keys.has(keyOf(message)) && this.#now() - message.sentAt < FOLLOW_FOR_MS;
    await this.#file.update(({ messages }) => ({ messages: [...messages.filter(isKept), ...added] }));
  }

  /** Updates a repository's messages whose questions have changed. Returns false if some need another attempt. */
  async refresh(
    repository: string,
    overview: Overview,
    copy: Clone,
    update: UpdateMessage,
  ): Promise<boolean> {
    let isDone = true;
    for (const message of this.#file.read().messages) {
      if (message.repository !== repository) continue;
      const version = presentVersion(message, overview, copy);
      if (version === undefined || version === message.version) continue;
      if (!await this.#refreshOne(message, version, overview, update)) isDone = false;
    }
    return isDone;
  }

  async #refreshOne(
    message: SentMessage,
    version: string,
    overview: Overview,
    update: UpdateMessage,
  ): Promise<boolean> {
    const key = keyOf(message);
    if (this.#now() < (this.#retryAt.get(key) ?? 0)) return false;
    const isPurged = version === "purged";
    const question = isPurged ? undefined : (await overview.item(message.question.id))?.question;
    if (!isPurged && question === undefined) return true;

    const failure = await update(message, question);
    if (failure?.retryAfterMs !== undefined) {
      this.#retryAt.set(key, this.#now() + (failure.retryAfterMs || DEFAULT_RETRY_MS));
      return false;
    }
    this.#retryAt.delete(key);
    const replacement = isPurged ? [] : [{ ...message, version }];
    await this.#file.update(({ messages }) => ({
      messages: messages.flatMap((each) => keyOf(each) === key ? replacement : [each]),
    }));
    return true;
  }
}
