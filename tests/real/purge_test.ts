// Purges and rewinds in a team in which some still run the real 0.2.0.
import { assertEquals, assertMatch } from "@std/assert";
import { holds, published, remoteHolds } from "../support/remotes.ts";
import { draft, sandbox } from "../support/sandbox.ts";
import { releasedIdd } from "./support/releases.ts";

const OLD = { program: releasedIdd("0.2.0") };

Deno.test("0.2.0 shares a remote until a purge, is then told to upgrade, and cannot undo it", async () => {
  await using box = sandbox();
  const { current, remote } = await box.team("current");
  const old = await box.clone(remote, "old");
  const { id } = await current.json(["ask"], { stdin: draft("Zanzibar?") });
  await old.ok(["setup", "--remote", "origin"], OLD);
  await old.ok(["reply", id, "A"], OLD);
  await current.ok(["purge", id, "--yes"]);
  const purged = await remote.git("rev-parse", "idd-main");

  await old.idd(["ask"], { ...OLD, stdin: draft("Kept") });
  for (const remedy of ["--republish", "--adopt-remote"]) {
    assertMatch((await old.idd(["sync", remedy], OLD)).stderr, /upgrade idd/);
  }
  const newcomer = await box.clone(remote, "newcomer");
  assertMatch((await newcomer.idd(["setup", "--remote", "origin"], OLD)).stderr, /upgrade idd/);
  assertEquals(await remote.git("rev-parse", "idd-main"), purged);

  await old.ok(["sync"]);
  assertEquals({
    titles: (await published(remote, "questions")).map(({ title }) => title),
    remoteHolds: await remoteHolds(remote, "Zanzibar"),
    cloneHolds: await holds(old, "Zanzibar"),
  }, { titles: ["Kept"], remoteHolds: false, cloneHolds: false });
});

for (const caches of ["kept", "deleted"]) {
  Deno.test(`a clone from 0.2.0 notices a rewind, with its snapshots ${caches}`, async () => {
    await using box = sandbox();
    const remote = await box.remote();
    const clone = await box.clone(remote, "clone");
    await clone.ok(["setup", "--remote", "origin"], OLD);
    const { id } = await clone.json(["ask"], { ...OLD, stdin: draft("Which?") });
    await clone.ok(["reply", id, "A"], OLD);
    await remote.git("update-ref", "refs/heads/idd-main", "idd-main^");
    if (caches === "deleted") clone.remove(".git/idd/snapshots");
    assertMatch((await clone.idd(["sync"])).stderr, /no longer holds/);
    clone.remove(".git/idd/snapshots");
    await clone.ok(["sync", "--republish"]);
    assertEquals((await published(remote, "answers"))[id].choice, "A");
  });
}

for (const place of ["local", "remote"]) {
  Deno.test(`0.2.0 stops in a ${place} clone that the present release has brought to format 3`, async () => {
    const AGENT = { env: { CLAUDE_CODE_SESSION_ID: "s1" } };
    const steps = {
      retirement: (clone, { answered }) => clone.ok(["retire", answered]),
      purge: (clone, { open }) => clone.ok(["purge", open, "--yes"]),
      report: (clone, { open }) => clone.ok(["reply", open, "A"], AGENT),
    };
    for (const [name, step] of Object.entries(steps)) {
      await using box = sandbox();
      const clone = await box.clone(await box.remote(), "clone");
      await clone.ok(place === "local" ? ["setup", "--local"] : ["setup", "--remote", "origin"]);
      const [answered, open] = await clone.json(["ask"], { stdin: [draft("Cache?"), draft("Port?")] });
      await clone.ok(["reply", answered.id, "A"]);
      assertMatch(await clone.ok(["why"], OLD), /Cache/);
      await step(clone, { answered: answered.id, open: open.id });
      for (const argv of [["why"], ["list"], ["sync"], ["reply", answered.id, "B", "--change"]]) {
        assertMatch((await clone.idd(argv, OLD)).stderr, /upgrade idd/, `${argv[0]} after a ${name}`);
      }
      assertEquals((await clone.json(["show", answered.id])).answer.choice, "A");
    }
  });
}
