// Finds the decisions that govern some files and folders, which are called the targets.
//
// A decision governs a target if one of its paths covers the target, under its present name or a former one. A
// decision's text may also name a file by the end of its path, such as `cart.ts`, if only one file ends that way.
import { type IndexedDecision, newestFirst } from "../decisions/decision.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import type { CheckoutFiles } from "./checkout_files.ts";
import { governs } from "./governs.ts";
import { exactPathKey, targetKeys } from "./path_keys.ts";
import { pathSuffixes, type Target } from "./paths.ts";
import type { FormerName, Renames } from "./renames.ts";

export interface GoverningDecision extends IndexedDecision {
  /** The paths of the targets that it governs. */
  governs: string[];
}

/** Returns the decisions, the newest first. */
export async function findGoverning(
  index: DecisionIndex,
  files: CheckoutFiles,
  renames: Renames,
  targets: readonly Target[],
): Promise<GoverningDecision[]> {
  const pathsByDecision = new Map<IndexedDecision, Set<string>>();
  const add = (decision: IndexedDecision, { path }: Target) => {
    const paths = pathsByDecision.get(decision) ?? new Set<string>();
    pathsByDecision.set(decision, paths.add(path));
  };

  const candidatesFor = candidateFinder(index);
  for (const target of targets) {
    const presentName = { ...target, path: target.path.normalize(), until: Infinity };
    for (const name of [presentName, ...renames.formerNames(presentName)]) {
      for (const decision of candidatesFor(name)) {
        if (isAboutLaterFile(decision, name, files)) continue;
        const suffix = decision.namedPaths?.find((named) => name.path.endsWith(`/${named}`));
        if (governs(decision, name) || (suffix && await files.isOnlyFileEndingIn(suffix, name.path))) {
          add(decision, target);
        }
      }
    }
  }
  for (const folder of targets.filter(({ isFolder }) => isFolder)) {
    for (const decision of await namingFilesIn(folder, index, files)) add(decision, folder);
  }
  return newestFirst([...pathsByDecision].map(([decision, paths]) => ({ ...decision, governs: [...paths] })));
}

/** Returns a function that lists the decisions that may govern a target. Targets share many keys, so it caches them. */
function candidateFinder(index: DecisionIndex): (target: Target) => Set<IndexedDecision> {
  const decisionsByKey = new Map<number, IndexedDecision[]>();
  const withKey = (key: number) => {
    if (!decisionsByKey.has(key)) decisionsByKey.set(key, index.withKeys([key]));
    return decisionsByKey.get(key)!;
  };
  return (target) => new Set(targetKeys(target).flatMap(withKey));
}

/** Once another file has taken a former name, a decision that was made after the rename is about that other file. */
function isAboutLaterFile(decision: IndexedDecision, name: FormerName, files: CheckoutFiles): boolean {
  const isFormerName = name.until < Infinity;
  return isFormerName && Date.parse(decision.time ?? "") > name.until && files.has(name.path);
}

/** Finds the decisions whose text names one of a folder's files by the end of its path. */
async function namingFilesIn(
  folder: Target,
  index: DecisionIndex,
  files: CheckoutFiles,
): Promise<IndexedDecision[]> {
  const filesBySuffix = new Map<string, string>();
  for (const file of await files.filesIn(folder.path.normalize())) {
    for (const suffix of pathSuffixes(file)) filesBySuffix.set(suffix, file);
  }
  const decisions: IndexedDecision[] = [];
  for (const decision of index.withKeys([...filesBySuffix.keys()].map(exactPathKey))) {
    for (const suffix of decision.namedPaths ?? []) {
      const file = filesBySuffix.get(suffix);
      if (file !== undefined && await files.isOnlyFileEndingIn(suffix, file)) decisions.push(decision);
    }
  }
  return decisions;
}
