// Each questionnaire by itself: what idd keeps of it, a branch or worktree of the user's, and its remote.
import { Failure } from "../../errors.ts";
import { applyDelta, deltaBetween } from "../../model/merge/delta.ts";
import { fileName, filePath } from "../../model/format/files.ts";
import { shortId } from "../../model/records/ids.ts";
import { markedIds } from "../../model/operations/purging.ts";
import { counted } from "../../model/text/text.ts";
import type { Records } from "../../model/records/types.ts";
import { readBranch, readPending } from "../../storage/branch/branches.ts";
import { readRemoteState } from "../../storage/clone.ts";
import { mergeBase, readBase, readWhole } from "../../storage/branch/commits.ts";
import { Folder } from "../../storage/folder/folder.ts";
import { DATA_PREFIX, holdsPage, type Repository } from "../../storage/git/repository.ts";
import { git, isAncestor } from "../../storage/git/run.ts";
import { knownMarkers } from "../../storage/purge/known_markers.ts";
import { buildsOn } from "../../storage/purge/purged_history.ts";
import { worktreeOn } from "../../storage/folder/user_branch.ts";
import { dirtyPaths } from "../../storage/folder/worktree.ts";
import { commandLine, publishLine } from "../reconcile/arrangement.ts";
import { type Findings, listed } from "./findings.ts";
import type { Survey } from "./survey.ts";

export interface Examined {
  name: string;
  /** What a sync would give. */
  records: Records;
  /** The published tip, or failing that the local one. Undefined while the questionnaire is only queued. */
  tip: string | undefined;
}

/** The records, if they are valid. */
export async function examineFiles(
  folder: Folder,
  findings: Findings,
  syncLine = "idd sync",
): Promise<Records | undefined> {
  const { root } = folder;
  if (folder.isInterrupted) {
    findings.problem(
      "interrupted",
      `a change in ${root} was interrupted`,
      `Run \`${syncLine}\` to complete it.`,
    );
    return undefined;
  }
  const { records, problems } = await folder.inspect("all", { afresh: true });
  if (problems.length === 0) return records;
  findings.problem(
    "invalid-files",
    listed(`${root} holds invalid files`, problems),
    `Correct them until \`${commandLine("idd", "-C", root, "check")}\` passes. In a data worktree, ` +
      "`git restore idd` discards all that is uncommitted.",
  );
}

async function examineWorktree({ findings }: Survey, worktree: Repository): Promise<Records | undefined> {
  const root = worktree.top!;
  const syncLine = commandLine("idd", "sync", "-C", root);
  const records = await examineFiles(new Folder(root), findings, syncLine);
  const dirty = await dirtyPaths(worktree);
  const ours = dirty.filter((path) => fileName(path) !== undefined);
  if (records !== undefined && ours.length > 0) {
    findings.problem(
      "uncommitted",
      listed(`${root} has uncommitted records`, ours),
      `Run \`${syncLine}\`.`,
    );
  }
  if (ours.length < dirty.length) {
    findings.problem(
      "stray-files",
      listed(
        `${root} has changes that are not records, which stop count, thoughts and wait`,
        dirty.filter((path) => !ours.includes(path)),
      ),
      "Commit or remove them with git.",
    );
  }
  return records;
}

async function isForeign(survey: Survey, label: string, commit: string, rename: string): Promise<boolean> {
  if (await holdsPage(survey.objects, commit) !== false) return false;
  const message = `the branch ${label} has no ${
    filePath("page")
  }, but names that start with ${DATA_PREFIX} are taken for questionnaires`;
  survey.findings.problem("foreign-branch", message, rename);
  return true;
}

async function examineCommit(
  { objects, findings }: Survey,
  label: string,
  commit: string,
): Promise<Records | undefined> {
  try {
    return await readWhole(objects, commit);
  } catch (error) {
    if (!(error instanceof Failure) || error.problems === undefined) throw error;
    findings.problem(
      "invalid-branch",
      listed(`the branch ${label} holds invalid files, so idd takes nothing from it`, error.problems),
      "Check it out with git, correct the files until `idd check` passes there, then commit and push.",
    );
  }
}

