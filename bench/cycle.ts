// One question from asking to done, published: its time, its history and its git processes, at each size.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { delay } from "../lib/host/signals.ts";
import { ENVIRONMENT, execute, inScratchFolder, percentile, printTable } from "./measure.ts";
import { Site } from "./site.ts";

/** Enough for one seal at each size, so that the mean includes its share. */
const CYCLES = 160;

function runCycle(idd: readonly string[], site: Site): number {
  const draft = site.nextDraft();
  const started = performance.now();
  const [id] = execute([...idd, "ask", "--file", draft], site.cwd).split(" ");
  execute([...idd, "reply", id!, "A"], site.cwd);
  execute([...idd, "done", id!], site.cwd);
  return performance.now() - started;
}

function uncompressedBytes({ remote }: Site): number {
  const sizes = execute(["git", "cat-file", "--batch-all-objects", "--batch-check=%(objectsize)"], remote);
  return sizes.split("\n").reduce((sum, size) => sum + Number(size), 0);
}

/** Those that idd starts, counted by a script that stands before git on the path. */
async function gitProcesses(idd: readonly string[], site: Site): Promise<number> {
  const bin = site.folder("bin");
  const log = site.file("git.log", "");
  const real = execute(["which", "git"], bin);
  host.writeFile(join(bin, "git"), `#!/bin/sh\necho >> '${log}'\nexec '${real}' "$@"\n`, { mode: 0o755 });
  const env = { ...ENVIRONMENT, PATH: `${bin}:${ENVIRONMENT.PATH}` };
  const args = [...idd.slice(1), "ask", "--wait", "--file", site.nextDraft()];
  const waiter = host.run(idd[0]!, args, { cwd: site.cwd, env });
  await delay(2000);
  const [newest] = JSON.parse(
    execute([...idd, "list", "--state", "open", "--limit", "1", "--json"], site.cwd),
  );
  execute([...idd, "reply", newest.id, "A"], site.cwd, env);
  await waiter;
  return host.stat(log)!.size;
}

export function cycle(idd: readonly string[], sizes: readonly number[]): Promise<void> {
  return inScratchFolder(async (folder) => {
    const sites = sizes.map((size) => new Site(join(folder, `${size}`), idd, size));
    const before = sites.map(uncompressedBytes);
    const times = sites.map((): number[] => []);
    for (let run = 0; run < CYCLES; run++) sites.forEach((site, at) => times[at]!.push(runCycle(idd, site)));
    const means = times.map((each) => each.reduce((sum, ms) => sum + ms) / CYCLES);
    const rows = [];
    for (const [at, site] of sites.entries()) {
      rows.push([
        site.size,
        means[at],
        `${(means[at]! / means[0]!).toFixed(2)}x`,
        percentile(times[at]!, 1),
        (uncompressedBytes(site) - before[at]!) / CYCLES / 1e6,
        await gitProcesses(idd, site),
      ]);
    }
    const header = [
      "Records",
      "Mean, ms",
      "Against the first",
      "Worst, ms",
      "History added, MB",
      "git processes",
    ];
    printTable("ask, reply and done, published; git processes for ask --wait and its answer", header, rows);
  });
}
