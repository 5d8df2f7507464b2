// Chooses the data branch for a branch of code. A data branch holds a questionnaire, and is named after its code
// branch: `idd-main` belongs to `main`. A code branch that has none of its own uses the default branch's.
import { dataBranches } from "../storage/branch/read_branch.ts";
import type { Clone } from "../storage/clone.ts";
import { readRemoteState } from "../storage/remote/remote_state.ts";
import { branchExists, currentBranch, DATA_PREFIX } from "../storage/git/repository.ts";

/** Returns the code branch's own data branch if it has one, and otherwise the default branch's. */
export async function dataBranchFor(clone: Clone, codeBranch: string | undefined): Promise<string> {
  const shared = DATA_PREFIX + clone.defaultBranch;
  if (codeBranch === undefined || codeBranch === clone.defaultBranch) return shared;
  const own = DATA_PREFIX + codeBranch;
  return (await dataBranches(clone)).includes(own) ? own : shared;
}

/**
 * Returns the data branch that `--branch` means, which may name a code branch or a data branch. A name that is
 * neither gives undefined, so that a typing mistake does not write to the shared questionnaire.
 */
export async function namedDataBranch(clone: Clone, wanted: string): Promise<string | undefined> {
  // A branch that cannot be read still counts, so that the user is told what is wrong with it.
  const unreadable = Object.keys(readRemoteState(clone).problems ?? {});
  const known = [...await dataBranches(clone), ...unreadable];
  if (known.includes(DATA_PREFIX + wanted)) return DATA_PREFIX + wanted;
  if (known.includes(wanted)) return wanted;
  if (wanted.startsWith(DATA_PREFIX)) return undefined;

  const isCodeBranch = wanted === await currentBranch(clone.repository) ||
    await branchExists(clone.repository, clone.remote, wanted);
  return isCodeBranch ? DATA_PREFIX + clone.defaultBranch : undefined;
}
