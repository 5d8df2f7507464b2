// Implements `context.collections`, `context.checkout()` and `context.run()`. They are kept apart from the
// rest of a command's context because they need code that most commands never load.
import { Refusal } from "../errors.ts";
import { host, type RunOptions } from "../host/mod.ts";
import { withSignal } from "../host/signals.ts";
import { governedPaths } from "../memory/files/governed_paths.ts";
import { remarksOnUnmatched } from "../memory/files/unmatched_paths.ts";
import { ownsCollection } from "../model/format/files.ts";
import type { CollectionContent } from "../model/records/types.ts";
import { isLocal, requirePermission } from "../project/actor.ts";
import { openProject } from "../project/project.ts";
import {
  type CollectionChange,
  collectionName,
  purgedTest,
  readCollection,
  updateCollection,
} from "../questions/collections.ts";
import { finishCheckoutWrites, updateCheckout } from "../storage/checkout/update.ts";
import { currentBranch, findRepository, listWorktrees } from "../storage/git/repository.ts";
import { tryGit } from "../storage/git/run.ts";
import { filesFor } from "./files.ts";
import { requireLocal } from "./permissions.ts";
import type { Checkout, Collections, Context, ProcessResult } from "./types.ts";

/** Gives a plugin access to collections of records. It may read any collection, but change only its own. */
export function collectionsFor(context: Context, plugin: string | undefined): Collections {
  return {
    async read<T extends { id: string }>(requestedName = plugin) {
      const name = collectionName(requestedName);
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

/** Opens the code checkout that holds the current folder. Outside a repository, that is the folder itself. */
export async function checkoutFor(context: Context): Promise<Checkout> {
  const { actor, cwd } = context;
  const repository = findRepository(cwd);
  const root = repository?.top ?? cwd;
  // An earlier run may have been killed halfway through writing several files.
  await finishCheckoutWrites(root);
  return {
    ...filesFor(actor, root),
    async update(decide) {
      requirePermission(context, "ask");
      requireLocal(actor, "write a file");
      await updateCheckout(root, decide);
    },
    branch: async () =>
      isLocal(actor) ? repository && await currentBranch(repository) : context.project?.codeBranch,
    siblings() {
      const worktrees = repository && isLocal(actor) ? listWorktrees(repository) : [];
      return worktrees.map(({ top }) => top!).filter((top) => top !== root);
    },
    async reportUnmatched(paths) {
      if (!isLocal(actor)) return;
      for (const remark of await remarksOnUnmatched(repository, paths, cwd)) context.progress(remark);
    },
    fromTop: (paths) => isLocal(actor) ? governedPaths(paths, cwd, root) : governedPaths(paths, "/"),
    async commit() {
      if (repository === undefined) return undefined;
      return await tryGit(repository, ["rev-parse", "--verify", "--quiet", "HEAD"]);
    },
  };
}

/** Runs a program without a shell. It is stopped if the command is interrupted, or by `options.signal`. */
export async function runProcess(
  context: Context,
  command: string,
  args: readonly string[],
  options: RunOptions = {},
): Promise<ProcessResult> {
  const parents = options.signal ? [context.signal, options.signal] : [context.signal];
  const { code, stdout, stderr } = await withSignal(
    { parents },
    (signal) => host.run(command, args, { cwd: context.cwd, ...options, signal }),
  );
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}
