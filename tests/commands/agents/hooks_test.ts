import { assert, assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { Agents } from "../../../lib/presence/agents.ts";
import { png } from "../../support/images.ts";
import { connect, QUESTION } from "../../support/mcp.ts";
import { draft, type Folder, sandbox, until } from "../../support/sandbox.ts";

/** Runs from elsewhere: the input's folder is the one that counts. */
function hooksOf(folder: Folder, session_id: string, ...flags: string[]) {
  const start = (event: string, input = {}, env = {}) =>
    folder.sandbox.start(["agent-hook", event, ...flags], {
      stdin: { session_id, cwd: folder.path, ...input },
      env,
    });
  const reply = async (event: string, input = {}) =>
    JSON.parse((await start(event, input).result).stdout || "{}");
  const told = async (event: string) => (await reply(event)).hookSpecificOutput?.additionalContext;
  return { start, reply, told };
}

const asClaude = (session: string, more = {}) => ({ env: { CLAUDE_CODE_SESSION_ID: session, ...more } });

Deno.test("each outcome of its own questions keeps an agent going once, whatever it calls itself", async () => {
  await using box = sandbox();
  const { ada, bo } = await box.team("ada", "bo");
  const { told, reply } = hooksOf(ada, "s-1");
  const named = asClaude("s-1", { IDD_SESSION: "mine" });
  const [first, second, third] = await ada.json(["ask"], {
    stdin: ["Save?", "Load?", "Sort?"].map(draft),
    ...named,
  });
  assertEquals(await told("stop"), undefined);

  await bo.ok(["reply", first.id, "B"]);
  assertEquals(await hooksOf(ada, "s-2").told("stop"), undefined);
  assertStringIncludes(await told("stop"), "Save? -> B: On Enter");
  await bo.ok(["reply", second.id, "A"]);
  const again = await reply("stop", { stop_hook_active: true });
  assertEquals(Object.keys(again), ["hookSpecificOutput"]);
  assertEquals(again.hookSpecificOutput.additionalContext.match(/\w+\? ->/g), ["Load? ->"]);
  await bo.ok(["withdraw", third.id, "--note", "Not this year"]);
  assertStringIncludes(await hooksOf(ada, "s-1", "--client", "gemini").told("prompt"), "Not this year");
  assertEquals(await told("stop"), undefined);

  await ada.ok(["inbox", "--take", first.id], named);
  await ada.ok(["done", first.id], asClaude("s-1"));
  await ada.ok(["reply", first.id, "A", "--change"]);
  assertStringIncludes(await told("stop"), "corrected answer: Save? -> A");
});

Deno.test("Claude Code's hooks neither wait nor use up news when Copilot CLI or Cursor runs them", async () => {
  await using box = sandbox();
  const project = await box.repository();
  await project.ok(["setup", "--local"]);
  const { id } = await project.json(["ask"], { stdin: draft("Save?"), ...asClaude("s-1") });
  const { start, told } = hooksOf(project, "s-1");
  const inCopilot = await start("wake", {}, { COPILOT_PROJECT_DIR: project.path }).result;
  assertEquals({ code: inCopilot.code, stdout: inCopilot.stdout }, { code: 3, stdout: "" });

  await project.ok(["reply", id, "B"]);
  assertEquals((await start("stop", { cursor_version: "3.18.0" }).result).stdout, "");
  assertStringIncludes(await told("stop"), "Save? -> B");
});

Deno.test("an answer is left for its asker while that lives, and then for its branch while that exists", async () => {
  await using box = sandbox();
  const main = await box.repository();
  await main.ok(["setup", "--local"]);
  for (const name of ["fix", "docs"]) await main.git("worktree", "add", "--quiet", "-b", name, `../${name}`);
  const fix = box.at("fix");
  const docs = box.at("docs");
  const asker = await connect(fix, asClaude("asker"));
  const { id } = (await asker.call("ask", QUESTION)).value;
  await main.ok(["reply", id, "B"]);
  const isOfferedIn = async (folder: Folder) =>
    (await hooksOf(folder, "other").told("start")).includes(id.slice(0, 8));

  assertEquals([await isOfferedIn(fix), await isOfferedIn(docs)], [false, false]);
  assertEquals((await docs.json(["inbox"], asClaude("other")))[0].leftFor, "Claude Code on fix");
  await asker.client.close();
  assertEquals([await isOfferedIn(fix), await isOfferedIn(docs)], [true, false]);
  for (const flags of [["--take"], ["--timeout", "0"]]) {
    assertEquals((await docs.idd(["inbox", ...flags], asClaude("other"))).code, 3);
  }
  await main.git("worktree", "remove", "--force", "../fix");
  await main.git("branch", "-D", "fix");
  assertEquals(await isOfferedIn(docs), false, "a new session is not told of another branch's leftovers");
  assertEquals((await docs.json(["inbox", "--take"], asClaude("other"))).id, id);
});

Deno.test("of several wakers and a wait, one tells of an answer", async () => {
  await using box = sandbox();
  const project = await box.repository();
  const { start, told } = hooksOf(project, "s");
  await project.ok(["setup", "--local"]);
  assertEquals((await start("wake").result).code, 3, "with nothing asked");
  const [first, second] = await project.json(["ask"], {
    stdin: ["Save?", "Load?"].map(draft),
    ...asClaude("s"),
  });
  assertEquals((await start("wake", {}, { CLAUDE_CODE_SESSION_ATTENDED: "0" }).result).code, 3, "unattended");
  await told("stop");
  const wakers = [start("wake"), start("wake")];
  const waiter = project.start(["show", first.id, "--wait"], asClaude("s"));
  const agents = new Agents(`${project.path}/.git/idd`, () => new Date());
  await until(() => agents.get("s")!.state === "waiting");
  await project.ok(["reply", first.id, "A"]);
  assertEquals((await waiter.result).code, 0);
  await project.ok(["reply", second.id, "B"]);
  await until(() => wakers.some(({ stdout }) => stdout !== ""), "the waking");
  // The other one may have taken over, to wait for a correction.
  assertEquals(await told("stop"), undefined);
  const results = await Promise.all(wakers.map((waker) => waker.kill()));
  assertEquals(results.map(({ stdout }) => stdout).join().match(/\w+\? ->/g), ["Load? ->"]);
});

Deno.test("an idle agent is woken for a dismissal without a note, and for a correction with nothing open", async () => {
  await using box = sandbox();
  const { ada, bo } = await box.team("ada", "bo");
  const { start, told } = hooksOf(ada, "s");
  const [first, second, third] = await ada.json(["ask"], {
    stdin: ["Save?", "Load?", "Sort?"].map(draft),
    ...asClaude("s"),
  });
  await ada.ok(["withdraw", third.id], asClaude("s"));
  const wokenBy = async (...args: string[]) => {
    assertEquals(await told("stop"), undefined);
    const waker = start("wake", {}, { IDD_POLL_SECONDS: "0.2" });
    await bo.ok(args);
    return (await waker.result).stdout;
  };
  assertMatch(await wokenBy("withdraw", second.id), /Load\? -> withdrawn.*\n$/);
  assertEquals(await ada.json(["inbox"]), []);
  assertStringIncludes(await wokenBy("reply", first.id, "A"), "Save? -> A");
  await ada.ok(["done", first.id], asClaude("s"));
  assertStringIncludes(await wokenBy("reply", first.id, "B", "--change"), "corrected answer: Save? -> B");
});

Deno.test("`show` names the agent and says what it is doing, and from another clone when that was", async () => {
  await using box = sandbox();
  const { ada, bo } = await box.team("ada", "bo");
  const { told } = hooksOf(ada, "s");
  await told("prompt");
  const { id } = await ada.json(["ask"], { stdin: draft(), ...asClaude("s") });
  const shown = (folder: Folder) => folder.ok(["show", id]);
  assertMatch(
    await shown(ada),
    /by Claude Code on main \(Tester\)\.\nClaude Code on main is working, last seen 2/,
  );
  await told("stop");
  assertMatch(await shown(ada), /is idle, last seen 2/);
  const waiter = ada.start(["show", id, "--wait"], asClaude("s"));
  await until(async () =>
    /Claude Code on main is waiting for this answer, last seen 2/.test(await shown(bo))
  );
  assertMatch(await shown(ada), /is waiting for this answer\.$/, "a heartbeat makes the state current");
  await waiter.kill("SIGTERM");
  await told("end");
  assertMatch(await shown(ada), /is gone, last seen 2/);
});

Deno.test("a fresh clone joins by itself only where the project has committed an agent's configuration", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  const owner = await box.clone(remote, "owner");
  const isSetUp = async (folder: Folder) => (await folder.idd(["list"])).code === 0;
  const cloneAndStart = async (name: string, ...flags: string[]) => {
    const clone = await box.clone(remote, name, "--single-branch");
    return { clone, reply: await hooksOf(clone, "s", ...flags).reply("start") };
  };
  await owner.ok(["setup", "--local", "--agent", "codex"]);
  await owner.commitAll();
  await owner.git("push", "--quiet", "origin", "main", "main:idd-main");
  assert(!await isSetUp((await cloneAndStart("early")).clone), "idd-main holds no questionnaire");
  await owner.git("push", "--quiet", "origin", ":idd-main");
  assert(!await isSetUp((await cloneAndStart("none")).clone));
  assertNotMatch(await remote.git("branch"), /idd-/);

  await owner.ok(["setup", "--remote", "origin"]);
  const { clone, reply } = await cloneAndStart("joins");
  assertMatch(reply.systemMessage, /joined .* origin/);
  assertEquals([await isSetUp(clone), (await hooksOf(clone, "s").reply("start")).systemMessage], [
    true,
    undefined,
  ]);
  await using server = await connect(box.at("none"));
  assertMatch((await server.call("ask", QUESTION)).value.notes[0], /joined/);

  const secretive = await box.clone(remote, "secretive");
  await secretive.ok(["setup", "--local"]);
  await secretive.ok(["ask"], { stdin: draft("Private?") });
  secretive.remove(".git/idd/settings.json");
  await hooksOf(secretive, "s").reply("start");
  assertNotMatch(await remote.git("log", "--all", "-p"), /Private\?/);

  assert(!await isSetUp((await cloneAndStart("personal", "--no-join")).clone));
  await box.at("personal").git("rm", "--quiet", "--cached", ".codex/config.toml");
  await hooksOf(box.at("personal"), "s").reply("start");
  assert(!await isSetUp(box.at("personal")), "the configuration is not committed");
});

