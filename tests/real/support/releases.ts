// Earlier releases of idd, built from this repository's history into build/releases.
import { host } from "../../../lib/host/mod.ts";
import { join } from "../../../lib/host/path.ts";
import { npm, ROOT, run } from "../../../scripts/artifacts.ts";

const COMMITS = { "0.1.0": "9c726cb", "0.2.0": "ecac7f0" };

const folderOf = (version: string) => join(ROOT, "build", "releases", version);

export const releasedIdd = (version: keyof typeof COMMITS) => join(folderOf(version), "dist", "idd.cjs");

export async function installReleases() {
  for (const [version, commit] of Object.entries(COMMITS)) {
    const folder = folderOf(version);
    const archive = join(folder, "source.tar");
    const done = join(folder, "built");
    if (host.stat(done)) continue;
    host.makeFolder(folder);
    await run("git", ["archive", `--output=${archive}`, commit]);
    await run("tar", ["-xf", archive], folder);
    // Installing runs its build.
    await npm(["ci"], folder);
    host.writeFile(done, "");
  }
}
