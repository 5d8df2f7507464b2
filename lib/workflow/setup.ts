// Creating or joining a repository's questionnaire. Every step can be repeated.
import { Failure, Refusal } from "../errors.ts";
import { commitContents } from "../git/commits.ts";
import { type DataBranch, mainCheckout } from "../git/data_branch.ts";
import { fetchDataBranches, listRemote, type RemoteTips, withNetworkLock } from "../git/network.ts";
import { currentBranch, DATA_PREFIX, dataBranchTips, readRef, type Repository } from "../git/repository.ts";
import { git, gitConfig, tryGit } from "../git/run.ts";
import { readSettings, updateSettings } from "../git/settings.ts";
import { checkOutDataBranch, trackRemote, withSetupLock } from "../git/worktree.ts";
import { host } from "../host/mod.ts";
import { basename, resolve } from "../host/path.ts";
import { filePath } from "../records/files.ts";
import { branchHash } from "../records/ids.ts";
import { formatJson } from "../records/json.ts";
import { exists } from "../store/files.ts";
import { branchExists, type Caller, dataBranchFor, requireRepository } from "./project.ts";
import { failureOf, type Publication, publicationAfter } from "./publish.ts";
import { sync } from "./sync.ts";

export interface SetupRequest {
  /** A remote's name, or a URL or path. */
  remote?: string;
  local?: boolean;
  perBranch?: boolean;
  repositoryId?: string;
  title?: string;
  /** Asks whether to publish to a remote, where there is a person to ask. */
  confirm?: (remote: string, url: string) => Promise<boolean>;
}

export interface SetupResult extends Publication {
  action: "created" | "joined" | "unchanged";
  branch: string;
  worktree: string;
  remote: string | null;
  /** The remote's address, without credentials. */
  url: string | null;
}

/** Where questions go, and what that remote holds; `listing` is absent when it can't be reached. */
interface Destination {
  remote: string | null;
  listing?: RemoteTips;
}

const ATTRIBUTES = "* text=auto eol=lf -filter\n";

async function remoteUrls(repository: Repository): Promise<Map<string, string>> {
  const config = [...await gitConfig(repository, { fresh: true })];
  return new Map(
    config.flatMap(([key, url]) => /^remote\..+\.url$/.test(key) ? [[key.slice(7, -4), url]] : []),
  );
}

const withoutCredentials = (url: string): string => url.replace(/(?<=^https?:\/\/)[^/]*@/, "");

/** A URL gets a remote of its own, which fetches only data branches. */
async function namedRemote(repository: Repository, caller: Caller, given: string): Promise<string> {
  const urls = await remoteUrls(repository);
  const url = exists(resolve(caller.cwd, given)) ? resolve(caller.cwd, given) : given;
  const known = urls.has(given) ? given : [...urls].find(([, other]) => other === url)?.[0];
  if (known !== undefined) return known;
  if (!/[:/\\]/.test(url) || url.startsWith("-")) {
    throw new Refusal(`${given} is neither a remote of this repository nor a URL`, {
      hint: urls.size > 0
        ? `Its remotes are: ${[...urls.keys()].join(", ")}.`
        : "It has no remote; give a URL, or use --local.",
    });
  }
  await listRemote(repository, url, caller).catch((error) => {
    throw error instanceof Failure
      ? new Failure(error.message.replace(url, withoutCredentials(url)), error)
      : error;
  });
  let name = "idd";
  for (let number = 2; urls.has(name); number++) name = `idd${number}`;
  await git(repository, ["remote", "add", "--no-tags", "-t", `${DATA_PREFIX}*`, "--", name, url]);
  return name;
}

async function chooseDestination(
  repository: Repository,
  caller: Caller,
  request: SetupRequest,
): Promise<Destination> {
  if (request.local) return { remote: null };
  const reach = async (remote: string): Promise<Destination> => {
    let listing: RemoteTips | undefined;
    const failure = await failureOf(async () =>
      listing = await listRemote(repository, remote, caller, { withHead: true })
    );
    if (failure !== undefined) caller.progress(failure.message);
    return { remote, listing };
  };
  if (request.remote !== undefined) return reach(await namedRemote(repository, caller, request.remote));
  const chosen = readSettings(repository).setup?.remote;
  if (chosen !== undefined) return chosen === null ? { remote: null } : reach(chosen);

  const urls = await remoteUrls(repository);
  const remotes = [...urls.keys()].sort((a, b) => Number(b === "origin") - Number(a === "origin"));
  if (remotes.length === 0) return { remote: null };
  const first = await reach(remotes[0]!);
  const isJoinable = async ({ remote, listing }: Destination) =>
    (listing?.tips ?? await dataBranchTips(repository, remote!)).size > 0;
  if (await isJoinable(first)) return first;
  for (const remote of remotes.slice(1)) {
    if ((await dataBranchTips(repository, remote)).size > 0) return reach(remote);
  }
  return await request.confirm?.(remotes[0]!, withoutCredentials(urls.get(remotes[0]!)!))
    ? first
    : { ...first, remote: null };
}

