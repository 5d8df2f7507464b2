// Sends a team server's notifications: queues one for each person who should hear of a question, and composes it when
// it is due. If several servers host a repository, only the one that its page names sends them.
import { toCommandError } from "../../../errors.ts";
import { join } from "../../../host/path.ts";
import { delay } from "../../../host/signals.ts";
import { questionsById } from "../../../model/records/questions.ts";
import { summarize } from "../../../model/records/report.ts";
import { States } from "../../../model/records/states.ts";
import type { DeliveryFailure } from "../../../notify/channel.ts";
import { webhookChannel } from "../../../notify/channels/webhook.ts";
import type { Notification } from "../../../notify/notification.ts";
import { type Composed, type Envelope, NotificationQueue } from "../../../notify/queue.ts";
import { linkTo } from "../../../project/links.ts";
import type { Caller } from "../../../project/caller.ts";
import { type Clone, openClone } from "../../../storage/clone.ts";
import { offeredServer } from "../../../storage/remote/team_server.ts";
import type { Hub } from "../../repositories/hub.ts";
import type { ServedRepository } from "../../repositories/served_repository.ts";
import { ALL_REPOSITORIES, type Person } from "../person.ts";
import type { HostedRepository } from "../repositories.ts";
import type { Team } from "../team.ts";
import type { AllowedHosts } from "./allowed_hosts.ts";
import { handleNewTriggers } from "./new_triggers.ts";
import { recipientsOf } from "./triggers.ts";

const SEND_EVERY_MS = 1000;
/** A reminder falls due without any change, so all repositories are also scanned this often. */
const FULL_SCAN_EVERY_MS = 60_000;
const BUG_EXIT_CODE = 70;
const INTERRUPTED_EXIT_CODE = 130;

export interface NotifierOptions {
  team: Team;
  hub: Hub;
  allowedHosts: AllowedHosts;
  log(line: string): void;
  report(bug: unknown): void;
}

export class Notifier {
  /** Why each person's latest notification failed, by their id. The page shows this in their settings. */
  readonly lastFailures = new Map<string, string | undefined>();
  readonly #options: NotifierOptions;
  readonly #caller: Pick<Caller, "signal" | "now">;
  readonly #queue: NotificationQueue;
  readonly #sendsInProgress = new Set<Promise<void>>();
  #serverUrl: string | undefined;

  constructor(options: NotifierOptions, caller: Pick<Caller, "signal" | "now">) {
    this.#options = options;
    this.#caller = caller;
    this.#queue = new NotificationQueue(join(options.team.folder, "notices"), () => this.#now());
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
      await delay(SEND_EVERY_MS, signal).catch(() => {});
    }
    stopListening();
    await Promise.all(this.#sendsInProgress);
  }

  /** Sends a test at once, and leaves the outcome in `lastFailures`. */
  async sendTest(personId: string, { address, format }: NonNullable<Person["notices"]>): Promise<void> {
    const channel = webhookChannel(this.#options.allowedHosts.parseAddress(address), format);
    const questions = [{ id: "", title: "Your notifications will arrive here." }];
    const notification = { project: "idd", reason: "a test", questions, link: this.#serverUrl };
    const failure = await channel.send(notification, { signal: this.#caller.signal, progress() {} });
    this.lastFailures.set(personId, failure?.reason);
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

  #readersOf({ id }: HostedRepository): Person[] {
    return this.#options.team.people.list().filter(({ roles }) => id in roles || ALL_REPOSITORIES in roles);
  }

  /** Triggers are queued and recorded before anything is sent, so a crash neither loses nor repeats a notification. */
  #queueNew(served: ServedRepository, { recordsClosed }: { recordsClosed: boolean }): void {
    try {
      const repository = this.#options.team.repositories.list().find(({ name }) => name === served.name);
      const copy = repository && this.#copyIfResponsible(repository);
      if (repository === undefined || copy === undefined) return;
      handleNewTriggers({ copy, served, now: this.#now(), recordsClosed }, (questionId, trigger) => {
        for (const person of recipientsOf(trigger, this.#readersOf(repository))) {
          this.#queue.add({ to: person.id, repository: repository.id, reason: trigger.reason }, [questionId]);
        }
      });
    } catch (error) {
      this.#logError(error);
    }
  }

  /** Does not wait for the sending, so that one slow service delays nothing else. */
  #startSending(): void {
    if (this.#caller.signal.aborted || this.#queue.isEmpty()) return;
    // This signal never aborts, so that stopping the server cuts no notification short.
    const task = { signal: new AbortController().signal, progress() {}, isBackground: true };
    const sending = this.#queue.sendDue((envelope, ids) => this.#compose(envelope, ids), task)
      .then((attempts) => attempts.forEach(({ to, failure }) => this.#recordOutcome(to!, failure)))
      .catch((error) => this.#logError(error))
      .finally(() => this.#sendsInProgress.delete(sending));
    this.#sendsInProgress.add(sending);
  }

  #recordOutcome(personId: string, failure: DeliveryFailure | undefined): void {
    const { team, log } = this.#options;
    this.lastFailures.set(personId, failure?.reason);
    if (failure) log(`a notification to ${team.people.withId(personId)?.name} failed: ${failure.reason}`);
  }

  /** Builds a queued notification, with the access and the address that the person has now. */
  async #compose(envelope: Envelope, questionIds: string[]): Promise<Composed> {
    const { team, allowedHosts } = this.#options;
    const repository = team.repositories.list().find(({ id }) => id === envelope.repository);
    if (repository === undefined) return undefined;
    const person = this.#readersOf(repository).find(({ id }) => id === envelope.to);
    if (person?.notices === undefined) return undefined;
    // A server that has moved may not have written its new address yet.
    if (this.#copyIfResponsible(repository) === undefined) return "later";
    // The forge may have yet to confirm their access, as after the server has been down.
    if (!team.accessOf(person).some(({ id }) => id === repository.id)) return "later";

    const address = new URL(person.notices.address);
    if (!allowedHosts.origins.includes(address.origin)) {
      this.#recordOutcome(person.id, { reason: `this server no longer sends to ${address.host}` });
      return undefined;
    }
    const questions = await this.#openQuestions(repository, questionIds);
    if (questions === undefined) return "later";
    if (questions.length === 0) return undefined;
    const link = linkTo(this.#serverUrl, questions[0]!.id, repository.name);
    return {
      channel: webhookChannel(address, person.notices.format),
      notification: { project: repository.name, reason: envelope.reason, questions, link },
    };
  }

  /** Returns those of the questions that are still open, or undefined if the page could show none of them yet. */
  async #openQuestions(
    repository: HostedRepository,
    ids: string[],
  ): Promise<Notification["questions"] | undefined> {
    const served = (await this.#options.hub.repositories()).find(({ name }) => name === repository.name);
    const overview = await served?.overview();
    const found = ids.flatMap((id) => {
      const records = overview?.sourceFor({ id })?.records;
      return records === undefined ? [] : [{ id, records }];
    });
    if (found.length === 0) return undefined;
    return found
      .filter(({ id, records }) => States.of(records).state(id) === "open")
      .map(({ id, records }) => summarize(records, questionsById(records).get(id)!));
  }
}
