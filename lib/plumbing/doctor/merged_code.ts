// The doctor's check for a code branch that was merged while its own questionnaire was not. The merge hooks
// prevent that, but they do not see fast-forwards, squashes or merges on a forge.
import { currentBranch, DATA_PREFIX, readRef, type Repository } from "../../storage/git/repository.ts";
import { git, gitBytes, isAncestor, OFFLINE, tryGit } from "../../storage/git/run.ts";
import { NO_RECORDS } from "../../model/format/files.ts";
import { counted } from "../../model/text/text.ts";
import { hasWrittenTo } from "../../storage/branch/accepted_tips.ts";
import { savedSnapshot } from "../../storage/branch/snapshot_cache.ts";
import { commandLine } from "../reconcile/branch_layout.ts";
import type { Examined } from "./data_branches.ts";
import type { Survey } from "./survey.ts";
import { missingFrom } from "./work_items.ts";

/** Returns whether this clone ever wrote to a data branch. Release 0.2.0 recorded that only in the snapshot. */
function wasWritten({ clone }: Survey, name: string): boolean {
  return hasWrittenTo(clone, name) || savedSnapshot(clone, name)?.wasWritten === true;
}

/** How many of the target's commits are compared with a branch when looking for its squash. */
const SQUASH_CANDIDATES = "50";

/** Returns the commits that a code branch points to, locally and on the remote. */
async function codeTips({ repository, remote }: Survey, branch: string): Promise<string[]> {
  const refs = [`refs/heads/${branch}`, `refs/remotes/${remote ?? "origin"}/${branch}`];
  const tips = await Promise.all(refs.map((ref) => readRef(repository, ref)));
  return [...new Set(tips.filter((tip) => tip !== undefined))];
}

/** Returns the messages of a branch's reflog, newest first. */
async function reflogOf(repository: Repository, branch: string): Promise<string[]> {
  const log = await tryGit(repository, ["log", "-g", "--format=%gs", `refs/heads/${branch}`, "--"]);
  return log?.split("\n") ?? [];
}

/** Returns the patch id of each diff that `git diff-tree` prints for these arguments and this input. */
async function patchIds(repository: Repository, args: string[], input?: string): Promise<string[]> {
  const diffs = await gitBytes(repository, ["diff-tree", "-p", "--full-index", ...args], {
    ...OFFLINE,
    input,
  });
  const output = await git(repository, ["patch-id", "--stable"], { input: diffs });
  return output.match(/^\w+/gm) ?? [];
}

/** Returns whether one commit of `target` makes the same change as the whole of `source`. */
async function isSquashed(repository: Repository, source: string, target: string): Promise<boolean> {
  const base = await tryGit(repository, ["merge-base", source, target]);
  if (base === undefined || base === target) return false;
  const changedPaths = await git(repository, ["diff-tree", "-r", "--name-only", "-z", base, source], OFFLINE);
  // A squash touches every path that the branch changed, so any one of them finds the candidates.
  const [path] = changedPaths.split("\0");
  if (!path) return false;
  const candidates = await git(
    repository,
    ["rev-list", "--no-merges", "-n", SQUASH_CANDIDATES, `${base}..${target}`, "--", `:(literal)${path}`],
    OFFLINE,
  );
  const [branchPatch] = await patchIds(repository, [base, source]);
  const candidatePatches = await patchIds(repository, ["--stdin"], `${candidates}\n`);
  return candidatePatches.includes(branchPatch!);
}

/**
 * Returns whether a code branch has had commits of its own. Ancestry cannot show that it was merged, because a
 * branch with no commit yet is also an ancestor of the one that it started from.
 */
