// What installed plugins cost a command that is not theirs.
import { join } from "../lib/host/path.ts";
import { execute, inScratchFolder, percentile, type Row } from "./measure.ts";
import { Site } from "./site.ts";

const PLUGINS = 20;
const QUESTIONS = 1000;
const RUNS = 60;

export function benchPlugins(idd: readonly string[]): Promise<Row[]> {
  return inScratchFolder((folder) => {
    const site = new Site(join(folder, "site"), idd, QUESTIONS);
    const none = { XDG_DATA_HOME: join(folder, "none") };
    const many = { XDG_DATA_HOME: join(folder, "many") };
    for (let n = 1; n <= PLUGINS; n++) {
      execute([...idd, "plugin", "new", `extra${n}`], folder);
      execute([...idd, "plugin", "add", `extra${n}`, "--yes"], folder, many);
    }
    function time(args: readonly string[], env: Record<string, string>): number {
      const started = performance.now();
      execute([...idd, ...args], site.cwd, env);
      return performance.now() - started;
    }
    const count = ["count", "--nosync"];
    time(count, none);
    // In pairs that take turns to go first: the difference is far smaller than the machine's drift.
    const pairs = Array.from({ length: RUNS }, (_, run) => {
      const times = (run % 2 ? [many, none] : [none, many]).map((env) => time(count, env));
      return (run % 2 ? times.reverse() : times) as [number, number];
    });
    const row = (name: string, values: number[]): Row => ({
      name,
      value: percentile(values, 0.5),
      unit: "ms",
    });
    return [
      row("count, with no plugins", pairs.map(([without]) => without)),
      row(`count, with ${PLUGINS} plugins`, pairs.map(([, loaded]) => loaded)),
      row(
        `added by ${PLUGINS} plugins (median of pairs)`,
        pairs.map(([without, loaded]) => loaded - without),
      ),
      row("one of those plugins' commands", Array.from({ length: 15 }, () => time(["extra1"], many))),
    ];
  });
}
