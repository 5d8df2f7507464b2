// Works out which code branch the user means by a name such as `x`, `origin/x` or `idd-x`.
import { Refusal } from "../../errors.ts";
import { branchExists, currentBranch, DATA_PREFIX } from "../../storage/git/repository.ts";
import { branchOfRef } from "../merge_gate/code_merge.ts";
import { type BranchLayout, dataBranchExists } from "./branch_layout.ts";

/** Turns a data branch's name into its code branch's. Any other name is returned as it is. */
export const withoutPrefix = (name: string): string =>
  name.startsWith(DATA_PREFIX) ? name.slice(DATA_PREFIX.length) : name;

/** Returns the name as given and, if it starts with a remote or with `refs/`, also without that part. */
async function possibleNames({ repository, remote }: BranchLayout, given: string): Promise<string[]> {
  const isFullRef = given.startsWith("refs/");
  const shortName = await branchOfRef(repository, isFullRef ? given : `refs/remotes/${given}`);
  if (shortName === undefined) return [given];
  const isQualified = isFullRef || given === `${remote}/${shortName}` ||
    await branchExists(repository, given.split("/")[0], shortName);
  return isQualified ? [given, shortName] : [given];
}

/** Returns the code branch's name, or undefined if neither it nor its data branch exists. */
export async function codeBranchNamed(layout: BranchLayout, given: string): Promise<string | undefined> {
  const { repository, remote } = layout;
  for (const name of await possibleNames(layout, given)) {
    if (await dataBranchExists(layout, DATA_PREFIX + name)) return name;
    const exists = await dataBranchExists(layout, name) || await branchExists(repository, remote, name);
    // A branch with no commit yet has no ref, but it can be the current one.
    if (exists || name === await currentBranch(repository)) return withoutPrefix(name);
  }
}

/** Returns the error for a name that `codeBranchNamed` did not find. */
export function unknownBranch(name: string): Refusal {
  return new Refusal(
    `there is no branch ${name}, and no questionnaire ${DATA_PREFIX}${withoutPrefix(name)}`,
    {
      code: "unknown-branch",
      hint: "`git branch --all` lists them.",
    },
  );
}
