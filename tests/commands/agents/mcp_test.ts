import { assert, assertEquals, assertMatch, assertRejects, assertStringIncludes } from "@std/assert";
import { newQuestion } from "../../../lib/model/records/questions.ts";
import { openClone } from "../../../lib/storage/clone.ts";
import { findRepository } from "../../../lib/storage/git/repository.ts";
import { leaveInOutbox } from "../../../lib/storage/branch/outbox.ts";
import { newOperation } from "../../../lib/storage/branch/queue.ts";
import { connect, QUESTION } from "../../support/mcp.ts";
import { addPlugin, commandSource, pluginSource, usePluginFolder } from "../../support/plugins.ts";
import { draft, sandbox, until } from "../../support/sandbox.ts";

Deno.test("an agent asks, hears still open, and gets the answer that another clone gives", async (t) => {
  await using box = sandbox();
  const { ada, bo } = await box.team("ada", "bo");
  const env = { IDD_MCP_WAIT_SECONDS: "0.3", IDD_POLL_SECONDS: "0.2" };
  await using agent = await connect(ada, { env });

  const asked = await agent.call("ask", { ...QUESTION, wait: true, timeout: 600 });
  const { id } = asked.value;
  assertEquals([asked.isError, asked.value.state, asked.value.published], [false, "open", true]);
  assertMatch(asked.text, new RegExp(`${id}[^]*Still open`));
  assertEquals([asked.value.next.includes("`show`"), "pending" in asked.value], [true, false]);
  assert(!asked.text.includes("waiting for an answer"));

  await bo.ok(["reply", id, "B", "--note", "エンターで"]);
  // No call waits here, so it is the server that fetches the answer.
  await until(async () => (await agent.call("show", { id })).value.state === "answered");

  await t.step("results equal --json, and an array is carried as `result`", async () => {
    const shown = await agent.call("show", { id });
    const { next, ...result } = shown.value;
    const printed = await ada.json(["show", id]);
    // A heartbeat may come between the two.
    result.agents[0].lastSeen = printed.agents[0].lastSeen;
    assertEquals([result, next.includes("`done`")], [printed, true]);
    assertStringIncludes(shown.text, "エンターで");
    assertEquals((await agent.call("list")).value, { result: await ada.json(["list"]) });
    assertEquals(
      (await agent.call("show", { id: "ffff" })).value,
      (await ada.idd(["show", "ffff", "--json"])).json,
    );
  });

  await t.step("the answer stays until done, and taking it needs no session from the model", async () => {
    const taken = await agent.call("inbox", { take: true });
    assertEquals([taken.value.id, taken.value.owner], [id, taken.value.askedBy.session]);
    assertEquals((await agent.call("done", { id })).value.published, true);
    const none = await agent.call("inbox", { take: true });
    assertEquals([none.isError, none.value.error.code], [false, "nothing-to-take"]);
  });

  await t.step("a question in a linked worktree's outbox is published with no call", async () => {
    await ada.git("worktree", "add", "--quiet", "../linked");
    const question = newQuestion(
      JSON.parse(await box.git("-C", "remote.git", "show", "idd-main:idd/page.json")).branchHash,
      draft("From a sandbox?"),
      new Date(),
    );
    const clone = openClone(findRepository(box.at("linked").path));
    leaveInOutbox(clone, "idd-main", newOperation({ kind: "ask", questions: [question] }));
    const published = () => box.git("-C", "remote.git", "show", "idd-main:idd/questions.json");
    await until(async () => (await published()).includes("From a sandbox?"));
  });
});

