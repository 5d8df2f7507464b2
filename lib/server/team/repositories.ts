// The repositories that a team server hosts. Each is a bare copy that fetches only the data branches.
import { Failure, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join, resolve } from "../../host/path.ts";
import { type Caller, projectOf } from "../../service/project.ts";
import { setUp } from "../../service/setup.ts";
import { openClone, readRemoteState } from "../../storage/clone.ts";
import { exists, readLine, replaceFile } from "../../storage/files.ts";
import { parseRemoteUrl, withoutCredentials } from "../../storage/git/remote_config.ts";
import { DATA_PREFIX, type Repository } from "../../storage/git/repository.ts";
import { git, runGitIn, tryGit } from "../../storage/git/run.ts";
import { readQueue, readSetAside } from "../../storage/queue.ts";
import { recoverBranches, type Recovered, type Remedy } from "../../storage/recovery.ts";
import { withRemote } from "../../storage/remote.ts";
import { updateSettings } from "../../storage/settings.ts";
import { attempt } from "../../storage/task.ts";
import { makePrivateFolder, StateFile } from "./folder.ts";
import { releasePage } from "./page_address.ts";

export interface Hosted {
  name: string;
  /** Without credentials. */
  url: string;
  /** The name of its copy's folder. A repository that is removed and added again has another. */
  id: string;
}

const NAME = /^[\p{L}\p{N}_.~-]+(\/[\p{L}\p{N}_.~-]+)*$/u;
const LONGEST_NAME = 200;

const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export class Repositories {
  readonly #copies: string;
  readonly #file: StateFile<{ repositories: readonly Hosted[] }>;

  constructor(folder: string) {
    this.#copies = join(folder, "repositories");
    this.#file = new StateFile(folder, "repositories.json", { repositories: [] as readonly Hosted[] });
  }

  version(): string {
    return this.#file.version() ?? "";
  }

  list(): readonly Hosted[] {
    return this.#file.read().repositories;
  }

  named(name: string): Hosted {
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

  copyOf({ id }: Pick<Hosted, "id">): Repository {
    const gitDir = join(this.#copies, `${id}.git`);
    return { top: undefined, gitDir, commonDir: gitDir };
  }

  hasCopy(hosted: Hosted): boolean {
    return exists(join(this.copyOf(hosted).gitDir, "HEAD"));
  }

  /** How its copy stood at the last contact with the remote. */
  conditionOf(hosted: Hosted): { unpublished: number; problems: string[] } {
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

  #refuseTaken(all: readonly Hosted[], { name, url }: Hosted): void {
    const other = all.find((hosted) => hosted.url === url || isSameName(hosted.name, name));
    if (other === undefined) return;
    throw new Refusal(`${other.url} is hosted already, as ${other.name}`, {
      code: "taken",
      hint: other.url === url ? undefined : "Give this one another name with --name.",
    });
  }

  /** Nothing is left behind if it fails. `created` says that the remote had no questionnaire, and has one now. */
  async add(
    given: string,
    wanted: string | undefined,
    caller: Caller & { cwd: string },
  ): Promise<Hosted & { created: boolean }> {
    const url = exists(resolve(caller.cwd, given)) ? resolve(caller.cwd, given) : given.trim();
    if (!/[:/\\]/.test(url) || url.startsWith("-")) {
      throw new Refusal(`${given} is neither a git URL nor a folder`, {
        hint: "Give what `git clone` takes.",
      });
    }
    const parts = parseRemoteUrl(url);
    const name = wanted?.trim() ?? (parts.host === undefined ? parts.name.split("/").at(-1)! : parts.name);
    if (!NAME.test(name) || name.length > LONGEST_NAME) {
      throw new Refusal(`${JSON.stringify(name)} cannot be a repository's name`, {
        code: "invalid-input",
        hint:
          "Give one such as acme/shop with --name: letters, digits, `.`, `_` and `-`, with `/` between parts.",
      });
    }
    const hosted = { name, url: withoutCredentials(url), id: host.randomHex(8) };
    const copy = this.copyOf(hosted);
    this.#refuseTaken(this.list(), hosted);
    try {
      const created = await makeCopy(copy, url, name, caller);
      await this.#file.update(({ repositories }) => {
        this.#refuseTaken(repositories, hosted);
        return { repositories: [...repositories, hosted] };
      });
      return { ...hosted, created };
    } catch (error) {
      host.remove(copy.gitDir);
      throw error;
    }
  }

  /** An answer that only this copy holds is published first, and stops the removal if it cannot be. */
  async remove(name: string, caller: Caller, { force = false } = {}): Promise<Hosted> {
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
    const failure = exists(copy.gitDir) && await attempt(() => releasePage(openClone(copy), caller));
    if (failure) caller.progress(`its page still names this server: ${failure.message}`);
    // Somebody may have answered meanwhile.
    await publish();
    await this.#file.update(({ repositories }) => ({
      repositories: repositories.filter(({ id }) => id !== hosted.id),
    }));
    // A running server that is fetching would note the outcome in the copy, and so bring its folders back.
    const aside = `${copy.gitDir}.removed`;
    const moveAside = () => Promise.resolve(host.rename(copy.gitDir, aside));
    if (exists(copy.gitDir) && await attempt(() => withRemote(openClone(copy), caller, moveAside))) {
      await moveAside();
    }
    host.remove(aside);
    return hosted;
  }

  /** Work that outlasts a removal may make some folders again. A copy that is still hosted, or whole, stays. */
  discardRemains(hosted: Hosted): void {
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

/** Messages name a remote as git knows it, so it gets the repository's name where git allows that. */
async function addRemote(copy: Repository, name: string, url: string): Promise<string> {
  const isAllowed = !name.startsWith("-") &&
    await tryGit(copy, ["check-ref-format", `refs/remotes/${name}/branch`]) !== undefined;
  const remote = isAllowed ? name : "origin";
  await git(copy, ["remote", "add", "--no-tags", "-t", `${DATA_PREFIX}*`, "--", remote, url]);
  return remote;
}

async function makeCopy(
  copy: Repository,
  url: string,
  name: string,
  { signal, progress, now }: Caller,
): Promise<boolean> {
  const cwd = copy.gitDir;
  const config = join(cwd, "config");
  makePrivateFolder(join(cwd, "..", ".."));
  makePrivateFolder(cwd);
  const { code, complaint } = await runGitIn(cwd, ["init", "--quiet", "--bare", "--template="]);
  if (code !== 0) throw new Failure(`cannot make a copy in ${cwd}: ${complaint}`, { code: "git" });
  // The URL may hold a password, and git keeps a file's mode when it edits it.
  replaceFile(config, `${readLine(config)}\n`, { mode: 0o600 });
  const remote = await addRemote(copy, name, url);
  const caller = { cwd, branch: undefined, signal, progress, now, keepsInSync: true, isBackground: true };
  const { action, unpublishedBecause } = await setUp(caller, {
    remote,
    title: `${name}: open questions`,
  });
  if (unpublishedBecause !== undefined) {
    throw new Failure(`cannot host ${withoutCredentials(url)}: ${unpublishedBecause.split(". ", 1)[0]}`, {
      hint: "This user's git must be able to fetch from it and push to it, with no prompt.",
    });
  }
  await updateSettings(copy, (settings) => ({ ...settings, server: undefined }));
  return action === "created";
}
