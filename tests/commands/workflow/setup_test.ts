import { assert, assertEquals, assertMatch, assertNotEquals, assertStringIncludes } from "@std/assert";
import { keptLocally, offline, published } from "../../support/remotes.ts";
import { draft, sandbox } from "../../support/sandbox.ts";

Deno.test("setup works with no remote, no commit and no git identity, and can be repeated", async () => {
  await using box = sandbox();
  box.write("home/.gitconfig", "[init]\ndefaultBranch = trunk\n");
  const repository = box.folder("empty");
  await repository.git("init", "--quiet");

  const said = await repository.ok(["setup"]);
  assertMatch(said, /Created the questionnaire idd-trunk.*\n.*stay in this clone.*\n[^]*Next/);
  const asked = await repository.json(["ask"], { stdin: draft() });
  assertEquals([asked.state, asked.published], ["open", false]);
  assertEquals((await repository.json(["setup"])).action, "unchanged");
  await repository.ok(["reply", asked.id, "A"]);
  assertEquals(await repository.ok(["count", "--type", "a"]), "1");
  assertEquals((await repository.json(["wait", asked.id])).choice, "A");
  assertEquals(await repository.git("status", "--porcelain"), "");
  assertEquals([await repository.git("for-each-ref"), await repository.git("count-objects")], [
    "",
    "0 objects, 0 kilobytes",
  ]);
});

Deno.test("outside a repository, and before setup, commands name what is missing", async () => {
  await using box = sandbox();
  const outside = await box.folder("plain").idd(["setup"]);
  assertEquals(outside.code, 2);
  assertStringIncludes(outside.stderr, "not in a git repository");
  const early = await (await box.repository()).idd(["list"]);
  assertEquals(early.code, 2);
  assertMatch(early.stderr, /idd\/page\.json[^]*idd setup/);
});

Deno.test("nothing is published unless chosen; a remote that has a questionnaire is joined, even by a shallow clone", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  const first = await box.clone(remote, "first");
  assertEquals((await first.json(["setup"])).remote, null);
  const { id } = await first.json(["ask"], { stdin: draft() });
  assertEquals(await remote.git("branch", "--list", "idd-*"), "");

  assertEquals((await first.json(["setup", "--remote", "origin", "--repository-id", "7"])).published, true);
  await box.git("clone", "--quiet", "--depth=1", "--single-branch", `file://${remote.path}`, "shallow");
  const shallow = box.at("shallow");
  const joined = await shallow.json(["setup"]);
  assertEquals([joined.action, joined.remote], ["joined", "origin"]);
  assertEquals((await shallow.json(["reply", id, "B"])).published, true);
  assertEquals((await published(remote, "answers"))[id].choice, "B");
});

Deno.test("--remote takes a URL, and refuses what is neither a remote nor reachable", async () => {
  await using box = sandbox();
  const repository = await box.repository();
  await box.git("init", "--quiet", "--bare", "private.git");
  assertEquals((await repository.idd(["setup", "--remote", "upstream"])).code, 2);
  assertEquals((await repository.idd(["setup", "--remote", "/no/such.git"])).code, 1);
  assertEquals(await repository.git("remote"), "");

  await repository.ok(["setup", "--remote", "../private.git", "--repository-id", "42"]);
  await repository.ok(["setup", "--remote", "../private.git"]);
  assertEquals(await repository.git("remote"), "idd");
  assertEquals(await box.at("private.git").git("for-each-ref", "--format=%(refname)"), "refs/heads/idd-main");
  const page = await published(box.at("private.git"), "page");
  assertEquals(page.branchHash, await repository.ok(["branch-hash", "42", "refs/heads/main"]));
  assertEquals(await repository.ok(["count", "--type", "u"]), "0");
});

Deno.test("clones that set up at once, or offline, end with one questionnaire and every question", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  const a = await box.clone(remote, "a");
  const b = await box.clone(remote, "b");
  const c = await box.clone(remote, "c");
  await offline(c, async () => {
    assertEquals((await c.json(["setup", "--remote", "origin", "--repository-id", "3"])).published, false);
    await c.ok(["ask"], { stdin: draft("From c") });
  });
  await Promise.all([a, a, b].map((clone) => clone.ok(["setup", "--remote", "origin"])));
  for (const clone of [c, a, b]) await clone.ok(["sync"]);

  const tip = await remote.git("rev-parse", "idd-main");
  for (const clone of [a, b, c]) assertEquals((await clone.json(["sync"])).commit, tip);
  assertEquals((await a.json(["list"])).map(({ title }) => title), ["From c"]);
  assertEquals(await c.ok(["check"]), "idd: ok");
});

