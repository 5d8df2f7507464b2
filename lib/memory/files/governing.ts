// The decisions that govern some files and folders, under their present names and their former ones.
import { governs } from "./governs.ts";
import { atKey, endsOf, type Target, targetKeys } from "./paths.ts";
import { type IndexedDecision, newestFirst } from "../decisions/decision.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import type { Renames } from "./renames.ts";
import type { Tree } from "./tree.ts";

export interface Governing extends IndexedDecision {
  /** Which of the files and folders that were asked about it governs. */
  governs: string[];
}

/** The newest decision comes first. */
export async function governing(
  memory: DecisionIndex,
  tree: Tree,
  renames: Renames,
  targets: readonly Target[],
): Promise<Governing[]> {
  const found = new Map<IndexedDecision, Set<string>>();
  const lookUps = targets.flatMap((target) => {
    const present = { ...target, path: target.path.normalize(), until: Infinity };
    return [present, ...renames.formerNames(present)].map((name) => ({
      target,
      name,
      keys: targetKeys(name),
    }));
  });
  const allKeys = new Set(lookUps.flatMap(({ keys }) => keys));
  const byKey = new Map([...allKeys].map((key) => [key, memory.withKeys([key])]));
  const add = (decision: IndexedDecision, { path }: Target) =>
    found.set(decision, (found.get(decision) ?? new Set<string>()).add(path));
  for (const { target, name, keys } of lookUps) {
    for (const decision of new Set(keys.flatMap((key) => byKey.get(key) ?? []))) {
      // Once another file has taken a former name, later decisions about that name are about that file.
      if (name.until < Infinity && Date.parse(decision.time ?? "") > name.until && tree.has(name.path)) {
        continue;
      }
      const end = decision.named?.find((each) => name.path.endsWith(`/${each}`));
      if (governs(decision, name) || (end && await tree.isOnlyOneNamed(end, name.path))) {
        add(decision, target);
      }
    }
  }
  for (const target of targets.filter(({ isFolder }) => isFolder)) {
    const files = await tree.filesIn(target.path.normalize());
    const byEnd = new Map(files.flatMap((file) => endsOf(file).map((end) => [end, file])));
    for (const decision of memory.withKeys([...byEnd.keys()].map(atKey))) {
      for (const end of decision.named ?? []) {
        if (byEnd.has(end) && await tree.isOnlyOneNamed(end, byEnd.get(end)!)) add(decision, target);
      }
    }
  }
  return newestFirst([...found].map(([decision, paths]) => ({ ...decision, governs: [...paths] })));
}
