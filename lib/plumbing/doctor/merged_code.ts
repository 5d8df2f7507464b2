// Code that was merged past the gate, by a fast-forward, a squash or a forge, and left its questionnaire behind.
import { currentBranch, DATA_PREFIX, readRef, type Repository } from "../../storage/git/repository.ts";
import { git, gitBytes, isAncestor, OFFLINE, tryGit } from "../../storage/git/run.ts";
import { NO_RECORDS } from "../../model/format/files.ts";
import { counted } from "../../model/text/text.ts";
import { hasWrittenTo } from "../../storage/branch/accepted_tips.ts";
import { savedSnapshot } from "../../storage/branch/snapshot.ts";
import { commandLine } from "../reconcile/arrangement.ts";
import type { Examined } from "./data_branches.ts";
import type { Survey } from "./survey.ts";
import { missingFrom } from "./work_items.ts";

/** Release 0.2.0 noted this only in the snapshot. */
function wasWritten({ clone }: Survey, name: string): boolean {
  return hasWrittenTo(clone, name) || savedSnapshot(clone, name)?.wasWritten === true;
}

/** Of the commits that touch one of a branch's files, this many are compared with it. */
const SQUASH_CANDIDATES = "50";

async function codeTips({ repository, remote }: Survey, branch: string): Promise<string[]> {
  const refs = [`refs/heads/${branch}`, `refs/remotes/${remote ?? "origin"}/${branch}`];
  const tips = await Promise.all(refs.map((ref) => readRef(repository, ref)));
  return [...new Set(tips.filter((tip) => tip !== undefined))];
}

async function reflogOf(repository: Repository, branch: string): Promise<string[]> {
  return (await tryGit(repository, ["log", "-g", "--format=%gs", `refs/heads/${branch}`, "--"]))?.split(
    "\n",
  ) ?? [];
}

/** Whether one commit of `target` makes the same change as the whole of `source`. */
async function isSquashed(repository: Repository, source: string, target: string): Promise<boolean> {
  const base = await tryGit(repository, ["merge-base", source, target]);
  if (base === undefined || base === target) return false;
  const [path] = (await git(repository, ["diff-tree", "-r", "--name-only", "-z", base, source], OFFLINE))
    .split("\0");
  if (!path) return false;
  const patchIds = async (args: string[], commits?: string) => {
    const input = await gitBytes(repository, ["diff-tree", "-p", "--full-index", ...args], {
      ...OFFLINE,
      input: commits,
    });
    return (await git(repository, ["patch-id", "--stable"], { input })).match(/^\w+/gm) ?? [] as string[];
  };
  const range = [
    "rev-list",
    "--no-merges",
    "-n",
    SQUASH_CANDIDATES,
    `${base}..${target}`,
    "--",
    `:(literal)${path}`,
  ];
  const [whole] = await patchIds([base, source]);
  return (await patchIds(["--stdin"], `${await git(repository, range, OFFLINE)}\n`)).includes(whole!);
}

/** A branch with no commit yet is also an ancestor of the one it started from, so there must be a sign of work. */
async function didWork(
  { repository, objects }: Survey,
  branch: string,
  tip: string,
  dataTip: string,
): Promise<boolean> {
  const reflog = await reflogOf(repository, branch);
  if (reflog.some((entry) => /^(commit|cherry-pick|am)\b/.test(entry))) return true;
  if (reflog.length > 0 && !reflog.at(-1)!.endsWith(`/${branch}`)) return false;
  const timeOf = async (...args: string[]) =>
    parseInt(await git(objects, ["log", "--format=%ct", ...args, "--"]));
  return await timeOf("-1", tip) > await timeOf("--first-parent", "--max-parents=0", dataTip);
}

async function wasMerged(survey: Survey, { name, tip: dataTip }: Examined, into: string): Promise<boolean> {
  const { repository, defaultBranch } = survey;
  const branch = name.slice(DATA_PREFIX.length);
  const merges = (await reflogOf(repository, into)).filter((entry) => /^(merge|pull) /.test(entry));
  const isLogged = merges.some((entry) => entry.includes(` ${branch}:`) || entry.includes(`/${branch}:`));
  for (const source of await codeTips(survey, branch)) {
    for (const target of await codeTips(survey, into)) {
      const merged = await isAncestor(repository, source, target)
        ? isLogged || (into === defaultBranch && await didWork(survey, branch, source, dataTip!))
        // A partial clone may lack the files, and is not made to fetch them.
        : await isSquashed(repository, source, target).catch(() => false);
      if (merged) return true;
    }
  }
  return false;
}

/** Looks for `source`'s code in the default branch and in the current one. */
export async function examineMerges(
  survey: Survey,
  source: Examined,
  all: ReadonlyMap<string, Examined | undefined>,
): Promise<void> {
  const { repository, objects, defaultBranch, findings } = survey;
  const branch = source.name.slice(DATA_PREFIX.length);
  if (branch === defaultBranch || source.tip === undefined) return;
  const isGone = (await codeTips(survey, branch)).length === 0;
  for (const other of isGone ? all.values() : []) {
    if (other?.tip && other !== source && await isAncestor(objects, source.tip, other.tip)) return;
  }
  const current = await currentBranch(repository) ?? defaultBranch;
  for (
    const into of new Set(
      isGone || current.startsWith(DATA_PREFIX) ? [defaultBranch] : [defaultBranch, current],
    )
  ) {
    const target = all.get(DATA_PREFIX + into);
    const isDamaged = all.has(DATA_PREFIX + into) && target === undefined;
    if (into === branch || isDamaged || (target === undefined && into !== defaultBranch)) continue;
    const { size } = missingFrom(target?.records ?? NO_RECORDS, source.records);
    if (size === 0 || !(isGone || await wasMerged(survey, source, into))) continue;
    const lack = `${DATA_PREFIX}${into} lacks ${counted(size, "item")} of ${source.name}`;
    const line = commandLine("idd", "reconcile", branch, ...into === current ? [] : ["--into", into]);
    if (!isGone) {
      findings.problem("unreconciled", `${branch} is merged into ${into}, but ${lack}`, `Run \`${line}\`.`);
    } else if (survey.local.has(source.name) || wasWritten(survey, source.name)) {
      findings.problem("unreconciled", `the code branch ${branch} is gone, and ${lack}`, `Run \`${line}\`.`);
    } else {
      // Another clone may have the code branch, and not have pushed it yet.
      findings.note(
        "unreconciled",
        `this clone has no code branch ${branch}, and ${lack}`,
        `If it was merged, run \`${line}\`.`,
      );
    }
  }
}
