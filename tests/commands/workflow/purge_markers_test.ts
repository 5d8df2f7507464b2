// No route brings a purged record back, and a purge takes nothing else with it.
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { png } from "../../support/images.ts";
import { dataWorktree, holds, offline, published, pushByHand, remoteHolds } from "../../support/remotes.ts";
import { draft, type Folder, sandbox } from "../../support/sandbox.ts";

const titles = async (remote: Folder, branch?: string) =>
  (await published(remote, "questions", branch)).map(({ title }) => title);
const images = async (remote: Folder) =>
  (await remote.git("ls-tree", "-r", "--name-only", "idd-main")).split("\n").filter((path) =>
    path.endsWith(".png")
  );

Deno.test("a purged question stays away whatever old copy is published, and can be asked anew", async (t) => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  Deno.writeFileSync(`${a.path}/shot.png`, png());
  await a.ok(["ask", "--attach", "shot.png"], { stdin: draft("Fine") });
  const { id } = await a.json(["ask"], { stdin: draft("Zanzibar?") });
  await b.ok(["sync"]);
  const worktree = await dataWorktree(b);
  await worktree.ok(["sync"]);
  const newcomer = await box.clone(remote, "newcomer");
  await newcomer.git("branch", "idd-main", "origin/idd-main");
  const beforePurge = await remote.git("rev-parse", "idd-main");
  await offline(b, () => b.ok(["reply", id, "A", "--note", "Zanzibar, yes"]));
  const outcome = async () => ({
    titles: await titles(remote),
    images: (await images(remote)).length,
    leaks: await remoteHolds(remote, "Zanzibar"),
  });
  const CLEAN = { titles: ["Fine"], images: 1, leaks: false };

  await t.step("a refused purge says so, and leaves no marker", async () => {
    await remote.git("config", "receive.denyNonFastForwards", "true");
    assertMatch(
      (await a.idd(["purge", id, "--yes"])).stderr,
      /is not purged from idd-main[^]*idd purge \w+` again/,
    );
    await remote.git("config", "receive.denyNonFastForwards", "false");
    await a.ok(["sync"]);
    assertEquals(await titles(remote), ["Fine", "Zanzibar?"]);
    assertEquals(await published(remote, "_format"), { format: 2 });
  });

  await t.step(
    "the purge makes the branch format 3, and names neither the id nor the old commits",
    async () => {
      await a.ok(["purge", id, "--yes"]);
      assertEquals(await published(remote, "_format"), { format: 3 });
      assertEquals(await remoteHolds(remote, id), false);
      assertEquals(await remoteHolds(remote, beforePurge.slice(0, 12)), false);
    },
  );

  await t.step("a first setup with an old local branch", async () => {
    await newcomer.git("fetch", "--quiet");
    await newcomer.ok(["setup", "--remote", "origin"]);
    assertEquals(await outcome(), CLEAN);
  });

  await t.step(
    "a clone with an unpublished answer to it, which then republishes a deleted branch",
    async () => {
      await b.ok(["sync"]);
      assertEquals(await holds(b, "Zanzibar"), false);
      await remote.git("update-ref", "-d", "refs/heads/idd-main");
      await b.ok(["sync", "--republish"]);
      assertEquals(await outcome(), CLEAN);
    },
  );

  await t.step("a worktree of the user's own", async () => {
    await worktree.ok(["think", "From the worktree"]);
    assertEquals((await published(remote, "thoughts")).map(({ text }) => text), ["From the worktree"]);
    assertEquals(await outcome(), CLEAN);
  });

  await t.step("a force-push of the old history", async () => {
    await a.ok(["sync"]);
    await remote.git("update-ref", "refs/heads/idd-main", beforePurge);
    await a.ok(["sync", "--republish"]);
    assertEquals(await outcome(), CLEAN);
  });

  await t.step("a question that a commit deletes comes back with its image", async () => {
    await pushByHand(remote, (data) => {
      data.write("idd/questions.json", []);
      data.write("idd/activity.json", {});
      data.remove("idd/attachments");
    });
    await a.ok(["sync"]);
    assertEquals(await outcome(), CLEAN);
  });

  await t.step("asking again makes a new record, which has no old answer", async () => {
    await a.ok(["ask"], { stdin: draft("Zanzibar?") });
    assertEquals(await titles(remote), ["Fine", "Zanzibar?"]);
    assertEquals(await remoteHolds(remote, "Zanzibar, yes"), false);
  });
});

Deno.test("a clone finishes a purge on a branch that the purge missed, and on one that the remote has lost", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const [{ id }] = await a.json(["ask"], { stdin: [draft("Zanzibar?"), draft("Fine")] });
  const copy = await remote.git("rev-parse", "idd-main");
  await remote.git("update-ref", "refs/heads/idd-lost", copy);
  await b.git("switch", "--quiet", "-c", "lost");
  await b.ok(["sync"]);
  assertEquals((await b.json(["sync"])).branch, "idd-lost");
  await b.ok(["think", "Only here"]);
  await remote.git("update-ref", "-d", "refs/heads/idd-lost");
  await a.ok(["purge", id, "--yes"]);
  await remote.git("update-ref", "refs/heads/idd-missed", copy);

  assertMatch((await b.idd(["sync"])).stderr, /idd-lost no longer holds/);
  assertEquals({ clone: await holds(b, "Zanzibar"), remote: await remoteHolds(remote, "Zanzibar") }, {
    clone: false,
    remote: false,
  });
  await b.ok(["sync", "--republish"]);
  assertEquals({
    missed: await titles(remote, "idd-missed"),
    lost: await titles(remote, "idd-lost"),
    thoughts: (await published(remote, "thoughts", "idd-lost")).map(({ text }) => text),
    leaks: await remoteHolds(remote, "Zanzibar"),
  }, { missed: ["Fine"], lost: ["Fine"], thoughts: ["Only here"], leaks: false });
});

Deno.test("a purge of more than 20 of a clone's records waits for confirmation", async () => {
  await using box = sandbox();
  const { a, b } = await box.team("a", "b");
  const copies = Array.from(
    { length: 21 },
    (_, number) => ({ ...draft("Zanzibar?"), key: `copy-${number}` }),
  );
  const [{ id }] = await a.json(["ask"], { stdin: [...copies, draft("Fine")] });
  await b.ok(["sync"]);
  await a.ok(["purge", id, "--yes"]);
  assertMatch((await b.idd(["sync"])).stderr, /has purged 21 records/);
  assertMatch((await b.idd(["sync", "--republish"])).stderr, /drop 21 records[^]*--yes/);
  assertEquals((await b.json(["sync", "--adopt-remote", "--yes"])).dropped.length, 21);
  assertEquals((await b.json(["list"])).map(({ title }) => title), ["Fine"]);
  assertEquals(await holds(b, "Zanzibar"), false);
});

Deno.test("an import skips a purged ADR and says so, but takes it once the file has been corrected", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const adr = (words) => `# 1. Pay\n\nDate: 2024-01-02\n\n## Status\n\nAccepted\n\n## Decision\n\n${words}\n`;
  for (const clone of [a, b]) clone.write("adr/0001-pay.md", adr("Pay Zanzibar."));
  const [id] = (await a.json(["decision", "import", "adr"])).added;
  await a.ok(["purge", id, "--yes"]);
  assertStringIncludes(await b.ok(["decision", "import", "adr"]), "0001-pay.md: it was purged");
  b.write("adr/0001-pay.md", adr("Pay the supplier."));
  assertEquals((await b.json(["decision", "import", "adr"])).added, [id]);
  assertEquals(await remoteHolds(remote, "Zanzibar"), false);
  assertEquals((await published(remote, "decisions")).decisions.length, 1);
});

Deno.test("a clone that missed both a branch's retirement and a purge needs no repair", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  for (const clone of [b, a]) {
    await clone.git("switch", "--quiet", "-c", "feature");
    await clone.ok(["setup", "--per-branch"]);
  }
  const [{ id }, fine] = await b.json(["ask"], { stdin: [draft("Zanzibar?"), draft("Fine")] });
  await offline(b, () => b.ok(["reply", fine.id, "A"]));
  await a.git("switch", "--quiet", "main");
  await a.ok(["reconcile", "feature", "--retire"]);
  await a.ok(["purge", id, "--yes"]);
  await b.ok(["sync"]);
  assertEquals({
    answered: Object.keys(await published(remote, "answers")),
    cloneHolds: await holds(b, "Zanzibar"),
    remoteHolds: await remoteHolds(remote, "Zanzibar"),
  }, { answered: [fine.id], cloneHolds: false, remoteHolds: false });
});