Deno.test("the tools, on the newest revision", async (t) => {
  await using box = sandbox();
  const project = await box.project();
  await using agent = await connect(project, { pin: "2026-07-28" });
  const { tools } = await agent.client.listTools();
  const tool = (name: string) => tools.find((tool) => tool.name === name)!;

  await t.step("are few, and none answers, installs or configures", async () => {
    const names = tools.map(({ name }) => name);
    for (const name of ["ask", "show", "list", "search", "inbox", "done", "withdraw", "guide"]) {
      assert(tool(name), name);
    }
    assertEquals(names.filter((name) => /^(reply|answer|setup|config|plugin|mcp|serve)/.test(name)), []);
    await assertRejects(() => agent.call("reply", { id: "abcd", key: "A" }), Error, "there is no tool reply");
    for (const { name, description } of tools) {
      assertMatch(name, /^[a-z_-]{1,64}$/);
      assert(description!.length < 2048, name);
    }
    assertMatch(agent.client.getInstructions()!, /^.{1,250}\n\n[^]{1,1790}$/);
    assert(JSON.stringify(tools).length <= 10_000, `${JSON.stringify(tools).length} bytes`);
  });

  await t.step("speak of members, not flags", () => {
    assertEquals(tool("ask").inputSchema.required, ["title"]);
    assert(!("questions" in tool("ask").inputSchema.properties!));
    assert(!/"pattern":"[^"]*(\(\?=|\\p\{)/.test(JSON.stringify(tools)), "a pattern is not portable");
    assert(!/--take|exits? 3/.test(JSON.stringify(tool("inbox"))));
    assertEquals(["search", "ask"].map((name) => tool(name).annotations!.readOnlyHint), [true, false]);
  });

  await t.step("take what models and their clients really send, and know the caller's thread", async () => {
    const empty = { replaces: "", session: "", cwd: "", branch: "", timeout: "", wait_for_previous: true };
    const { structuredContent: asked } = await agent.client.callTool({
      name: "ask",
      arguments: { ...QUESTION, ...empty, options: '["Yes", "No"]', wait: "false" },
      _meta: { threadId: "thread-1" },
    });
    assertEquals([asked.options.map(({ text }) => text).slice(0, 2), asked.askedBy.session], [
      ["Yes", "No"],
      "thread-1",
    ]);
    const { id } =
      (await agent.call("decision_add", { title: "Cents", rationale: "", options: '["Floats","Text"]' }))
        .value;
    assertMatch((await agent.call("decision_show", { id })).text, /Floats\n.*Text/);
  });

  await t.step("keep a list a list, unless the model would not hear that the wait is not over", async () => {
    await using claude = await connect(project, { pin: "2026-07-28", name: "claude-code" });
    assertEquals((await agent.call("inbox", { timeout: 0 })).value, []);
    assertEquals(Object.keys((await claude.call("inbox", { timeout: 0 })).value), ["next", "result"]);
  });

  await t.step("refuse bad input as a tool error that names the cause", async () => {
    const refusals = [
      ["ask", { ...QUESTION, options: ["Only one"] }, /options/],
      ["ask", { ...QUESTION, title: "Half \ud83d" }, /surrogate/],
      ["show", { id: "abcd", colour: 1 }, /colour/],
      ["inbox", { takeOver: true }, /`takeOver` needs/],
      ["list", { cwd: "nowhere" }, /nowhere is not a folder/],
      ["list", { cwd: 7 }, /cwd must be a string/],
      ["list", { cwd: box.path }, /hint: Run `idd setup`/],
    ] as const;
    for (const [name, input, cause] of refusals) {
      const { isError, text } = await agent.call(name, input);
      assertEquals(isError, true, text);
      assertMatch(text, cause);
    }
  });

  await t.step("list is whole, as on the command line, unless a limit is set", async () => {
    await project.ok(["ask"], { stdin: Array.from({ length: 34 }, (_, n) => draft(`Question ${n}?`)) });
    const whole = await project.json(["list"]);
    assertEquals([whole.length, (await agent.call("list")).value], [35, whole]);
    assertEquals((await agent.call("list", { limit: 2 })).value, whole.slice(-2));
    assertEquals((await agent.call("list", { state: "open", limit: null, cwd: null })).value, whole);
  });
});

Deno.test("an outside plugin's command carries its own hints, advice and line in the guide", async () => {
  await using box = sandbox();
  usePluginFolder(box);
  const members = `effect: "write", guide: "greets people.",
    mcp: { description: "Greet.", hidden: ["loud"], members: { name: "Whom" }, destructive: false },
    input: v.strictObject({ name: v.string(), loud: v.optional(v.boolean()) }),
    run: (input) => input, render: () => "Hello", advise: () => ({ next: "Wave too.", omit: ["name"] })`;
  await addPlugin(box, "greet", pluginSource(commandSource("greet", members)));
  await using agent = await connect(box, { name: "claude-code" });
  const tool = (await agent.client.listTools()).tools.find(({ name }) => name === "greet")!;
  const { name, loud } = tool.inputSchema.properties!;
  assertEquals([tool.description, name.description, loud, tool.annotations!.destructiveHint], [
    "Greet.",
    "Whom",
    undefined,
    false,
  ]);
  assertEquals((await agent.call("greet", { name: "Ada", loud: "true" })).value, {
    next: "Wave too.",
    loud: true,
  });
  assertStringIncludes(await box.ok(["guide"]), "- `idd greet` greets people.");
});

Deno.test("each call finds its branch anew, and a cancelled wait ends", async () => {
  await using box = sandbox();
  const main = await box.repository();
  // Started before there is anything to serve.
  await using agent = await connect(main);
  await main.ok(["setup", "--local"]);
  await main.git("worktree", "add", "--quiet", "-b", "fix", "../fix");
  await box.at("fix").ok(["setup", "--per-branch"]);
  const titlesOn = async (branch: string) =>
    (await main.json(["list", "--branch", branch])).map(({ title }) => title).sort();

  await agent.call("ask", { ...QUESTION, title: "There?", cwd: box.at("fix").path });
  await agent.call("ask", { ...QUESTION, title: "Named?", branch: "fix" });
  const { id } = (await agent.call("ask", { ...QUESTION, title: "Here?" })).value;
  assertEquals([await titlesOn("main"), await titlesOn("fix")], [["Here?"], ["Named?", "There?"]]);

  const cancel = new AbortController();
  const waiting = agent.call("show", { id, wait: true }, { signal: cancel.signal });
  const waiters = async () => (await main.json(["show", id])).waiting.length;
  await until(waiters);
  cancel.abort();
  await assertRejects(() => waiting);
  await until(async () => await waiters() === 0, "the wait's end", 30_000);

  await box.git("-C", "fix", "switch", "--quiet", "--detach");
  await main.git("switch", "--quiet", "fix");
  assertEquals((await agent.call("list")).value.result.length, 2);
});

Deno.test("in a bare clone with worktrees, a question records the worktree's branch", async () => {
  await using box = sandbox();
  const bare = await box.remote();
  await bare.git("worktree", "add", "--quiet", "../main", "main");
  await bare.git("worktree", "add", "--quiet", "-b", "fix", "../fix");
  await box.at("main").ok(["setup", "--local"]);
  await using agent = await connect(box.at("main"));
  const { value } = await agent.call("ask", { ...QUESTION, cwd: "../fix" });
  assertEquals((await box.at("main").json(["show", value.id])).askedBy.branch, "fix");
});

Deno.test("on the wire", async () => {
  await using box = sandbox();
  const project = await box.project();
  const server = project.start(["mcp", "--json"], { interactive: true });
  const encode = (text: string) => new TextEncoder().encode(text);
  const request = (id: number, method: string, params: object) =>
    `${JSON.stringify({ method, params, jsonrpc: "2.0", id })}\r\n`;
  const call = (id: number, name: string, input: object) =>
    request(id, "tools/call", { name, arguments: input });
  const question = { ...QUESTION, title: "保存しますか 저장 👩‍💻" };

  const clientInfo = { name: "test", version: "1" };
  await server.write(
    `\ufeff${request(1, "initialize", { protocolVersion: "2024-11-05", capabilities: {}, clientInfo })}\n`,
  );
  await until(() => server.stdout);
  for (const byte of encode(call(2, "ask", question))) await server.write(Uint8Array.of(byte));
  await server.write(call(3, "show", { id: "x".repeat(1 << 20) }));
  await server.write(encode(call(4, "search", { words: ["~"] })).map((byte) => byte === 0x7e ? 0xff : byte));
  await server.write('not json\n{"id":5}\n');
  await server.write(call(6, "inbox", { wait: true }) + call(7, "guide", {}).trim());
  await server.closeStdin();

  const { code, stdout } = await server.result;
  const responses = new Map(
    stdout.trimEnd().split("\n").map((line) => JSON.parse(line)).map((all) => [all.id, all]),
  );
  assertEquals(code, 0);
  assertEquals(responses.get(1).result.protocolVersion, "2024-11-05");
  const again = await project.json(["ask"], { stdin: question });
  assertEquals([again.id, again.created], [responses.get(2).result.structuredContent.id, false]);
  assertMatch(responses.get(3).error.message, /limit of 1 MiB/);
  assertMatch(responses.get(4).error.message, /not UTF-8/);
  assertEquals([responses.get(null).error.code, responses.get(5).error.code], [-32700, -32600]);
  assertEquals(responses.get(6).result.structuredContent.error.code, "interrupted");
  assertStringIncludes(responses.get(7).result.content[0].text, "# Working with idd");
});
