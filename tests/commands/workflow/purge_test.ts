import { assert, assertEquals, assertMatch } from "@std/assert";
import { copy } from "@std/fs/copy";
import { walkSync } from "@std/fs/walk";
import { HAS_TERMINAL, onTerminal, putIddOnPath } from "../../support/plugins.ts";
import { holds, offline, published } from "../../support/remotes.ts";
import { draft, ROOT, sandbox, until } from "../../support/sandbox.ts";
import { pushSettled } from "../../support/settled.ts";

Deno.test("purge asks first, then removes a record and its copies from the remote's history and from every clone", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const [{ id }] = await a.json(["ask"], { stdin: [draft("Zanzibar's salary?"), draft("Fine")] });
  // What killed runs leave: half-written files, and marks that shield packs from `git gc`.
  a.write(".git/idd/snapshots/local/idd-main.json.x.new", "Zanzibar");
  for (const { path } of [...walkSync(`${a.path}/.git/idd`, { exts: [".pack"] })]) {
    Deno.writeTextFileSync(path.replace(/pack$/, "keep"), "");
    Deno.utimeSync(path.replace(/pack$/, "keep"), 0, 0);
  }
  await a.ok(["reply", id, "A", "--note", "Zanzibar again"]);
  await a.ok(["decision", "add", "--from", id]);
  await a.ok(["reply", id, "B", "--change"]);
  await b.ok(["sync"]);
  await offline(b, () => b.ok(["think", "Unpublished"]));
  const refused = await a.idd(["purge", id]);
  assertEquals([refused.code, await holds(a, "Zanzibar")], [2, true]);
  assertMatch(refused.stderr, /related records[^]*--yes/);

  assertEquals((await a.json(["purge", id, "--yes"])).branches, ["idd-main"]);
  assertEquals(await holds(a, "Zanzibar"), false);
  await b.git("remote", "rename", "origin", "upstream");
  assertEquals((await b.json(["ask"], { stdin: draft("Later") })).published, true);

  assertEquals([await holds(b, "Zanzibar"), await b.ok(["check"])], [false, "idd: ok"]);
  assert(!(await remote.git("log", "-p", "idd-main")).includes("Zanzibar"));
  assertEquals((await published(remote, "questions")).map(({ title }) => title), ["Fine", "Later"]);
  assertEquals((await published(remote, "thoughts")).map(({ text }) => text), ["Unpublished"]);
});

Deno.test("purge reaches sealed files and their indexes, and names the user's refs that still hold the text", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  const [old] = await pushSettled(remote, 260);
  await clone.ok(["ask"], { stdin: draft("New") });
  await clone.git("fetch", "--quiet");
  const { stillHeldBy } = await clone.json(["purge", old.id, "--yes"]);
  assertEquals([stillHeldBy, await holds(clone, "word0x")], [["refs/remotes/origin/idd-main"], false]);
  assertEquals([await clone.ok(["count", "--type", "a"]), await clone.ok(["check"])], ["259", "idd: ok"]);
  assert(!(await remote.git("log", "-p", "idd-main")).includes("word0x"));
});

Deno.test("purge works on a local questionnaire, and on a thought that was never published", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  const thought = await offline(clone, () => clone.json(["think", "Zanzibar"]));
  await clone.ok(["purge", thought.id, "--yes"]);
  await clone.ok(["sync"]);
  assertEquals([
    await holds(clone, "Zanzibar"),
    (await remote.git("log", "-p", "idd-main")).includes("Zanzibar"),
  ], [false, false]);

  await clone.ok(["setup", "--local"]);
  const [{ id }] = await clone.json(["ask"], { stdin: [draft("Zanzibar"), draft("Fine")] });
  await clone.ok(["purge", id, "--yes"]);
  assertEquals([await holds(clone, "Zanzibar"), (await clone.json(["list"])).length], [false, 1]);
});

Deno.test("purge reaches a dialog that the bridge keeps, and the same words asked in another", async () => {
  await using box = sandbox();
  const clone = await box.repository();
  await clone.ok(["setup", "--local"]);
  await clone.ok(["config", "bridge", "on"]);
  const options = [{ label: "Yes", description: "" }, { label: "No", description: "" }];
  const leaveOpen = async (session_id, question) => {
    const call = {
      session_id,
      tool_name: "AskUserQuestion",
      tool_input: { questions: [{ question, options }] },
    };
    const count = async () => (await clone.json(["list"])).length;
    const before = await count();
    // The first call may be held for what was asked before.
    for (const event of ["asking", "asking"]) await clone.ok(["agent-hook", event], { stdin: call });
    const hook = clone.start(["agent-hook", "showing"], { stdin: call });
    await until(async () => await count() > before);
    await hook.kill();
  };
  await leaveOpen("one", "Zanzibar?");
  await leaveOpen("two", "Zanzibar?");
  await leaveOpen("three", "Fine?");
  const { id } = (await clone.json(["list"])).find(({ title }) => title === "Zanzibar?");
  await clone.ok(["purge", id, "--yes"]);
  assertEquals(await holds(clone, "Zanzibar"), false);
  await clone.ok(["agent-hook", "stop"], { stdin: { session_id: "three" } });
  assertEquals((await clone.json(["list", "--state", "all"])).map(({ state }) => state), ["withdrawn"]);
});

