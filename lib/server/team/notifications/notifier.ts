// Sends a team server's notifications: queues one for each person who should hear of a question, and composes it when
// it is due. If several servers host a repository, only the one that its page names sends them.
import { toCommandError } from "../../../errors.ts";
import { join } from "../../../host/path.ts";
import { delay } from "../../../host/signals.ts";
import { questionsById } from "../../../model/records/questions.ts";
import { summarize } from "../../../model/records/report.ts";
import { States } from "../../../model/records/states.ts";
import type { DeliveryFailure } from "../../../notify/channel.ts";
import { testNotification } from "../../../notify/notification.ts";
import { type Composed, type Envelope, gatherMs, NotificationQueue } from "../../../notify/queue.ts";
import { type StoredChannel, WEBHOOK_ID, withoutChannel } from "../../../notify/stored_channel.ts";
import { linkTo } from "../../../project/links.ts";
import type { Caller } from "../../../project/caller.ts";
import { type Clone, openClone } from "../../../storage/clone.ts";
import { acceptedTip } from "../../../storage/branch/snapshot.ts";
import { savedSnapshot } from "../../../storage/branch/snapshot_cache.ts";
import { pathIn } from "../../../storage/paths.ts";
import { offeredServer } from "../../../storage/remote/team_server.ts";
import type { Hub } from "../../repositories/hub.ts";
import type { ServedRepository } from "../../repositories/served_repository.ts";
import type { HostedRepository } from "../repositories.ts";
import type { Team } from "../team.ts";
import { type ChannelServices, openChannel } from "./channels.ts";
import { handleNewTriggers, type Scan } from "../../notifications/new_triggers.ts";
import { whyOf } from "../../notifications/triggers.ts";
import { type FoundQuestion, MessageUpdater } from "./message_updater.ts";
import { recipientsOf } from "./recipients.ts";

const SEND_EVERY_MS = 1000;
/** A reminder falls due without any change, so all repositories are also scanned this often. */
const FULL_SCAN_EVERY_MS = 60_000;
const BUG_EXIT_CODE = 70;
const INTERRUPTED_EXIT_CODE = 130;

/** This signal never aborts, so that stopping the server cuts no notification short. */
const BACKGROUND_TASK = { signal: new AbortController().signal, progress() {}, isBackground: true };

export interface NotifierOptions extends ChannelServices {
  team: Team;
  hub: Hub;
  log(line: string): void;
  report(bug: unknown): void;
}

/** Returns the published records of each branch that the server shows, or none while some cannot be read. */
function publishedQuestionnaires(copy: Clone, served: ServedRepository): Scan["questionnaires"] {
  const { sources } = served.clones[0]!.contents;
  // A deleted snapshot is made again by the next read. Going on without it would forget what has been handled.
  if (sources.some(({ name }) => acceptedTip(copy, name!) && !savedSnapshot(copy, name!))) return [];
  return sources.flatMap(({ name, presence }) => {
    const records = savedSnapshot(copy, name!)?.records;
    return records === undefined ? [] : [{ records, presence }];
  });
}

export class Notifier {
  /** Why the latest notification on a channel failed, by the ids of the person and the channel. */
  readonly #lastFailures = new Map<string, string | undefined>();
  readonly #options: NotifierOptions;
  readonly #caller: Pick<Caller, "signal" | "now">;
  readonly #queue: NotificationQueue;
  readonly #updater: MessageUpdater;
  readonly #sendsInProgress = new Set<Promise<void>>();
  #serverUrl: string | undefined;

