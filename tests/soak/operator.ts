// The person who looks after the repository during a soak. They purge records, and now and then lose the branch.
import { offline } from "../support/remotes.ts";
import { type Folder, until } from "../support/sandbox.ts";

export interface Scene {
  /** Where the team server's commands are run. */
  box: Folder;
  remote: Folder;
  clones: Folder[];
}

export interface Secret {
  id: string;
  text: string;
}

const PATIENCE_MS = 600_000;

/** Other faults go on meanwhile, so a command is repeated until it succeeds. */
function insist(folder: Folder, args: string[], isDone = ({ code }) => code === 0) {
  return until(
    async () => isDone(await folder.idd([...args, "--json"])),
    `idd ${args.join(" ")}`,
    PATIENCE_MS,
  );
}

/** One clone purges a question, while another is offline and comments on it. Nobody tells the others. */
export function purgeWhileOffline({ clones }: Scene, { id, text }: Secret, turn: number) {
  const purging = clones[1];
  const away = clones[2 + turn % (clones.length - 2)];
  return offline(away, async () => {
    await away.idd(["comment", id, `More about ${text}`]);
    // A purge whose reply was lost has worked all the same.
    await insist(
      purging,
      ["purge", id, "--yes"],
      ({ code, json }) => code === 0 || json.error.code === "unknown-id",
    );
  });
}

/** Deletes the branch or rewinds it, and then has every copy put back what it holds. */
export async function loseBranch({ box, remote, clones }: Scene, how: "deleted" | "rewound") {
  const recent = (await remote.git("rev-list", "--first-parent", "-4", "idd-main")).split("\n");
  const update = how === "deleted" ? ["-d", "refs/heads/idd-main"] : ["refs/heads/idd-main", recent.at(-1)!];
  await remote.git("-c", "core.filesRefLockTimeout=10000", "update-ref", ...update);
  // A deleted branch takes its markers with it, so a copy that knows of the last purge has to go first.
  if (how === "deleted") await insist(clones[1], ["sync", "--republish"]);
  await Promise.all([
    ...clones.map((clone) => insist(clone, ["sync", "--republish"])),
    insist(box, ["team", "republish", "soak/shop"]),
  ]);
}
