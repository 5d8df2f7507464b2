// `idd setup`: creates a repository's questionnaire, or joins the one on its remote. Every step can be repeated,
// so a run that was killed is completed by running it again.
import { type Failure, Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { basename } from "../host/path.ts";
import { deltaBetween } from "../model/merge/delta.ts";
import { filePath, NO_RECORDS } from "../model/format/files.ts";
import { branchHash } from "../model/records/ids.ts";
import { BranchStore } from "../storage/branch/branch_store.ts";
import { dataBranches, localTips } from "../storage/branch/read_branch.ts";
import { type Clone, openClone } from "../storage/clone.ts";
import { ensureDataRepository } from "../storage/git/data_repository.ts";
import { readRemoteState, SilentRemote, throwIfTipRejected } from "../storage/remote/remote_state.ts";
import { fetchedTips } from "../storage/remote/fetched_refs.ts";
import { markedRemote, markKey } from "../storage/git/remote_config.ts";
import {
  currentBranch,
  DATA_PREFIX,
  dataBranchTips,
  holdsPage,
  mainCheckout,
  type Repository,
  usesServer,
} from "../storage/git/repository.ts";
import { git, isAncestor, OFFLINE, tryGit } from "../storage/git/run.ts";
import { withLock } from "../storage/lock.ts";
import { enqueueFirst, readQueue } from "../storage/branch/queue.ts";
import { withRemoteLock } from "../storage/remote/remote.ts";
import { readSettings, updateSettings } from "../storage/settings.ts";
import { acceptedNames, acceptedTip } from "../storage/branch/snapshot.ts";
import { forgetRemote, keepAcceptedLocally } from "../storage/branch/change_remote.ts";
import { attempt } from "../storage/task.ts";
import { offeredServer } from "../storage/remote/team_server.ts";
import { seedFromTracking, takeOverBranches } from "../storage/migrations/take_over_branches.ts";
import { pathIn } from "../storage/paths.ts";
import {
  addressOf,
  chooseRemote,
  defaultBranchOf,
  type DestinationRequest,
  withRemoteChoice,
} from "./destination.ts";
import type { Caller } from "../project/caller.ts";
import { openUpgradedClone } from "../project/upgrade.ts";
import { dataBranchFor } from "../project/data_branch_choice.ts";
import { joinServer, type ProjectLocation, requireRepository } from "../project/project.ts";
import { type Publication, publish, startBackgroundSync, unpublishedReason } from "../sync/publish.ts";
import { mayAdopt } from "../project/addresses.ts";

export interface SetupRequest extends DestinationRequest {
  /** Give the current code branch a questionnaire of its own. */
  perBranch?: boolean;
  /** Refuse, leaving the clone as it is, unless the remote has the questionnaire. */
  joinOnly?: boolean;
  /** The number from which the page's branch hash is made. By default it comes from the first commit. */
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

/**
 * Throws if one of these names is taken on the remote by a branch that holds no questionnaire. It uses what the
 * user's own git has fetched.
 */
async function refuseCodeBranches(
  repository: Repository,
  remote: string,
  names: readonly string[],
): Promise<void> {
  for (const [name, tip] of await dataBranchTips(repository, remote)) {
    if (names.includes(name) && await holdsPage(repository, tip) === false) throw foreignBranch(remote, name);
  }
}

/** Throws if a new data branch cannot have this name. */
async function refuseUnusableName(clone: Clone, name: string): Promise<void> {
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

/** Derives a number that all clones share from the repository's first commit. With no commit, it is random. */
async function repositoryIdOf(repository: Repository): Promise<string> {
  const roots = await tryGit(
    repository,
    ["rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"],
    OFFLINE,
  );
  const hex = roots?.split("\n")[0] || host.randomHex(8);
  return BigInt(`0x1${hex.slice(0, 12)}`).toString();
}

/** Queues the creation of a questionnaire. If another clone publishes one first, that clone's page is kept. */
export async function createDataBranch(
  clone: Clone,
  name: string,
  request: SetupRequest = {},
): Promise<void> {
  await refuseUnusableName(clone, name);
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

/**
 * Detaches the clone from its remote. What it fetched there becomes local history, which will be merged into the
 * next remote, since that one may never have held it.
 */
async function leaveRemote(clone: Clone, caller: Caller): Promise<void> {
  await withRemoteLock(withRemoteChoice(clone, undefined), caller, async () => {
    await updateSettings(
      clone.repository,
      (all) => ({ ...all, setup: all.setup && { ...all.setup, remote: null } }),
    );
    if (clone.id !== undefined) await keepAcceptedLocally(clone);
    await forgetRemote(clone);
  });
}

/** Records the remote and the default branch, and returns the clone with those settings. */
async function saveSetup({ repository, remote }: Clone, defaultBranch: string): Promise<Clone> {
  const markedName = await markedRemote(repository);
  if (remote !== undefined && markedName !== remote) {
    if (markedName !== undefined) await git(repository, ["config", "--unset-all", markKey(markedName)]);
    await git(repository, ["config", markKey(remote), "true"]);
  }
  const setup = { remote: remote ?? null, defaultBranch };
  await updateSettings(repository, (all) => ({ id: host.randomHex(16), ...all, setup }));
  return openClone(repository);
}

/** Starts using the team server that the questionnaire names, if its address is one that idd may trust. */
async function adoptServer(clone: Clone): Promise<SetupResult["server"]> {
  const url = offeredServer(clone)?.address;
  const adopted = url !== undefined && mayAdopt(url);
  const server = adopted ? url : undefined;
  if (readSettings(clone.repository).server !== server) {
    await updateSettings(clone.repository, (all) => ({ ...all, server }));
  }
  return url === undefined ? undefined : { url, adopted };
}

/** Returns whether the clone, or a data branch of the user's, holds something that the remote does not. */
async function hasOwnRecords(clone: Clone): Promise<boolean> {
  if ((await localTips(clone)).size > 0 || readQueue(clone).length > 0) return true;
  for (const [name, head] of await dataBranchTips(clone.repository)) {
    const tip = acceptedTip(clone, name);
    const isPublished = tip !== undefined && await isAncestor(clone.dataRepository, head, tip);
    if (!isPublished && await holdsPage(clone.repository, head)) return true;
  }
  return false;
}

/** Throws unless the remote has the shared questionnaire, and joining it would publish nothing. */
async function refuseUnlessOnlyJoining(clone: Clone, shared: string, reachedRemote: boolean): Promise<void> {
  if (!reachedRemote || !acceptedNames(clone).includes(shared)) {
    throw new Refusal(`${clone.remote} has no questionnaire to join`);
  }
  if (await hasOwnRecords(clone)) {
    throw new Refusal(`this clone has questions that ${clone.remote} lacks, and joining would publish them`);
  }
}

/** Publishes what setup queued. If the remote was just found to be down, it does not wait for it a second time. */
async function publishSetup(
  store: BranchStore,
  caller: Caller,
  outage: Failure | undefined,
): Promise<Publication> {
  if (outage === undefined) return await publish(store, { ...caller, signal: caller.signal, progress() {} });
  if (outage instanceof SilentRemote && !caller.keepsInSync) startBackgroundSync(store);
  return { published: false, unpublishedBecause: unpublishedReason(outage) };
}

/** Does the work of `setUp`. `current` is the checked-out code branch, or undefined on a detached HEAD. */
async function setUpLocked(
  original: Clone,
  caller: Caller & ProjectLocation,
  request: SetupRequest,
  current: string | undefined,
): Promise<SetupResult> {
  const { repository } = original;
  const isFirstSetup = original.defaultBranch === undefined;
  const previousBranches = isFirstSetup ? [] : await dataBranches(original);
  const formerRemote = await markedRemote(repository) ?? original.remote ?? readRemoteState(original).name;
  const remote = await chooseRemote(original, caller, caller.cwd, request);
  const planned = withRemoteChoice(original, remote);
  if (remote !== undefined && !isFirstSetup) await refuseCodeBranches(repository, remote, previousBranches);
  await ensureDataRepository(original);
  // A first setup may find data that was fetched for a worktree of the user's. That is no consent to publish.
  const startsLocal = remote === undefined && isFirstSetup;
  const changesRemote = remote !== undefined && formerRemote !== undefined && formerRemote !== remote;
  if (startsLocal || changesRemote) await leaveRemote(original, caller);

  // Fetch, and work out which data branches this clone needs.
  const outage = await attempt(() => new BranchStore(planned, "").refresh(caller));
  if (outage !== undefined && isFirstSetup) await seedFromTracking(planned);
  const defaultBranch = await defaultBranchOf(planned, caller);
  const shared = DATA_PREFIX + defaultBranch;
  if (request.joinOnly) {
    await refuseUnlessOnlyJoining(planned, shared, outage === undefined);
  }
  if (isFirstSetup) previousBranches.push(...(await takeOverBranches(planned, caller)).keys());
  const currentDataBranch = request.perBranch
    ? DATA_PREFIX + current
    : await dataBranchFor({ ...planned, defaultBranch }, current);

  // Create those that are missing. A branch with invalid files exists, and is reported once the settings are saved.
  const existing = await dataBranches(planned);
  const { problems = {} } = remote === undefined ? {} : readRemoteState(planned);
  const missing = [...new Set([shared, currentDataBranch])].filter((name) =>
    !existing.includes(name) && problems[name]?.code !== "invalid-branch"
  );
  for (const name of missing) await refuseUnusableName(planned, name);
  for (const name of missing) await createDataBranch(planned, name, request);
  const clone = { ...await saveSetup(planned, defaultBranch), outage: planned.outage };
  for (const name of [shared, currentDataBranch]) {
    if (problems[name]?.code === "invalid-branch") throwIfTipRejected(clone, name);
  }
  // When an agent's tool joins by itself, no person sees the server's address, so it is not adopted.
  const server = request.joinOnly ? undefined : await adoptServer(clone);

  const publication = await publishSetup(new BranchStore(clone, currentDataBranch), caller, outage);
  let action: SetupResult["action"] = previousBranches.includes(currentDataBranch) ? "unchanged" : "joined";
  if (missing.includes(currentDataBranch)) action = "created";
  return {
    action,
    branch: currentDataBranch,
    remote: remote ?? null,
    url: remote ? await addressOf(repository, remote) : null,
    server,
    ...publication,
  };
}

/** With `IDD_URL`, the team server has made every choice that setup would. */
async function setUpWithServer(clone: Clone, caller: Caller, request: SetupRequest): Promise<SetupResult> {
  if (request.local || request.remote !== undefined || request.perBranch) {
    throw new Refusal("IDD_URL names a team server, which decides where questions go", {
      hint: "Unset IDD_URL to choose a remote or a data branch.",
    });
  }
  await joinServer(clone, caller);
  return {
    action: clone.defaultBranch === undefined ? "joined" : "unchanged",
    branch: await dataBranchFor(openClone(clone.repository), await currentBranch(clone.repository)),
    remote: clone.remote!,
    url: clone.server!,
    published: true,
  };
}

/** Creates or joins the questionnaire, and publishes it. Only one setup runs in a clone at a time. */
export async function setUp(caller: Caller & ProjectLocation, request: SetupRequest): Promise<SetupResult> {
  const repository = requireRepository(caller);
  if (usesServer(repository)) return setUpWithServer(openClone(repository), caller, request);
  const current = await currentBranch(repository);
  if (request.perBranch && (current === undefined || current.startsWith(DATA_PREFIX))) {
    throw new Refusal(`--per-branch needs a code branch, and this is ${current ?? "a detached HEAD"}`);
  }
  const { folder } = await openUpgradedClone(repository, caller);
  host.makeFolder(folder);
  const work = () => setUpLocked(openClone(repository), caller, request, current);
  return withLock(pathIn(folder, "upgrade.lock"), "the clone's questionnaires", work, {
    waitMs: 60_000,
    signal: caller.signal,
  });
}
