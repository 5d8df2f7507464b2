// What the merge hooks add to a commit that is not a merge.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { execute, inScratchFolder, medians, type Row } from "./measure.ts";

const RUNS = 60;

export function measureHooks(idd: readonly string[]): Promise<Row[]> {
  return inScratchFolder((folder) => {
    const jobs = ["plain", "hooked"].map((name) => {
      const cwd = join(folder, name);
      execute(["git", "init", cwd], folder);
      if (name === "hooked") execute([...idd, "merge-hook", "install"], cwd);
      host.writeFile(join(cwd, "file"), "");
      execute(["git", "add", "--all"], cwd);
      return {
        cwd,
        before: (run: number) => host.writeFile(join(cwd, "file"), `Change ${run}\n`),
        command: () => ["git", "commit", "--quiet", "--all", "-m", "Change"],
      };
    });
    const [plain, hooked] = medians(jobs, RUNS) as [number, number];
    return [
      { name: "git commit, no hooks", value: plain, unit: "ms" },
      { name: "git commit, hooks installed", value: hooked, unit: "ms" },
      { name: "added by the hooks", value: hooked - plain, unit: "ms" },
    ];
  });
}
