// Finds the decisions that were made on a code branch which was then deleted or left idle, and never merged.
//
// A squash or a rebase leaves git no record of a merge. So a branch also counts as merged if the main branch has
// changed the decision's files since it was made. That misses some abandoned branches, but seldom blames a merged one.
import type { Repository } from "../../storage/git/repository.ts";
import { isAncestor, OFFLINE, tryGit } from "../../storage/git/run.ts";
import type { Decision } from "../decisions/decision.ts";
import { ageMs, DAY_MS, type Observation } from "./finding.ts";

/** A branch with no commit for this long is idle. A branch that is only in a colleague's clone gets as long. */
const IDLE_MS = 30 * DAY_MS;
const USUAL_MAIN_NAMES = ["main", "master", "trunk", "develop"];

interface Tip {
  commit: string;
  timeMs: number;
}

interface Branches {
  /** By a branch's name: its tips here and on the remotes, the newest first. */
  tips: Map<string, Tip[]>;
  /** The names of the branches that others are merged into. */
  mainNames: string[];
}

async function output(checkout: Repository, args: readonly string[]): Promise<string> {
  return await tryGit(checkout, args, OFFLINE) ?? "";
}

async function readBranches(checkout: Repository): Promise<Branches> {
  const format = "--format=%(refname) %(objectname) %(committerdate:unix) %(symref)";
  const listing = await output(checkout, [
    "for-each-ref",
    "--sort=-committerdate",
    format,
    "refs/heads",
    "refs/remotes",
  ]);
  const nameOf = (ref: string) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");
  const tips = new Map<string, Tip[]>();
  const defaults: string[] = [];
  for (const line of listing.split("\n").filter(Boolean)) {
    const [ref, commit, seconds, target] = line.split(" ");
    const name = nameOf(ref!);
    if (target) defaults.push(nameOf(target));
    else tips.set(name, [...tips.get(name) ?? [], { commit: commit!, timeMs: Number(seconds) * 1000 }]);
  }
  return { tips, mainNames: [...defaults, ...USUAL_MAIN_NAMES].filter((name) => tips.has(name)) };
}

async function isInAny(
  checkout: Repository,
  { commit }: Tip,
  mainCommits: readonly string[],
): Promise<boolean> {
  for (const main of mainCommits) {
    if (await isAncestor(checkout, commit, main)) return true;
  }
  return false;
}

/** A decision without files is taken to concern all of them. */
async function hasMainChangedItsFiles(
  checkout: Repository,
  mainCommits: readonly string[],
  { time, paths = [] }: Decision,
): Promise<boolean> {
  const pathspecs = paths.flatMap((path) => [`:(top,literal)${path}`, `:(top,glob)${path}`]);
  const since = `--since=${new Date(Date.parse(time ?? "") || 0).toISOString()}`;
  return await output(checkout, ["rev-list", "-1", since, ...mainCommits, "--", ...pathspecs]) !== "";
}

export async function findNeverMerged(
  checkout: Repository,
  decisions: readonly Decision[],
  nowMs: number,
): Promise<Observation[]> {
  const { tips, mainNames } = await readBranches(checkout);
  const onBranches = decisions.filter(({ branch }) => branch !== undefined && !mainNames.includes(branch));
  if (mainNames.length === 0 || onBranches.length === 0) return [];
  const mainCommits = [...new Set(mainNames.flatMap((name) => tips.get(name)!.map(({ commit }) => commit)))];
  const [merges, moves] = await Promise.all([
    output(checkout, ["log", "--merges", "--no-show-signature", "--format=%s", ...mainCommits, "--"]),
    output(checkout, ["log", "--walk-reflogs", "--no-show-signature", "--format=%gs", "HEAD", "--"]),
  ]);
  // Git and the forges name the branch in a merge's subject, in quotes or after its owner.
  const wasMerged = (branch: string) =>
    [`'${branch}'`, `/${branch}\n`, ` from ${branch} `].some((form) => `${merges}\n`.includes(form)) ||
    moves.includes(`merge ${branch}: Fast-forward`);
  const wasHere = (branch: string) => moves.includes(`moving from ${branch} to `);

  const observations: Observation[] = [];
  for (const decision of onBranches) {
    const branch = decision.branch!;
    const tip = tips.get(branch)?.[0];
    const isOld = ageMs(decision, nowMs) > IDLE_MS;
    const isGivenUp = tip === undefined ? isOld || wasHere(branch) : isOld && nowMs - tip.timeMs > IDLE_MS;
    if (!isGivenUp || wasMerged(branch)) continue;
    if (tip !== undefined && await isInAny(checkout, tip, mainCommits)) continue;
    if (await hasMainChangedItsFiles(checkout, mainCommits, decision)) continue;
    const fate = tip === undefined ? "is gone" : "has long been idle";
    const detail = `Its branch ${branch} ${fate}, and ${mainNames[0]} shows no sign of its work`;
    observations.push({ decision, reason: "never-merged", detail, facts: [branch, tip?.commit] });
  }
  return observations;
}
