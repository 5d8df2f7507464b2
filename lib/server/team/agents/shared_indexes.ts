// A checkout with a token would need seconds to index thousands of sealed records, and would do so in every fresh
// sandbox. An index file is named after what it was built from, so the server's own serve there as well.
import { host } from "../../../host/mod.ts";
import { join } from "../../../host/path.ts";
import { Manifest, partName } from "../../../memory/index/manifest.ts";
import { updateDecisionIndex } from "../../../memory/index/update.ts";
import { QuestionnaireReader } from "../../../project/find.ts";
import type { Project } from "../../../project/project.ts";
import { exists, replaceFile } from "../../../storage/files.ts";
import { memoryFolder, pathIn } from "../../../storage/paths.ts";
import type { IndexFiles } from "../../../storage/server/protocol.ts";

/** Returns the path of each index file over the questionnaire's sealed records, after building any that is missing. */
async function sealedIndexPaths(
  project: Project,
): Promise<Record<keyof IndexFiles, Map<string, string>>> {
  const reader = new QuestionnaireReader(project);
  const { store, view } = await reader.own();
  const sealed = await view.sealed();
  if (sealed === undefined) return { records: new Map(), decisions: new Map() };
  await updateDecisionIndex(project, reader, {});
  const decisionFiles = new Manifest(project).savedPart(partName("sealed", store))?.indexes ?? [];
  const pathsIn = (folder: string, names: Iterable<string>) =>
    new Map(Array.from(names, (name) => [name, join(folder, name)]));
  return {
    records: pathsIn(view.source!.folder, sealed.runs.keys()),
    decisions: pathsIn(memoryFolder(store.scratch), decisionFiles),
  };
}

/** Returns the names of those files, for a checkout that has nothing yet. */
export async function sealedIndexNames(project: Project): Promise<IndexFiles> {
  const { records, decisions } = await sealedIndexPaths(project);
  return { records: [...records.keys()], decisions: [...decisions.keys()] };
}

/** Returns one of those files in gzip. Compressing it takes long and it never changes, so the result is kept. */
export async function compressedIndex(project: Project, name: string): Promise<Uint8Array | undefined> {
  const { records, decisions } = await sealedIndexPaths(project);
  const paths = new Map([...records, ...decisions]);
  const path = paths.get(name);
  if (path === undefined) return undefined;
  const folder = join(pathIn(project.store.scratch, "cache/"), "compressed");
  const kept = host.readFile(join(folder, name));
  if (kept !== undefined) return kept;

  const index = host.readFile(path);
  if (index === undefined) return undefined;
  const compressed = await host.gzip(index);
  // A purge may have emptied the cache meanwhile, and its text must not come back.
  if (!exists(path)) return undefined;
  for (const outdated of host.listFolder(folder).filter((each) => !paths.has(each))) {
    host.remove(join(folder, outdated));
  }
  replaceFile(join(folder, name), compressed);
  return compressed;
}
