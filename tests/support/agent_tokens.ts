// An agent that reaches a team server over MCP, with a token.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

/** The official client, connected. With `isModern` it speaks the revision that has no handshake and no sessions. */
export async function connectAgent(url: string, token: string, { name = "opencode", isModern = false } = {}) {
  const versionNegotiation = isModern ? { mode: { pin: "2026-07-28" } } : undefined;
  const client = new Client({ name, version: "1" }, { versionNegotiation });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const transport = new StreamableHTTPClientTransport(new URL("mcp", url), { requestInit });
  await client.connect(transport);
  return {
    client,
    transport,
    /** Gives the structured result. A list comes under `result`. */
    async call(tool: string, input: object = {}, options: object = {}) {
      const { structuredContent } = await client.callTool({ name: tool, arguments: { ...input } }, options);
      // deno-lint-ignore no-explicit-any
      return (Array.isArray(structuredContent) ? { result: structuredContent } : structuredContent) as any;
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
