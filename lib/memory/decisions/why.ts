// The decisions in force for some files, for a branch's changes, or in the whole project.
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { branchKey, type Decision, type IndexedDecision, newestFirst } from "./decision.ts";
import { memoryFolder } from "../../storage/clone.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { Reading } from "../../project/find.ts";
import { governedPaths } from "../files/governed_paths.ts";
import { listQuestions } from "../../questions/listing.ts";
import type { Caller, Project } from "../../project/project.ts";
import { governing } from "../files/governing.ts";
import { filesChangedSince, stagedRenames, updateRenames } from "../files/history.ts";
import { Renames } from "../files/renames.ts";
import { Tree } from "../files/tree.ts";
import { updateDecisionIndex } from "../index/update.ts";

export interface Subject {
  /** Files and folders, from the caller's folder. */
  paths?: readonly string[];
  /** Also the files that have changed since the checkout left this commit, or in `base...tip`. */
  diff?: string;
}

export interface ListedDecision extends Decision {
  /** Which of the files and folders that were asked about it governs. */
  governs?: string[];
}

const withoutTraces = ({ sessions: _, named: __, ...decision }: IndexedDecision): ListedDecision => decision;

/** The newest first. Uses no network. */
export async function why(
  project: Project,
  caller: Caller,
  { paths = [], diff }: Subject,
): Promise<ListedDecision[]> {
  const { checkout, store } = project;
  const repository = checkout?.top === undefined ? undefined : checkout;
  const cwd = caller.cwd ?? repository?.top ?? "/";
  const top = repository?.top ?? cwd;
  const given = governedPaths(paths, cwd, top);
  const isAll = given.includes(".") || (paths.length === 0 && !diff);
  if (diff && repository === undefined) {
    throw new Refusal("--diff needs a git checkout", { code: "no-repository" });
  }
  // A server may hold no code at all.
  const kinds = given.map((path) => repository ?? caller.cwd ? host.stat(join(top, path))?.kind : undefined);
  const tree = new Tree(repository);
  const recall = async () => {
    // Git is started first, so that it works meanwhile.
    await host.nextTurn();
    const { index: memory } = await updateDecisionIndex(project, new Reading(project), caller);
    if (isAll || repository === undefined) return { memory, committed: "" };
    return {
      memory,
      committed: await updateRenames(repository, memoryFolder(store.scratch), memory.firstPathDecisionTime()),
    };
  };
  const [changed, staged, , { memory, committed }] = await Promise.all([
    repository && diff ? filesChangedSince(repository, diff) : [],
    // A diff lists a renamed file under both names.
    repository && !isAll && paths.length > 0 ? stagedRenames(repository) : "",
    !isAll && kinds.includes("folder") && tree.list(),
    recall(),
  ]);
  if (isAll) return newestFirst(memory.all());
  const targets = [
    // What is not there may have been a file or a folder.
    ...given.flatMap((path, at) =>
      kinds[at] ? [{ path, isFolder: kinds[at] === "folder" }] : [{ path }, { path, isFolder: true }]
    ),
    ...changed.map((path) => ({ path })),
  ];
  const found = await governing(memory, tree, new Renames(committed + staged), targets);
  const absent = paths.length === given.length ? paths.filter((_, at) => !kinds[at]) : [];
  if (found.length === 0 && absent.length > 0) {
    caller.progress(`there is no ${absent.join(", ")} in this checkout`);
  }
  return found.map(withoutTraces);
}

/** What was decided on a code branch, by default the checkout's, the oldest first. */
export async function decidedOn(project: Project, caller: Caller, given?: string): Promise<ListedDecision[]> {
  const { index: memory } = await updateDecisionIndex(project, new Reading(project), caller);
  const { codeBranch, store } = project;
  const branch = given ?? codeBranch;
  let found: IndexedDecision[];
  if (given !== undefined || (branch !== undefined && store.name !== DATA_PREFIX + branch)) {
    found = memory.withKeys([branchKey(branch!)]).filter((decision) => decision.branch === branch);
  } else {
    // The questionnaire is the branch's own, so all that it holds belongs to the branch.
    const own = new Set((await listQuestions(project)).map(({ id }) => id));
    found = memory.all().filter(({ kind, id, question = kind === "question" ? id : undefined }) =>
      question === undefined || own.has(question)
    );
  }
  return newestFirst(found.filter(({ kind }) => kind !== "note")).reverse().map(withoutTraces);
}