/** Whether the remote has lost `commit`, which it once held. A retired questionnaire is part of another, and a purge loses nothing. */
async function isLost(survey: Survey, name: string, commit: string): Promise<boolean> {
  const { objects, published, defaultBranch } = survey;
  const holders = published.has(name) || name === DATA_PREFIX + defaultBranch
    ? [published.get(name)]
    : published.values();
  for (const tip of holders) if (tip && await buildsOn(objects, tip, commit)) return false;
  return survey.isCurrent;
}

async function examineKept(survey: Survey, name: string): Promise<{ records: Records; commit?: string }> {
  const { clone, remote, findings, published } = survey;
  const sync = publishLine(survey, name);
  const { snapshot, queued } = await readPending(clone, name);
  const refusal = readRemoteState(clone).refusals?.[name];
  const isShared = name === DATA_PREFIX + survey.defaultBranch;
  if (snapshot && (isShared || snapshot.wasWritten) && await isLost(survey, name, snapshot.commit)) {
    const accept = isShared && !published.has(name) ? "idd setup --local" : `${sync} --adopt-remote`;
    findings.problem(
      "purged",
      `${remote}/${name} no longer holds what was published there: it was ${
        published.has(name) ? "rewritten" : "deleted"
      }`,
      `If that was meant, run \`${accept}\`. To put everything back, run \`${sync} --republish\`.`,
    );
  } else if (queued.length > 0) {
    const cause = refusal?.code === "unreachable" ? undefined : refusal;
    findings.problem(
      "unpublished",
      `${name} has ${counted(queued.length, "change")} that ${remote ?? "its last commit"} lacks${
        cause ? `; the last try failed: ${cause.message}` : ""
      }`,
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

async function examineUserBranch(survey: Survey, name: string, head: string): Promise<Records | undefined> {
  const { repository, objects, remote, findings } = survey;
  const tip = survey.published.get(name);
  const worktree = await worktreeOn(repository, name);
  const records = await (worktree ? examineWorktree(survey, worktree) : examineCommit(survey, name, head));
  // After `setup`, a branch that is checked out nowhere is no longer read.
  if (remote === null || (survey.isSetUp && worktree === undefined)) return records;
  const ahead = Number(await git(objects, ["rev-list", "--count", head, ...tip ? [`^${tip}`] : [], "--"]));
  const line = survey.isSetUp ? commandLine("idd", "sync", "-C", worktree!.top!) : publishLine(survey, name);
  if (ahead > 0) {
    findings.problem(
      "unpublished",
      `${name} has ${counted(ahead, "commit")} that ${remote} lacks`,
      `Run \`${line}\`.`,
    );
  }
  return records;
}

/** Undefined for a branch that holds no valid questionnaire. */
export async function examineBranch(survey: Survey, name: string): Promise<Examined | undefined> {
  const { objects, remote } = survey;
  const head = survey.local.get(name);
  const tip = survey.published.get(name);
  const rename = `Rename it: \`${commandLine("git", "branch", "-m", name)} <other-name>\`.`;
  const isUsers = head !== undefined && !await isForeign(survey, name, head, rename);
  const users = isUsers ? { records: await examineUserBranch(survey, name, head), commit: head } : undefined;
  const { records: local, commit } = survey.kept.includes(name)
    ? await examineKept(survey, name)
    : users ?? {};
  const isNews = tip !== undefined && (commit === undefined || !await isAncestor(objects, tip, commit));
  const published = isNews && !await isForeign(survey, `${remote}/${name}`, tip, `Rename it on ${remote}.`)
    ? await examineCommit(survey, `${remote}/${name}`, tip)
    : undefined;
  let records = local ?? published;
  if (local !== undefined && published !== undefined) {
    const base = await readBase(objects, await mergeBase(objects, tip!, commit));
    records = applyDelta(published, deltaBetween(base, local));
  }
  return records && { name, records, tip: tip ?? commit };
}