Deno.test("a plugin's record is purged with its question and displaced versions, and no clone brings it back", async () => {
  await using box = sandbox();
  const { a, b, c, remote } = await box.team("a", "b", "c");
  const add = (clone, title, ...more) => clone.json(["decision", "add", "--title", title, ...more]);
  const { id } = await add(a, "Zanzibar");
  for (const clone of [b, c]) {
    await clone.ok(["sync"]);
    await offline(clone, () => add(clone, "Fine", "--supersedes", id));
  }
  await a.ok(["decision", "ratify", id]);
  await b.ok(["sync"]);
  await a.ok(["purge", id, "--yes"]);
  assertEquals(await holds(a, "Zanzibar"), false);
  await c.ok(["sync"]);
  assert(!(await remote.git("log", "-p", "idd-main")).includes("Zanzibar"));
  assertEquals((await published(remote, "decisions")).decisions.map(({ title }) => title), ["Fine", "Fine"]);
});

Deno.test("a clone that follows a purge on a branch that it has only read keeps no copy", async () => {
  await using box = sandbox();
  const { a, b } = await box.team("a", "b");
  await a.git("switch", "--quiet", "-c", "fix");
  await a.ok(["setup", "--per-branch"]);
  const { id } = await a.json(["ask"], { stdin: draft("Zanzibar?") });
  await b.ok(["sync"]);
  await b.ok(["build", "--branch", "idd-fix"]);
  await a.ok(["purge", id, "--yes"]);
  await b.ok(["sync"]);
  assertEquals(await holds(b, "Zanzibar"), false);
});

Deno.test("a purged decision leaves its successor's question, whose answer stands, and other repeats are named", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const { id } = await a.json(["ask"], { stdin: draft("Zanzibar's salary?") });
  await a.ok(["reply", id, "A"]);
  const old = await a.json(["decision", "add", "--from", id]);
  const own = await a.json(["decision", "add", "--title", "Fine", "--supersedes", old.id]);
  const { question } = await a.json(["decision", "ratify", own.id]);
  await a.ok(["reply", question, "A"]);
  await a.ok(["reply", question, "B", "--change"]);
  const thought = await a.json(["think", "As to zanzibar's  salary? Later"]);
  assertMatch((await b.json(["show", question])).body, /Zanzibar/);

  a.write("docs/adr/1.md", "# Zanzibar's salary?\n");
  const { repeatedIn, repeatedInFiles } = await a.json(["purge", id, "--yes"]);
  assertEquals([repeatedIn, repeatedInFiles], [[thought.id], ["docs/adr/1.md"]]);
  await b.ok(["sync"]);
  assertEquals([await holds(a, "Zanzibar"), await holds(b, "Zanzibar")], [false, false]);
  assert(!(await remote.git("log", "-p", "idd-main")).includes("Zanzibar"));
  assertEquals((await b.json(["decision", "list"])).map(({ status }) => status), ["rejected"]);
});

Deno.test("a decision is purged with the questions in which 0.1.0 had it ratified", async () => {
  await using box = sandbox();
  const clone = await box.repository();
  await clone.git("worktree", "add", "--quiet", "--detach", ".idd/idd-main");
  const data = clone.at(".idd/idd-main");
  const stored = `${ROOT}/tests/fixtures/stored/0.1.0-plugins`;
  await data.git("switch", "--quiet", "--orphan", "idd-main");
  await copy(`${stored}/idd`, `${data.path}/idd`);
  await data.commitAll();
  await clone.ok(["setup", "--local"]);
  await clone.ok(["purge", "DEC-20270102-516dfa30a6d3", "--yes"]);
  assertEquals([await holds(clone, "No cookies"), await holds(clone, ": Prices in cents")], [false, true]);
  assertEquals([(await clone.json(["decision", "list"])).length, await clone.ok(["check"])], [3, "idd: ok"]);
});

Deno.test("a copy that is made while the person hesitates goes too", { ignore: !HAS_TERMINAL }, async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const project = await box.repository();
  await project.ok(["setup", "--local"]);
  const { id } = await project.json(["ask"], { stdin: draft("Zanzibar's salary?") });
  await project.ok(["reply", id, "A"]);
  const terminal = onTerminal(project, `idd purge ${id}`);
  await until(() => terminal.stdout.includes("Purge?"), "the prompt");
  await project.ok(["reply", id, "B", "--change"]);
  await terminal.write("y\n");
  assertEquals([(await terminal.result).code, await holds(project, "Zanzibar")], [0, false]);
});