Deno.test("branches, linked worktrees and a detached HEAD share one questionnaire; --per-branch makes another", async () => {
  await using box = sandbox();
  const { main, remote } = await box.team("main");
  await main.git("worktree", "add", "--quiet", "-b", "fix/login", "../linked");
  const linked = box.at("linked");
  const shared = await linked.json(["ask"], { stdin: draft("Shared") });
  assertEquals(shared.askedBy.branch, "fix/login");
  await main.git("switch", "--quiet", "--detach");
  assertEquals((await main.json(["list"])).length, 1);

  assertEquals((await linked.json(["setup", "--per-branch"])).branch, "idd-fix/login");
  await linked.ok(["ask"], { stdin: draft("Own") });
  assertEquals((await published(remote, "questions", "idd-fix/login")).map(({ title }) => title), ["Own"]);
  assertEquals((await main.json(["list", "--branch", "fix/login"]))[0].title, "Own");
  assertNotEquals(
    (await published(remote, "page", "idd-fix/login")).branchHash,
    (await published(remote, "page")).branchHash,
  );
  assertEquals((await main.idd(["list", "--branch", "typo"])).code, 2);

  await linked.git("branch", "-m", "other");
  await linked.git("branch", "-m", "fix");
  const collision = await linked.idd(["setup", "--per-branch"]);
  assertEquals(collision.code, 2);
  assertMatch(collision.stderr, /idd-fix\/login[^]*Rename/);
});

Deno.test("a bare clone with worktrees has one questionnaire", async () => {
  await using box = sandbox();
  const bare = await box.clone(await box.remote(), "bare.git", "--bare");
  await bare.git("worktree", "add", "--quiet", "../one", "main");
  await bare.git("worktree", "add", "--quiet", "-b", "two", "../two");
  await box.at("one").ok(["setup", "--remote", "origin"]);
  const { id, published } = await box.at("two").json(["ask"], { stdin: draft() });
  assert(published);
  assertEquals((await box.at("one").json(["show", id])).state, "open");
});

Deno.test("a branch that is named like a questionnaire is left alone, and refused where it is in the way", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  await remote.git("branch", "idd-main", "main");
  const clone = await box.clone(remote, "clone");
  await clone.git("branch", "idd-main");
  const { code, stderr } = await clone.idd(["setup", "--remote", "origin"]);
  assertEquals(code, 2);
  assertStringIncludes(stderr, "idd-main has no idd/page.json");
  await clone.ok(["setup", "--local"]);
  await clone.ok(["ask"], { stdin: draft() });
  for (const each of [clone, remote]) {
    assertEquals(await each.git("rev-parse", "idd-main"), await each.git("rev-parse", "main"));
  }
});

Deno.test("a clone can be moved or copied, and a copy never writes to its original", async () => {
  await using box = sandbox();
  const original = await box.repository("original");
  await original.ok(["setup"]);
  await original.ok(["ask"], { stdin: draft("First") });
  await box.spawn(["cp", "-R", "original", "copy"]).result;
  await box.at("copy").ok(["ask"], { stdin: draft("In the copy") });
  Deno.renameSync(original.path, box.at("moved").path);
  await box.at("moved").ok(["ask"], { stdin: draft("Moved") });
  const titles = async (name: string) =>
    (await keptLocally(box.at(name), "questions")).map(({ title }) => title);
  assertEquals([await titles("copy"), await titles("moved")], [["First", "In the copy"], ["First", "Moved"]]);
});

Deno.test("moving between --local and a remote keeps everything, either way", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const { id } = await a.json(["ask"], { stdin: draft("Published") });
  await offline(a, () => a.ok(["ask"], { stdin: draft("Queued") }));
  await a.ok(["setup", "--local"]);
  await a.ok(["reply", id, "A"]);
  await a.ok(["ask"], { stdin: draft("Local") });
  await b.ok(["reply", id, "B"]);
  assertEquals((await a.json(["list"])).map(({ state }) => state), ["answered", "open", "open"]);
  assertEquals((await published(remote, "questions")).length, 1);

  await a.ok(["setup", "--remote", "origin"]);
  await b.ok(["sync"]);
  assertEquals((await b.json(["list"])).map(({ title, state }) => [title, state]), [
    ["Published", "conflict"],
    ["Queued", "open"],
    ["Local", "open"],
  ]);
});

Deno.test("a code branch named idd-… is no consent to publish, on any remote", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  await remote.git("branch", "idd-trial", "main");
  const clone = await box.clone(remote, "clone");
  await clone.git("remote", "add", "--fetch", "fork", remote.path);
  assertEquals((await clone.json(["setup"])).remote, null);
  assertEquals((await clone.json(["ask"], { stdin: draft() })).published, false);
  assertEquals(await remote.git("branch", "--list", "idd-*"), "  idd-trial");
});

Deno.test({ name: "npm packs no questionnaire", ignore: Deno.build.os === "windows" }, async () => {
  await using box = sandbox();
  const repository = await box.repository();
  await repository.ok(["setup", "--local"]);
  for (const files of [undefined, ["**"]]) {
    repository.write("package.json", { name: "shop", version: "1.0.0", files });
    const packed = await repository.spawn([
      "npm",
      "pack",
      "--dry-run",
      "--json",
      "--offline",
      "--no-update-notifier",
    ]).result;
    assertEquals(packed.json[0].files.map(({ path }) => path), ["README.md", "package.json"]);
  }
});

Deno.test("a move to a remote whose idd-main is code is refused, and the clone publishes as before", async () => {
  await using box = sandbox();
  const { clone } = await box.team("clone");
  const other = await box.remote("other.git");
  await clone.git("remote", "add", "other", other.path);
  await clone.git("push", "--quiet", "other", "main:idd-main");
  const refused = await clone.idd(["setup", "--remote", "other", "--json"]);
  assertEquals([refused.code, refused.json.error.code], [2, "foreign-branch"]);
  assertEquals((await clone.json(["sync"])).remote, "origin");
});
