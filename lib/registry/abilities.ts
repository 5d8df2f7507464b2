// The heavier parts of a command's context.
import { Refusal } from "../errors.ts";
import { host, type RunOptions } from "../host/mod.ts";
import { withSignal } from "../host/signals.ts";
import { ownsCollection } from "../model/files.ts";
import type { CollectionContent } from "../model/types.ts";
import {
  type CollectionChange,
  collectionName,
  purgedTest,
  readCollection,
  updateCollection,
} from "../service/collections.ts";
import { governedPaths } from "../service/governed_paths.ts";
import { openProject } from "../service/project.ts";
import { finishCheckoutWrites, updateCheckout } from "../storage/checkout.ts";
import { currentBranch, findRepository, listWorktrees } from "../storage/git/repository.ts";
import { filesFrom } from "./files.ts";
import type { Checkout, Collections, Context, ProcessResult } from "./types.ts";

export function collectionsFor(context: Context, plugin: string | undefined): Collections {
  return {
    async read<T extends { id: string }>(given = plugin) {
      const name = collectionName(given);
      return await readCollection(await openProject(context), name) as unknown as CollectionContent<T>;
    },
    purged: async () => purgedTest(await openProject(context)),
    async update(change, { name = plugin, exclusive } = {}) {
      if (plugin === undefined || !ownsCollection(plugin, collectionName(name))) {
        throw new Refusal(`the collection ${name} is not ${plugin}'s to change`);
      }
      const edit = change as unknown as CollectionChange;
      return updateCollection(await openProject(context), context, name!, edit, { exclusive });
    },
  };
}

export async function checkoutFor({ cwd }: Context): Promise<Checkout> {
  const repository = findRepository(cwd);
  const root = repository?.top ?? cwd;
  await finishCheckoutWrites(root);
  return {
    ...filesFrom(root),
    update: (decide) => updateCheckout(root, decide),
    branch: async () => repository && await currentBranch(repository),
    siblings: () =>
      (repository ? listWorktrees(repository) : []).map(({ top }) => top!).filter((top) => top !== root),
    fromTop: (paths) => governedPaths(paths, cwd, root),
    commit: async () =>
      repository &&
      (await import("../storage/git/run.ts")).tryGit(repository, [
        "rev-parse",
        "--verify",
        "--quiet",
        "HEAD",
      ]),
  };
}

export async function runProcess(
  context: Context,
  command: string,
  args: readonly string[],
  options: RunOptions = {},
): Promise<ProcessResult> {
  const { code, stdout, stderr } = await withSignal(
    { parents: [context.signal, ...options.signal ? [options.signal] : []] },
    (signal) => host.run(command, args, { cwd: context.cwd, ...options, signal }),
  );
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}
