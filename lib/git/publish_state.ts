// What this clone knows about a data branch's remote.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { flatName, readState, writeState } from "../store/files.ts";
import type { DataBranch } from "./data_branch.ts";
import { cloneFolder, readRef, type Repository } from "./repository.ts";
import { readSettings } from "./settings.ts";

export interface PublishState {
  remote: string;
  /**
   * The remote's tip when this branch last took it in or pushed it. The remote-tracking ref cannot serve: any
   * `git fetch` moves that, even across a purge.
   */
  published?: string;
  /** Why the last exchange with the remote failed, if it did. */
  failure?: { at: number; reason: string; code: string; hint?: string };
}

function pathOf(repository: Repository, name: string): string {
  return join(cloneFolder(repository), "published", `${flatName(name)}.json`);
}

export function readPublishState(
  { repository, name }: Omit<DataBranch, "store">,
  remote: string,
): PublishState {
  const state = readState<PublishState>(pathOf(repository, name));
  return state?.remote === remote ? state : { remote };
}

export function writePublishState(repository: Repository, name: string, state: PublishState): void {
  writeState(pathOf(repository, name), state);
}

export function publishStateVersion({ repository, name }: DataBranch): string | undefined {
  return host.stat(pathOf(repository, name))?.version;
}

/** Where a data branch is published: as `setup` chose, or else where its owner has already pushed it. */
export async function remoteOf({ repository, name }: Omit<DataBranch, "store">): Promise<string | undefined> {
  const { setup } = readSettings(repository);
  if (setup !== undefined) return setup.remote ?? undefined;
  const upstream = (await (await import("./run.ts")).gitConfig(repository)).get(`branch.${name}.remote`);
  if (upstream !== undefined && upstream !== ".") return upstream;
  return await readRef(repository, `refs/remotes/origin/${name}`) === undefined ? undefined : "origin";
}
