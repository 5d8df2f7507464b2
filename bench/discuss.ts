// `idd dod list` against idd's bare start, and its growth up to the limit on a file's size.
import { host } from "../lib/host/mod.ts";
import { dirname, join } from "../lib/host/path.ts";
import { INPUT_BYTES } from "../lib/limits.ts";
import { execute, inScratchFolder, medians, type Row } from "./measure.ts";

const RUNS = 61;
const HEADING = "## Definition of Done\n\n### Auto-verifiable\n";
const ITEM = "- [ ] A saved cart comes back with its items,\n      at today's prices\n" +
  `      **Verify:** \`${
    'grep -q "restoreCart" src/cart.ts && '.repeat(6)
  }npm test\` (see \`docs/carts.md\`)\n` +
  "      **Source:** CONTEXT\n";

/** Each gives about `bytes` of a section. The last two would stall a reader that backtracks. */
const SHAPES: Record<string, (bytes: number) => string> = {
  "items": (bytes) => ITEM.repeat(bytes / ITEM.length),
  "one line of backticks": (bytes) => `- [ ] a\n  **Verify:** \`\`${"a` ".repeat(bytes / 3)}`,
  "one wrapped item": (bytes) => `- [ ] a\n${"      and more\n".repeat(bytes / 15)}`,
};

export function benchDiscuss(idd: readonly string[]): Promise<Row[]> {
  return inScratchFolder((cwd) => {
    const write = (path: string, text: string) => {
      host.makeFolder(dirname(join(cwd, path)));
      host.writeFile(join(cwd, path), text);
    };
    const job = (...args: string[]) => ({ cwd, command: () => [...idd, ...args] });
    execute(["git", "init", "--quiet"], cwd);
    const phases = Array.from(
      { length: 20 },
      (_, n) => `### Phase ${n + 1}: Step\n- **Slug:** step-${n + 1}\n`,
    );
    write(".jdi/ROADMAP.md", phases.join("\n"));
    write(".jdi/phases/step-20/CONTEXT.md", HEADING + ITEM.repeat(10));
    const [start, ordinary] = medians([job("--version"), job("dod", "list", "step-20", "--json")], RUNS);
    const rows: Row[] = [
      { name: "dod list, 10 items", value: ordinary!, unit: "ms" },
      { name: "dod list against --version", value: ordinary! / start!, unit: "x" },
    ];
    for (const [shape, make] of Object.entries(SHAPES)) {
      const sizes = [1 / 4, 1 / 2, 1].map((share) => INPUT_BYTES * share);
      const jobs = sizes.map((bytes) => {
        write(`${bytes}.md`, HEADING + make(bytes - 100));
        return job("dod", "list", `${bytes}.md`, "--json");
      });
      medians(jobs, 5).forEach((value, index) =>
        rows.push({ name: `dod list, ${sizes[index]! / 1024} KiB, ${shape}`, value, unit: "ms" })
      );
    }
    return rows;
  });
}
