// How a team server reaches those who have no page open: its address for clones, their events, and people's notices.
import { withSignal } from "../../host/signals.ts";
import { delay } from "../../host/shared.ts";
import type { Caller } from "../../service/project.ts";
import { openClone } from "../../storage/clone.ts";
import { attempt, type Task } from "../../storage/task.ts";
import type { AddedRoutes } from "../app.ts";
import type { EventStreams } from "../events.ts";
import { NoticeHosts } from "./notice_hosts.ts";
import { noticeRoutes } from "./notice_routes.ts";
import { Notifier, type NotifierParts } from "./notifier.ts";
import { claimPage, isKeyDue, renewKey } from "./page_address.ts";
import { Relay, tipsOf } from "./relay.ts";
import type { Hosted } from "./repositories.ts";

/** A slow remote delays the line that says where the server is by no more than this. */
const START_WITHIN_MS = 5000;
const LONGEST_PAUSE_MS = 5 * 60_000;

export interface OutreachOptions {
  /** Where people may have notices sent, besides the well-known services. */
  noticeHosts?: readonly string[];
  /** Write this server's address even over another's. */
  takeOver?: boolean;
}

export class Outreach {
  readonly #parts: NotifierParts;
  readonly #caller: Caller;
  readonly #takeOver: boolean;
  readonly #notifier: Notifier;
  /** By a repository's id: its tips when it was last tended, and the write to its page that is under way. */
  readonly #tips = new Map<string, string>();
  readonly #writing = new Map<string, Promise<void>>();

  constructor(parts: Omit<NotifierParts, "hosts">, caller: Caller, options: OutreachOptions) {
    this.#parts = { ...parts, hosts: new NoticeHosts(options.noticeHosts ?? []) };
    this.#caller = caller;
    this.#takeOver = options.takeOver ?? false;
    this.#notifier = new Notifier(this.#parts, caller);
  }

  routes(streams: EventStreams): AddedRoutes {
    const { team, hub } = this.#parts;
    return { open: new Relay(team, hub, streams).routes(), api: noticeRoutes(this.#notifier, this.#parts) };
  }

  /** Resolves once the pages name `address`. `ended` does when the caller's signal has aborted, and all has stopped. */
  async start(address: string): Promise<{ ended: Promise<unknown> }> {
    const { team, hub } = this.#parts;
    for (const hosted of team.repositories.list()) this.#tend(hosted, address);
    hub.listen((served) => {
      const hosted = team.repositories.list().find(({ name }) => name === served.name);
      if (hosted !== undefined) this.#tend(hosted, address);
    });
    const ended = this.#notifier.run(address).then(() => Promise.all(this.#writing.values()));
    await withSignal(
      { parents: [this.#caller.signal], limitMs: START_WITHIN_MS },
      (limit) =>
        Promise.race([
          Promise.all(this.#writing.values()),
          new Promise((resolve) => limit.onabort = resolve),
        ]),
    );
    return { ended };
  }

  /** A page is claimed once, so that one which is released meanwhile stays so. A later change may renew its key. */
  #tend(hosted: Hosted, address: string): void {
    const { team, log, report } = this.#parts;
    const { signal } = this.#caller;
    const { id, name } = hosted;
    const copy = team.repositories.copyOf(hosted);
    const tips = JSON.stringify([...tipsOf(openClone(copy))]);
    const before = this.#tips.get(id);
    this.#tips.set(id, tips);
    if (signal.aborted || this.#writing.has(id)) return;
    const claim = async (task: Task) => {
      if (await claimPage(openClone(copy), address, this.#takeOver, task) === address) return;
      log(`${name} names another server, which sends its notices and events; see --take-over`);
    };
    const renew = (task: Task) => renewKey(openClone(copy), task);
    if (before !== undefined && (before === tips || !isKeyDue(openClone(copy), address))) return;
    // Where `team remove` has taken the copy away meanwhile, anything may have failed.
    const writing = this.#write(hosted, before === undefined ? claim : renew)
      .finally(() => team.repositories.discardRemains(hosted))
      .catch((error) => void (signal.aborted || !team.repositories.hasCopy(hosted) || report(error)))
      .finally(() => this.#writing.delete(id));
    this.#writing.set(id, writing);
  }

  /** Tries for as long as the repository is hosted. */
  async #write(hosted: Hosted, write: (task: Task) => Promise<void>): Promise<void> {
    const { team, hub, log } = this.#parts;
    const { signal } = this.#caller;
    const once = async (stop: AbortSignal) => {
      await write({ signal: stop, progress() {}, isBackground: true });
      await (await hub.repositories()).find(({ name }) => name === hosted.name)?.clones[0]?.look();
    };
    for (let tries = 0; team.repositories.list().some(({ id }) => id === hosted.id); tries++) {
      const failure = await attempt(() => withSignal({ parents: [signal] }, once));
      if (failure === undefined || !team.repositories.hasCopy(hosted)) return;
      if (tries === 0) log(`cannot write this server's address or key to ${hosted.name} (${failure.code})`);
      // Each try of a refused login may count against the account.
      if (failure.code === "login-refused") return;
      await delay(Math.min(1000 * 2 ** tries, LONGEST_PAUSE_MS), signal);
    }
  }
}
