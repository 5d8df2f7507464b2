// The doctor's checks of a single data branch. A branch may exist in three places: in idd's own storage, as a
// branch or worktree that the user manages with git, and on the remote. Each copy is checked, and their
// records are combined for the checks that follow.
import { Failure } from "../../errors.ts";
import { applyDelta, deltaBetween } from "../../model/merge/delta.ts";
import { fileName, filePath } from "../../model/format/files.ts";
import { shortId } from "../../model/records/ids.ts";
import { markedIds } from "../../model/operations/purging.ts";
import { counted } from "../../model/text/text.ts";
import type { Records } from "../../model/records/types.ts";
import { readBranch, readPending } from "../../storage/branch/read_branch.ts";
import { readRemoteState } from "../../storage/remote/remote_state.ts";
import { mergeBase, readAllRecords, readRecordsOrNone } from "../../storage/branch/commits.ts";
import { Folder } from "../../storage/folder/folder.ts";
import { DATA_PREFIX, holdsPage, type Repository } from "../../storage/git/repository.ts";
import { git, isAncestor } from "../../storage/git/run.ts";
import { knownMarkers } from "../../storage/purge/known_markers.ts";
import { buildsOn } from "../../storage/purge/purged_history.ts";
import { worktreeOn } from "../../storage/folder/user_branch.ts";
import { dirtyPaths } from "../../storage/folder/worktree.ts";
import { commandLine, publishCommand } from "../reconcile/branch_layout.ts";
import { type Findings, listed } from "./findings.ts";
import type { Survey } from "./survey.ts";

/** A data branch that holds a valid questionnaire. */
export interface Examined {
  name: string;
  /** The records that the clone would hold after a sync. */
  records: Records;
  /** The remote's tip, or else the local one. It is undefined until the branch has a commit. */
  tip: string | undefined;
}

/** Checks the questionnaire files in a folder, and returns their records if they are valid. */
export async function examineFiles(
  folder: Folder,
  findings: Findings,
  syncCommand = "idd sync",
): Promise<Records | undefined> {
  const { root } = folder;
  if (folder.isInterrupted) {
    findings.problem(
      "interrupted",
      `a change in ${root} was interrupted`,
      `Run \`${syncCommand}\` to complete it.`,
    );
    return undefined;
  }
  const { records, problems } = await folder.inspect("all", { skipCache: true });
  if (problems.length === 0) return records;
  findings.problem(
    "invalid-files",
    listed(`${root} holds invalid files`, problems),
    `Correct them until \`${commandLine("idd", "-C", root, "check")}\` passes. In a data worktree, ` +
      "`git restore idd` discards every uncommitted change.",
  );
}

async function examineWorktree({ findings }: Survey, worktree: Repository): Promise<Records | undefined> {
  const root = worktree.top!;
  const syncCommand = commandLine("idd", "sync", "-C", root);
  const records = await examineFiles(new Folder(root), findings, syncCommand);
  const dirty = await dirtyPaths(worktree);
  const recordFiles = dirty.filter((path) => fileName(path) !== undefined);
  if (records !== undefined && recordFiles.length > 0) {
    findings.problem(
      "uncommitted",
      listed(`${root} has uncommitted records`, recordFiles),
      `Run \`${syncCommand}\`.`,
    );
  }
  if (recordFiles.length < dirty.length) {
    findings.problem(
      "stray-files",
      listed(
        `${root} has changes that are not records, which stop count, thoughts and wait`,
        dirty.filter((path) => !recordFiles.includes(path)),
      ),
      "Commit or remove them with git.",
    );
  }
  return records;
}

/** Reports a branch that has a data branch's name but no questionnaire, and returns whether it did. */
async function reportIfForeign(survey: Survey, label: string, commit: string, fix: string): Promise<boolean> {
  if (await holdsPage(survey.objects, commit) !== false) return false;
  const message = `the branch ${label} has no ${filePath("page")}, ` +
    `but idd treats every branch whose name starts with ${DATA_PREFIX} as a questionnaire`;
  survey.findings.problem("foreign-branch", message, fix);
  return true;
}

/** Returns a commit's records, or reports that its files are invalid. */
async function examineCommit(
  { objects, findings }: Survey,
  label: string,
  commit: string,
): Promise<Records | undefined> {
  try {
    return await readAllRecords(objects, commit);
  } catch (error) {
    if (!(error instanceof Failure) || error.problems === undefined) throw error;
    findings.problem(
      "invalid-branch",
      listed(`the branch ${label} holds invalid files, so idd takes nothing from it`, error.problems),
      "Check it out with git, correct the files until `idd check` passes there, then commit and push.",
    );
  }
}

/** Returns whether the remote has lost a commit that it once held. A purge does not count as a loss. */
async function isLost(survey: Survey, name: string, commit: string): Promise<boolean> {
  const { objects, remoteTips, defaultBranch } = survey;
  // A branch that is gone from the remote may have been retired, and then another branch contains its commits.
  const mayBeRetired = !remoteTips.has(name) && name !== DATA_PREFIX + defaultBranch;
  const tips = mayBeRetired ? remoteTips.values() : [remoteTips.get(name)];
  for (const tip of tips) {
    if (tip && await buildsOn(objects, tip, commit)) return false;
  }
  return survey.reachedRemote;
}

