// Sends Web Push from `idd serve` to the browsers that its user has subscribed. While there is none, it reads and
// writes nothing. What it stores is in the user's state folder, beside the viewer's token.
import { toCommandError } from "../../errors.ts";
import { join } from "../../host/path.ts";
import { delay } from "../../host/signals.ts";
import { Directory } from "../../model/people/directory.ts";
import { digestOf } from "../../model/records/ids.ts";
import { questionsById } from "../../model/records/questions.ts";
import { summarize } from "../../model/records/report.ts";
import type { DeliveryFailure } from "../../notify/channel.ts";
import { testNotification } from "../../notify/notification.ts";
import { type Composed, type Envelope, gatherMs, NotificationQueue } from "../../notify/queue.ts";
import { type StoredPush, withChannel, withoutChannel } from "../../notify/stored_channel.ts";
import { linkTo } from "../../project/links.ts";
import type { Hub } from "../repositories/hub.ts";
import type { ServedRepository } from "../repositories/served_repository.ts";
import { StateFile } from "../team/folder.ts";
import { peopleOf } from "../views/entries.ts";
import { handleNewTriggers } from "./new_triggers.ts";
import type { Subscriptions } from "./push_routes.ts";
import type { PushSender } from "./push_sender.ts";
import { type Trigger, whyOf } from "./triggers.ts";

const SEND_EVERY_MS = 1000;
/** A reminder falls due without any change, so all repositories are also scanned this often. */
const FULL_SCAN_EVERY_MS = 60_000;
const MAX_SUBSCRIPTIONS = 20;
/** A push carries only a link's query, so any address serves as the base. */
const ANY_VIEWER = "http://viewer/";

export interface ViewerNotifierOptions {
  folder: string;
  hub: Hub;
  sender: PushSender;
  /** Returns the id of the present sign-in, which changes when the token is rotated. */
  signInId(): string | undefined;
  report(bug: unknown): void;
}

/** Whether the machine's user should hear of a trigger: it is not their own doing, and not somebody else's matter. */
export function concernsUser(
  { addressee, answeredBy, causedBy }: Trigger,
  user: string,
  directory: Directory,
): boolean {
  if (answeredBy !== undefined) return answeredBy.some((author) => directory.isFor(author.user, user));
  return causedBy !== user && !directory.isForOther(addressee, user);
}

export class ViewerNotifier {
  readonly #options: ViewerNotifierOptions;
  readonly #file: StateFile<{ subscriptions: readonly StoredPush[] }>;
  readonly #queue: NotificationQueue;
  /** Why the latest notification to each subscription failed, by its id. */
  readonly #lastFailures = new Map<string, string | undefined>();
  readonly #changed = new Set<ServedRepository>();
  readonly #task: { signal: AbortSignal; progress(): void };

  /** What the push routes need. */
  readonly subscriptions: Subscriptions = {
    find: (_visitor, id) => this.#current().find((subscription) => subscription.id === id),
    add: (_visitor, subscription) => this.#add(subscription),
    remove: (_visitor, id) => this.#remove(id),
    sendTest: (_visitor, subscription) => this.#sendTest(subscription),
    lastFailure: (_visitor, id) => this.#lastFailures.get(id),
  };

