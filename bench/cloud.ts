// A sandbox that reaches a team server with a token: what its first question costs, and how soon an answer reaches it.
import { delay } from "../lib/host/signals.ts";
import { type Sandbox, until } from "../tests/support/sandbox.ts";
import { accept } from "../tests/support/team.ts";
import { slowLink } from "./latency.ts";
import { percentile, printTable } from "./measure.ts";
import { inSandbox, run, startServer } from "./push.ts";
import { Site } from "./site.ts";

const SIZES = [100, 10_000];
const FIRST_ASKS = 5;
const WAKINGS = 20;
const ROUND_TRIP_MS = 100;
const SETTLE_MS = 500;

function askArguments(title: string): string[] {
  return ["ask", "--json", "--title", title, "--option", "Yes", "--option", "No"];
}

/** Returns the milliseconds of each first question and of each waking, for a questionnaire of this size. */
async function measure(box: Sandbox, idd: readonly string[], size: number) {
  const site = new Site(box.path, idd, size);
  const { url } = await startServer(box, idd, site.remote);
  using link = slowLink(ROUND_TRIP_MS, () => Number(new URL(url).port));
  const { token } = JSON.parse(
    await run(box, [...idd, "team", "token", "cloud", "--repo", "shop", "--json"]),
  );
  const env = { IDD_URL: `http://127.0.0.1:${link.port}/`, IDD_TOKEN: token };
  const ann = await accept(JSON.parse(await run(box, [...idd, "team", "invite", "Ann", "--json"])).url, url);
  await ann.call("inbox");

  const firstAsks: number[] = [];
  for (let count = 0; count < FIRST_ASKS; count++) {
    const checkout = await box.repository(`sandbox-${count}`);
    const startedAt = Date.now();
    const { code, stderr } = await checkout.spawn([...idd, ...askArguments(`First ${count}?`)], { env })
      .result;
    if (code !== 0) throw new Error(`The first question failed: ${stderr}`);
    firstAsks.push(Date.now() - startedAt);
  }

  const checkout = box.at("sandbox-0");
  const wakings: number[] = [];
  for (let count = 0; count < WAKINGS; count++) {
    const agent = checkout.spawn([...idd, ...askArguments(`Quick ${count}?`), "--wait"], { env });
    const id = await until(() => /\?id=(\w+)/.exec(agent.stderr)?.[1]);
    const item = await until(async () => (await ann.call(`item?id=${id}`)).id);
    await delay(SETTLE_MS);
    const submittedAt = Date.now();
    const submitting = ann.call("reply", { id: item, choice: "A", note: "" });
    if ((await agent.result).code !== 0) throw new Error(`The agent was not answered: ${agent.stderr}`);
    wakings.push(Date.now() - submittedAt);
    await submitting;
  }
  return { firstAsks, wakings };
}

export async function cloud(idd: readonly string[]): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const size of SIZES) {
    const { firstAsks, wakings } = await inSandbox((box) => measure(box, idd, size));
    const times = [percentile(firstAsks, 0.5), percentile(wakings, 0.5), percentile(wakings, 0.95)];
    rows.push([size.toLocaleString("en"), ...times]);
  }
  printTable(
    `Milliseconds in a sandbox with a token, ${ROUND_TRIP_MS} ms from its team server`,
    ["Questions", "First ask, median", "Submit to exit, median", "Submit to exit, p95"],
    rows,
  );
}
