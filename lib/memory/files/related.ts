// Finds weak evidence that a decision concerns a target, which is a file or a folder that somebody asks about:
// - A commit that cites the decision also changed the target, or a file beside it.
// - The decision's text shares words with the target's path.
//
// Such evidence only makes a decision "related". A decision "governs" a file on stronger evidence, such as naming its
// path (see governing.ts). The weights found here help to rank both kinds.
import type { IndexedDecision } from "../decisions/decision.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import { weightedTerms } from "../search/terms.ts";
import type { CitingCommit, CitingCommits } from "./citing_commits.ts";
import { commitWeight, type Evidence } from "./evidence.ts";
import type { Sources } from "./governing.ts";
import { parentFolders, type Target } from "./paths.ts";

/**
 * What a commit's weight is multiplied by if it changed the target itself, if it changed only a file beside it, and if
 * it edited the decision's ADR without citing it. One commit to a neighbour is too little to get a decision listed.
 */
const SHARES = { sameFile: 1, neighbour: 0.11, editedAdr: 0.5 };
const WORDS_WEIGHT = 0.7;
/** Below this likelihood, a name and a decision share only a word in passing. */
const MIN_LIKELIHOOD = 0.35;
/** Only this many targets are looked up, so that a large diff stays quick. */
const MAX_TARGETS = 50;
/** Only a path's latest citing commits count. */
const MAX_COMMITS = 30;
const MAX_WORD_MATCHES = 10;
/** These parts of a path say where code is kept, and not what it is about. */
const LAYOUT_WORDS =
  /\.\w+$|(?<![a-z])(?:src|libs?|apps?|packages|internal|pkg|index|main|mod|init|tests?|spec|utils?)(?![a-z])/g;

/** `sources` holds the index of decisions, and the history of renames by which a target's former paths are found. */
export function relatedEvidence(
  sources: Sources,
  commits: CitingCommits,
  targets: readonly Target[],
): Evidence[] {
  return targets.slice(0, MAX_TARGETS).flatMap((target) => [
    ...commitEvidence(sources, commits, target),
    ...neighbourEvidence(sources, commits, target),
    ...wordEvidence(sources, target),
  ]);
}

function commitEvidence({ index, renames }: Sources, commits: CitingCommits, target: Target): Evidence[] {
  const name = { ...target, path: target.path.normalize() };
  const formerNames = renames.formerNames(name).filter(({ isFolder }) => isFolder || !target.isFolder);
  const found = [name, ...formerNames].flatMap(({ path, isFolder }) =>
    commits.changing(isFolder ? `${path}/` : path)
  );
  return evidenceOfCommits(index, found, target, SHARES.sameFile, target.path);
}

/** A new file has no history, but the files beside it do. */
function neighbourEvidence({ index }: Sources, commits: CitingCommits, target: Target): Evidence[] {
  const path = target.path.normalize();
  const folder = parentFolders(path).at(-1)!;
  if (target.isFolder || folder === "") return [];
  const isBeside = (file: string) => file.startsWith(`${folder}/`) && !file.includes("/", folder.length + 1);
  const found = commits.changing(`${folder}/`).filter(({ files }) =>
    !files.includes(path) && files.some(isBeside)
  );
  return evidenceOfCommits(index, found, target, SHARES.neighbour, `other files in ${folder}`);
}

/** A commit counts for less the more files it changed, the more decisions it cites, and the more have come since. */
function evidenceOfCommits(
  index: DecisionIndex,
  commits: readonly CitingCommit[],
  target: Target,
  share: number,
  whatChanged: string,
): Evidence[] {
  const distinct = [...new Map(commits.map((commit) => [commit.hash, commit])).values()];
  const evidence: Evidence[] = [];
  let laterCommits = 0;
  for (const { hash, cites, edits, files } of distinct.sort((a, b) => b.time - a.time)) {
    const cited = decisionsCitedAs(index, cites);
    const decisions = new Set([...cited, ...decisionsCitedAs(index, edits)]);
    if (decisions.size === 0) continue;
    const weight = share * commitWeight(files.length) / Math.sqrt(decisions.size) /
      (laterCommits + 1) ** 0.25;
    for (const decision of decisions) {
      const isCited = cited.has(decision);
      evidence.push({
        decision,
        target: target.path,
        relation: "related",
        weight: isCited ? weight : weight * SHARES.editedAdr,
        because: `commit ${hash} ${isCited ? "cites" : "edited"} it and changed ${whatChanged}`,
      });
    }
    if (++laterCommits === MAX_COMMITS) break;
  }
  return evidence;
}

function decisionsCitedAs(index: DecisionIndex, citations: readonly string[]): Set<IndexedDecision> {
  return new Set(citations.flatMap((citation) => index.citedAs(citation)));
}

function wordEvidence({ index }: Sources, { path }: Target): Evidence[] {
  const words = (text: string) => text.replace(LAYOUT_WORDS, " ").replace(/[/_.-]/g, " ");
  const nameStart = path.lastIndexOf("/") + 1;
  const title = words(path.slice(nameStart));
  const terms = weightedTerms({ title, text: words(path.slice(0, nameStart)), options: [], paths: [] });
  // A decision's words include its first paths, so a file that was scoped out of it would still match.
  // A decision that names `store/layout.tsx` shares words with `staff/layout.tsx`, but clearly means another file.
  // So a decision is left out if it names a file of the same name in another folder.
  const isNamesake = (named: string) =>
    named.endsWith(`/${path.slice(nameStart)}`) && !`/${path}`.endsWith(`/${named}`);
  const matches = index.closestTo(terms, MAX_WORD_MATCHES).filter(({ decision, likelihood }) =>
    likelihood >= MIN_LIKELIHOOD && !decision.namedPaths?.some(isNamesake)
  );
  return matches.map(({ decision, likelihood }) => ({
    decision,
    target: path,
    relation: "related",
    weight: WORDS_WEIGHT * likelihood,
    isGuess: true,
    isWeak: true,
    because: `it shares words with the name ${path}`,
  }));
}
