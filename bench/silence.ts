// What a remote that accepts connections and never answers costs a command.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { delay } from "../lib/host/signals.ts";
import { execute, inScratchFolder, type Row } from "./measure.ts";
import { Site } from "./site.ts";

function timed(command: readonly string[], cwd: string): number {
  const started = performance.now();
  execute(command, cwd);
  return (performance.now() - started) / 1000;
}

export function silence(idd: readonly string[]): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const rows: Row[] = [];
    for (const name of ["ask", "reply", "show"]) {
      // A clone for each, so that none gains from what another has learned of the remote.
      const site = new Site(join(folder, name), idd, 100);
      const args = name === "ask"
        ? ["--file", site.nextDraft()]
        : [site.nextOpen(), ...name === "reply" ? ["A"] : []];
      const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
      execute(["git", "remote", "set-url", "origin", `git://127.0.0.1:${listener.addr.port}/shop`], site.cwd);
      rows.push({ name, value: timed([...idd, name, ...args], site.cwd), unit: "s" });

      execute(["git", "remote", "set-url", "origin", site.remote], site.cwd);
      listener.close();
      const recovered = performance.now();
      const queue = join(site.cwd, ".git", "idd", "queue");
      while (host.listFolder(queue).length > 0) {
        if (performance.now() - recovered > 60_000) {
          throw new Error(`Nothing published what ${name} recorded`);
        }
        await delay(50);
      }
      if (name === "show") continue;
      const value = (performance.now() - recovered) / 1000;
      rows.push({ name: `${name}, from the remote's return to the detached push`, value, unit: "s" });
    }
    return rows;
  });
}
