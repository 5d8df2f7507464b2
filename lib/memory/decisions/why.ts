// The `why` command: the decisions in force for some files, for a branch's changes, or in the whole project.
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { memoryFolder } from "../../storage/paths.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { CheckoutFiles } from "../files/checkout_files.ts";
import { CitingCommits } from "../files/citing_commits.ts";
import { rankByEvidence, type Relation } from "../files/evidence.ts";
import { governedPaths } from "../files/governed_paths.ts";
import { directEvidence } from "../files/governing.ts";
import { filesChangedSince } from "../files/history.ts";
import type { Target } from "../files/paths.ts";
import { relatedEvidence } from "../files/related.ts";
import { committedRenames, stagedRenames } from "../files/rename_history.ts";
import { Renames } from "../files/renames.ts";
import { remarksOnUnmatched } from "../files/unmatched_paths.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import { updateDecisionIndex } from "../index/update.ts";
import { type Decision, newestFirst, withoutInternalFacts } from "./decision.ts";

/** What `why` is asked about. With neither member, that is the whole project. */
export interface WhySubject {
  /** Files and folders, relative to the caller's folder. */
  paths?: readonly string[];
  /** Adds the files that have changed since the checkout left this commit, or between `base...tip`. */
  diff?: string;
}

export interface ListedDecision extends Decision {
  /** This and the members below are present if files were asked about. */
  relation?: Relation;
  /** The strongest evidence for the relation, in words. */
  because?: string;
  /** The files and folders that it governs, of those that were asked about. */
  governs?: readonly string[];
  /** Set if only shared words, or a folder that its text mentions, tie it to the files. */
  weak?: true;
}

/** A path that was asked about, from the top of the repository. `kind` is undefined if nothing is there. */
interface GivenPath {
  path: string;
  kind: string | undefined;
}

/** Returns the decisions for files, the best first, or all decisions, the newest first. It does not use the network. */
export async function why(
  project: Project,
  caller: Caller,
  { paths = [], diff }: WhySubject,
): Promise<ListedDecision[]> {
  const checkout = project.checkout?.top === undefined ? undefined : project.checkout;
  const given = resolveGivenPaths(paths, checkout, caller.cwd);
  if (diff && checkout === undefined) {
    throw new Refusal("--diff needs a git checkout", { code: "no-repository" });
  }
  const listChanged = () => checkout && diff ? filesChangedSince(checkout, diff) : [];
  const isAboutEverything = given.some(({ path }) => path === ".") || (paths.length === 0 && !diff);
  if (isAboutEverything) {
    // The changed files add nothing here, but a mistyped commit must still be refused.
    await listChanged();
    return newestFirst((await currentIndex(project, caller)).all());
  }

  const files = new CheckoutFiles(checkout);
  const [changed, staged, { index, committed, commits }] = await Promise.all([
    listChanged(),
    // A diff lists a renamed file under both names, so only given paths need the staged renames.
    checkout && paths.length > 0 ? stagedRenames(checkout) : "",
    indexAndHistory(project, caller, checkout),
    given.some(({ kind }) => kind === "folder") ? files.load() : undefined,
  ]);
  const absent = given.filter(({ kind }) => kind === undefined).map(({ path }) => path);
  for (const remark of await remarksOnUnmatched(checkout, absent, caller.cwd)) caller.progress(remark);
  if (checkout === undefined && caller.cwd && absent.length > 0) {
    caller.progress(`there is no ${absent.join(", ")} in this folder`);
  }

  const targets = [...given.flatMap(targetsFor), ...changed.map((path) => ({ path }))];
  const sources = { index, files, renames: new Renames(committed + staged) };
  const evidence = [...await directEvidence(sources, targets), ...relatedEvidence(sources, commits, targets)];
  return rankByEvidence(evidence).map(withoutInternalFacts);
}

function resolveGivenPaths(
  paths: readonly string[],
  checkout: Repository | undefined,
  callerFolder: string | undefined,
): GivenPath[] {
  const cwd = callerFolder ?? checkout?.top ?? "/";
  const top = checkout?.top ?? cwd;
  // A team server holds no code, and must not look at its own disk instead.
  const hasCode = checkout !== undefined || Boolean(callerFolder);
  return governedPaths(paths, cwd, top).map((path) => ({
    path,
    kind: hasCode ? host.stat(join(top, path))?.kind : undefined,
  }));
}

/** A path that is not in the checkout may have been a file or a folder, so it is looked up as both. */
function targetsFor({ path, kind }: GivenPath): Target[] {
  if (kind === undefined) return [{ path }, { path, isFolder: true }];
  return [{ path, isFolder: kind === "folder" }];
}

async function currentIndex(project: Project, caller: Caller): Promise<DecisionIndex> {
  const { index } = await updateDecisionIndex(project, new QuestionnaireReader(project), caller);
  return index;
}

async function indexAndHistory(
  project: Project,
  caller: Caller,
  checkout: Repository | undefined,
): Promise<{ index: DecisionIndex; committed: string; commits: CitingCommits }> {
  // This lets the caller's git processes start first, so that they work while the index is read.
  await host.nextTurn();
  const index = await currentIndex(project, caller);
  if (checkout === undefined) return { index, committed: "", commits: new CitingCommits() };
  const folder = memoryFolder(project.store.scratch);
  const [committed, commits] = await Promise.all([
    committedRenames(checkout, folder, index.firstPathDecisionTime()),
    CitingCommits.read(checkout, folder),
  ]);
  return { index, committed, commits };
}
