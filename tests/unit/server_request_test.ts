// Where a checkout sends its token, and what it says when the answer is not a team server's.
import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { withOwnSessionNames } from "../../lib/server/team/agents/branch_updates.ts";
import { requestBytes } from "../../lib/storage/server/request.ts";
import { serverAccess } from "../../lib/storage/server/variables.ts";
import { host } from "../../lib/host/mod.ts";

const TOKEN = `idd_agent_${"0".repeat(64)}`;

/** The process's own variables are left alone, since other tests run beside these. */
function withVariables(variables: Record<string, string>) {
  const { env } = host;
  host.env = (name) => variables[name];
  return { [Symbol.dispose]: () => void (host.env = env) };
}

Deno.test("IDD_URL is taken as people paste it, unless the token would be at risk", () => {
  const addressOf = (IDD_URL: string, IDD_TOKEN = ` ${TOKEN}\r\n`) => {
    using _ = withVariables({ IDD_URL, IDD_TOKEN });
    return serverAccess().address;
  };
  for (const given of ["https://idd.test/team", " HTTPS://IDD.test/team/\n", "https://idd.test/team/mcp"]) {
    assertEquals(addressOf(given), "https://idd.test/team/");
  }
  assertEquals(addressOf("http://localhost:7311"), "http://localhost:7311/");
  assertThrows(() => addressOf("http://idd.test"), Error, "in the clear");
  assertThrows(() => addressOf("idd.test"), Error, "must be an address");
  assertThrows(() => addressOf("https://ann:secret@idd.test"), Error, "no query, fragment or password");
  assertThrows(() => addressOf("https://idd.test", ""), Error, "IDD_TOKEN is not");
  assertThrows(() => addressOf("https://idd.test", "${IDD_TOKEN}"), Error, "form of a token");
});

Deno.test("the token follows no redirect, and no message repeats it", async () => {
  const paths: string[] = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { pathname } = new URL(request.url);
    paths.push(pathname);
    if (pathname === "/agent/moved") return Response.redirect(new URL("/elsewhere", request.url), 307);
    const error = { code: "refused", message: `bad ${request.headers.get("authorization")}` };
    return Response.json({ error }, { status: 400 });
  });
  using _ = withVariables({ IDD_URL: `http://127.0.0.1:${server.addr.port}`, IDD_TOKEN: TOKEN });
  const task = { signal: new AbortController().signal, progress() {} };
  const send = (path: string) => requestBytes({ remote: "server" }, task, path);
  await assertRejects(() => send("moved"), Error, "redirects elsewhere");
  await assertRejects(() => send("echo"), Error, "bad Bearer …");
  assertEquals(paths, ["/agent/moved", "/agent/echo"]);
});

Deno.test("a checkout sees its token's sessions under their own names, and all else as it is", () => {
  const seen = (file: string, json: object) =>
    JSON.parse(withOwnSessionNames(`idd/${file}.json`, JSON.stringify(json), "ci"));
  const activity = (own: string) => ({
    id: {
      askedBy: { session: own, clientSession: "ci2:dev" },
      waiting: { [own]: "then" },
      comments: [{ text: "ci:dev", by: { session: own } }],
    },
  });
  assertEquals(seen("activity", activity("ci:dev")), activity("dev"));
  assertEquals(seen("status", { "ci:dev": 1, "other:dev": 2 }), { "dev": 1, "other:dev": 2 });
  assertEquals(seen("claims", { key: { sessionId: "ci:dev" } }), { key: { sessionId: "dev" } });
  assertEquals(seen("decisions", { session: "ci:dev" }), { session: "ci:dev" });
});
