// How the questionnaires of a code merge stand to each other. Only ancestry counts, never their content.
import { DATA_PREFIX, readRef } from "../../git/repository.ts";
import { isAncestor } from "../../git/run.ts";
import { type Arrangement, commandLine, publishLine, receivingBranch } from "../reconcile/arrangement.ts";
import type { CodeMerge, CodeSide } from "./code_merge.ts";

export interface Side extends CodeSide {
  dataBranch: string | null;
  /** Its published tip, or in a clone that does not publish, its local one. Null if there is none. */
  dataCommit: string | null;
}

/** What a review binds. */
export interface Pair {
  source: Side;
  target: Side;
}

export interface Obstacle {
  reason: string;
  /** The command line that removes it. */
  step: string;
}

export interface Standing {
  /** One for each source where either side has a data branch. */
  pairs: Pair[];
  unreconciled: Obstacle[];
  unpublished: Obstacle[];
}

export async function dataTip(
  { repository, remote }: Arrangement,
  name: string | null,
): Promise<string | null> {
  const folder = remote === null ? "refs/heads" : `refs/remotes/${remote}`;
  return name && (await readRef(repository, `${folder}/${name}`) ?? null);
}

export async function holds(
  { repository }: Arrangement,
  tip: string | null,
  commit: string | null,
): Promise<boolean> {
  return commit === null || (tip !== null && await isAncestor(repository, commit, tip));
}

export async function standingOf(arrangement: Arrangement, merge: CodeMerge): Promise<Standing> {
  const localTip = async (name: string | null) =>
    name && (await readRef(arrangement.repository, `refs/heads/${name}`) ?? null);
  const sideOf = async (code: CodeSide, dataBranch: string | null): Promise<Side> => (
    { ...code, dataBranch, dataCommit: await dataTip(arrangement, dataBranch) }
  );
  const pairs: Pair[] = [], unreconciled: Obstacle[] = [], ahead = new Set<string>();
  for (const code of merge.sources) {
    const source = await sideOf(code, code.branch && DATA_PREFIX + code.branch);
    const target = await sideOf(
      merge.target,
      await receivingBranch(arrangement, merge.target.branch, source.dataBranch ?? ""),
    );
    const [sourceLocal, targetLocal] = [await localTip(source.dataBranch), await localTip(target.dataBranch)];
    if (!(source.dataCommit ?? target.dataCommit ?? sourceLocal ?? targetLocal)) continue;
    pairs.push({ source, target });
    // A source that was reconciled and then deleted from the remote is published as part of the target.
    if (!await holds(arrangement, source.dataCommit ?? target.dataCommit, sourceLocal)) {
      ahead.add(source.dataBranch!);
    }
    if (!await holds(arrangement, target.dataCommit, targetLocal)) ahead.add(target.dataBranch!);
    if (!await holds(arrangement, target.dataCommit, source.dataCommit ?? sourceLocal)) {
      unreconciled.push({
        reason: `${source.dataBranch} has not been reconciled into ${target.dataBranch}`,
        step: commandLine("idd", "reconcile", source.branch!),
      });
    }
  }
  const unpublished = [...ahead].map((name) => (
    { reason: `${name} has unpublished commits`, step: publishLine(arrangement, name) }
  ));
  return { pairs, unreconciled, unpublished };
}