/** Checks idd's own copy of a data branch, and returns its records and its commit. */
async function examineManagedBranch(
  survey: Survey,
  name: string,
): Promise<{ records: Records; commit?: string }> {
  const { clone, remote, findings, remoteTips } = survey;
  const sync = publishCommand(survey, name);
  const { snapshot, queued } = await readPending(clone, name);
  const refusal = readRemoteState(clone).refusals?.[name];
  const isDefault = name === DATA_PREFIX + survey.defaultBranch;
  if (snapshot && (isDefault || snapshot.wasWritten) && await isLost(survey, name, snapshot.commit)) {
    const isDeleted = !remoteTips.has(name);
    const accept = isDefault && isDeleted ? "idd setup --local" : `${sync} --adopt-remote`;
    const event = isDeleted ? "deleted" : "rewritten";
    findings.problem(
      "purged",
      `${remote}/${name} no longer holds what was published there: it was ${event}`,
      `If that was intended, run \`${accept}\`. To put everything back, run \`${sync} --republish\`.`,
    );
  } else if (queued.length > 0) {
    const cause = refusal?.code === "unreachable" ? undefined : refusal;
    const lastTry = cause ? `; the last try failed: ${cause.message}` : "";
    findings.problem(
      "unpublished",
      `${name} has ${counted(queued.length, "change")} that ${remote ?? "its last commit"} lacks${lastTry}`,
      cause?.hint ?? `Run \`${sync}\`.`,
    );
  }
  const records = await (await readBranch(clone, name, "all")).including("all");
  const [purged] = markedIds(records, knownMarkers(clone));
  if (purged !== undefined) {
    findings.problem(
      "purge-incomplete",
      `${name} still holds ${shortId(purged)}, which was purged from another branch`,
      `Run \`${commandLine("idd", "purge", shortId(purged))}\`, with the right to force-push to ${name}.`,
    );
  }
  return { records, commit: snapshot?.commit };
}

/** Checks a data branch that the user manages with git, and returns its records if they are valid. */
async function examineUserBranch(survey: Survey, name: string, head: string): Promise<Records | undefined> {
  const { repository, objects, remote, findings } = survey;
  const tip = survey.remoteTips.get(name);
  const worktree = await worktreeOn(repository, name);
  const records = await (worktree ? examineWorktree(survey, worktree) : examineCommit(survey, name, head));
  // After `setup`, a branch that is checked out nowhere is no longer read.
  if (remote === null || (survey.isSetUp && worktree === undefined)) return records;
  const excluded = tip ? [`^${tip}`] : [];
  const ahead = Number(await git(objects, ["rev-list", "--count", head, ...excluded, "--"]));
  const line = survey.isSetUp
    ? commandLine("idd", "sync", "-C", worktree!.top!)
    : publishCommand(survey, name);
  if (ahead > 0) {
    findings.problem(
      "unpublished",
      `${name} has ${counted(ahead, "commit")} that ${remote} lacks`,
      `Run \`${line}\`.`,
    );
  }
  return records;
}

/** Checks the clone's copies of a data branch. If idd and the user each have one, idd's is returned. */
async function examineLocalCopies(
  survey: Survey,
  name: string,
): Promise<{ records?: Records; commit?: string }> {
  const head = survey.userTips.get(name);
  const renameFix = `Rename it: \`${commandLine("git", "branch", "-m", name)} <other-name>\`.`;
  const hasUserCopy = head !== undefined && !await reportIfForeign(survey, name, head, renameFix);
  const userCopy = hasUserCopy ? { records: await examineUserBranch(survey, name, head), commit: head } : {};
  return survey.managedBranches.includes(name) ? examineManagedBranch(survey, name) : userCopy;
}

async function examineRemoteCopy(survey: Survey, name: string, tip: string): Promise<Records | undefined> {
  const label = `${survey.remote}/${name}`;
  if (await reportIfForeign(survey, label, tip, `Rename it on ${survey.remote}.`)) return undefined;
  return examineCommit(survey, label, tip);
}

/** Checks every copy of a data branch. Returns undefined if none holds a valid questionnaire. */
export async function examineBranch(survey: Survey, name: string): Promise<Examined | undefined> {
  const { objects } = survey;
  const { records: local, commit } = await examineLocalCopies(survey, name);
  const tip = survey.remoteTips.get(name);
  const remoteIsAhead = tip !== undefined &&
    (commit === undefined || !await isAncestor(objects, tip, commit));
  const published = remoteIsAhead ? await examineRemoteCopy(survey, name, tip) : undefined;
  let records = local ?? published;
  if (local !== undefined && published !== undefined) {
    const base = await readRecordsOrNone(objects, await mergeBase(objects, tip!, commit));
    records = applyDelta(published, deltaBetween(base, local));
  }
  return records && { name, records, tip: tip ?? commit };
}
