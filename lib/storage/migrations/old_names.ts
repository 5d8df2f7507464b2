// Release 0.2.0 kept the capitals of a data branch's name in its files and refs. They get today's names before a
// branch that differs only in case can meet them. Until then, as in a read-only sandbox, they are read where they are.
import { unlessAbsent } from "../../host/file_access.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { flatName, isOldName, unescapeName } from "../branch/branch_names.ts";
import { type Clone, LOCAL_REFS } from "../clone.ts";
import { ifWritable } from "../files.ts";
import { readRefs } from "../git/repository.ts";
import { tryGit } from "../git/run.ts";
import { pathIn } from "../paths.ts";

function renameFiles(folder: string): void {
  for (const file of host.listFolder(folder).filter(isOldName)) {
    // Another process may be doing the same.
    unlessAbsent(() => host.rename(join(folder, file), join(folder, flatName(unescapeName(file)))));
  }
}

async function renameLocalRef({ dataRepository }: Clone, stored: string, commit: string): Promise<void> {
  const input = `create ${LOCAL_REFS}${flatName(unescapeName(stored))} ${commit}\n` +
    `delete ${LOCAL_REFS}${stored} ${commit}\n`;
  await tryGit(dataRepository, ["update-ref", "--stdin"], { input });
}

/** Renames the files and refs. It is safe to repeat, and costs two folder listings if there is nothing to rename. */
export async function renameOldNames(clone: Clone): Promise<void> {
  const { folder, dataRepository } = clone;
  const oldRefs = [...await readRefs(dataRepository, LOCAL_REFS)].filter(([stored]) => isOldName(stored));
  const snapshots = join(pathIn(folder, "snapshots/"), "remote");
  if (oldRefs.length === 0 && !host.listFolder(snapshots).some(isOldName)) return;
  ifWritable(() => {
    const cache = pathIn(folder, "cache/");
    for (const entry of host.listFolder(cache).filter(isOldName)) host.remove(join(cache, entry));
    renameFiles(pathIn(folder, "followed/"));
    renameFiles(join(pathIn(folder, "snapshots/"), "local"));
    renameFiles(snapshots);
  });
  for (const [stored, commit] of oldRefs) await renameLocalRef(clone, stored, commit);
}
