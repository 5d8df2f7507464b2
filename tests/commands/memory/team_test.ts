import { assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox } from "../../support/sandbox.ts";
import { serveTeam } from "../../support/team.ts";

Deno.test("a person with no clone ratifies a decision in their own name, and a pull request's job reports it", async () => {
  await using box = sandbox();
  const { remote, a } = await box.team("a");
  await a.git("switch", "--quiet", "-c", "fix");
  await a.git("push", "--quiet", "origin", "fix");
  const { id } = await a.json(["decision", "add", "--title", "Keep prices in cents", "--path", "src"]);
  await box.ok(["team", "add", remote.path, "--name", "shop/web"]);
  const server = await serveTeam(box);
  const ruling = { id: `decision:${id}`, choice: "A", note: "" };
  const reader = await server.admit("Bo", "--read-only");
  const ada = await server.admit("Ada");

  assertEquals((await ada.call("inbox?search=why:src/cart.ts")).rows.map((row) => row.id), [ruling.id]);
  assertEquals((await reader.call("rule", ruling)).error.code, "forbidden");
  const ruled = await ada.call("rule", ruling);
  assertEquals(ruled.accepted, true, JSON.stringify(ruled));
  assertStringIncludes((await ada.call("rule", { ...ruling, choice: "B" })).error.message, "not open");

  await box.git("clone", "--quiet", "--depth=1", "--branch=fix", `file://${remote.path}`, "job");
  const job = box.at("job");
  await job.git("switch", "--quiet", "--detach");
  await job.ok(["setup"]);
  assertStringIncludes(
    await job.ok(["list", "--markdown", "--asked-on", "fix"]),
    "| an agent, ratified by Ada |",
  );
  assertEquals(await job.json(["inbox"]), []);
});
