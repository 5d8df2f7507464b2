import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { dataWorktree, HANG, offline, published, pushByHand, setHook } from "../../support/remotes.ts";
import { answerDocument, draft, type Folder, sandbox } from "../../support/sandbox.ts";

const titles = async (remote: Folder) => (await published(remote, "questions")).map(({ title }) => title);
const TOKEN = `ghp_${"a1B2".repeat(9)}`;

Deno.test("sync publishes what plumbing left, and merges a stale clone's work record by record", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const { id } = await a.json(["ask"], { stdin: draft("Both") });
  await b.ok(["sync"]);
  const first = await dataWorktree(a);
  const second = await dataWorktree(b);
  await a.ok(["answer", id], { stdin: answerDocument("A") });
  first.write("idd/risks.json", { risks: [{ id: "R1", level: "low" }, { id: "R2" }] });
  await second.ok(["answer", id], { stdin: answerDocument("B") });
  await b.ok(["add"], { stdin: draft("Stale") });
  second.write("idd/risks.json", { risks: [{ id: "R1", level: "high" }, { id: "R3" }] });
  assertStringIncludes((await second.idd(["count"])).stderr, "idd sync");
  assertEquals(await titles(remote), ["Both"]);

  await first.ok(["sync"]);
  assertMatch((await second.idd(["sync"])).stderr, /kept as a conflict[^]*R1.*displaced\.json/);
  await first.ok(["sync"]);
  assertEquals(first.snapshot(), second.snapshot());
  assertEquals(await titles(remote), ["Both", "Stale"]);
  assertEquals((await published(remote, "risks")).risks.map(({ id, level }) => [id, level]), [
    ["R1", "low"],
    ["R2", undefined],
    ["R3", undefined],
  ]);
  assertEquals((await published(remote, "displaced")).displaced[0].value, { id: "R1", level: "high" });
  assertEquals(await b.ok(["count"]), "conflicts: 1\nunanswered: 1\nanswered: 0\nsuperseded: 0");
});

Deno.test("invalid data on either side is refused, and local work is kept", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const data = await dataWorktree(a);
  const tip = await remote.git("rev-parse", "idd-main");
  data.write("idd/answers.json", "{ broken");
  const local = await data.idd(["sync"]);
  assertEquals([local.code, await remote.git("rev-parse", "idd-main"), data.read("idd/answers.json")], [
    1,
    tip,
    "{ broken",
  ]);
  assertStringIncludes(local.stderr, "idd/answers.json: is not JSON");

  await pushByHand(remote, (data) => data.write("idd/answers.json", "{ broken"));
  assertEquals((await b.json(["ask"], { stdin: draft("Kept") })).published, false);
  const incoming = await b.idd(["sync"]);
  assertEquals(incoming.code, 1);
  assertStringIncludes(incoming.stderr, "origin/idd-main: idd/answers.json");
  assertEquals((await b.json(["list"])).length, 1);

  await pushByHand(remote, (data) => data.write("idd/answers.json", {}));
  await b.ok(["sync"]);
  assertEquals([await titles(remote), await b.ok(["check"])], [["Kept"], "idd: ok"]);
});

Deno.test("a newer format is met with advice to upgrade, and unknown files are carried along", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  await pushByHand(remote, (data) => data.write("idd/_later.json", "[1]\n"));
  await clone.ok(["ask"], { stdin: draft() });
  assertEquals(await published(remote, "_later"), [1]);
  await pushByHand(remote, (data) => data.write("idd/_format.json", { format: 4 }));
  assertMatch((await clone.idd(["sync"])).stderr, /upgrade idd/i);
});

Deno.test("records that a commit or a hand drops come back, and other files travel with the branch", async () => {
  await using box = sandbox();
  const { a, remote } = await box.team("a");
  const [{ id }] = await a.json(["ask"], { stdin: [draft("One"), draft("Two")] });
  await a.ok(["reply", id, "A"]);
  await pushByHand(remote, (data) => {
    data.write("idd/questions.json", data.readJson("idd/questions.json").slice(0, 1));
    data.write("notes/README.md", "Hello\n");
  });
  await a.ok(["sync"]);
  const data = await dataWorktree(a);
  assertEquals([await titles(remote), data.read("notes/README.md")], [["One", "Two"], "Hello\n"]);

  for (const name of ["answers", "pending"]) data.remove(`idd/${name}.json`);
  await data.ok(["sync"]);
  assertEquals([data.readJson("idd/answers.json")[id].choice, await data.git("status", "--porcelain")], [
    "A",
    "",
  ]);
});

