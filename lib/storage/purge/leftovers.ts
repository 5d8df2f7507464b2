// The copies of records' text that a clone keeps outside its repository and its queue, for a purge to remove.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { questionsById } from "../../model/records/questions.ts";
import type { Records } from "../../model/records/types.ts";
import { agentsFolder, type Clone, DIALOGS } from "../clone.ts";
import { readState } from "../files.ts";

/** Indexes, images and the built page can all be made again. */
export function removeCaches({ folder }: Clone): void {
  for (const name of ["cache", "page.html"]) host.remove(join(folder, name));
}

/** The bridge's dialogs know their questions by key. Other dialogs may be on a screen just now, and stay. */
export function removeDialogs({ folder }: Clone, records: Records, ids: ReadonlySet<string>): void {
  const keys = new Set([...ids].flatMap((id) => questionsById(records).get(id)?.key ?? []));
  for (const agent of keys.size === 0 ? [] : host.listFolder(agentsFolder(folder))) {
    const dialogs = join(agentsFolder(folder), agent, DIALOGS);
    for (const file of host.listFolder(dialogs).filter((name) => name.endsWith(".json"))) {
      const path = join(dialogs, file);
      const dialog = readState<{ questions: { key: string }[] }>(path);
      if (dialog?.questions.some(({ key }) => keys.has(key))) host.remove(path);
    }
  }
}
