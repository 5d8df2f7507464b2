// Reading a ledger of 10,000 decisions, against a floor: a Node script that parses the file and hashes every id.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { inScratchFolder, medians, type Row } from "./measure.ts";
import { SEARCH_WORDS } from "./records.ts";
import { Site } from "./site.ts";

const DECISIONS = 10_000;
const RUNS = 11;

/** An id is a digest of its record's content, as a question's is. */
const FLOOR = `const { hash } = require("node:crypto"), { readFileSync } = require("node:fs");
for (const { title, rationale, options } of JSON.parse(readFileSync(process.argv[2], "utf8")).decisions) {
  hash("sha256", JSON.stringify([title, rationale, options]));
}`;

export function decisions(idd: readonly string[]): Promise<Row[]> {
  return inScratchFolder((folder) => {
    const { cwd, data } = new Site(folder, idd, DECISIONS, "decisions");
    const floor = join(folder, "floor.cjs");
    host.writeFile(floor, FLOOR);
    const commands = [["decision", "list"], ["decision", "list", "--json"], ["search", ...SEARCH_WORDS]];
    const lines = [
      ["node", floor, join(data, "idd", "decisions.json")],
      ...commands.map((words) => [...idd, ...words]),
    ];
    const [least, ...times] = medians(lines.map((line) => ({ cwd, command: () => line })), RUNS);
    return [
      { name: "floor", value: least!, unit: "ms" },
      ...["decision list", "decision list --json", "search"].flatMap((name, index) => [
        { name, value: times[index]!, unit: "ms" },
        { name: `${name}, against the floor`, value: times[index]! / least!, unit: "times" },
      ]),
    ];
  });
}
