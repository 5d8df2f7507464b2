// `npm run bench -- [part...] [size...]`: every part at its usual sizes, unless some are named.
import { dirname, join } from "../lib/host/path.ts";
import { buildArtifacts } from "../scripts/artifacts.ts";
import { installBacklog } from "./backlog.ts";
import { compare, type Runtimes, startUp } from "./compare.ts";
import { growth } from "./growth.ts";
import { printTable, type Row } from "./measure.ts";
import { waking } from "./waking.ts";

const { node, binary, bundle } = await buildArtifacts();
const runtimes: Runtimes = {
  Node: ["node", node],
  Deno: [Deno.execPath(), "run", "-A", "--no-config", "--no-npm", bundle],
  binary: [binary],
};
const given = Deno.args.map(Number).filter((size) => size > 0);
const sizes = (...usual: number[]): number[] => given.length > 0 ? given : usual;

/** Runs a part on the Node package and on the binary. */
const onBoth = (heading: string, measure: (idd: string[]) => Promise<Row[]>) => async (): Promise<void> => {
  const [onNode, onBinary] = [await measure(runtimes.Node), await measure(runtimes.binary)];
  printTable(
    heading,
    ["", "Node", "binary", ""],
    onNode.map(({ name, value, unit }, index) => [name, value, onBinary[index]?.value, unit]),
  );
};

const PARTS: Record<string, () => Promise<void>> = {
  start: () => startUp(runtimes),
  compare: async () =>
    compare(runtimes, await installBacklog(join(dirname(bundle), "backlog")), sizes(100, 1000, 10_000)),
  growth: () => growth(runtimes.Node, sizes(100, 1000, 10_000, 100_000)),
  waking: onBoth("Asking and waking, at 1,000 questions", waking),
};

const named = Deno.args.filter((word) => !(Number(word) > 0));
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  throw new Error(`There is no part ${unknown}; choose from ${Object.keys(PARTS).join(", ")}`);
}
for (const name of named.length > 0 ? named : Object.keys(PARTS)) await PARTS[name]!();
