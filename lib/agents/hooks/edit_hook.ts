// Handles the `edit` hook, which runs before an agent changes a file. This file finds out which files the tool will
// change, and whether any of them may have decisions. Most have none, so the code that finds and words the decisions,
// in edit_reply.ts, is loaded only when it is needed.
import { dirname, relative, resolve } from "../../host/path.ts";
import { mayBeGoverned } from "../../memory/files/edit_filter.ts";
import { resolveLinks } from "../../memory/files/governed_paths.ts";
import { findRepository } from "../../storage/git/repository.ts";
// Most edits end above, and are spared loading the code that reads decisions.
import type { Edit, EditedFiles } from "./edit_reply.ts";
import type { HookReply } from "./hooks.ts";

/** The arguments in which the clients' editing tools name a file. */
const PATH_ARGUMENTS = ["file_path", "notebook_path", "filePath"];
/** The arguments in which Codex and OpenCode pass a patch, which names its files in header lines. */
const PATCH_ARGUMENTS = ["command", "patchText"];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** Returns the paths of the files that a tool with these arguments will change. */
function pathsIn(toolInput: Record<string, unknown>): string[] {
  const textArguments = (names: string[]) =>
    names.map((name) => toolInput[name]).filter((value) => typeof value === "string");
  const paths = textArguments(PATH_ARGUMENTS);
  for (const patch of textArguments(PATCH_ARGUMENTS)) {
    for (const [, path] of patch.matchAll(PATCH_HEADER)) paths.push(path!.trim());
  }
  return paths.filter((path) => path !== "");
}

/** An agent can change files outside the checkout that it runs in. Files that are in no checkout are left out. */
function groupByCheckout(paths: readonly string[], cwd: string): EditedFiles[] {
  const groups = new Map<string, EditedFiles>();
  for (const path of paths) {
    const realPath = resolveLinks(resolve(cwd, path));
    const checkout = findRepository(dirname(realPath));
    if (checkout?.top === undefined) continue;
    const group = groups.get(checkout.top) ?? { checkout, paths: [] };
    group.paths.push(relative(checkout.top, realPath).replaceAll("\\", "/"));
    groups.set(checkout.top, group);
  }
  return [...groups.values()];
}

/** Returns what to tell the agent of the decisions that govern the files, or nothing if it has seen them all. */
export async function decisionsAtEdit(edit: Edit): Promise<HookReply | void> {
  const groups = groupByCheckout(pathsIn(edit.input as Record<string, unknown>), edit.caller.cwd);
  const candidates = groups.filter(({ checkout, paths }) => mayBeGoverned(checkout, paths));
  if (candidates.length === 0) return;
  const { replyToEdit } = await import("./edit_reply.ts");
  return replyToEdit(edit, candidates);
}
