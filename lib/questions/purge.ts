// Removes a record for good, from every questionnaire and from their history. It has two steps, so that a person can
// see what will go before it does: `planPurge` changes nothing, and `purge` carries the plan out.
import { Refusal } from "../errors.ts";
import { pluginRecordsWith, purgeRecords } from "../model/operations/purging.ts";
import { copiesOf, idsHoldingText } from "../model/operations/purge_targets.ts";
import { titlesIn } from "../model/records/all_records.ts";
import { oneLine } from "../model/text/text.ts";
import { onlyMatch, QuestionnaireReader, unknownId } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import type { Clone } from "../storage/clone.ts";
import { readRemoteState } from "../storage/remote/remote_state.ts";
import { git, tryGit } from "../storage/git/run.ts";
import { historyMentions, purgeBranches } from "../storage/purge/purge.ts";

export interface PurgePlan {
  /** The whole id of the record. */
  id: string;
  /** A few words that say what the record is. */
  title: string;
  /** The ids of the record and of its copies, which all go. */
  ids: string[];
  /** How many of plugins' records go with it. */
  pluginRecords: number;
  /** The ids of other records in which somebody has repeated its title. They are not copies, so they stay. */
  repeatedIn: string[];
  /** The remote whose history will be replaced too. */
  remote: string | null;
}

export interface Purged extends Omit<PurgePlan, "title"> {
  /** The data branches whose history was replaced. */
  branches: string[];
  /** The user's own refs that still lead to the text. idd leaves those alone. */
  stillHeldBy: string[];
  /** Files of the checkout that repeat the title, such as an exported ADR. idd leaves those alone too. */
  repeatedInFiles: string[];
  /** A remote that this clone no longer publishes to, and that may still hold the record. */
  formerRemote?: string;
}

const MIN_PREFIX_LENGTH = 4;

function requireClone({ store }: Project): Clone {
  if (store.clone !== undefined) return store.clone;
  throw new Refusal("purge works on the questionnaires that `idd setup` keeps, not on a folder's files", {
    hint: "Run it in a checkout of the code.",
  });
}

/** Finds the one id that `prefix` means. A plugin's record can have a short id, so a whole id may have any length. */
function resolveId(titlesById: ReadonlyMap<string, string>, prefix: string): string {
  if (titlesById.has(prefix)) return prefix;
  if (prefix.length < MIN_PREFIX_LENGTH) throw unknownId(prefix, "item");
  const matches = [...titlesById].filter(([id]) => id.startsWith(prefix.toLowerCase()));
  const id = onlyMatch(new Map(matches), prefix);
  if (id === undefined) throw unknownId(prefix, "item");
  return id;
}

/** Works out what purging a record would remove. It needs the remote, which may hold further copies. */
export async function planPurge(project: Project, caller: Caller, prefix: string): Promise<PurgePlan> {
  const clone = requireClone(project);
  const failure = await project.refresh(caller);
  if (failure !== undefined) throw failure;
  const sources = await new QuestionnaireReader(project, "all").all();
  const questionnaires = await Promise.all(sources.map(({ view }) => view.including("all")));

  const titlesById = new Map(questionnaires.flatMap((records) => [...titlesIn(records)]));
  const id = resolveId(titlesById, prefix);
  const title = titlesById.get(id)!;
  const ids = new Set(copiesOf(id, questionnaires));
  const pluginRecords = new Set(questionnaires.flatMap((records) => pluginRecordsWith(records, ids)));
  pluginRecords.delete(id);
  const repeatedIn = questionnaires.flatMap((records) => idsHoldingText(title, purgeRecords(records, ids)));
  return {
    id,
    title,
    repeatedIn: [...new Set(repeatedIn)],
    ids: [...ids],
    pluginRecords: pluginRecords.size,
    remote: clone.remote ?? null,
  };
}

/** Finds the user's refs whose history holds the records, among data branches and release 0.1.0's backups. */
async function refsHolding({ repository }: Clone, ids: ReadonlySet<string>): Promise<string[]> {
  const output = await git(repository, ["for-each-ref", "--format=%(refname)"]);
  const candidates = output.split("\n").filter((ref) => /\/idd[-/]/.test(ref));
  const holding: string[] = [];
  for (const ref of candidates) {
    // A history that cannot be searched may hold them.
    const mayHold = await historyMentions(repository, ref, ids) ?? true;
    if (mayHold) holding.push(ref);
  }
  return holding;
}

/** Finds the checkout's files that contain the title. */
async function filesHolding({ repository }: Clone, title: string): Promise<string[]> {
  if (repository.top === undefined) return [];
  // The title goes on standard input, because other users of the machine can read a command line.
  const grep = ["grep", "--untracked", "--ignore-case", "--fixed-strings", "-lzI", "-f", "-"];
  const output = await tryGit(repository, grep, { cwd: repository.top, input: oneLine(title) });
  return output?.split("\0").filter(Boolean) ?? [];
}

/** Carries out a plan, and then looks for the places outside idd's control that still hold the text. */
export async function purge(
  project: Project,
  caller: Caller,
  { title, ...plan }: PurgePlan,
): Promise<Purged> {
  const clone = requireClone(project);
  const ids = new Set(plan.ids);
  const formerRemote = clone.remote === undefined ? readRemoteState(clone).name : undefined;
  const branches = await purgeBranches(clone, { id: plan.id, ids }, caller);
  const [stillHeldBy, repeatedInFiles] = await Promise.all([
    refsHolding(clone, ids),
    filesHolding(clone, title),
  ]);
  // Purging adds to `ids` any copies that it meets in the history.
  return { ...plan, ids: [...ids], branches, stillHeldBy, repeatedInFiles, formerRemote };
}
