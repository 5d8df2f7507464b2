// How long a waiting agent takes to wake, and what waiting costs.
import { join } from "../lib/host/path.ts";
import { delay } from "../lib/host/signals.ts";
import { ENVIRONMENT, execute, inScratchFolder, medians, percentile, type Row } from "./measure.ts";
import { Site } from "./site.ts";

const IDLE_SECONDS = 10;

function start([command, ...args]: readonly string[], cwd: string): Deno.ChildProcess {
  return new Deno.Command(command!, {
    args,
    cwd,
    clearEnv: true,
    env: ENVIRONMENT,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).spawn();
}

/** Linux counts in hundredths of a second, for the process and for the children that it has waited for. */
function processorSeconds(pid: number): number {
  const fields = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ").at(-1)!.split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
}

export function waking(idd: readonly string[]): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const site = new Site(folder, idd, 1000);
    const bare = new Site(join(folder, "bare"), idd, 1000);
    const [add, ask] = medians([
      { cwd: bare.cwd, command: () => [...idd, "add", "--file", bare.nextDraft()] },
      { cwd: site.cwd, command: () => [...idd, "ask", "--file", site.nextDraft()] },
    ], 21);
    const other = join(folder, "other");
    execute(["git", "clone", site.remote, other], folder);
    execute([...idd, "setup"], other);

    /** From the start of `reply`, and from its end, to the waiter's exit. */
    const wake = async (replyIn: string, pauseMs: number): Promise<[number, number]> => {
      const id = site.nextOpen();
      const exit = start([...idd, "show", id, "--wait"], site.cwd).status.then(({ success }) =>
        success ? performance.now() : NaN
      );
      await delay(pauseMs);
      const started = performance.now();
      await start([...idd, "reply", id, "A"], replyIn).status;
      const replied = performance.now();
      return [await exit - started, await exit - replied];
    };
    const here = [];
    const across = [];
    for (let run = 0; run < 40; run++) here.push(await wake(site.cwd, 700));
    for (let run = 0; run < 8; run++) across.push(await wake(other, 700 + run * 600));

    const rows = [
      { name: "add", value: add!, unit: "ms" },
      { name: "ask", value: ask!, unit: "ms" },
      { name: "ask over add", value: ask! / add!, unit: "x" },
      {
        name: "reply's exit to the waiter's, same clone, p95",
        value: percentile(here.map(([, ms]) => ms), 0.95),
        unit: "ms",
      },
      {
        name: "reply's start to the waiter's exit, same clone, p95",
        value: percentile(here.map(([ms]) => ms), 0.95),
        unit: "ms",
      },
      {
        name: "reply's exit to the waiter's, another clone, worst of 8",
        value: percentile(across.map(([, ms]) => ms), 1),
        unit: "ms",
      },
    ];
    if (Deno.build.os !== "linux") return rows;
    const idle = start([...idd, "show", site.nextOpen(), "--wait"], site.cwd);
    await delay(3000);
    const before = processorSeconds(idle.pid);
    await delay(IDLE_SECONDS * 1000);
    rows.push({
      name: "an idle waiter's share of a core",
      value: (processorSeconds(idle.pid) - before) / IDLE_SECONDS * 100,
      unit: "%",
    });
    idle.kill();
    await idle.status;
    return rows;
  });
}
