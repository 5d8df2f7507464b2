import { assertEquals, assertNotEquals, assertStringIncludes } from "@std/assert";
import { until } from "../support/sandbox.ts";
import { claude } from "./support/clients.ts";
import { ask, freshClone, loadTools, testInteractive, testUnattended, wake } from "./support/scenarios.ts";
import { realSandbox } from "./support/session.ts";

testUnattended(claude);
testInteractive(claude, async ({ folder, terminal }) => {
  if (folder.has(".mcp.json")) return;
  // From a subfolder it finds the project's server, but not the setting that approves it.
  await terminal.shows(/New MCP server found/);
  await terminal.choose(/❯ Use this MCP server/, "Up");
});

Deno.test("Claude Code keeps one name after /clear, and is woken after it is resumed", async () => {
  await using box = realSandbox("claude");
  const { clone, session, agents } = await freshClone(box, claude);
  const { terminal } = session;
  await session.during(async () => {
    await session.open();
    await session.prompt("Build the form");
    await session.endTurn("Before the clearing");
    await terminal.shows(/Before the clearing/);
    const before = agents.list()[0]!.session;
    await terminal.submit("/clear");
    await until(() => agents.get(before)!.state === "gone" && agents.list().length === 2, "the new session");

    await session.prompt("Build the page");
    await loadTools(session);
    const id = await ask(session, "Save when?");
    const name = (await clone.json(["show", id])).askedBy.session;
    assertNotEquals(name, before);
    assertStringIncludes(await session.shell("echo $CLAUDE_CODE_SESSION_ID"), name);
    await session.endTurn();
    await until(() => agents.get(name)!.state === "idle", "the agent to be idle");
    await terminal.submit("/exit");
    await until(async () => await terminal.pid() === undefined, "the client's exit");
    assertEquals(agents.get(name)!.state, "gone");

    await terminal.start(["claude", ...claude.interactive, "--resume", name]);
    await until(() => agents.get(name)!.state === "idle", "the resumed session");
    assertStringIncludes(await wake(session, id, "B"), "Save when? -> B: On Enter");
  });
});