async function hadOwnCommits(survey: Survey, branch: string, tip: string, dataTip: string): Promise<boolean> {
  const reflog = await reflogOf(survey.repository, branch);
  if (reflog.some((entry) => /^(commit|cherry-pick|am)\b/.test(entry))) return true;
  const startedHere = reflog.length > 0 && !reflog.at(-1)!.endsWith(`/${branch}`);
  if (startedHere) return false;
  // The branch came from another clone. A commit that is newer than its questionnaire was probably made on it.
  const timeOf = async (...args: string[]) =>
    parseInt(await git(survey.objects, ["log", "--format=%ct", ...args, "--"]));
  return await timeOf("-1", tip) > await timeOf("--first-parent", "--max-parents=0", dataTip);
}

/** Returns whether the code branch of a questionnaire was merged or squashed into the code branch `into`. */
async function wasMerged(survey: Survey, { name, tip: dataTip }: Examined, into: string): Promise<boolean> {
  const { repository, defaultBranch } = survey;
  const branch = name.slice(DATA_PREFIX.length);
  const merges = (await reflogOf(repository, into)).filter((entry) => /^(merge|pull) /.test(entry));
  const isInReflog = merges.some((entry) => entry.includes(` ${branch}:`) || entry.includes(`/${branch}:`));
  for (const source of await codeTips(survey, branch)) {
    for (const target of await codeTips(survey, into)) {
      if (await isAncestor(repository, source, target)) {
        if (isInReflog) return true;
        if (into === defaultBranch && await hadOwnCommits(survey, branch, source, dataTip!)) return true;
        continue;
      }
      // The comparison fails in a partial clone that lacks the files, and the doctor does not fetch them.
      if (await isSquashed(repository, source, target).catch(() => false)) return true;
    }
  }
  return false;
}

/** Every data branch by name. An invalid one maps to undefined. */
type AllBranches = ReadonlyMap<string, Examined | undefined>;

async function isContainedInAnother(survey: Survey, source: Examined, all: AllBranches): Promise<boolean> {
  for (const other of all.values()) {
    if (other?.tip && other !== source && await isAncestor(survey.objects, source.tip!, other.tip)) {
      return true;
    }
  }
  return false;
}

/** Reports records of `source` that did not follow its code into the default branch or the current one. */
export async function examineMerges(survey: Survey, source: Examined, all: AllBranches): Promise<void> {
  const { repository, defaultBranch, findings } = survey;
  const branch = source.name.slice(DATA_PREFIX.length);
  if (branch === defaultBranch || source.tip === undefined) return;
  const isGone = (await codeTips(survey, branch)).length === 0;
  if (isGone && await isContainedInAnother(survey, source, all)) return;

  const current = await currentBranch(repository) ?? defaultBranch;
  const targets = new Set([defaultBranch]);
  if (!isGone && !current.startsWith(DATA_PREFIX)) targets.add(current);
  targets.delete(branch);
  for (const into of targets) {
    const target = all.get(DATA_PREFIX + into);
    const isInvalid = all.has(DATA_PREFIX + into) && target === undefined;
    const usesDefault = target === undefined && into !== defaultBranch;
    if (isInvalid || usesDefault) continue;
    const missing = missingFrom(target?.records ?? NO_RECORDS, source.records);
    if (missing.size === 0) continue;
    if (!isGone && !await wasMerged(survey, source, into)) continue;

    const lack = `${DATA_PREFIX}${into} lacks ${counted(missing.size, "item")} of ${source.name}`;
    const intoFlag = into === current ? [] : ["--into", into];
    const command = commandLine("idd", "reconcile", branch, ...intoFlag);
    const fix = `Run \`${command}\`.`;
    if (!isGone) {
      findings.problem("unreconciled", `${branch} is merged into ${into}, but ${lack}`, fix);
    } else if (survey.userTips.has(source.name) || wasWritten(survey, source.name)) {
      findings.problem("unreconciled", `the code branch ${branch} is gone, and ${lack}`, fix);
    } else {
      // Another clone may have the code branch, and not have pushed it yet.
      const message = `this clone has no code branch ${branch}, and ${lack}`;
      findings.note("unreconciled", message, `If it was merged, run \`${command}\`.`);
    }
  }
}
