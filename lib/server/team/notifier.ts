// Each person's notices, for the questions of every clone. Only the server that a page names sends them.
import { toCommandError } from "../../errors.ts";
import { join } from "../../host/path.ts";
import { delay } from "../../host/shared.ts";
import { questionsById } from "../../model/questions.ts";
import { summarize } from "../../model/report.ts";
import { States } from "../../model/states.ts";
import { linkTo } from "../../service/links.ts";
import type { DeliveryFailure } from "../../notify/channel.ts";
import { webhookChannel } from "../../notify/channels/webhook.ts";
import { type Composed, type Envelope, NotificationQueue } from "../../notify/queue.ts";
import type { Caller } from "../../service/project.ts";
import { type Clone, openClone } from "../../storage/clone.ts";
import { readState, writeState } from "../../storage/files.ts";
import { acceptedTip, savedSnapshot } from "../../storage/snapshot.ts";
import { offeredServer } from "../../storage/team_server.ts";
import type { Hub } from "../hub.ts";
import type { Served } from "../served.ts";
import type { NoticeHosts } from "./notice_hosts.ts";
import { audienceOf, occasionsFor } from "./occasions.ts";
import { EVERY, type Person } from "./people.ts";
import type { Hosted } from "./repositories.ts";
import type { Team } from "./team.ts";

const SEND_EVERY_MS = 1000;
const REMIND_EVERY_MS = 60_000;
/** A question may be out of sight for a while, as on a branch that is withheld, and is no news when it is back. */
const REMEMBERED_MS = 30 * 86_400_000;

/** By question: when the server first saw it and first missed it, and the occasions that it has dealt with. */
type Told = Record<string, { seenAt: number; missedAt?: number; occasions: string[] }>;

export interface NotifierParts {
  team: Team;
  hub: Hub;
  hosts: NoticeHosts;
  log(line: string): void;
  report(bug: unknown): void;
}

export class Notifier {
  /** By person, why their latest notice failed. */
  readonly failures = new Map<string, string | undefined>();
  readonly #parts: NotifierParts;
  readonly #caller: Pick<Caller, "signal" | "now">;
  readonly #queue: NotificationQueue;
  readonly #sending = new Set<Promise<void>>();
  #address: string | undefined;

  constructor(parts: NotifierParts, caller: Pick<Caller, "signal" | "now">) {
    this.#parts = parts;
    this.#caller = caller;
    this.#queue = new NotificationQueue(join(parts.team.folder, "notices"), () => caller.now().getTime());
  }

