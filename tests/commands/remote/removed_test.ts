import { assertEquals, assertNotMatch } from "@std/assert";
import { FAST_POLL, setHook } from "../../support/remotes.ts";
import { draft, sandbox } from "../../support/sandbox.ts";
import { accept, serveTeam, TEAM_DATA } from "../../support/team.ts";

Deno.test("a server outlives a copy that is removed while its remote is talking", async () => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  const operator = box.folder("operator");
  const { id } = await agent.json(["ask"], { stdin: draft() });
  await operator.ok(["team", "add", "../remote.git"]);
  const server = await serveTeam(operator, ["--port", "0"], { env: FAST_POLL });
  const ada = await accept(await server.invite("Ada"), server.url);
  const data = box.at(TEAM_DATA).path;
  setHook(remote, "pre-receive", `mv '${data}/repositories' '${data}/removed'; echo Talking; exit 1`);
  await ada.call("reply", { id, choice: "A", note: "" });
  assertEquals(await (await fetch(`${server.url}healthz`)).text(), "ok\n");
  assertNotMatch((await server.stop()).stderr, /a bug/);
});
