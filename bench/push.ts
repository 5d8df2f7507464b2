// How soon a team server wakes an agent and shows its question, and what an idle clone asks of the remote.
import { host } from "../lib/host/mod.ts";
import { delay } from "../lib/host/signals.ts";
import { launchBrowser } from "../tests/support/browser.ts";
import { HttpRemote } from "../tests/support/http_remote.ts";
import { Sandbox, until } from "../tests/support/sandbox.ts";
import { accept } from "../tests/support/team.ts";
import { slowLink } from "./latency.ts";
import { inScratchFolder, percentile, type Row } from "./measure.ts";
import { Site } from "./site.ts";

const RUNS = 20;
const SETTLE_MS = 500;

/** The round trips to git's remote, which is then reached over HTTP, and to the team server. */
const NETWORKS = [
  { setting: "a local remote", toRemoteMs: 0, toServerMs: 0 },
  { setting: "100 ms to the remote", toRemoteMs: 100, toServerMs: 0 },
  { setting: "100 ms to both", toRemoteMs: 100, toServerMs: 100 },
];
type Network = typeof NETWORKS[number];

/** Runs idd without blocking, as this process is also the network and the remote. */
export async function run(box: Sandbox, command: readonly string[], cwd = "."): Promise<string> {
  const { code, stdout, stderr } = await box.at(cwd).spawn([...command]).result;
  if (code !== 0) throw new Error(`${command.join(" ")} exited ${code}: ${stderr}`);
  return stdout;
}

/** Starts a server for the remote, and has the site's clone adopt it. */
export async function startServer(
  box: Sandbox,
  idd: readonly string[],
  remote: string,
  flags: string[] = [],
) {
  await run(box, [...idd, "team", "add", remote, "--name", "shop"]);
  const running = box.spawn([...idd, "team", "serve", "--json", "--port", "0", ...flags]);
  await until(() => running.stdout.endsWith("\n") || running.ended);
  const adopt = () =>
    until(async () => JSON.parse(await run(box, [...idd, "setup", "--json"], "clone")).server?.adopted);
  return { running, adopt, url: JSON.parse(running.stdout).url as string };
}

async function wakingRows(box: Sandbox, idd: readonly string[], network: Network): Promise<Row[]> {
  const { setting, toRemoteMs, toServerMs } = network;
  const site = new Site(box.path, idd, 1000);
  const clone = box.at("clone");
  await using http = new HttpRemote(box.at("remote.git"));
  let serverPort = 0;
  using toRemote = slowLink(toRemoteMs, () => Number(new URL(http.url).port));
  using toServer = slowLink(toServerMs, () => serverPort);
  const remote = toRemoteMs > 0 ? `http://127.0.0.1:${toRemote.port}/shop.git` : site.remote;
  await clone.git("remote", "set-url", "origin", remote);
  const flags = toServerMs > 0 ? ["--public-url", `http://127.0.0.1:${toServer.port}`] : [];
  const { running, adopt, url } = await startServer(box, idd, remote, flags);
  serverPort = Number(/port (\d+)/.exec(running.stderr)![1]);
  await adopt();

  const invite = async () => JSON.parse(await run(box, [...idd, "team", "invite", "Ann", "--json"])).url;
  const ann = await accept(await invite(), url);
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(await invite());
  await page.getByRole("button").click();
  await page.locator(".row").first().waitFor();

  const toScreen: number[] = [];
  const toAgent: number[] = [];
  for (let count = 0; count < RUNS; count++) {
    const title = `Is push number ${count} quick?`;
    const shown = page.evaluate(`new Promise((resolve) => new MutationObserver(() => {
      if (document.querySelector(".list").textContent.includes(${JSON.stringify(title)})) resolve(Date.now());
    }).observe(document.body, { childList: true, subtree: true, characterData: true }))`);
    await delay(SETTLE_MS);
    const askedAt = Date.now();
    const agent = clone.spawn([
      ...idd,
      "ask",
      "--wait",
      "--title",
      title,
      "--option",
      "Yes",
      "--option",
      "No",
    ]);
    toScreen.push(Number(await shown) - askedAt);

    await until(() => clone.has(".git/idd/heartbeats/listener"));
    const { rows } = await ann.call("inbox");
    const { id } = rows.find((row: { title: string }) => row.title === title);
    await delay(SETTLE_MS);
    const submittedAt = Date.now();
    const submitting = ann.call("reply", { id, choice: "A", note: "" });
    if ((await agent.result).code !== 0) throw new Error(`The agent was not answered: ${agent.stderr}`);
    toAgent.push(Date.now() - submittedAt);
    await submitting;
  }
  return ([["Submit to the agent's exit", toAgent], ["the start of ask to the screen", toScreen]] as const)
    .flatMap(
      ([what, times]) => [
        { name: `${what}, ${setting}, median`, value: percentile(times, 0.5), unit: "ms" },
        { name: `${what}, ${setting}, p95`, value: percentile(times, 0.95), unit: "ms" },
      ],
    );
}

export function inSandbox<T>(work: (box: Sandbox) => Promise<T>): Promise<T> {
  return inScratchFolder(async (folder) => {
    await using box = new Sandbox(folder);
    return await work(box);
  });
}

export async function wakingByPush(idd: readonly string[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (const network of NETWORKS) rows.push(...await inSandbox((box) => wakingRows(box, idd, network)));
  return rows;
}

/** The HTTP requests of a clone whose agent waits. The rarest come every 20 minutes, so an hour shows them all. */
export async function idleRequests(idd: readonly string[]): Promise<Row[]> {
  const minutes = Number(host.env("IDD_BENCH_IDLE_MINUTES")) || 1;
  const count = (hasServer: boolean) =>
    inSandbox(async (box) => {
      const site = new Site(box.path, idd, 100);
      const clone = box.at("clone");
      await using http = new HttpRemote(box.at("remote.git"));
      await clone.git("remote", "set-url", "origin", http.url);
      if (hasServer) await (await startServer(box, idd, site.remote)).adopt();
      const agent = clone.spawn([...idd, "show", site.nextOpen(), "--wait"]);
      await delay(10_000);
      let value = 0;
      http.fault = () => void value++;
      await delay(minutes * 60_000);
      if (agent.ended) throw new Error(`The agent stopped waiting: ${agent.stderr}`);
      return {
        name: `in ${minutes} min, ${hasServer ? "with" : "without"} a team server`,
        value,
        unit: "requests",
      };
    });
  return await Promise.all([count(true), count(false)]);
}
