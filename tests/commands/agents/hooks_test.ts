import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { draft, sandbox } from "../../support/sandbox.ts";

Deno.test("Claude Code hears of the inbox, and is held once for an answer to its own question", async () => {
  await using box = sandbox();
  const { ada, bo } = await box.team("ada", "bo");
  // Run from elsewhere: the input's folder is the one that counts.
  const hook = (event: string, input: object) =>
    box.ok(["agent-hook", event], { stdin: { session_id: "s-1", cwd: ada.path, ...input } });
  const { id } = await ada.json(["ask"], { stdin: draft(), env: { CLAUDE_CODE_SESSION_ID: "s-1" } });
  assertEquals(await hook("stop", {}), "");

  await bo.ok(["reply", id, "B"]);
  assertEquals(await hook("stop", { stop_hook_active: true }), "");
  const held = JSON.parse(await hook("stop", {}));
  assertEquals(held.decision, "block");
  assertStringIncludes(held.reason, "Save on click or on Enter? -> B: On Enter");
  assertEquals([await hook("stop", {}), await hook("stop", { session_id: "s-2" })], ["", ""]);

  const { hookSpecificOutput } = JSON.parse(await hook("start", { session_id: "s-3", source: "clear" }));
  assertEquals(hookSpecificOutput.hookEventName, "SessionStart");
  assertMatch(hookSpecificOutput.additionalContext, new RegExp(`${id.slice(0, 8)}[^]*session "s-3"`));
});

Deno.test("a hook that fails exits 0 and tells the agent nothing", async () => {
  await using box = sandbox();
  const broken = await box.project();
  broken.write("idd/questions.json", "{");
  const inputs = [[box, {}], [broken, { session_id: "s" }], [box, "{"], [box, Uint8Array.of(0xff)], [box, {
    cwd: 1,
  }]] as const;
  const results = await Promise.all(
    inputs.map(([folder, stdin]) => folder.idd(["agent-hook", "stop"], { stdin })),
  );
  assertEquals(results.map(({ code, stdout }) => [code, stdout]), inputs.map(() => [0, ""]));
  assertEquals(results.map(({ stderr }) => stderr !== ""), [false, true, true, true, true]);
  assertMatch(results[2]!.stderr, /^idd: stdin is not JSON/);
});