Deno.test("a credential that was edited in by hand is neither committed nor pushed, whatever its commit says", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  const tip = await remote.git("rev-parse", "idd-main");
  const data = await dataWorktree(clone);
  const refuses = async () => {
    const { code, stderr } = await data.idd(["sync"]);
    assertEquals([code, stderr.includes(TOKEN), await remote.git("rev-parse", "idd-main")], [1, false, tip]);
    assertStringIncludes(stderr, "a GitHub token");
  };
  data.write("idd/notes.json", { notes: [{ id: "1", text: `line\n${TOKEN}` }] });
  await refuses();
  assertEquals(await clone.git("rev-parse", "idd-main"), tip);
  await data.commitAll("idd: ask 0123456789 [skip ci]");
  data.write("idd/notes.json", { notes: [{ id: "1", text: "gone" }] });
  await data.commitAll("idd: ask 0123456789 [skip ci]");
  await refuses();
  await data.git("reset", "--soft", tip);
  await data.ok(["sync"]);
  assert(!(await remote.git("log", "-p", "idd-main")).includes(TOKEN));
});

Deno.test("after a rewind nothing is pushed until a person chooses; adopting keeps only unpublished work", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  await a.ok(["ask"], { stdin: draft("Fine") });
  const clean = await remote.git("rev-parse", "idd-main");
  const secret = await a.json(["ask"], { stdin: draft("Confidential") });
  await b.ok(["sync"]);
  await remote.git("update-ref", "refs/heads/idd-main", clean);
  await a.git("fetch", "--quiet");
  // The clone must notice the rewind without any of the files that are called disposable.
  for (const disposable of ["snapshots", "cache", "remote.json"]) a.remove(`.git/idd/${disposable}`);
  b.write(".git/idd/snapshots/remote/idd-main.json", '{"commit":');

  assertEquals((await a.json(["reply", secret.id, "A"])).published, false);
  assertEquals((await a.json(["ask"], { stdin: draft("Later") })).published, false);
  assertMatch((await a.idd(["sync"])).stderr, /--adopt-remote.*--republish/);
  assertEquals(await remote.git("rev-parse", "idd-main"), clean);

  const unconfirmed = await a.idd(["sync", "--adopt-remote"]);
  assertEquals(unconfirmed.code, 2);
  assertMatch(unconfirmed.stderr, /Confidential[^]*--yes/);
  const { dropped } = await a.json(["sync", "--adopt-remote", "--yes"]);
  assertEquals(dropped, [{ id: secret.id, part: "record", title: "Confidential" }]);
  assertEquals([await titles(remote), await a.ok(["check"])], [["Fine", "Later"], "idd: ok"]);
  assert(!(await remote.git("log", "-p", "idd-main")).includes("Confidential"));

  await remote.git("update-ref", "-d", "refs/heads/idd-main");
  assertEquals((await b.idd(["sync"])).code, 1);
  await b.ok(["sync", "--republish"]);
  assertEquals(await titles(remote), ["Fine", "Confidential"]);
});

Deno.test("a remote that hangs is given up on, and leftover git lock files are no obstacle", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  setHook(remote, "pre-receive", HANG);
  const hung = await clone.json(["ask"], { stdin: draft("Hung"), env: { IDD_GIT_TIMEOUT: "1" } });
  assertEquals(hung.published, false);
  assertStringIncludes(hung.unpublishedBecause, "no answer for 1 s");
  remote.remove("hooks/pre-receive");

  for (
    const lock of ["idd/repository.git/refs/remote/idd-main", "idd/repository.git/refs/scratch/next", "index"]
  ) {
    clone.write(`.git/${lock}.lock`, "");
  }
  assertEquals((await clone.json(["ask"], { stdin: draft("Locked") })).published, true);
  assertEquals(await titles(remote), ["Hung", "Locked"]);
  assert(clone.has(".git/index.lock"), "the user's own lock is left alone");
});