/** Clones must agree on this, so the remote's word comes before this clone's habits. */
async function defaultBranchOf(repository: Repository, { remote, listing }: Destination): Promise<string> {
  const asked = remote ?? "origin";
  const remoteHead = listing?.defaultBranch ??
    (await tryGit(repository, ["symbolic-ref", "--quiet", `refs/remotes/${asked}/HEAD`]))?.slice(
      `refs/remotes/${asked}/`.length,
    );
  const usual = [(await gitConfig(repository)).get("init.defaultbranch") ?? "main", "main", "master"];
  const chosen = readSettings(repository).setup?.defaultBranch;
  // An existing questionnaire is kept to, even if its code branch has been renamed since.
  for (
    const tips of [
      remote === null ? undefined : await dataBranchTips(repository, remote),
      await dataBranchTips(repository),
    ]
  ) {
    const existing = [chosen, remoteHead, ...usual].find((name) =>
      name !== undefined && tips?.has(DATA_PREFIX + name)
    );
    if (existing !== undefined) return existing;
  }
  let name = chosen ?? remoteHead;
  for (const candidate of usual) {
    name ??= await branchExists(repository, remote, candidate) ? candidate : undefined;
  }
  name ??= await currentBranch({ ...repository, gitDir: repository.commonDir }) ?? "main";
  // A repository may hold nothing but the questionnaire.
  const isData = name.startsWith(DATA_PREFIX) &&
    (listing?.tips.has(name) || (await dataBranchTips(repository)).has(name)) &&
    await tryGit(repository, ["cat-file", "-e", `${listing?.tips.get(name) ?? name}:${filePath("page")}`]) !==
      undefined;
  return isData ? name.slice(DATA_PREFIX.length) : name;
}

async function refuseRefCollision(
  repository: Repository,
  listing: RemoteTips | undefined,
  name: string,
): Promise<void> {
  const others = [...(await dataBranchTips(repository)).keys(), ...listing?.tips.keys() ?? []];
  const clash = others.find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  if (clash === undefined) return;
  throw new Refusal(`git cannot hold both the branch ${clash} and a branch ${name}`, {
    code: "ref-collision",
    hint:
      `Rename the code branch, or reconcile ${clash} and delete it. Without --per-branch the shared questionnaire is used.`,
  });
}

async function repositoryIdOf(repository: Repository): Promise<string> {
  const root = (await tryGit(repository, ["rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"]))
    ?.split("\n")[0];
  return BigInt(`0x1${(root || host.randomHex(8)).slice(0, 12)}`).toString();
}

async function createDataBranch(
  repository: Repository,
  codeBranch: string,
  request: SetupRequest,
): Promise<void> {
  const project = basename(mainCheckout(repository)).replace(/\.git$/, "");
  const page = {
    title: request.title ?? `${project}: open questions`.replace(/^: /, ""),
    url: null,
    branchHash: branchHash(
      request.repositoryId ?? await repositoryIdOf(repository),
      `refs/heads/${codeBranch}`,
    ),
  };
  const files = new Map([[".gitattributes", ATTRIBUTES], [filePath("page"), formatJson(page)], [
    filePath("questions"),
    formatJson([]),
  ]]);
  const commit = await commitContents(repository, {
    subject: "start the questionnaire",
    parents: [],
    base: undefined,
  }, files);
  await git(repository, ["update-ref", `refs/heads/${DATA_PREFIX}${codeBranch}`, commit, ""]);
}

/** Gives the branch checked out, and how this clone came by it. */
export async function provideDataBranch(
  repository: Repository,
  { remote, listing }: Destination,
  name: string,
  request: SetupRequest = {},
): Promise<{ branch: DataBranch; action: SetupResult["action"] }> {
  const action = await withSetupLock(repository, async () => {
    if (await readRef(repository, `refs/heads/${name}`) !== undefined) return "unchanged";
    await refuseRefCollision(repository, listing, name);
    if (await branchExists(repository, remote, name)) return "joined";
    await createDataBranch(repository, name.slice(DATA_PREFIX.length), request);
    return "created";
  });
  const branch = await checkOutDataBranch(repository, name, remote ?? undefined);
  if (
    remote !== null && (await gitConfig(repository, { fresh: true })).get(`branch.${name}.remote`) !== remote
  ) {
    await withSetupLock(repository, () => trackRemote(repository, name, remote));
  }
  return { branch, action };
}

export async function setUp(caller: Caller, request: SetupRequest): Promise<SetupResult> {
  const repository = requireRepository(caller);
  const current = await currentBranch(repository);
  if (request.perBranch && (current === undefined || current.startsWith(DATA_PREFIX))) {
    throw new Refusal(`--per-branch needs a code branch, and this is ${current ?? "a detached HEAD"}`);
  }
  const destination = await chooseDestination(repository, caller, request);
  const { remote, listing } = destination;
  if (remote !== null && listing !== undefined) {
    await withNetworkLock(repository, caller, () => fetchDataBranches(repository, remote, caller));
  }
  const setup = { remote, defaultBranch: await defaultBranchOf(repository, destination) };
  const shared = DATA_PREFIX + setup.defaultBranch;
  const own = request.perBranch ? DATA_PREFIX + current : await dataBranchFor(repository, setup, current);
  if (own !== shared) await refuseRefCollision(repository, listing, own);

  const provided = [];
  for (const name of new Set([shared, own])) {
    provided.push(await provideDataBranch(repository, destination, name, request));
  }
  await updateSettings(repository, (settings) => ({ ...settings, setup }));

  let publication: Publication = { published: false };
  for (const { branch } of remote === null ? [] : provided) {
    const project = { store: branch.store, branch, checkout: repository, codeBranch: current };
    const offline = listing === undefined ? new Failure(`${remote} cannot be reached`) : undefined;
    const failure = offline ?? await failureOf(() => sync(project, caller));
    if (failure?.code === "invalid-branch" || failure?.code === "invalid-files") throw failure;
    publication = publicationAfter(failure);
  }
  const { branch, action } = provided.at(-1)!;
  const url = remote === null
    ? null
    : withoutCredentials((await remoteUrls(repository)).get(remote) ?? remote);
  return { action, branch: branch.name, worktree: branch.store.root, remote, url, ...publication };
}