  constructor(options: ViewerNotifierOptions, signal: AbortSignal) {
    this.#options = options;
    this.#file = new StateFile(options.folder, "subscriptions.json", {
      subscriptions: [] as readonly StoredPush[],
    });
    this.#queue = new NotificationQueue(join(options.folder, "notices"));
    this.#task = { signal, progress() {} };
  }

  /** Runs until the signal aborts. */
  async run(): Promise<void> {
    const { hub, report } = this.#options;
    const { signal } = this.#task;
    let stopListening: (() => void) | undefined;
    let lastFullScan = 0;
    let lastProblem: string | undefined;
    while (!signal.aborted) {
      try {
        if (this.#current().length === 0) {
          // The hub follows the remote more closely while anybody listens.
          stopListening?.();
          stopListening = undefined;
        } else {
          stopListening ??= hub.listen((served) => this.#changed.add(served));
          const isFullScan = Math.abs(Date.now() - lastFullScan) >= FULL_SCAN_EVERY_MS;
          if (isFullScan) lastFullScan = Date.now();
          await this.#queueAndSend(isFullScan);
        }
      } catch (error) {
        const { message } = toCommandError(error);
        if (message !== lastProblem && !signal.aborted) report(error);
        lastProblem = message;
      }
      await delay(SEND_EVERY_MS, signal).catch(() => {});
    }
    stopListening?.();
  }

  #current(): StoredPush[] {
    return this.#file.read().subscriptions.filter(({ signInId }) => signInId === this.#options.signInId());
  }

  async #add(subscription: StoredPush): Promise<void> {
    // The questions that are open now are on the person's screen, so they count as told.
    if (this.#current().length === 0) {
      for (const served of await this.#options.hub.repositories()) await this.#queueNew(served, true);
    }
    await this.#file.update(() => ({
      subscriptions: withChannel(this.#current(), subscription).slice(-MAX_SUBSCRIPTIONS),
    }));
  }

  async #remove(id: string): Promise<void> {
    await this.#file.update(() => ({ subscriptions: withoutChannel(this.#current(), id) }));
  }

  async #sendTest(subscription: StoredPush): Promise<void> {
    const channel = this.#options.sender.open(subscription);
    const failure = "send" in channel ? await channel.send(testNotification(undefined), this.#task) : channel;
    await this.#recordOutcome(subscription.id, failure);
  }

  async #recordOutcome(id: string, failure: DeliveryFailure | undefined): Promise<void> {
    this.#lastFailures.set(id, failure?.reason);
    if (failure?.isGone) await this.#remove(id);
  }

  async #queueAndSend(isFullScan: boolean): Promise<void> {
    for (const served of await this.#options.hub.repositories()) {
      if (this.#changed.delete(served) || isFullScan) await this.#queueNew(served, isFullScan);
    }
    if (this.#queue.isEmpty()) return;
    const task = { ...this.#task, isBackground: true };
    const attempts = await this.#queue.sendDue((envelope, ids) => this.#compose(envelope, ids), task);
    for (const { envelope, failure } of attempts) await this.#recordOutcome(envelope.channel!, failure);
  }

  async #queueNew(served: ServedRepository, recordsClosed: boolean): Promise<void> {
    const { sources } = await served.overview();
    const path = join(this.#options.folder, `told-${digestOf(served.name).slice(0, 16)}.json`);
    const user = sources.length === 0 ? "" : await served.localUserName();
    const directory = new Directory(peopleOf(sources), [user]);
    handleNewTriggers(
      { path, questionnaires: sources, now: Date.now(), recordsClosed },
      (questionId, trigger) => {
        if (!concernsUser(trigger, user, directory)) return;
        for (const { id: channel } of this.#current()) {
          this.#queue.add({ channel, repository: served.name, ...whyOf(trigger) }, [questionId], gatherMs());
        }
      },
    );
  }

  async #compose(envelope: Envelope, questionIds: string[]): Promise<Composed> {
    const subscription = this.#current().find(({ id }) => id === envelope.channel);
    const served = (await this.#options.hub.repositories()).find(({ name }) => name === envelope.repository);
    if (subscription === undefined || served === undefined) return undefined;
    const channel = this.#options.sender.open(subscription);
    if (!("send" in channel)) {
      await this.#recordOutcome(subscription.id, channel);
      return undefined;
    }
    const overview = await served.overview();
    const questions = questionIds.flatMap((id) => {
      const records = overview.sourceFor({ id })?.records;
      const question = records && questionsById(records).get(id);
      return question === undefined ? [] : [summarize(records!, question)];
    }).filter(({ state }) => state === (envelope.isConflict ? "conflict" : "open"));
    if (questions.length === 0) return undefined;
    const link = linkTo(ANY_VIEWER, questions[0]!.id, served.name);
    const project = served.name || served.heading.title;
    return { channel, notification: { project, reason: envelope.reason, questions, link } };
  }
}
