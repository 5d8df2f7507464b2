// idd beside Backlog.md, interleaved, on equal records.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { BACKLOG_VERSION, createArguments, fillBacklog } from "./backlog.ts";
import { inScratchFolder, type Job, medians, peakMemory, printTable } from "./measure.ts";
import { generatedDraft, SEARCH_WORDS } from "./records.ts";
import { Site } from "./site.ts";

/** By name, the command line that starts idd. */
export type Runtimes = Record<"Node" | "Deno" | "binary", string[]>;

const OPERATIONS: Record<
  string,
  { idd(site: Site): string[]; backlog(size: number, run: number): string[] }
> = {
  "list --state open": {
    idd: () => ["list", "--state", "open"],
    backlog: () => ["task", "list", "--status", "To Do", "--plain"],
  },
  ask: {
    idd: (site) => ["ask", "--file", site.nextDraft()],
    backlog: (size, run) => createArguments(generatedDraft(size + run)),
  },
  reply: {
    idd: (site) => ["reply", site.nextOpen(), "B"],
    backlog: (_, run) => ["task", "edit", `${2 * run + 2}`, "-s", "Done", "--plain"],
  },
  search: {
    idd: () => ["search", ...SEARCH_WORDS],
    backlog: () => ["search", SEARCH_WORDS.join(" "), "--plain", "--limit", "20"],
  },
};

/** `openAt` says how many of a size's records are open. */
export async function compare(
  runtimes: Runtimes,
  backlog: string,
  sizes: readonly number[],
  openAt: (size: number) => number,
): Promise<void> {
  const times: (string | number | undefined)[][] = [];
  const memory: typeof times = [];
  for (const size of sizes) {
    await inScratchFolder((folder) => {
      const runs = size > 1000 ? 5 : 11;
      const open = openAt(size);
      const tasks = join(folder, "backlog");
      const sites = Object.entries(runtimes).map(([name, idd]) => ({
        idd,
        site: new Site(join(folder, name), idd, size, "questions", { open, local: true }),
      }));
      fillBacklog(backlog, tasks, sites[0]!.site.questions, open);
      for (const [name, operation] of Object.entries(OPERATIONS)) {
        const jobs: Job[] = [
          { cwd: tasks, command: (run) => [backlog, ...operation.backlog(size, run)] },
          ...sites.map(({ idd, site }) => ({
            cwd: site.cwd,
            command: () => [...idd, ...operation.idd(site)],
          })),
        ];
        const [theirs, ...ours] = medians(jobs, runs);
        const versus = ours.map((ms) => `${Math.round(ms)} (${(theirs! / ms).toFixed(1)}x)`);
        times.push([size, open, name, theirs, ...versus]);
        memory.push([size, open, name, ...jobs.map((job) => peakMemory(job, runs + 1))]);
      }
    });
  }
  const header = ["Records", "Open", "Command", `Backlog.md ${BACKLOG_VERSION}`, ...Object.keys(runtimes)];
  printTable("Milliseconds, and times faster", header, times);
  printTable("Peak memory, MB", header, memory);
}

export function startUp(runtimes: Runtimes): Promise<void> {
  return inScratchFolder((cwd) => {
    for (const name of ["empty.cjs", "empty.js"]) host.writeFile(join(cwd, name), "");
    const commands = [
      ["node", "empty.cjs"],
      [...runtimes.Node, "--version"],
      [...runtimes.Deno.slice(0, -1), "empty.js"],
      [...runtimes.Deno, "--version"],
      [...runtimes.binary, "--version"],
    ];
    const [node, onNode, deno, onDeno, binary] = medians(
      commands.map((command) => ({ cwd, command: () => command })),
      41,
    );
    printTable("Start-up, ms", ["Runtime", "Empty script", "idd --version"], [["Node", node, onNode], [
      "Deno",
      deno,
      onDeno,
    ], ["binary", undefined, binary]]);
  });
}
