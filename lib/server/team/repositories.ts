// The repositories that a team server hosts, as listed in `repositories.json`: adding, inspecting and removing them.
// The server keeps a bare copy of each (see bare_copy.ts).
import { Failure, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join, resolve } from "../../host/path.ts";
import type { Caller } from "../../project/caller.ts";
import { projectOf } from "../../project/project.ts";
import { openClone } from "../../storage/clone.ts";
import { readRemoteState } from "../../storage/remote/remote_state.ts";
import { exists } from "../../storage/files.ts";
import { parseRemoteUrl, withoutCredentials } from "../../storage/git/remote_config.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { readQueue, readSetAside } from "../../storage/branch/queue.ts";
import { recoverBranches, type Recovered, type Remedy } from "../../storage/remote/recovery.ts";
import { withRemoteLock } from "../../storage/remote/remote.ts";
import { attempt } from "../../storage/task.ts";
import { createCopy } from "./bare_copy.ts";
import { StateFile } from "./folder.ts";
import { clearServerUrl } from "./server_url.ts";

export interface HostedRepository {
  name: string;
  /** Its git URL, without credentials. */
  url: string;
  /** The name of its copy's folder. A repository that is removed and added again gets a new id. */
  id: string;
}

const VALID_NAME = /^[\p{L}\p{N}_.~-]+(\/[\p{L}\p{N}_.~-]+)*$/u;
const MAX_NAME_LENGTH = 200;

