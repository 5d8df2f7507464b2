// `npm run bench -- [part...] [size...] [path]`: every part at its usual sizes, unless some are named.
// `memory` also takes the path of a git repository to run in, and `recall` that of a set of questions.
import { dirname, join } from "../lib/host/path.ts";
import { buildArtifacts, V8_FLAGS } from "../scripts/artifacts.ts";
import { installBacklog } from "./backlog.ts";
import { compare, type Runtimes, startUp } from "./compare.ts";
import { cloud } from "./cloud.ts";
import { cycle } from "./cycle.ts";
import { decisions } from "./decisions.ts";
import { benchDiscuss } from "./discuss.ts";
import { growth } from "./growth.ts";
import { history } from "./history.ts";
import { measureHooks } from "./hooks.ts";
import { benchIdeate } from "./ideate.ts";
import { mcpReads } from "./mcp.ts";
import { mcpAgents } from "./mcp_agents.ts";
import { printTable, type Row } from "./measure.ts";
import { memoryRecall, memorySpeed } from "./memory.ts";
import { benchPlugins } from "./plugins.ts";
import { idleRequests, wakingByPush } from "./push.ts";
import { silence } from "./silence.ts";
import { teamIdle, teamLoad } from "./team.ts";
import { overviewRows, viewerAtSize, viewerRows } from "./viewer.ts";
import { waking } from "./waking.ts";

const { node, binary, bundle } = await buildArtifacts();
const runtimes: Runtimes = {
  Node: ["node", node],
  Deno: [Deno.execPath(), "run", "-A", "--no-config", "--no-npm", "--no-code-cache", V8_FLAGS, bundle],
  binary: [binary],
};
const given = Deno.args.map(Number).filter((size) => size > 0);
const sizes = (...usual: number[]): number[] => given.length > 0 ? given : usual;

const path = Deno.args.find((word) => word.includes("/"));

const backlog = (): Promise<string> => installBacklog(join(dirname(binary), "backlog"));

/** Runs a part on the Node package and on the binary. */
const onBoth = (heading: string, measure: (idd: string[]) => Promise<Row[]>) => async (): Promise<void> => {
  const onNode = await measure(runtimes.Node);
  const onBinary = await measure(runtimes.binary);
  printTable(
    heading,
    ["", "Node", "binary", ""],
    onNode.map(({ name, value, unit }, index) => [name, value, onBinary[index]?.value, unit]),
  );
};

const atEachSize =
  (heading: string, measure: (idd: string[], size: number) => Promise<Row[]>) => async (): Promise<void> => {
    for (const size of sizes(1000, 10_000, 100_000)) {
      await onBoth(`${heading}, at ${size.toLocaleString("en")} questions`, (idd) => measure(idd, size))();
    }
  };

const PARTS: Record<string, () => Promise<void>> = {
  start: () => startUp(runtimes),
  compare: async () => compare(runtimes, await backlog(), sizes(100, 1000, 10_000), () => 50),
  "compare-open": async () => compare(runtimes, await backlog(), sizes(1000, 10_000), (size) => size / 2),
  cycle: () => cycle(runtimes.Node, sizes(100, 10_000, 100_000)),
  history: () => history(runtimes.Node, sizes(500, 1000, 2000)),
  growth: () => growth(runtimes.Node, sizes(100, 1000, 10_000, 100_000)),
  waking: onBoth("Asking and waking, at 1,000 questions", waking),
  silence: onBoth("A silent remote", silence),
  push: onBoth("Waking through a team server, at 1,000 questions", wakingByPush),
  cloud: () => cloud(runtimes.Node),
  idle: onBoth("What a waiting clone asks of the remote", idleRequests),
  hooks: onBoth("The merge hook", measureHooks),
  viewer: onBoth("The viewer", viewerRows),
  "viewer-growth": atEachSize("The viewer", viewerAtSize),
  overview: onBoth("The Overview, at 10,000 questions", overviewRows),
  team: () => teamLoad(runtimes.Node),
  "team-idle": () => teamIdle(runtimes.Node),
  "mcp-agents": () => mcpAgents(runtimes.Node),
  mcp: atEachSize("MCP", mcpReads),
  plugins: onBoth("Outside plugins", benchPlugins),
  decisions: onBoth("A ledger of 10,000 decisions", decisions),
  recall: () => Promise.resolve(memoryRecall(path)),
  memory: () => memorySpeed(runtimes.Node, sizes(10_000)[0]!, path),
  dod: onBoth("Definition of Done", benchDiscuss),
  ideate: onBoth("Recording a verdict", benchIdeate),
};

const named = Deno.args.filter((word) => !(Number(word) > 0) && word !== path);
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  throw new Error(`There is no part ${unknown}; choose from ${Object.keys(PARTS).join(", ")}`);
}
for (const name of named.length > 0 ? named : Object.keys(PARTS)) await PARTS[name]!();