  constructor(options: NotifierOptions, caller: Pick<Caller, "signal" | "now">) {
    this.#options = options;
    this.#caller = caller;
    this.#queue = new NotificationQueue(join(options.team.folder, "notices"), () => this.#now());
    this.#updater = new MessageUpdater({
      ...options,
      task: BACKGROUND_TASK,
      serverUrl: () => this.#serverUrl,
      now: () => this.#now(),
    });
  }

  /** Runs until the caller's signal aborts, and then finishes the notifications that are being sent. */
  async run(serverUrl: string): Promise<void> {
    const { hub } = this.#options;
    const { signal } = this.#caller;
    this.#serverUrl = serverUrl;
    const stopListening = hub.listen((served) => {
      this.#queueNew(served, { recordsClosed: false });
      this.#startSending();
    });
    let lastFullScan = 0;
    while (!signal.aborted) {
      if (Math.abs(this.#now() - lastFullScan) >= FULL_SCAN_EVERY_MS) {
        lastFullScan = this.#now();
        const repositories = await hub.repositories().catch(() => []);
        for (const served of repositories) this.#queueNew(served, { recordsClosed: true });
      }
      this.#startSending();
      this.#inBackground(() => this.#updater.updateChanged());
      await delay(SEND_EVERY_MS, signal).catch(() => {});
    }
    stopListening();
    await Promise.all(this.#sendsInProgress);
  }

  /** Sends a test at once. `lastFailure` then has the outcome. */
  async sendTest(personId: string, stored: StoredChannel): Promise<void> {
    const channel = openChannel(stored, this.#options);
    const notification = testNotification(this.#serverUrl);
    const task = { signal: this.#caller.signal, progress() {} };
    const failure = "send" in channel ? await channel.send(notification, task) : channel;
    await this.#recordOutcome(personId, stored.id, failure);
  }

  /** Returns why the latest notification on a person's channel failed, if it did. */
  lastFailure(personId: string, channelId: string): string | undefined {
    return this.#lastFailures.get(`${personId} ${channelId}`);
  }

  forgetFailure(personId: string, channelId: string): void {
    this.#lastFailures.delete(`${personId} ${channelId}`);
  }

  #now(): number {
    return this.#caller.now().getTime();
  }

  #logError(error: unknown): void {
    const { exitCode, code } = toCommandError(error);
    if (exitCode === BUG_EXIT_CODE) this.#options.report(error);
    else if (exitCode !== INTERRUPTED_EXIT_CODE) this.#options.log(`notifications are delayed (${code})`);
  }

  /** Returns the server's copy of the repository, or undefined if its page does not name this server. */
  #copyIfResponsible(repository: HostedRepository): Clone | undefined {
    const copy = openClone(this.#options.team.repositories.copyOf(repository));
    return offeredServer(copy)?.address === this.#serverUrl ? copy : undefined;
  }

  /** Triggers are queued and recorded before anything is sent, so a crash neither loses nor repeats a notification. */
  #queueNew(served: ServedRepository, { recordsClosed }: { recordsClosed: boolean }): void {
    try {
      const repository = this.#options.team.repositories.list().find(({ name }) => name === served.name);
      const copy = repository && this.#copyIfResponsible(repository);
      if (repository === undefined || copy === undefined) return;
      this.#updater.noteChange(served);
      const members = this.#options.team.membersOf(repository);
      const { people } = served.clones[0]!.contents;
      const questionnaires = publishedQuestionnaires(copy, served);
      const scan = {
        path: pathIn(copy.folder, "told.json"),
        questionnaires,
        now: this.#now(),
        recordsClosed,
      };
      handleNewTriggers(scan, (questionId, trigger) => {
        for (const person of recipientsOf(trigger, members, people)) {
          for (const { id: channel } of person.channels ?? []) {
            const envelope = { to: person.id, channel, repository: repository.id, ...whyOf(trigger) };
            this.#queue.add(envelope, [questionId], gatherMs());
          }
        }
      });
    } catch (error) {
      this.#logError(error);
    }
  }

  /** Does not wait for the sending, so that one slow service delays nothing else. */
  #startSending(): void {
    if (this.#caller.signal.aborted || this.#queue.isEmpty()) return;
    this.#inBackground(async () => {
      const attempts = await this.#queue.sendDue(
        (envelope, ids) => this.#compose(envelope, ids),
        BACKGROUND_TASK,
      );
      for (const { envelope, failure } of attempts) {
        await this.#recordOutcome(envelope.to!, envelope.channel ?? WEBHOOK_ID, failure);
      }
    });
  }

  #inBackground(work: () => Promise<void>): void {
    const working = work()
      .catch((error) => this.#logError(error))
      .finally(() => this.#sendsInProgress.delete(working));
    this.#sendsInProgress.add(working);
  }

  async #recordOutcome(
    personId: string,
    channelId: string,
    failure: DeliveryFailure | undefined,
  ): Promise<void> {
    const { team, log } = this.#options;
    this.#lastFailures.set(`${personId} ${channelId}`, failure?.reason);
    if (failure) log(`a notification to ${team.people.withId(personId)?.name} failed: ${failure.reason}`);
    if (!failure?.isGone) return;
    await team.people.change(
      personId,
      (person) => ({ ...person, channels: withoutChannel(person.channels, channelId) }),
    );
  }

  /** Builds a queued notification, with the access and the channel that the person has now. */
  async #compose(envelope: Envelope, questionIds: string[]): Promise<Composed> {
    const { team } = this.#options;
    const repository = team.repositories.list().find(({ id }) => id === envelope.repository);
    if (repository === undefined) return undefined;
    const person = team.membersOf(repository).find(({ id }) => id === envelope.to);
    const stored = person?.channels?.find(({ id }) => id === (envelope.channel ?? WEBHOOK_ID));
    if (person === undefined || stored === undefined) return undefined;
    // A server that has moved may not have written its new address yet.
    if (this.#copyIfResponsible(repository) === undefined) return "later";
    // The forge may have yet to confirm their access, as after the server has been down.
    if (!team.accessOf(person).some(({ id }) => id === repository.id)) return "later";

    const channel = openChannel(stored, this.#options);
    if (!("send" in channel)) {
      await this.#recordOutcome(person.id, stored.id, channel);
      return undefined;
    }
    const found = await this.#find(repository, questionIds);
    if (found.length === 0) return "later";
    const questions = found
      .filter(({ id, records }) =>
        States.of(records).state(id) === (envelope.isConflict ? "conflict" : "open")
      )
      .map(({ id, records }) => summarize(records, questionsById(records).get(id)!));
    if (questions.length === 0) return undefined;
    const link = linkTo(this.#serverUrl, questions[0]!.id, repository.name);
    const destination = { to: person.id, channel: stored, repository: repository.id };
    return {
      channel: this.#updater.keepingReceipts(channel, destination, found),
      notification: { project: repository.name, reason: envelope.reason, questions, link },
    };
  }

  /** Returns those of the questions that the page can show. */
  async #find(repository: HostedRepository, ids: string[]): Promise<FoundQuestion[]> {
    const served = (await this.#options.hub.repositories()).find(({ name }) => name === repository.name);
    const overview = await served?.overview();
    return ids.flatMap((id) => {
      const records = overview?.sourceFor({ id })?.records;
      return records === undefined ? [] : [{ id, records }];
    });
  }
}
