// Reads over MCP, timed at the official client: from sending a call to having its checked result.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ENVIRONMENT, inScratchFolder, percentile, type Row } from "./measure.ts";
import { Site } from "./site.ts";

const WARM_UPS = 3;

/** `idd` is the command line that starts it. Each row is a median. */
export function mcpReads(idd: readonly string[], questions = 1000): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const site = new Site(folder, idd, questions);
    const pick = (run: number) => site.questions[(run * 7) % questions]!;
    const client = new Client({ name: "bench", version: "1" });
    const started = performance.now();
    const [command, ...args] = [...idd, "mcp"];
    await client.connect(
      new StdioClientTransport({ command: command!, args, cwd: site.cwd, env: ENVIRONMENT }),
    );
    try {
      await client.listTools();
      const rows: Row[] = [{
        name: "MCP start and list tools (one run)",
        value: performance.now() - started,
        unit: "ms",
      }];
      const reads = {
        show: (run: number) => ({ id: pick(run).id.slice(0, 12) }),
        // A whole list of more is too large for one message.
        ...questions <= 10_000 && { "list, all": () => ({}) },
        "list, the newest 30": () => ({ limit: 30 }),
        search: (run: number) => ({ words: pick(run).title.split(" ").slice(0, 3) }),
      };
      for (const [name, inputOf] of Object.entries(reads)) {
        const times: number[] = [];
        for (let run = 0; run < WARM_UPS + Math.max(100_000 / questions, 5); run++) {
          const input = inputOf(run);
          const sent = performance.now();
          const { isError, content } = await client.callTool({ name: name.split(",")[0]!, arguments: input });
          if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
          if (run >= WARM_UPS) times.push(performance.now() - sent);
        }
        rows.push({ name: name, value: percentile(times, 0.5), unit: "ms" });
      }
      return rows;
    } finally {
      await client.close();
    }
  });
}