Deno.test("the user's hooks, index, stash, tags and branch are left alone, even from inside a hook", async () => {
  await using box = sandbox();
  const { clone, other, remote } = await box.team("clone", "other");
  clone.write("README.md", "Stashed\n");
  await clone.git("stash", "--quiet");
  await clone.git("tag", "-a", "-m", "Private", "private");
  clone.write("staged.txt", "Staged\n");
  await clone.git("add", "staged.txt");
  const settings = {
    "push.followTags": "true",
    "commit.gpgSign": "true",
    "core.autocrlf": "true",
    "push.default": "matching",
    // Git 2.54 and later also run hooks that the configuration names.
    "hook.mine.event": "reference-transaction",
    "hook.mine.command": `touch '${box.path}/ran'; false`,
  };
  for (const [key, value] of Object.entries(settings)) await clone.git("config", key, value);
  box.write("home/.config/git/ignore", "*.json\n");
  const hooks = [
    "pre-commit",
    "commit-msg",
    "post-commit",
    "pre-push",
    "post-checkout",
    "post-merge",
    "reference-transaction",
  ];
  for (const hook of hooks) setHook(clone.at(".git"), hook, `touch '${box.path}/ran'; exit 1`);
  const userState = () =>
    Promise.all(
      [["status", "--porcelain"], ["stash", "list"], ["rev-parse", "HEAD"]].map((args) => clone.git(...args)),
    );
  const before = await userState();

  const env = {
    GIT_DIR: `${clone.path}/.git`,
    GIT_INDEX_FILE: `${clone.path}/.git/index`,
    GIT_WORK_TREE: clone.path,
  };
  const { id } = await offline(
    clone,
    () => clone.json(["ask", "--title=--force", "--body", "-x", "--option", "a", "--option", "b"], { env }),
  );
  await other.ok(["think", "Meanwhile"]);
  await clone.ok(["answer", id], { stdin: answerDocument(), env });
  await clone.ok(["sync"], { env });

  assertEquals([await userState(), box.has("ran"), await remote.git("tag")], [before, false, ""]);
  assertEquals(await titles(remote), ["--force"]);
  assertEquals((await published(remote, "answers"))[id].choice, "A");
});

Deno.test("a remote with a relative path works, and a clone made with plain git notices a purge", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  await clone.git("remote", "set-url", "origin", "../remote.git");
  assertEquals((await clone.json(["ask"], { stdin: draft("Confidential") })).published, true);

  const plain = await box.clone(remote, "plain", "--branch", "idd-main");
  await remote.git("update-ref", "refs/heads/idd-main", "idd-main~1");
  assertEquals((await plain.json(["think", "Later"])).published, false);
  assertEquals((await plain.idd(["sync"])).code, 1);
  assertEquals(await titles(remote), []);
});

Deno.test("a shallow fetch is no purge", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  await clone.commitAll("Second");
  await clone.git("push", "--quiet");
  await box.git("clone", "--quiet", "--depth", "1", "--no-single-branch", `file://${remote.path}`, "shallow");
  const shallow = box.at("shallow");
  await shallow.ok(["setup"]);
  await clone.ok(["ask"], { stdin: draft("First") });
  await shallow.git("fetch", "--quiet", "--depth", "1");
  const boundary = shallow.read(".git/shallow");
  await shallow.ok(["doctor"]);
  assertEquals(shallow.read(".git/shallow"), boundary, "doctor changes nothing");
  await shallow.ok(["add"], { stdin: draft("Second") });

  await shallow.ok(["sync"]);

  assertEquals(await titles(remote), ["First", "Second"]);
  assertEquals(await shallow.git("rev-list", "--count", "origin/main"), "1", "the code stays shallow");
});

Deno.test("a partial clone fetches whole records, so it can read other branches offline", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  await remote.git("config", "uploadpack.allowFilter", "true");
  await box.git("clone", "--quiet", "--filter=blob:none", `file://${remote.path}`, "partial");
  await clone.git("switch", "--quiet", "-c", "feature");
  await clone.ok(["setup", "--per-branch"]);
  const { id } = await clone.json(["ask"], { stdin: draft() });
  const partial = box.at("partial");
  await partial.ok(["setup"]);
  assertEquals((await offline(partial, () => partial.json(["show", id]))).branch, "idd-feature");
});
