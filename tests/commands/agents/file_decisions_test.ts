import { assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { draft, sandbox } from "../../support/sandbox.ts";

const titlesIn = (text = "") => text.match(/\w+\?(?= ->)/g) ?? [];

Deno.test("a session is shown a file's decisions as it reads, edits or ends its turn, once", async (test) => {
  await using box = sandbox();
  const clone = await box.repository();
  for (const name of ["cart.ts", "tax.ts", "own.ts"]) clone.write(name, "");
  await clone.commitAll();
  await clone.ok(["setup", "--local"]);
  const about = (path, title) => ({ ...draft(title), paths: [path] });
  const cartQuestions = ["One?", "Two?", "Three?", "Four?"].map((title) => about("cart.ts", title));
  const [tax] = await clone.json(["ask"], { stdin: [about("tax.ts", "Tax?"), ...cartQuestions] });
  await clone.ok(["ask", "--session", "s"], { stdin: about("own.ts", "Own?") });
  await clone.ok(["reply", tax.id, "B"]);
  await clone.ok(["think", "--standing", "Release freeze"]);
  const told = async (event, input = {}, client = "claude") => {
    const stdin = { session_id: "s", tool_name: "Tool", ...input };
    const { hookSpecificOutput } = await clone.json(["agent-hook", event, "--client", client], { stdin });
    assertEquals(hookSpecificOutput?.permissionDecision, undefined);
    return hookSpecificOutput?.additionalContext;
  };
  const file = (file_path) => ({ tool_input: { file_path } });

  await test.step("three at most, and neither the rest nor its own at the next step", async () => {
    assertStringIncludes(await told("prompt"), "Release freeze");
    const read = await told("read", file("cart.ts"));
    assertEquals(titlesIn(read).length, 3);
    assertStringIncludes(read, "1 more");
    assertEquals(await told("edit", file("cart.ts")), undefined);
    assertEquals(await told("read", file("own.ts")), undefined);
  });

  await test.step("a change through the shell keeps the turn going once", async () => {
    for (const name of ["cart.ts", "tax.ts"]) clone.write(name, "changed");
    assertEquals(titlesIn(await told("stop")), ["Tax?"]);
    await clone.ok(["reply", tax.id, "A", "--change"]);
    assertEquals(await told("stop"), undefined);
    assertStringIncludes(await told("edit", file("tax.ts")), "Tax? -> On click");
  });

  await test.step("after a compaction everything is shown again, with its own questions", async () => {
    assertMatch(await told("start", { source: "compact" }), /Release freeze.*nobody has answered.*Own\?/s);
    assertEquals(titlesIn(await told("read", { tool_input: { command: "cat tax.ts own.ts" } })).length, 2);
  });

  await test.step("Gemini CLI is told only by the hooks whose text it passes on", async () => {
    await told("end");
    const gemini = (event, input) => told(event, { session_id: "cleared", ...input }, "gemini");
    assertEquals(await gemini("start", { source: "clear" }), undefined);
    assertMatch(await gemini("prompt"), /Release freeze.*Own\?/s);
    assertEquals(await gemini("edit", { ...file("tax.ts"), hook_event_name: "BeforeTool" }), undefined);
    const edit = await gemini("edit", { ...file("tax.ts"), hook_event_name: "AfterTool" });
    assertEquals(titlesIn(edit), ["Tax?"]);
    assertNotMatch(edit, /Release freeze/);
  });
});