Deno.test("a hook does not wait for its input to close, and one that fails exits 0 in silence", async () => {
  await using box = sandbox();
  const broken = await box.project();
  const open = broken.start(["agent-hook", "start"], { stdin: '\ufeff{"a": {"b": 1}', interactive: true });
  await open.write(', "session_id": "s"}\r\n');
  assertStringIncludes((await open.result).stdout, "idd inbox");

  broken.write("idd/questions.json", "{");
  const stdin = { session_id: "s" };
  const inputs = [[box, stdin], [broken, stdin], [box, "{"], [box, Uint8Array.of(0xff)], [box, {
    cwd: 1,
  }]] as const;
  const results = await Promise.all(
    inputs.map(([folder, stdin]) => folder.idd(["agent-hook", "stop"], { stdin })),
  );
  assertEquals(results.map(({ code, stdout }) => [code, stdout]), inputs.map(() => [0, ""]));
  assertEquals(results.map(({ stderr }) => stderr !== ""), [false, true, true, true, true]);
  assertMatch(results[2]!.stderr, /^idd: stdin is not JSON/);
});

Deno.test("an idle agent is woken once by a comment, replies over MCP, and hears of an overruled assumption", async () => {
  await using box = sandbox();
  const ada = await box.repository();
  await ada.ok(["setup", "--local"]);
  const { start, told } = hooksOf(ada, "s-1");
  await using agent = await connect(ada, asClaude("s-1"));
  box.write("outside.png", png());
  Deno.symlinkSync(`${box.path}/outside.png`, `${ada.path}/link.png`);
  const leak = await agent.call("ask", { ...QUESTION, attachments: ["link.png"] });
  assertStringIncludes(leak.text, "outside the checkout");

  const { id, next } = (await agent.call("ask", { ...QUESTION, assume: "A" })).value;
  assertStringIncludes(next, "Go on with your assumption");
  await told("stop");
  const waker = start("wake");
  await ada.ok(["comment", id, "Which form?"]);
  assertStringIncludes((await waker.result).stdout, "Tester comments: Which form?");
  assertEquals(await told("stop"), undefined);
  assertStringIncludes((await agent.call("show", { id })).value.next, "`comment`");
  assertEquals((await agent.call("comment", { id, text: "Sign-up." })).value.askedBack, undefined);
  await ada.ok(["reply", id, "B"]);
  assertStringIncludes(await told("stop"), "overruled assumption");
});
