// The copies of records' text that a clone keeps outside its repository and its queue, for a purge to remove.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { questionsById } from "../../model/records/questions.ts";
import type { Records } from "../../model/records/types.ts";
import type { Clone } from "../clone.ts";
import { readState } from "../files.ts";
import { agentsFolder, DIALOGS, pathIn } from "../paths.ts";

/** Indexes, images and the built page can all be made again. */
export function removeCaches({ folder }: Clone): void {
  host.remove(pathIn(folder, "cache/"));
  host.remove(pathIn(folder, "page.html"));
}

/**
 * Removes the files in which the bridge keeps an agent's question dialogs, if they hold one of these questions. Other
 * dialogs may be on a screen just now, so they stay.
 */
export function removeDialogs({ folder }: Clone, records: Records, ids: ReadonlySet<string>): void {
  const keys = new Set([...ids].flatMap((id) => questionsById(records).get(id)?.key ?? []));
  if (keys.size === 0) return;
  for (const agent of host.listFolder(agentsFolder(folder))) {
    const dialogs = join(agentsFolder(folder), agent, DIALOGS);
    for (const file of host.listFolder(dialogs).filter((name) => name.endsWith(".json"))) {
      const path = join(dialogs, file);
      const dialog = readState<{ questions: { key: string }[] }>(path);
      if (dialog?.questions.some(({ key }) => keys.has(key))) host.remove(path);
    }
  }
}
