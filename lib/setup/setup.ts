// Creating or joining a repository's questionnaire. Every step can be repeated.
import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { basename, join } from "../host/path.ts";
import { deltaBetween } from "../model/merge/delta.ts";
import { filePath, NO_RECORDS } from "../model/format/files.ts";
import { branchHash } from "../model/records/ids.ts";
import { BranchStore } from "../storage/branch/branch_store.ts";
import { dataBranches, localTips } from "../storage/branch/branches.ts";
import {
  type Clone,
  openClone,
  provideOwnRepository,
  readRemoteState,
  SilentRemote,
  throwProblem,
} from "../storage/clone.ts";
import { fetchedTips } from "../storage/remote/fetched_refs.ts";
import { markedRemote, markKey } from "../storage/git/remote_config.ts";
import {
  currentBranch,
  DATA_PREFIX,
  dataBranchTips,
  holdsPage,
  mainCheckout,
  type Repository,
} from "../storage/git/repository.ts";
import { git, isAncestor, OFFLINE, tryGit } from "../storage/git/run.ts";
import { withLock } from "../storage/lock.ts";
import { enqueueFirst, readQueue } from "../storage/branch/queue.ts";
import { withRemote } from "../storage/remote/remote.ts";
import { readSettings, updateSettings } from "../storage/settings.ts";
import { acceptedNames, acceptedTip } from "../storage/branch/snapshot.ts";
import { forgetRemote, keepPublished } from "../storage/branch/switching.ts";
import { attempt } from "../storage/task.ts";
import { offeredServer } from "../storage/remote/team_server.ts";
import { seedFromTracking, takeOverBranches } from "../storage/migrations/from_0_1.ts";
import { addressOf, aimedAt, chooseRemote, defaultBranchOf, type DestinationRequest } from "./destination.ts";
import {
  type Caller,
  currentClone,
  dataBranchFor,
  type ProjectLocation,
  requireRepository,
} from "../project/project.ts";
import { carryOnInBackground, type Publication, publish, reasonOf } from "../sync/publish.ts";
import { mayAdopt } from "../project/viewer_access.ts";

export interface SetupRequest extends DestinationRequest {
  perBranch?: boolean;
  /** Refuse, leaving the clone as it is, unless the remote has the questionnaire. */
  joinOnly?: boolean;
  repositoryId?: string;
  title?: string;
}

export interface SetupResult extends Publication {
  action: "created" | "joined" | "unchanged";
  branch: string;
  remote: string | null;
  /** The remote's address, without credentials. */
  url: string | null;
  /** The team server that the questionnaire names. */
  server?: { url: string; adopted: boolean };
}

function foreignBranch(remote: string, name: string): Refusal {
  return new Refusal(
    `the branch ${remote}/${name} has no ${filePath("page")}, so it is not a questionnaire`,
    {
      code: "foreign-branch",
      hint: `idd needs that name. Rename the branch on ${remote}, then run \`git fetch --prune\`.`,
    },
  );
}

/** Goes by what the user's own git has fetched from the remote. */
async function refuseCodeBranches(
  repository: Repository,
  remote: string,
  names: readonly string[],
): Promise<void> {
  for (const [name, tip] of await dataBranchTips(repository, remote)) {
    if (names.includes(name) && await holdsPage(repository, tip) === false) throw foreignBranch(remote, name);
  }
}

async function refuseName(clone: Clone, name: string): Promise<void> {
  const { repository, remote } = clone;
  const others = [
    ...await dataBranches(clone),
    ...remote === undefined ? [] : (await fetchedTips(clone)).keys(),
  ];
  const clash = others.find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  if (clash !== undefined) {
    throw new Refusal(`git cannot hold both the branch ${clash} and a branch ${name}`, {
      code: "ref-collision",
      hint:
        `Rename the code branch, or reconcile and retire ${clash}. Without --per-branch the shared questionnaire is used.`,
    });
  }
  if (remote === undefined) return;
  if (readRemoteState(clone).problems?.[name]?.code === "foreign-branch") throw foreignBranch(remote, name);
  await refuseCodeBranches(repository, remote, [name]);
}

async function repositoryIdOf(repository: Repository): Promise<string> {
  const roots = await tryGit(
    repository,
    ["rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"],
    OFFLINE,
  );
  return BigInt(`0x1${(roots?.split("\n")[0] || host.randomHex(8)).slice(0, 12)}`).toString();
}

/** Queues the start of a questionnaire. If another clone's reaches the remote first, that page stands. */
export async function createDataBranch(
  clone: Clone,
  name: string,
  request: SetupRequest = {},
): Promise<void> {
  await refuseName(clone, name);
  const { repository } = clone;
  const project = basename(mainCheckout(repository)).replace(/\.git$/, "");
  const ref = `refs/heads/${name.slice(DATA_PREFIX.length)}`;
  const page = {
    title: request.title ?? `${project}: open questions`.replace(/^: /, ""),
    url: null,
    branchHash: branchHash(request.repositoryId ?? await repositoryIdOf(repository), ref),
  };
  enqueueFirst(clone, name, { kind: "edit", delta: deltaBetween(NO_RECORDS, { ...NO_RECORDS, page }) });
}

