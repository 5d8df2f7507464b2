// Finds the decisions that govern some files and folders, which are called the targets.
//
// The evidence here needs only the index and the files themselves, so it is cheap enough for a hook. `why` adds what
// related.ts finds in the history and in words.
import type { IndexedDecision } from "../decisions/decision.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import type { CheckoutFiles } from "./checkout_files.ts";
import { citationsOf } from "./citations.ts";
import { commitWeight, type Evidence, rankByEvidence, type RankedDecision } from "./evidence.ts";
import { exactPathKey, targetKeys } from "./path_keys.ts";
import { isGlob, pathSuffixes, patternBase, type Target, withoutTrailingSlash } from "./paths.ts";
import { covers } from "./patterns.ts";
import type { FormerName, Renames } from "./renames.ts";

export type GoverningDecision = RankedDecision;

/** Where evidence is looked for. */
export interface Sources {
  index: DecisionIndex;
  files: CheckoutFiles;
  renames: Renames;
}

type Finding = Pick<Evidence, "relation" | "weight" | "because" | "isWeak">;

const WEIGHTS = { ownFile: 2, ownFolder: 1, namedFile: 2, namedFolder: 0.35, citation: 1.5 };
/** A folder this deep, or deeper, has the full weight. A shallower one holds more files, and says less of each. */
const SPECIFIC_DEPTH = 4;
/** No more of a folder's files are read for citations or tried against globs. */
const MAX_FILES_OF_FOLDER = 1000;

/** Returns the decisions that govern the targets, the best first. */
export async function findGoverning(
  index: DecisionIndex,
  files: CheckoutFiles,
  renames: Renames,
  targets: readonly Target[],
): Promise<GoverningDecision[]> {
  const evidence = await directEvidence({ index, files, renames }, targets);
  return rankByEvidence(evidence).filter(({ relation }) => relation === "governs");
}

/** Returns the evidence of decisions' paths, texts and linked commits, and of citations in the files. */
export async function directEvidence(sources: Sources, targets: readonly Target[]): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  for (const target of targets) {
    const members = target.isFolder ? await sources.files.filesIn(target.path.normalize()) : [];
    const examined = [target, ...members.slice(0, MAX_FILES_OF_FOLDER).map((path) => ({ path }))];
    const found = await namingFilesByEnd(sources, members.slice(MAX_FILES_OF_FOLDER));
    for (const each of examined) {
      found.push(...await pathEvidence(sources, each), ...citationEvidence(sources, each));
    }
    // A folder's files often give the same evidence, which counts once.
    const distinct = new Map(found.map((each) => [`${each.decision.id} ${each.because}`, each]));
    for (const each of distinct.values()) evidence.push({ ...each, target: target.path });
  }
  return evidence;
}

/** Looks a target up under its present name and its former ones. */
async function pathEvidence({ index, files, renames }: Sources, target: Target): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  const presentName = { ...target, path: target.path.normalize(), until: Infinity };
  for (const name of [presentName, ...renames.formerNames(presentName)]) {
    for (const decision of index.withKeys(targetKeys(name))) {
      if (isAboutLaterFile(decision, name, files)) continue;
      const findings = [
        byOwnPath(decision, name),
        await byText(decision, name, files),
        byCommit(decision, name),
      ];
      for (const finding of findings) {
        if (finding === undefined) continue;
        const because = name === presentName ? finding.because : `${finding.because}, since moved`;
        evidence.push({ ...finding, because, decision, target: target.path });
      }
    }
  }
  return evidence;
}

/** Once another file has taken a former name, a decision that was made after the rename is about that other file. */
function isAboutLaterFile(decision: IndexedDecision, name: FormerName, files: CheckoutFiles): boolean {
  const isFormerName = name.until < Infinity;
  return isFormerName && Date.parse(decision.time ?? "") > name.until && files.has(name.path);
}

/** Returns the pattern that covers a target most narrowly. */
function narrowest(patterns: readonly string[], target: Target): string | undefined {
  const covering = patterns.filter((pattern) => covers(pattern.normalize(), target));
  return covering.sort((a, b) => patternBase(b).length - patternBase(a).length)[0];
}

