// Agents that reach a team server with a token: what 200 of them cost while they wait, and how soon one hears its answer.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { join } from "../lib/host/path.ts";
import { delay } from "../lib/host/signals.ts";
import type { ItemDetail } from "../lib/server/protocol.ts";
import { Team } from "../lib/server/team/team.ts";
import { slowLink } from "./latency.ts";
import { inScratchFolder, percentile, printTable, type Row } from "./measure.ts";
import { generatedDraft } from "./records.ts";
import { fill, Person, RECORDS, Server } from "./team_scene.ts";

const AGENTS = 200;
const ANSWERS = 20;
const ROUND_TRIP_MS = 100;
/** For a minute after a change, the server fetches a repository every five seconds, whether or not agents wait. */
const SETTLE_MS = 65_000;
const IDLE_MS = 60_000;

interface WaitingAgent {
  client: Client;
  id: string;
  /** Resolves to the time at which the agent had its answer. */
  woken: Promise<number>;
}

async function askAndWait(url: string, token: string, number: number): Promise<WaitingAgent> {
  const client = new Client({ name: "claude-code", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("mcp", url), { requestInit }));
  const { title, body } = generatedDraft(RECORDS + number);
  const question = { title, body, options: ["Yes", "No"], branch: `task-${number}`, unlessDecided: false };
  const asked = await client.callTool({ name: "ask", arguments: question });
  const { id } = asked.structuredContent as { id: string };
  const options = { onprogress() {}, resetTimeoutOnProgress: true };
  const woken = client.callTool({ name: "show", arguments: { id, wait: true } }, options).then((result) => {
    const { state } = result.structuredContent as { state: string };
    if (state !== "answered") throw new Error(`A wait ended with ${JSON.stringify(result.content)}`);
    return performance.now();
  });
  // Most agents are never answered, and their calls break when the server is killed.
  woken.catch(() => {});
  return { client, id, woken };
}

async function measure(server: Server, team: Team, repository: string): Promise<Row[]> {
  using link = slowLink(ROUND_TRIP_MS, () => Number(new URL(server.url).port));
  const farUrl = `http://127.0.0.1:${link.port}/`;
  const { code } = await team.people.invite("Ada");
  const person = new Person(farUrl, (await team.people.redeem(code))!.key);
  const { secret } = await team.tokens.issue("cloud", team.repositories.named(repository).id, 1);

  const agents: WaitingAgent[] = [];
  for (let number = 0; number < AGENTS; number++) {
    // Only the agents that are timed need the slow link.
    agents.push(await askAndWait(number < ANSWERS ? farUrl : server.url, secret, number));
  }
  await delay(SETTLE_MS);
  for (const { id } of [agents[0]!, agents.at(-1)!]) {
    const { waiting } = await person.call<ItemDetail>(`item?id=${id}`);
    if (waiting?.length !== 1) throw new Error("An agent is not shown as waiting");
  }
  const secondsBefore = server.processorSeconds();
  await delay(IDLE_MS);
  const share = (server.processorSeconds() - secondsBefore) / (IDLE_MS / 1000);

  const times: number[] = [];
  for (const { id, woken } of agents.slice(0, ANSWERS)) {
    const submittedAt = performance.now();
    await person.call("reply", { id, choice: "A", note: "" });
    times.push(await woken - submittedAt);
    await delay(500);
  }
  const peak = server.peakMegabytes();
  await Promise.all(agents.map(({ client }) => client.close()));
  return [
    { name: "From Submit to the agent, median", value: percentile(times, 0.5), unit: "ms" },
    { name: "From Submit to the agent, p95", value: percentile(times, 0.95), unit: "ms" },
    { name: "Share of a core while they wait", value: 100 * share, unit: "%" },
    { name: "Peak memory", value: peak, unit: "MB" },
  ];
}

export function mcpAgents(idd: readonly string[]): Promise<void> {
  return inScratchFolder(async (folder) => {
    const { name } = fill(idd, folder, 0);
    const server = await new Server(idd, folder).started("0");
    try {
      const rows = await measure(server, new Team(join(folder, "data")), name);
      const heading = `${AGENTS} agents waiting over /mcp, ${ROUND_TRIP_MS} ms from the server`;
      printTable(heading, ["", "Node", ""], rows.map(({ name, value, unit }) => [name, value, unit]));
    } finally {
      await server.kill();
    }
  });
}
