// Waiting for people's answers, marked as blocked meanwhile.
import { host } from "../host/mod.ts";
import { instant } from "../records/fields.ts";
import { shortId } from "../records/ids.ts";
import { questionsById } from "../records/questions.ts";
import { type QuestionReport, reportQuestion } from "../records/report.ts";
import { States } from "../records/states.ts";
import type { Records } from "../records/types.ts";
import { readRecords } from "./find.ts";
import {
  ANONYMOUS_PREFIX,
  localWaiters,
  markWaiting,
  RENEW_MARK_MS,
  startHeartbeat,
  unmarkWaiting,
} from "./presence.ts";
import { type Caller, openBranch, type Project } from "./project.ts";
import { change, refresh } from "./publish.ts";
import { briefly, deadlineOf, publishedRecords, watch } from "./watch.ts";

export interface WaitOptions {
  session?: string;
  /** No deadline without it. */
  timeoutSeconds?: number;
  /** Wake on an answer that the remote does not hold yet, and that another clone's could still beat. */
  acceptUnpublished?: boolean;
}

export interface Awaited extends QuestionReport {
  /** The question that was waited for, when this is its replacement. */
  replaces?: string;
}

/** The mark that one waiter keeps on one questionnaire. */
class Marker {
  #ids: readonly string[] = [];
  #triedAt = 0;
  readonly #project: Project;
  readonly #caller: Caller;
  readonly #session: string;
  readonly #heartbeat: ReturnType<typeof startHeartbeat>;

  constructor(project: Project, caller: Caller, session: string) {
    this.#project = project;
    this.#caller = caller;
    this.#session = session;
    this.#heartbeat = startHeartbeat(project.store, () => ({ session, ids: this.#ids }));
  }

  /** Also renews the lease, and restores a mark that was cleared while this process was suspended. */
  async keepOn(ids: readonly string[], records: Records): Promise<void> {
    const isFresh = (id: string) => {
      const waiting = records.activity.get(id)?.waiting ?? {};
      return Object.hasOwn(waiting, this.#session) &&
        Date.now() - instant(waiting[this.#session]!) < RENEW_MARK_MS;
    };
    if (ids.join() === this.#ids.join() && (ids.every(isFresh) || Date.now() - this.#triedAt < 60_000)) {
      return;
    }
    await this.#moveTo(ids, () => this.#heartbeat.beat());
  }

  end(): Promise<void> {
    return this.#moveTo([], () => this.#heartbeat.stop());
  }

  async #moveTo(ids: readonly string[], updateHeartbeat: () => void): Promise<void> {
    const session = this.#session, former = this.#ids;
    [this.#ids, this.#triedAt] = [ids, Date.now()];
    updateHeartbeat();
    if (former.length + ids.length === 0) return;
    // Saying so must not hold up the wait or the answer. An interrupted waiter still says that it has stopped.
    await briefly(this.#caller, (task) =>
      change(this.#project, task, (records) => {
        const now = this.#caller.now(),
          living = localWaiters(this.#project.store).filter((waiter) => waiter.alive);
        records = unmarkWaiting(records, { session, ids: former }, living, now);
        if (ids.length > 0) records = markWaiting(records, { session, ids }, now);
        return {
          records,
          result: undefined,
          subject: ids.length > 0 ? `wait for ${shortId(ids[0]!)}` : "stop waiting",
        };
      }, { refreshed: {} }));
  }
}

/** Before a wait, as an answer that this clone holds may have been corrected or disputed since. */
export function catchUp(project: Project, caller: Caller): Promise<void> {
  return briefly(caller, (task) => refresh(project, task));
}

function isSettled(records: Records, id: string): boolean {
  const states = States.of(records);
  return questionsById(records).has(id) && states.state(states.latest(id)) !== "open";
}

/** Waits until no question is open, following replacements. At the deadline, reports them as they stand. */
export async function waitFor(
  project: Project,
  caller: Caller,
  questions: readonly QuestionReport[],
  options: WaitOptions,
): Promise<Awaited[]> {
  const deadline = deadlineOf(caller, options.timeoutSeconds);
  const session = options.session ?? ANONYMOUS_PREFIX + host.randomHex(4);
  const reports = new Map<string, Awaited>(questions.map((question) => [question.id, question]));
  const branchOf = new Map(questions.map(({ id, branch }) => [id, branch ?? project.branch?.name]));
  const visited = new Set<string>();

  const waitOn = async (there: Project, ids: string[]): Promise<void> => {
    const marker = new Marker(there, caller, session);
    const name = there.branch?.name, branch = name === project.branch?.name ? undefined : name;
    await watch(there, caller, deadline, async () => {
      const local = await readRecords(there);
      const looksSettled = ids.some((id) => branchOf.has(id) && isSettled(local, id));
      const trusted = looksSettled && !options.acceptUnpublished ? await publishedRecords(there) : local;
      const open: string[] = [];
      for (const id of ids.filter((id) => branchOf.has(id) && branchOf.get(id) === name)) {
        const settled = isSettled(local, id) && isSettled(trusted, id);
        const records = settled ? trusted : local, latest = States.of(records).latest(id);
        if (questionsById(records).has(latest)) {
          const report = {
            ...reportQuestion(records, latest),
            branch,
            replaces: latest === id ? undefined : id,
          };
          reports.set(
            id,
            settled ? report : { ...report, state: "open", answer: undefined, conflicts: undefined },
          );
        }
        const home = local.activity.get(latest)?.home;
        if (settled) branchOf.delete(id);
        else if (name !== undefined && home !== undefined && home !== name && !visited.has(`${id} ${home}`)) {
          visited.add(`${id} ${name}`);
          branchOf.set(id, home);
        } else open.push(latest);
      }
      if (open.length === 0) return true;
      if (Date.now() < deadline) await marker.keepOn(open, local);
      else if (open.some((id) => isSettled(local, id))) {
        caller.progress(
          "there is an answer in this clone, but it is not published; --accept-unpublished takes it as it is",
        );
      }
    }).finally(() => marker.end());
  };

  for (const late = new Set<string | undefined>();;) {
    const names = [...branchOf.values()].filter((name) => !late.has(name));
    if (names.length === 0) return questions.map(({ id }) => reports.get(id)!);
    const [name] = names, ids = [...branchOf.keys()].filter((id) => branchOf.get(id) === name);
    await waitOn(name === undefined ? project : await openBranch(project, name), ids);
    if (Date.now() >= deadline) late.add(name);
  }
}