/** Returns a number up to 1, which is greater for a deeper folder. */
function specificity(pattern: string): number {
  const depth = patternBase(pattern).split("/").filter(Boolean).length;
  return (Math.min(depth, SPECIFIC_DEPTH) + 1) / (SPECIFIC_DEPTH + 1);
}

function byOwnPath({ paths = [], implementation }: IndexedDecision, name: Target): Finding | undefined {
  const pattern = narrowest(paths, name);
  if (pattern === undefined) return undefined;
  if (implementation?.files.includes(pattern)) {
    return { relation: "governs", weight: WEIGHTS.ownFile, because: `its commit changed ${pattern}` };
  }
  const weight = pattern === name.path ? WEIGHTS.ownFile : WEIGHTS.ownFolder * specificity(pattern);
  return { relation: "governs", weight, because: `its paths include ${pattern}` };
}

/** A text may name a file by the end of its path, such as `cart.ts`, if only one file ends that way. */
async function byText(
  { namedPaths = [] }: IndexedDecision,
  name: Target,
  files: CheckoutFiles,
): Promise<Finding | undefined> {
  for (const named of namedPaths) {
    const namesFile = name.isFolder
      ? named.startsWith(`${name.path}/`) && files.isFile(named)
      : named === name.path ||
        (name.path.endsWith(`/${named}`) && await files.isOnlyFileEndingIn(named, name.path));
    if (namesFile) return namedFileFinding(named);
  }
  // A word that has no slash, such as `test`, is too likely an ordinary word to stand for a whole folder.
  const folders = namedPaths.filter((named) =>
    named.includes("/") && !(isGlob(named) && patternBase(named) === "")
  );
  const folder = narrowest(folders, name);
  if (folder === undefined) return undefined;
  const because = `it names ${withoutTrailingSlash(folder)}`;
  return { relation: "related", weight: WEIGHTS.namedFolder, because, isWeak: true };
}

function namedFileFinding(named: string): Finding {
  return { relation: "governs", weight: WEIGHTS.namedFile, because: `it names ${named}` };
}

/** The files of a small commit are among the decision's paths. Those of any other are only related. */
function byCommit({ paths, implementation }: IndexedDecision, name: Target): Finding | undefined {
  const file = implementation?.files.find((changed) => changed.normalize() === name.path);
  if (file === undefined || paths?.includes(file)) return undefined;
  const { length } = implementation!.files;
  const because = `its commit changed ${file}${length > 1 ? `, among ${length} files` : ""}`;
  return { relation: "related", weight: commitWeight(length), because };
}

function citationEvidence({ index, files }: Sources, { path, isFolder }: Target): Evidence[] {
  const evidence = new Map<IndexedDecision, Evidence>();
  for (const citation of isFolder ? [] : files.citationsIn(path)) {
    const decisions = index.citedAs(citation);
    // Several folders of ADRs can each have a number 12, and then the number alone does not say which is meant.
    const relation = decisions.length === 1 ? "governs" : "related";
    for (const decision of decisions) {
      if (evidence.get(decision)?.relation === "governs") continue;
      const isReplaced = !citationsOf(decision.id).includes(citation);
      const because = `${path} cites ${citation}${isReplaced ? ", which it replaces" : ""}`;
      const weight = WEIGHTS.citation / decisions.length;
      evidence.set(decision, { decision, target: path, relation, weight, because });
    }
  }
  return [...evidence.values()];
}

/** Finds the decisions whose text names one of many files by the end of its path, without examining each file. */
async function namingFilesByEnd({ index, files }: Sources, paths: readonly string[]): Promise<Evidence[]> {
  const filesBySuffix = new Map<string, string>();
  for (const file of paths) {
    for (const suffix of pathSuffixes(file)) filesBySuffix.set(suffix, file);
  }
  const evidence: Evidence[] = [];
  for (const decision of index.withKeys([...filesBySuffix.keys()].map(exactPathKey))) {
    for (const suffix of decision.namedPaths ?? []) {
      const file = filesBySuffix.get(suffix);
      if (file === undefined || !await files.isOnlyFileEndingIn(suffix, file)) continue;
      evidence.push({ ...namedFileFinding(suffix), decision, target: file });
    }
  }
  return evidence;
}
