// Removing a record for good, from every questionnaire and its history.
import { Refusal } from "../errors.ts";
import {
  copiesOf,
  idsHoldingText,
  pluginRecordsWith,
  purgeRecords,
  titlesIn,
} from "../model/operations/purging.ts";
import { oneLine } from "../model/text/text.ts";
import { type Clone, readRemoteState } from "../storage/clone.ts";
import { git, tryGit } from "../storage/git/run.ts";
import { historyMentions, purgeBranches } from "../storage/purge/purge.ts";
import { onlyMatch, QuestionnaireReader, unknownId } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";

export interface PurgePlan {
  id: string;
  /** A few words that say what it is. */
  title: string;
  /** The item and its copies. */
  ids: string[];
  /** How many of plugins' records go with it. */
  pluginRecords: number;
  /** Other records in which somebody has repeated its title. They are decisions of their own, so they stay. */
  repeatedIn: string[];
  remote: string | null;
}

export interface Purged extends Omit<PurgePlan, "title"> {
  /** The data branches whose history was replaced. */
  branches: string[];
  /** The user's own refs that still lead to the text. idd leaves those alone. */
  stillHeldBy: string[];
  /** Files of the checkout that repeat its title, such as an exported ADR. They are the user's too. */
  repeatedInFiles: string[];
  /** A remote that this clone no longer publishes to, and that may still hold it. */
  formerRemote?: string;
}

function cloneOf({ store }: Project): Clone {
  if (store.clone !== undefined) return store.clone;
  throw new Refusal("purge works on the questionnaires that `idd setup` keeps, not on a folder's files", {
    hint: "Run it in a checkout of the code.",
  });
}

export async function planPurge(project: Project, caller: Caller, prefix: string): Promise<PurgePlan> {
  const clone = cloneOf(project);
  const failure = await project.refresh(caller);
  if (failure !== undefined) throw failure;
  const all = await Promise.all(
    (await new QuestionnaireReader(project, "all").all()).map(({ view }) => view.including("all")),
  );
  const titles = new Map(all.flatMap((records) => [...titlesIn(records)]));
  const starting = [...titles].filter(([id]) => prefix.length >= 4 && id.startsWith(prefix.toLowerCase()));
  const id = titles.has(prefix) ? prefix : onlyMatch(new Map(starting), prefix);
  if (id === undefined) throw unknownId(prefix, "item");
  const ids = [...copiesOf(id, all)];
  const related = new Set(all.flatMap((records) => pluginRecordsWith(records, new Set(ids))));
  related.delete(id);
  const title = titles.get(id)!;
  const repeating = all.flatMap((records) => idsHoldingText(title, purgeRecords(records, new Set(ids))));
  return {
    id,
    title,
    repeatedIn: [...new Set(repeating)],
    ids,
    pluginRecords: related.size,
    remote: clone.remote ?? null,
  };
}

/** Refs that are named like a data branch, or that release 0.1.0 kept as a backup. */
async function refsHolding({ repository }: Clone, ids: ReadonlySet<string>): Promise<string[]> {
  const refs = (await git(repository, ["for-each-ref", "--format=%(refname)"])).split("\n");
  const holding: string[] = [];
  for (const ref of refs.filter((ref) => /\/idd[-/]/.test(ref))) {
    if (await historyMentions(repository, ref, ids) ?? true) holding.push(ref);
  }
  return holding;
}

async function filesHolding({ repository }: Clone, words: string): Promise<string[]> {
  if (repository.top === undefined) return [];
  // On standard input, because other users can read a command line.
  const grep = ["grep", "--untracked", "--ignore-case", "--fixed-strings", "-lzI", "-f", "-"];
  const found = await tryGit(repository, grep, { cwd: repository.top, input: oneLine(words) });
  return found?.split("\0").filter(Boolean) ?? [];
}

export async function purge(
  project: Project,
  caller: Caller,
  { title, ...plan }: PurgePlan,
): Promise<Purged> {
  const clone = cloneOf(project);
  const ids = new Set(plan.ids);
  const formerRemote = clone.remote === undefined ? readRemoteState(clone).name : undefined;
  const branches = await purgeBranches(clone, { id: plan.id, ids }, caller);
  const [stillHeldBy, repeatedInFiles] = await Promise.all([
    refsHolding(clone, ids),
    filesHolding(clone, title),
  ]);
  return { ...plan, ids: [...ids], branches, stillHeldBy, repeatedInFiles, formerRemote };
}
