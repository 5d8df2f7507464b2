// What a viewer shows: one clone, or every clone that this user has set up on the machine.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, join } from "../../host/path.ts";
import { forgetMissingClones, knownClones } from "../../project/known_clones.ts";
import { allClonesViewerHome, viewerHome } from "../../project/viewer_state.ts";
import { openProject, type Project, type ProjectLocation, projectOf } from "../../project/project.ts";
import { openClone } from "../../storage/clone.ts";
import { parseRemoteUrl, remoteUrlOf } from "../../storage/git/remote_config.ts";
import { cloneFolder, mainCheckout, type Repository } from "../../storage/git/repository.ts";
import { attempt } from "../../storage/task.ts";
import type { RepositoryList } from "./hub.ts";
import type { CloneSpec } from "./served_clone.ts";

export interface ViewerScope {
  /** The folder that stands for the viewer, and so for its token and port. */
  home: string;
  members: RepositoryList;
  isSingle: boolean;
}

/** Gives what plugins add in a folder. */
export type Contributor = (cwd: string) => CloneSpec["contributions"];

export function oneClone(
  project: Project,
  { cwd, branch }: ProjectLocation,
  contributor: Contributor,
): ViewerScope {
  const origin = {
    key: project.store.repository?.commonDir ?? cwd,
    open: () => openProject({ cwd, branch }),
    contributions: contributor(cwd),
  };
  const members = { version: () => "", list: () => Promise.resolve(new Map([["", [origin]]])) };
  return { home: viewerHome(project), members, isSingle: true };
}

const settingsVersion = (repository: Repository): string | undefined =>
  host.stat(join(cloneFolder(repository), "settings.json"))?.version;

/** A clone that is gone must not be opened, as syncing would bring its folders back. */
export function cloneSpecOf(repository: Repository, contributor: Contributor): CloneSpec {
  const folder = mainCheckout(repository);
  return {
    key: repository.commonDir,
    open: () =>
      settingsVersion(repository) === undefined
        ? Promise.reject(new Failure(`${folder} is no longer set up`))
        : projectOf(repository),
    contributions: contributor(folder),
  };
}

interface Identity {
  /** The same for all clones of one remote, whichever protocol they use. */
  address: string;
  /** What to call it, unless another repository is called the same. */
  name: string;
}

async function identityOf(repository: Repository): Promise<Identity> {
  const folder = mainCheckout(repository);
  let url: string | undefined;
  // A damaged clone goes by its folder, and the page says what is wrong with it.
  await attempt(async () => url = await remoteUrlOf(repository, openClone(repository).remote));
  if (url === undefined) return { address: folder, name: basename(folder) };
  const { host, path, name } = parseRemoteUrl(url);
  if (host !== undefined) return { address: `${host}/${path}`.toLowerCase(), name };
  return { address: url.startsWith(".") ? join(folder, url) : `/${path}`, name: name.split("/").at(-1)! };
}

export function allClones(contributor: Contributor): ViewerScope {
  forgetMissingClones();
  const list = async () => {
    const clones = await Promise.all(
      knownClones().map(async (repository) => ({ repository, ...await identityOf(repository) })),
    );
    const byName = new Map<string, CloneSpec[]>();
    for (const { repository, address, name } of clones) {
      const namesakes = clones.filter((other) => other.name.toLowerCase() === name.toLowerCase());
      const shown = namesakes.every((other) => other.address === address) ? namesakes[0]!.name : address;
      byName.set(shown, [...byName.get(shown) ?? [], cloneSpecOf(repository, contributor)]);
    }
    return byName;
  };
  const version = () => knownClones().map((clone) => [clone.commonDir, settingsVersion(clone)]).join();
  return { home: allClonesViewerHome(), members: { version, list }, isSingle: false };
}
