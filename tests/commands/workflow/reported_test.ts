import { assertEquals, assertObjectMatch, assertStringIncludes } from "@std/assert";
import { answerDocument, draft, sandbox } from "../../support/sandbox.ts";

const IN_CLAUDE = { env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s1" } };

Deno.test("an agent's reply is its own word, in the ledger too, until a person confirms it", async () => {
  await using box = sandbox();
  const { a, remote } = await box.team("a");
  const { id } = await a.json(["ask"], { stdin: draft() });
  await a.ok(["reply", id, "B", "--note", "Told so in chat"], IN_CLAUDE);
  assertEquals(JSON.parse(await remote.git("show", "idd-main:idd/_format.json")), { format: 3 });
  await a.ok(["decision", "add", "--from", id]);
  const reported = { kind: "decision", state: "unconfirmed", reportedBy: { tool: "Claude Code" } };
  assertObjectMatch((await a.json(["why"]))[0], { ...reported, note: "Told so in chat" });

  await a.ok(["reply", id, "B", "--note", "Told so in chat"]);
  assertObjectMatch((await a.json(["why"]))[0], { kind: "decision", state: "decided", by: "Tester" });

  const { consent } = (await a.idd(["may", "push", "--ask", "--json"])).json;
  for (
    const args of [["reply", id, "A", "--change"], ["reply", consent.question, "A"], [
      "answer",
      consent.question,
    ]]
  ) {
    const refused = await a.idd(args, { ...IN_CLAUDE, stdin: answerDocument() });
    assertEquals(refused.code, 2, args.join(" "));
    assertStringIncludes(refused.stderr, "in the viewer");
  }
});

Deno.test("only a model's shell makes a report, and `answer` in a plain folder never does", async () => {
  await using box = sandbox();
  const project = await box.project();
  const cases = [
    { env: { CODEX_THREAD_ID: "t", CODEX_TOOL_CALL_ID: "c" }, tool: "Codex" },
    { env: { GEMINI_CLI: "1" }, tool: "Gemini CLI" },
    { env: { OPENCODE: "1" }, tool: "OpenCode" },
    // A person's `!` command in Codex, an editor's terminal, and a session that someone has named.
    { env: { CODEX_THREAD_ID: "t", CLAUDECODE: "1", IDD_SESSION: "mine" }, tool: undefined },
  ];
  const asked = await project.json(["ask"], {
    stdin: ["0", "1", "2", "3", "4"].map((title) => draft(title)),
  });
  for (const [index, { env, tool }] of cases.entries()) {
    assertEquals((await project.json(["reply", asked[index].id, "A"], { env })).reportedBy?.tool, tool);
  }
  const answered = await project.json(["answer", asked[4].id], { ...IN_CLAUDE, stdin: answerDocument() });
  assertEquals(answered.reportedBy, undefined);
});