  /** Until the caller's signal aborts. `address` is the server's own. */
  async run(address: string): Promise<void> {
    const { hub } = this.#parts;
    const { signal, now } = this.#caller;
    this.#address = address;
    const unlisten = hub.listen((served) => (this.#notice(served), this.#send()));
    for (let remindedAt = 0; !signal.aborted; await delay(SEND_EVERY_MS, signal).catch(() => {})) {
      if (Math.abs(now().getTime() - remindedAt) >= REMIND_EVERY_MS) {
        remindedAt = now().getTime();
        for (const served of await hub.repositories().catch(() => [])) {
          this.#notice(served, { isRound: true });
        }
      }
      this.#send();
    }
    unlisten();
    await Promise.all(this.#sending);
  }

  sendTest({ notices }: Person): Promise<DeliveryFailure | undefined> {
    const questions = [{ id: "", title: "Your notices will arrive here." }];
    const notice = { project: "idd", reason: "a test", questions, link: this.#address };
    const address = this.#parts.hosts.checked(notices?.address ?? "");
    return webhookChannel(address, notices!.format).send(notice, {
      signal: this.#caller.signal,
      progress() {},
    });
  }

  #complain(error: unknown): void {
    const { exitCode, code } = toCommandError(error);
    if (exitCode === 70) this.#parts.report(error);
    else if (exitCode !== 130) this.#parts.log(`notices are held up (${code})`);
  }

  /** Undefined unless the repository's page names this server. */
  #copyOf(hosted: Hosted | undefined): Clone | undefined {
    const copy = hosted && openClone(this.#parts.team.repositories.copyOf(hosted));
    return copy && offeredServer(copy)?.address === this.#address ? copy : undefined;
  }

  #readersOf({ id }: Hosted): Person[] {
    return this.#parts.team.people.list().filter(({ roles }) => id in roles || EVERY in roles);
  }

  /** Queues what has not been told. That is noted before anything is sent, so a kill repeats and loses nothing. */
  #notice(served: Served, { isRound = false } = {}): void {
    try {
      const hosted = this.#parts.team.repositories.list().find(({ name }) => name === served.name);
      const copy = this.#copyOf(hosted);
      const sources = served.clones[0]!.sources;
      if (hosted === undefined || copy === undefined || sources.length === 0) return;
      // A deleted snapshot is made again by the next read. Going on without it would forget what has been told.
      if (sources.some(({ name }) => acceptedTip(copy, name!) && !savedSnapshot(copy, name!))) return;
      const path = join(copy.folder, "told.json");
      const before = readState<Told>(path) ?? {};
      const told: Told = {};
      const now = this.#caller.now().getTime();
      for (const { name, presence } of sources) {
        const { records } = savedSnapshot(copy, name!) ?? {};
        for (const question of records?.questions ?? []) {
          const { id } = question;
          if (id in told || States.of(records!).state(id) !== "open") continue;
          const { seenAt = now, occasions: done = [] } = before[id] ?? {};
          const standing = { seenForMs: now - seenAt, isBlocking: presence.waiting.has(id) };
          const fresh = occasionsFor(records!, question, standing).filter(({ key }) => !done.includes(key));
          told[id] = { seenAt, occasions: [...done, ...fresh.map(({ key }) => key)] };
          // Of several that have gathered, the latest says enough.
          const latest = fresh.at(-1);
          for (const person of latest ? audienceOf(latest, this.#readersOf(hosted)) : []) {
            this.#queue.add({ to: person.id, repository: hosted.id, reason: latest!.reason }, [id]);
          }
        }
      }
      const hasNews = Object.keys(told).some((id) =>
        told[id]!.occasions.length !== before[id]?.occasions.length
      );
      // An answer need not wait for the disk: the next round of reminders notes that its question is gone.
      if (!hasNews && !isRound) return;
      for (const [id, { missedAt = now, ...rest }] of Object.entries(before)) {
        if (!(id in told) && now - missedAt < REMEMBERED_MS) told[id] = { ...rest, missedAt };
      }
      if (JSON.stringify(told) !== JSON.stringify(before)) writeState(path, told);
    } catch (error) {
      this.#complain(error);
    }
  }

  /** Does not wait, so that one slow address holds up nothing. */
  #send(): void {
    if (this.#caller.signal.aborted || this.#queue.isEmpty()) return;
    // A notice that is on its way is finished before the server stops.
    const task = { signal: new AbortController().signal, progress() {}, isBackground: true };
    const sending = this.#queue.sendDue((envelope, ids) => this.#compose(envelope, ids), task)
      .then((outcomes) => outcomes.forEach(({ to, failure }) => this.#noteOutcome(to!, failure)))
      .catch((error) => this.#complain(error))
      .finally(() => this.#sending.delete(sending));
    this.#sending.add(sending);
  }

  #noteOutcome(id: string, failure: DeliveryFailure | undefined): void {
    const person = this.#parts.team.people.list().find((each) => each.id === id);
    this.failures.set(id, failure?.reason);
    if (failure !== undefined) this.#parts.log(`a notice to ${person?.name} failed: ${failure.reason}`);
  }

  /** Access and address are those of now, and the link is tried as the person's browser would try it. */
  async #compose({ to, repository, reason }: Envelope, ids: string[]): Promise<Composed> {
    const { team, hub, hosts } = this.#parts;
    const hosted = team.repositories.list().find(({ id }) => id === repository);
    const person = hosted && this.#readersOf(hosted).find(({ id }) => id === to);
    const notices = person?.notices;
    if (notices === undefined) return undefined;
    // A server that has moved may not have written its new address yet.
    if (this.#copyOf(hosted) === undefined) return "later";
    // The forge has yet to confirm their access, as after the server has been down.
    if (!team.accessOf(person!).some(({ id }) => id === repository)) return "later";
    const address = new URL(notices.address);
    if (!hosts.origins.includes(address.origin)) {
      this.#noteOutcome(to!, { reason: `this server no longer sends to ${address.host}` });
      return undefined;
    }
    const served = (await hub.repositories()).find(({ name }) => name === hosted!.name);
    const overview = await served?.overview();
    const holders = ids.map((id) => overview?.sourceFor({ id })?.records);
    if (holders.every((records) => records === undefined)) return "later";
    const questions = ids.flatMap((id, at) => {
      const records = holders[at];
      return records && States.of(records).state(id) === "open"
        ? [summarize(records, questionsById(records).get(id)!)]
        : [];
    });
    if (questions.length === 0) return undefined;
    const link = linkTo(this.#address, questions[0]!.id, hosted!.name);
    return {
      channel: webhookChannel(address, notices.format),
      notification: { project: hosted!.name, reason, questions, link },
    };
  }
}