/** What was taken in from one remote says nothing of another, so the clone makes it its own and merges it there. */
async function leaveRemote(clone: Clone, caller: Caller): Promise<void> {
  await withRemote(aimedAt(clone, undefined), caller, async () => {
    await updateSettings(
      clone.repository,
      (all) => ({ ...all, setup: all.setup && { ...all.setup, remote: null } }),
    );
    if (clone.id !== undefined) await keepPublished(clone);
    await forgetRemote(clone);
  });
}

async function saveSetup({ repository, remote }: Clone, defaultBranch: string): Promise<Clone> {
  const marked = await markedRemote(repository);
  if (remote !== undefined && marked !== remote) {
    if (marked !== undefined) await git(repository, ["config", "--unset-all", markKey(marked)]);
    await git(repository, ["config", markKey(remote), "true"]);
  }
  const setup = { remote: remote ?? null, defaultBranch };
  await updateSettings(repository, (all) => ({ id: host.randomHex(16), ...all, setup }));
  return openClone(repository);
}

async function adoptServer(clone: Clone): Promise<SetupResult["server"]> {
  const url = offeredServer(clone)?.address;
  const adopted = url !== undefined && mayAdopt(url);
  const server = adopted ? url : undefined;
  if (readSettings(clone.repository).server !== server) {
    await updateSettings(clone.repository, (all) => ({ ...all, server }));
  }
  return url === undefined ? undefined : { url, adopted };
}

/** Whether the clone, or a data branch of the user's, holds something that the remote does not. */
async function hasOwnRecords(clone: Clone): Promise<boolean> {
  if ((await localTips(clone)).size > 0 || readQueue(clone).length > 0) return true;
  for (const [name, head] of await dataBranchTips(clone.repository)) {
    const tip = acceptedTip(clone, name);
    const isPublished = tip !== undefined && await isAncestor(clone.own, head, tip);
    if (!isPublished && await holdsPage(clone.repository, head)) return true;
  }
  return false;
}

async function arrange(
  first: Clone,
  caller: Caller & ProjectLocation,
  request: SetupRequest,
  current: string | undefined,
): Promise<SetupResult> {
  const { repository } = first;
  const isNew = first.defaultBranch === undefined;
  const known = isNew ? [] : await dataBranches(first);
  const former = await markedRemote(repository) ?? first.remote ?? readRemoteState(first).name;
  const remote = await chooseRemote(first, caller, caller.cwd, request);
  const aimed = aimedAt(first, remote);
  if (remote !== undefined && !isNew) await refuseCodeBranches(repository, remote, known);
  await provideOwnRepository(first);
  // What a worktree of the user's fetched is no consent to anything.
  if (remote === undefined ? isNew : former !== undefined && former !== remote) {
    await leaveRemote(first, caller);
  }
  const outage = await attempt(() => new BranchStore(aimed, "").refresh(caller));
  if (outage !== undefined && isNew) await seedFromTracking(aimed);
  const defaultBranch = await defaultBranchOf(aimed, caller);
  const shared = DATA_PREFIX + defaultBranch;
  if (request.joinOnly && (outage !== undefined || !acceptedNames(aimed).includes(shared))) {
    throw new Refusal(`${remote} has no questionnaire to join`);
  }
  if (request.joinOnly && await hasOwnRecords(aimed)) {
    throw new Refusal(`this clone has questions that ${remote} lacks, and joining would publish them`);
  }
  if (isNew) known.push(...(await takeOverBranches(aimed, caller)).keys());
  const own = request.perBranch
    ? DATA_PREFIX + current
    : await dataBranchFor({ ...aimed, defaultBranch }, current);

  const existing = await dataBranches(aimed);
  const { problems = {} } = remote === undefined ? {} : readRemoteState(aimed);
  const missing = [...new Set([shared, own])].filter((name) =>
    !existing.includes(name) && problems[name]?.code !== "invalid-branch"
  );
  for (const name of missing) await refuseName(aimed, name);
  for (const name of missing) await createDataBranch(aimed, name, request);
  const clone = { ...await saveSetup(aimed, defaultBranch), outage: aimed.outage };
  for (const name of [shared, own]) if (problems[name]?.code === "invalid-branch") throwProblem(clone, name);
  // Nobody sees the address when an agent's tool joins by itself.
  const server = request.joinOnly ? undefined : await adoptServer(clone);

  if (outage instanceof SilentRemote && !caller.keepsInSync) carryOnInBackground(new BranchStore(clone, own));
  const publication = outage !== undefined
    ? { published: false, unpublishedBecause: reasonOf(outage) }
    : await publish(new BranchStore(clone, own), { ...caller, signal: caller.signal, progress() {} });
  const action = missing.includes(own) ? "created" : known.includes(own) ? "unchanged" : "joined";
  return {
    action,
    branch: own,
    remote: remote ?? null,
    url: remote ? await addressOf(repository, remote) : null,
    server,
    ...publication,
  };
}

export async function setUp(caller: Caller & ProjectLocation, request: SetupRequest): Promise<SetupResult> {
  const repository = requireRepository(caller);
  const current = await currentBranch(repository);
  if (request.perBranch && (current === undefined || current.startsWith(DATA_PREFIX))) {
    throw new Refusal(`--per-branch needs a code branch, and this is ${current ?? "a detached HEAD"}`);
  }
  const { folder } = await currentClone(repository, caller);
  host.makeFolder(folder);
  const work = () => arrange(openClone(repository), caller, request, current);
  return withLock(join(folder, "upgrade.lock"), "the clone's questionnaires", work, {
    waitMs: 60_000,
    signal: caller.signal,
  });
}
