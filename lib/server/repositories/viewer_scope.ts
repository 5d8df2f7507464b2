// What a personal viewer shows: one clone (`idd serve`), or every clone that this user has set up on the machine
// (`idd serve --all`).
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, join } from "../../host/path.ts";
import { forgetMissingClones, knownClones } from "../../project/known_clones.ts";
import { openProject, type Project, type ProjectLocation, projectOf } from "../../project/project.ts";
import { allClonesViewerHome, viewerHome } from "../../project/viewer_state.ts";
import { openClone } from "../../storage/clone.ts";
import { parseRemoteUrl, remoteUrlOf } from "../../storage/git/remote_config.ts";
import { cloneFolder, mainCheckout, type Repository } from "../../storage/git/repository.ts";
import { attempt } from "../../storage/task.ts";
import { pathIn } from "../../storage/paths.ts";
import type { CloneSpec, Contributor } from "./clone_spec.ts";
import type { RepositoryList } from "./hub.ts";

export interface ViewerScope {
  /** The folder that identifies the viewer. Its token and its usual port are derived from this, or stored for it. */
  home: string;
  repositories: RepositoryList;
  /** True for the viewer of one clone. */
  isSingle: boolean;
}

/** Returns the scope of `idd serve`: one repository, with an empty name, whose only clone is the project's. */
export function oneClone(
  project: Project,
  { cwd, branch }: ProjectLocation,
  contributor: Contributor,
): ViewerScope {
  const spec: CloneSpec = {
    key: project.store.repository?.commonDir ?? cwd,
    open: () => openProject({ cwd, branch }),
    contributions: contributor(cwd),
  };
  const repositories = { version: () => "", list: () => Promise.resolve(new Map([["", [spec]]])) };
  return { home: viewerHome(project), repositories, isSingle: true };
}

/** Returns undefined if the clone has been deleted, or is no longer set up. */
function settingsVersion(repository: Repository): string | undefined {
  return host.stat(pathIn(cloneFolder(repository), "settings.json"))?.version;
}

/** Describes a clone in which `idd setup` has run, for a server that shows several. */
export function cloneSpecOf(repository: Repository, contributor: Contributor): CloneSpec {
  const folder = mainCheckout(repository);
  return {
    key: repository.commonDir,
    async open() {
      // A deleted clone must not be opened, because syncing would bring its folders back.
      if (settingsVersion(repository) === undefined) throw new Failure(`${folder} is no longer set up`);
      return await projectOf(repository);
    },
    contributions: contributor(folder),
  };
}

/** A clone, and which repository it is a clone of. */
interface IdentifiedClone {
  repository: Repository;
  /** This is the same for all clones of one remote, whichever protocol they use. */
  address: string;
  /** What the page calls the repository, unless a different one has the same name. */
  name: string;
}

async function identify(repository: Repository): Promise<IdentifiedClone> {
  const folder = mainCheckout(repository);
  let url: string | undefined;
  // A damaged clone is named after its folder, and the page says what is wrong with it.
  await attempt(async () => {
    url = await remoteUrlOf(repository, openClone(repository).remote);
  });
  if (url === undefined) return { repository, address: folder, name: basename(folder) };

  const remote = parseRemoteUrl(url);
  if (remote.host !== undefined) {
    return { repository, address: `${remote.host}/${remote.path}`.toLowerCase(), name: remote.name };
  }
  // The remote is a folder on this machine.
  const address = url.startsWith(".") ? join(folder, url) : `/${remote.path}`;
  return { repository, address, name: remote.name.split("/").at(-1)! };
}

/** Returns the repository's name, or its whole address if a different repository has the same name. */
function displayName({ name, address }: IdentifiedClone, all: readonly IdentifiedClone[]): string {
  const namesakes = all.filter((other) => other.name.toLowerCase() === name.toLowerCase());
  const isUnambiguous = namesakes.every((other) => other.address === address);
  // Clones may spell the name in different letter case, and all of them must end up under one spelling.
  return isUnambiguous ? namesakes[0]!.name : address;
}

/** Returns the scope of `idd serve --all`: the user's known clones, grouped by the repository that they are clones of. */
export function allClones(contributor: Contributor): ViewerScope {
  forgetMissingClones();
  const version = () => knownClones().map((clone) => [clone.commonDir, settingsVersion(clone)]).join();
  const list = async () => {
    const clones = await Promise.all(knownClones().map(identify));
    const specsByName = new Map<string, CloneSpec[]>();
    for (const clone of clones) {
      const name = displayName(clone, clones);
      const specs = specsByName.get(name) ?? [];
      specs.push(cloneSpecOf(clone.repository, contributor));
      specsByName.set(name, specs);
    }
    return specsByName;
  };
  return { home: allClonesViewerHome(), repositories: { version, list }, isSingle: false };
}
