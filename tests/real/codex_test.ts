import { assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { until } from "../support/sandbox.ts";
import { codex } from "./support/clients.ts";
import {
  ask,
  askInShell,
  freshClone,
  reviewHooks,
  seenBy,
  testInteractive,
  testUnattended,
  wake,
} from "./support/scenarios.ts";
import { realSandbox } from "./support/session.ts";
import { sleep } from "./support/terminal.ts";

testUnattended(codex, async (session) => {
  await session.open();
  await reviewHooks(session);
  await session.terminal.close();
});
testInteractive(codex, reviewHooks);

Deno.test("Codex is woken though nobody has reviewed its hooks", async () => {
  await using box = realSandbox("codex");
  const { session } = await freshClone(box, codex);
  await session.during(async () => {
    await session.open();
    await reviewHooks(session, "skip");
    assertStringIncludes(await session.prompt("Build the form"), 'yield_time_ms": 3600000');
    const id = await ask(session, "Save when?");
    await session.endTurn();
    assertStringIncludes(await wake(session, id, "B"), "Save when? -> B: On Enter");
    await session.endTurn();
    await sleep(2500);
    assertEquals(session.model.waiting, undefined);
  });
});

Deno.test("in Codex's sandbox a command works or names the tool to use, and a question from it wakes Codex", async () => {
  await using box = realSandbox("codex");
  const { person, session, agents } = await freshClone(box, codex);
  await session.during(async () => {
    await session.open();
    await reviewHooks(session);
    await session.prompt("Build the form");
    assertMatch(await session.shell("touch .git/probe"), /Read-only file system/);
    const id = await askInShell(session, "Save when?");
    const open = await askInShell(session, "Colour?");
    await seenBy(person, open);
    await session.endTurn();
    await until(() => agents.list()[0]!.state === "idle", "the agent to be idle");
    assertStringIncludes(await wake(session, id, "B"), "Save when? -> B: On Enter");

    const commands = {
      [`inbox --take ${id}`]: "inbox",
      [`done ${id}`]: "done",
      [`withdraw ${open}`]: "withdraw",
      [`show ${open} --wait --timeout 1`]: "show",
      "decision add --title Cents": "decision_add",
      "inbox": "inbox",
      "list": "list",
      "search save": "search",
      ...Object.fromEntries(
        ["sync", "doctor", "setup", "think Hello", "may push --ask"].map((line) => [line, undefined]),
      ),
    };
    for (const [line, tool] of Object.entries(commands)) {
      const shown = await session.shell(`idd ${line}; echo "exit $?"`);
      assertNotMatch(shown, /ENOENT|EROFS|EACCES|EPERM|exit 70/, line);
      if (tool && !/exit [03]/.test(shown)) assertStringIncludes(shown, `MCP tool \`${tool}\``);
    }
  });
});

Deno.test("`codex exec` needs no reviewed hook, and setup survives `codex mcp add` and `remove`", async () => {
  await using box = realSandbox("codex");
  const { clone, session } = await freshClone(box, codex);
  const { env } = session;
  await session.during(async () => {
    await session.startUnattended("Build the form");
    const id = await ask(session, "Save when?");
    await clone.ok(["reply", id, "B"]);
    assertStringIncludes(await session.call("show", { id, wait: true }), "On Enter");
    await session.endTurn();
    await until(() => session.process!.ended, "the client's exit");

    const mcp = async (...args: string[]) =>
      (await clone.spawn(["codex", "mcp", ...args], { env }).result).stdout;
    await clone.ok(["setup", "--agent", "codex", "--user"]);
    await mcp("add", "notes", "--", "notes");
    await mcp("remove", "idd");
    await clone.ok(["setup", "--agent", "codex", "--user"]);
    assertMatch(box.read("home/.codex/config.toml"), /mcp_servers\.idd/);
    await clone.ok(["setup", "--undo", "--user"]);
    assertEquals(box.read("home/.codex/config.toml").match(/mcp_servers\.\w+|idd:\w+/g), [
      "mcp_servers.notes",
    ]);
  });
});
