// `npm run soak -- [seed] [operations]`: the long run of tests/soak.
import { buildArtifacts } from "./artifacts.ts";

const [seed = 1, operations = 5000] = Deno.args.map(Number);
Deno.env.set("IDD_NODE_BIN", (await buildArtifacts()).node);
// The test is loaded only now, because the tests' support code reads that variable.
const { soak } = await import(new URL("../tests/soak/soak.ts", import.meta.url).href);
const started = Date.now();
const { tally, ...kept } = await soak({ seed, clones: 8, agents: 32, operations, faultMs: 6000 });
console.table(Object.fromEntries(Object.entries(tally).sort()));
console.log(
  `Seed ${seed}, ${operations} operations, ${Math.round((Date.now() - started) / 1000)} s: nothing lost.`,
  kept,
);
