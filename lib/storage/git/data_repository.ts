// Creates the bare repository in which idd keeps a clone's data branches.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import type { Clone } from "../clone.ts";
import { exists } from "../files.ts";
import { bareRepositoryAt } from "./repository.ts";
import { git, gitConfig } from "./run.ts";

/**
 * Creates the data repository unless it exists. It is built under a temporary name and then renamed, so a kill or
 * a race with another process leaves exactly one complete repository.
 */
export async function ensureDataRepository({ repository, dataRepository, folder }: Clone): Promise<void> {
  if (exists(dataRepository.gitDir)) return;
  const temporary = join(folder, `new-${host.randomHex(4)}`);
  const config = await gitConfig(repository);
  const objectFormat = config.get("extensions.objectformat") ?? "sha1";
  host.makeFolder(temporary);
  const args = ["init", "--quiet", "--bare", "--template=", `--object-format=${objectFormat}`];
  // idd reads this repository's refs straight from their files.
  await git(bareRepositoryAt(temporary), args, { env: { GIT_DEFAULT_REF_FORMAT: "files" } });
  try {
    host.rename(temporary, dataRepository.gitDir);
  } catch (error) {
    host.remove(temporary);
    if (!exists(dataRepository.gitDir)) throw error;
  }
}
