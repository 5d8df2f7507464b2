// Between calls, the server syncs for agents whose sandbox keeps them from git and the network: their questions
// go out, and the answers come in. While there is nothing to sync, it leaves the remote alone.
import { toCommandError } from "../errors.ts";
import { delay } from "../host/shared.ts";
import { States } from "../model/records/states.ts";
import { openProject, type Project, type ProjectLocation } from "../project/project.ts";
import { syncProject } from "../sync/watch.ts";
import { exists } from "../storage/files.ts";

const LOOK_EVERY_MS = 1000;

async function needsSync(project: Project): Promise<boolean> {
  await project.reopen();
  const { store } = project;
  const { live } = await store.read();
  if (store.hasQueued()) return true;
  return await store.remote() !== undefined &&
    live.questions.some(({ id }) => States.of(live).state(id) === "open");
}

interface Watched {
  project: Project;
  /** Present while it is being kept in step with the remote. */
  syncing?: { stop: AbortController; ended: Promise<void> };
}

export class BackgroundSync {
  /** Places that calls have named since the last look. */
  readonly #named = new Map<string, ProjectLocation>();
  /** By clone and data branch. */
  readonly #watched = new Map<string, Watched>();
  readonly #report: (text: string) => void;
  #lastReport: string | undefined;

  constructor(report: (text: string) => void) {
    this.#report = report;
  }

  /** Syncs this place's questionnaire too. */
  include({ cwd, branch }: ProjectLocation): void {
    this.#named.set(JSON.stringify([cwd, branch]), { cwd, branch });
  }

  /** Until `signal`. A questionnaire at `start` may be set up at any time. */
  async run(start: ProjectLocation, signal: AbortSignal): Promise<void> {
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      if (isFirst || this.#watched.size === 0) this.include(start);
      await this.#openNamed();
      for (const [key, watched] of this.#watched) await this.#look(key, watched).catch(this.#complain);
      await delay(LOOK_EVERY_MS, signal).catch(() => {});
    }
    const running = [...this.#watched.values()].flatMap(({ syncing }) => syncing ?? []);
    for (const { stop } of running) stop.abort();
    await Promise.all(running.map(({ ended }) => ended));
  }

  async #openNamed(): Promise<void> {
    for (const [key, place] of this.#named) {
      this.#named.delete(key);
      // A call in that place says why it cannot be opened.
      const project = await openProject(place).catch(() => undefined);
      const watching = `${project?.store.scratch} ${project?.store.name}`;
      if (project?.store.name !== undefined && !this.#watched.has(watching)) {
        this.#watched.set(watching, { project });
      }
    }
  }

  async #look(key: string, watched: Watched): Promise<void> {
    if (!exists(watched.project.store.repository!.gitDir)) {
      watched.syncing?.stop.abort();
      this.#watched.delete(key);
    } else if (watched.syncing === undefined && await needsSync(watched.project)) {
      const stop = new AbortController();
      const stopWhenIdle = () =>
        needsSync(watched.project).then((has) => has || stop.abort(), this.#complain);
      const ended = syncProject(watched.project, stop.signal, stopWhenIdle)
        .catch((error) => stop.signal.aborted ? undefined : this.#complain(error))
        .finally(() => watched.syncing = undefined);
      watched.syncing = { stop, ended };
    }
  }

  readonly #complain = (error: unknown): void => {
    const { message } = toCommandError(error);
    if (message !== this.#lastReport) this.#report(`cannot sync between calls: ${message}`);
    this.#lastReport = message;
  };
}
