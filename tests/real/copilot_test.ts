import { assertEquals, assertNotMatch, assertStringIncludes } from "@std/assert";
import { until } from "../support/sandbox.ts";
import { copilot } from "./support/clients.ts";
import { ask, freshClone, seenBy, testInteractive, testUnattended } from "./support/scenarios.ts";
import { realSandbox } from "./support/session.ts";

testUnattended(copilot);
testInteractive(copilot);

Deno.test("with only Claude Code's files, Copilot CLI can ask, and those hooks do not hold it up", async () => {
  await using box = realSandbox("copilot");
  const { person, clone, session } = await freshClone(box, copilot);
  await clone.ok(["setup", "--undo"]);
  await clone.ok(["setup", "--agent", "claude"]);
  await session.during(async () => {
    assertNotMatch(await session.startUnattended("Build the form"), /idd inbox/);
    const id = await ask(session, "Save when?");
    assertEquals((await seenBy(person, id)).askedBy.tool, copilot.title);
    // The question is open, so Claude Code's waking hook would now wait for its answer.
    await session.endTurn();
    await until(() => session.process!.ended, "the client's exit");
  });
});

Deno.test("with the user's own files beside Claude Code's, Copilot CLI hears from one set of hooks", async () => {
  await using box = realSandbox("copilot");
  const { clone, session, agents } = await freshClone(box, copilot);
  await clone.ok(["setup", "--undo"]);
  await clone.ok(["setup", "--agent", "claude"]);
  await clone.ok(["setup", "--agent", "copilot", "--user"]);
  clone.write(".mcp.json", { mcpServers: {} });
  await session.during(async () => {
    const shown = await session.startUnattended("Build the form");
    assertEquals(shown.match(/The idd inbox/g), ["The idd inbox"]);
    await clone.ok(["reply", await ask(session, "Save when?"), "B"]);
    await session.endTurn();
    assertStringIncludes(await session.shown(), "Save when? -> B");
    await session.endTurn();
    await until(() => session.process!.ended, "the client's exit");
    assertEquals(agents.list().map(({ tool }) => tool), [copilot.title]);
  });
});
