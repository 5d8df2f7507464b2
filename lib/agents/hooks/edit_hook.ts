// Which files an agent is about to change, and whether they may have decisions. Most have none, so little is loaded.
import { dirname, relative, resolve } from "../../host/path.ts";
import { resolveLinks } from "../../memory/files/governed_paths.ts";
import { mayBeGoverned } from "../../memory/files/edit_filter.ts";
import { findRepository } from "../../storage/git/repository.ts";
import type { Edit, EditedFiles } from "./edit_reply.ts";
import type { HookReply } from "./hooks.ts";

const PATH_MEMBERS = ["file_path", "notebook_path", "filePath"];
const PATCH_MEMBERS = ["command", "patchText"];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

function filesIn(input: Record<string, unknown>): string[] {
  const textsAt = (members: string[]) =>
    members.map((member) => input[member]).filter((text) => typeof text === "string");
  const patched = textsAt(PATCH_MEMBERS).flatMap((patch) =>
    Array.from(patch.matchAll(PATCH_HEADER), ([, path]) => path!.trim())
  );
  return [...textsAt(PATH_MEMBERS), ...patched].filter((path) => path !== "");
}

/** An agent may change files outside the checkout that it runs in. */
function byCheckout(files: readonly string[], cwd: string): EditedFiles[] {
  const groups = new Map<string, EditedFiles>();
  for (const file of files.map((each) => resolveLinks(resolve(cwd, each)))) {
    const checkout = findRepository(dirname(file));
    if (checkout?.top === undefined) continue;
    if (!groups.has(checkout.top)) groups.set(checkout.top, { checkout, paths: [] });
    groups.get(checkout.top)!.paths.push(relative(checkout.top, file).replaceAll("\\", "/"));
  }
  return [...groups.values()];
}

export async function decisionsAtEdit(edit: Edit): Promise<HookReply | void> {
  const files = byCheckout(filesIn(edit.input as Record<string, unknown>), edit.caller.cwd)
    .filter(({ checkout, paths }) => mayBeGoverned(checkout, paths));
  if (files.length > 0) return (await import("./edit_reply.ts")).replyToEdit(edit, files);
}
