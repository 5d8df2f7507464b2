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
import { governedPaths } from "../files/governed_paths.ts";
import { findGoverning } from "../files/governing.ts";
import { filesChangedSince } from "../files/history.ts";
import type { Target } from "../files/paths.ts";
import { committedRenames, stagedRenames } from "../files/rename_history.ts";
import { Renames } from "../files/renames.ts";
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
  /** The files and folders that it governs, of those that were asked about. */
  governs?: string[];
}

/** A path that was asked about, from the top of the repository. `kind` is undefined if nothing is there. */
interface GivenPath {
  path: string;
  kind: string | undefined;
}

/** Returns the decisions, the newest first. It does not use the network. */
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
  const [changed, staged, { index, committed }] = await Promise.all([
    listChanged(),
    // A diff lists a renamed file under both names, so only given paths need the staged renames.
    checkout && paths.length > 0 ? stagedRenames(checkout) : "",
    indexAndRenames(project, caller, checkout),
    given.some(({ kind }) => kind === "folder") ? files.load() : undefined,
  ]);
  const targets = [...given.flatMap(targetsFor), ...changed.map((path) => ({ path }))];
  const decisions = await findGoverning(index, files, new Renames(committed + staged), targets);

  // The two lists match by position unless a path was given twice.
  const absent = paths.length === given.length ? paths.filter((_, at) => given[at]!.kind === undefined) : [];
  if (decisions.length === 0 && absent.length > 0) {
    caller.progress(`there is no ${absent.join(", ")} in this checkout`);
  }
  return decisions.map(withoutInternalFacts);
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

async function indexAndRenames(
  project: Project,
  caller: Caller,
  checkout: Repository | undefined,
): Promise<{ index: DecisionIndex; committed: string }> {
  // This lets the caller's git processes start first, so that they work while the index is read.
  await host.nextTurn();
  const index = await currentIndex(project, caller);
  if (checkout === undefined) return { index, committed: "" };
  const folder = memoryFolder(project.store.scratch);
  return { index, committed: await committedRenames(checkout, folder, index.firstPathDecisionTime()) };
}