const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export class Repositories {
  readonly #copiesFolder: string;
  readonly #file: StateFile<{ repositories: readonly HostedRepository[] }>;

  constructor(folder: string) {
    this.#copiesFolder = join(folder, "repositories");
    this.#file = new StateFile(folder, "repositories.json", {
      repositories: [] as readonly HostedRepository[],
    });
  }

  /** Changes whenever the list does. */
  version(): string {
    return this.#file.version() ?? "";
  }

  list(): readonly HostedRepository[] {
    return this.#file.read().repositories;
  }

  /** Returns the repository of that name, in any letter case, or throws. */
  named(name: string): HostedRepository {
    const all = this.list();
    const found = all.find((hosted) => isSameName(hosted.name, name.trim()));
    if (found !== undefined) return found;
    throw new Refusal(`no repository here is named ${name}`, {
      code: "unknown-repository",
      hint: all.length === 0
        ? "Add one with `idd team add <git-url>`."
        : `There are: ${all.map((hosted) => hosted.name).join(", ")}.`,
    });
  }

  /** Returns where the server's bare copy of a repository is. */
  copyOf({ id }: Pick<HostedRepository, "id">): Repository {
    const gitDir = join(this.#copiesFolder, `${id}.git`);
    return { top: undefined, gitDir, commonDir: gitDir };
  }

  hasCopy(hosted: HostedRepository): boolean {
    return exists(join(this.copyOf(hosted).gitDir, "HEAD"));
  }

  /** Returns how many changes are not published yet, and what went wrong at the last contact with the remote. */
  conditionOf(hosted: HostedRepository): { unpublished: number; problems: string[] } {
    const clone = openClone(this.copyOf(hosted));
    const { outage, problems = {}, refusals = {} } = readRemoteState(clone);
    const texts = [outage, ...Object.values(problems), ...Object.values(refusals)].flatMap((problem) => {
      if (problem === undefined) return [];
      const remedy = problem.code === "purged"
        ? `. To put everything back, run \`idd team republish ${hosted.name}\`. ` +
          `If it was meant, run \`idd team adopt ${hosted.name}\``
        : "";
      return [problem.message.split("\n", 1)[0] + remedy];
    });
    if (readSetAside(clone).length > 0) {
      texts.push(`the remote refused some changes; \`idd team refused ${hosted.name}\` lists them`);
    }
    return { unpublished: readQueue(clone).length, problems: texts };
  }

  #refuseDuplicate(all: readonly HostedRepository[], { name, url }: HostedRepository): void {
    const other = all.find((hosted) => hosted.url === url || isSameName(hosted.name, name));
    if (other === undefined) return;
    throw new Refusal(`${other.url} is hosted already, as ${other.name}`, {
      code: "taken",
      hint: other.url === url ? undefined : "Give this one another name with --name.",
    });
  }

  /** Starts hosting a repository, and leaves nothing behind on failure. `created` means that it had no questionnaire. */
  async add(
    givenUrl: string,
    givenName: string | undefined,
    caller: Caller & { cwd: string },
  ): Promise<HostedRepository & { created: boolean }> {
    const localPath = resolve(caller.cwd, givenUrl);
    const url = exists(localPath) ? localPath : givenUrl.trim();
    if (!/[:/\\]/.test(url) || url.startsWith("-")) {
      throw new Refusal(`${givenUrl} is neither a git URL nor a folder`, {
        hint: "Give what `git clone` takes.",
      });
    }
    const parts = parseRemoteUrl(url);
    const defaultName = parts.host === undefined ? parts.name.split("/").at(-1)! : parts.name;
    const name = givenName?.trim() ?? defaultName;
    if (!VALID_NAME.test(name) || name.length > MAX_NAME_LENGTH) {
      throw new Refusal(`${JSON.stringify(name)} cannot be a repository's name`, {
        code: "invalid-input",
        hint:
          "Give one such as acme/shop with --name: letters, digits, `.`, `_` and `-`, with `/` between parts.",
      });
    }
    const hosted = { name, url: withoutCredentials(url), id: host.randomHex(8) };
    const copy = this.copyOf(hosted);
    this.#refuseDuplicate(this.list(), hosted);
    try {
      const created = await createCopy(copy, { url, name }, caller);
      await this.#file.update(({ repositories }) => {
        this.#refuseDuplicate(repositories, hosted);
        return { repositories: [...repositories, hosted] };
      });
      return { ...hosted, created };
    } catch (error) {
      host.remove(copy.gitDir);
      throw error;
    }
  }

  /** Stops hosting a repository. Answers that only the copy holds are published first; if that fails, so does this. */
  async remove(name: string, caller: Caller, { force = false } = {}): Promise<HostedRepository> {
    const hosted = this.named(name);
    const copy = this.copyOf(hosted);
    const publish = async () => {
      if (force || !exists(copy.gitDir)) return;
      await (await projectOf(copy)).store.publish(caller).catch(({ message }) => {
        throw new Failure(`${hosted.name} has answers that are not published: ${message}`, {
          code: "unpublished",
          hint: "Try again when the remote takes them, or give them up with --force.",
        });
      });
      if (readSetAside(openClone(copy)).length === 0) return;
      throw new Failure(`${hosted.name} has changes that the remote refused, which are not published`, {
        code: "unpublished",
        hint: `See them with \`idd team refused ${hosted.name}\`, or give them up with --force.`,
      });
    };
    await publish();
    const failure = exists(copy.gitDir) && await attempt(() => clearServerUrl(openClone(copy), caller));
    if (failure) caller.progress(`its page still names this server: ${failure.message}`);
    // Somebody may have answered meanwhile.
    await publish();
    await this.#file.update(({ repositories }) => ({
      repositories: repositories.filter(({ id }) => id !== hosted.id),
    }));
    await deleteCopy(copy, caller);
    return hosted;
  }

  /** Deletes the folders that unfinished work made again after a removal. A hosted or complete copy is left alone. */
  deleteLeftovers(hosted: HostedRepository): void {
    if (!this.hasCopy(hosted) && !this.list().some(({ id }) => id === hosted.id)) {
      host.remove(this.copyOf(hosted).gitDir);
    }
  }

  /** Applies a remedy to each branch that was rewritten or deleted on the remote, and publishes the outcome. */
  async recover(name: string, remedy: Remedy, caller: Caller): Promise<Recovered> {
    const hosted = this.named(name);
    const copy = this.copyOf(hosted);
    const recovered = await recoverBranches(openClone(copy), remedy, caller).catch((error) => {
      if (!(error instanceof Refusal) || error.code !== "nothing-to-adopt") throw error;
      const hint = `Run \`idd team republish ${hosted.name}\` to put it back.`;
      throw new Refusal(error.message, { code: error.code, hint });
    });
    await (await projectOf(copy)).store.publish({
      signal: caller.signal,
      progress: caller.progress,
      isBackground: true,
    });
    return recovered;
  }
}

/**
 * A running server records the outcome of each fetch in the copy, which would bring its folders back. So the copy is
 * moved away while holding the lock on its remote, or without the lock if that cannot be had.
 */
async function deleteCopy(copy: Repository, caller: Caller): Promise<void> {
  const trash = `${copy.gitDir}.removed`;
  const moveToTrash = () => Promise.resolve(host.rename(copy.gitDir, trash));
  if (exists(copy.gitDir)) {
    const failure = await attempt(() => withRemoteLock(openClone(copy), caller, moveToTrash));
    if (failure !== undefined) await moveToTrash();
  }
  host.remove(trash);
}
