// Each commit stores whole files, and git packs them as differences only when the user's own commands get round to it.
import type { DataBranch } from "./data_branch.ts";
import { gitConfig, runGit, tryGit } from "./run.ts";

const WORTH_PACKING_KIB = 16 * 1024;

/** Unlike `git gc`, this expires nothing, and packs only what the data branches hold. Git's shell detaches it. */
const PACK_IN_BACKGROUND = "!(git rev-parse --branches='idd-*' --remotes='*/idd-*' | " +
  'git pack-objects --quiet --revs --unpacked --non-empty --window=4 --threads=1 "$(git rev-parse --git-path objects)/pack/pack" ' +
  "&& git prune-packed) </dev/null >/dev/null 2>&1 &";

/** Call with each new tip. One in sixteen, chosen by its hash so that nothing need be counted, looks at the disk. */
export async function packNowAndThen({ repository }: DataBranch, tip: string): Promise<void> {
  if (!tip.startsWith("0") || (await gitConfig(repository)).get("gc.auto") === "0") return;
  const looseKib = Number(/^size: (\d+)/m.exec(await tryGit(repository, ["count-objects", "-v"]) ?? "")?.[1]);
  if (looseKib > WORTH_PACKING_KIB) {
    await runGit(repository, ["-c", `alias.idd-pack=${PACK_IN_BACKGROUND}`, "idd-pack"]);
  }
}
