// Timing whole processes, from start to exit.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";

export interface Row {
  name: string;
  value: number;
  unit: string;
}

export interface Job {
  cwd: string;
  /** The command line for a run; writes need a new one each time. */
  command(run: number): string[];
  /** Work before a run that is not timed. */
  before?(run: number): void;
  /** What a run must end with, if not 0. */
  exitCode?: number;
}

const home = host.makeTempFolder("idd-bench-home-");
host.writeFile(
  join(home, ".gitconfig"),
  "[user]\nname = Bench\nemail = bench@example.test\n[init]\ndefaultBranch = main\n",
);
addEventListener("unload", () => host.remove(home));

/** Without the user's variables: NODE_EXTRA_CA_CERTS alone adds tens of milliseconds to every start of Node. */
export const ENVIRONMENT: Record<string, string> = {
  PATH: host.env("PATH")!,
  HOME: home,
  DENO_NO_UPDATE_CHECK: "1",
};

export function execute(
  [command, ...args]: readonly string[],
  cwd: string,
  env: Record<string, string> = {},
  exitCode = 0,
): string {
  const options = { args, cwd, clearEnv: true, env: { ...ENVIRONMENT, ...env }, stdin: "null" as const };
  const { code, stdout, stderr } = new Deno.Command(command!, options).outputSync();
  if (code !== exitCode) {
    throw new Error(`${command} ${args.join(" ")} exited ${code}: ${new TextDecoder().decode(stderr)}`);
  }
  return new TextDecoder().decode(stdout).trim();
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;
}

/** Each job's median milliseconds. The jobs take turns, so the machine's moods hit all alike; a first round warms up. */
export function medians(jobs: readonly Job[], runs: number): number[] {
  const times = jobs.map((): number[] => []);
  for (let run = 0; run <= runs; run++) {
    jobs.forEach((job, index) => {
      job.before?.(run);
      const command = job.command(run);
      const started = performance.now();
      execute(command, job.cwd, {}, job.exitCode);
      if (run > 0) times[index]!.push(performance.now() - started);
    });
  }
  return times.map((values) => percentile(values, 0.5));
}

/** Peak resident megabytes of one more run; undefined without GNU time. */
export function peakMemory(job: Job, run: number): number | undefined {
  if (host.os !== "linux" || host.stat("/usr/bin/time") === undefined) return undefined;
  const report = join(home, "peak");
  job.before?.(run);
  execute(["/usr/bin/time", "-f", "%M", "-o", report, ...job.command(run)], job.cwd);
  return Number(Deno.readTextFileSync(report)) / 1024;
}

export function printTable(
  heading: string,
  header: readonly string[],
  rows: Iterable<readonly (string | number | undefined)[]>,
): void {
  const cell = (value: string | number | undefined) =>
    typeof value === "number"
      ? value.toLocaleString("en", {
        maximumFractionDigits: Math.abs(value) < 2 ? 2 : Math.abs(value) < 10 ? 1 : 0,
      })
      : value ?? "-";
  console.log(`\n## ${heading}\n`);
  for (const part of [[header, header.map(() => "---")], rows]) {
    for (const row of part) console.log(`| ${row.map(cell).join(" | ")} |`);
  }
}

export async function inScratchFolder<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = host.realPath(host.makeTempFolder("idd-bench-"));
  try {
    return await work(folder);
  } finally {
    host.remove(folder);
  }
}
