import { assertEquals, assertStringIncludes } from "@std/assert";
import { FAST_POLL, offline, published } from "../../support/remotes.ts";
import { draft, type Folder, sandbox, until } from "../../support/sandbox.ts";

const waitingOn = async (clone: Folder, id: string) => (await clone.json(["show", id])).waiting;

Deno.test("waiters share a clone, show as blocked, and each wakes on its own answer", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  const [first, second] = await clone.json(["ask"], { stdin: [draft("First"), draft("Second")] });
  const waiters = [[first, "s1"], [first, "s2"], [second, "s3"]]
    .map(([{ id }, session]) => clone.start(["show", id, "--wait", "--json", "--session", session]));
  await until(async () =>
    (await waitingOn(clone, first.id)).length === 2 && (await waitingOn(clone, second.id)).length === 1
  );
  await until(async () => {
    const status = await published(remote, "status").catch(() => ({}));
    return ["s1", "s2", "s3"].every((session) => status[session]?.blocked);
  });

  await clone.ok(["reply", second.id, "B"]);
  assertEquals((await waiters[2].result).json.answer.choice, "B");
  assertEquals(waiters.map((waiter) => waiter.ended), [false, false, true]);
  await clone.ok(["reply", first.id, "A"]);
  for (const waiter of waiters.slice(0, 2)) assertEquals((await waiter.result).json.answer.choice, "A");
  assertEquals(await published(remote, "status"), {});
  assertEquals((await clone.json(["inbox"])).length, 2, "only `done` takes an answer out of the inbox");
});

Deno.test("a waiter follows a replacement from another clone, and wakes on a withdrawal", async () => {
  await using box = sandbox();
  const { agent, other, remote } = await box.team("agent", "other");
  const [old, moot] = await agent.json(["ask"], { stdin: [draft("Old"), draft("Moot")] });
  const waiter = agent.start(["ask", "--wait", "--json"], {
    stdin: [draft("Old"), draft("Moot")],
    env: FAST_POLL,
  });
  const { id } = await other.json(["ask", "--replaces", old.id], { stdin: draft("New") });
  await until(
    async () => (await agent.idd(["show", id, "--json"])).json.waiting?.length,
    "the mark to follow",
  );
  assertStringIncludes((await other.idd(["done", old.id])).stderr, "was replaced by");
  await other.ok(["withdraw", moot.id]);
  await other.ok(["reply", id, "A"]);

  const [followed, withdrawn] = (await waiter.result).json;
  assertEquals([followed.id, followed.replaces, followed.answer.choice, withdrawn.state], [
    id,
    old.id,
    "A",
    "withdrawn",
  ]);
  assertEquals(await published(remote, "status"), {});
});

Deno.test("a wait for several questions gives the answers that stand at its end", async () => {
  await using box = sandbox();
  const project = await box.repository();
  const stdin = [draft("First"), draft("Second")];
  await project.ok(["setup", "--local"]);
  const [first, second] = await project.json(["ask"], { stdin });
  await project.ok(["reply", first.id, "A"]);
  const waiter = project.start(["ask", "--wait", "--json"], { stdin });
  await until(async () => (await waitingOn(project, second.id)).length > 0);
  await project.ok(["reply", first.id, "B", "--change"]);
  await project.ok(["reply", second.id, "A"]);
  assertEquals((await waiter.result).json.map(({ answer }) => answer.choice), ["B", "A"]);
});

Deno.test("--timeout exits 3, and an unpublished answer wakes only a waiter that accepts it", async () => {
  await using box = sandbox();
  const { agent } = await box.team("agent");
  const timedOut = await agent.idd(["ask", "--wait", "--timeout", "0.3", "--json", "--session", "s1"], {
    stdin: draft(),
  });
  const { id, state } = timedOut.json;
  assertEquals([timedOut.code, state, await waitingOn(agent, id)], [3, "open", []]);

  const patient = await offline(agent, async () => {
    await agent.ok(["reply", id, "A"]);
    const early = await agent.idd(["show", id, "--timeout", "0", "--json"]);
    assertEquals([early.code, early.json.state, early.json.answer], [3, "open", undefined]);
    assertStringIncludes(early.stderr, "--accept-unpublished");
    assertEquals((await agent.json(["show", id, "--wait", "--accept-unpublished"])).answer.choice, "A");
    const waiter = agent.start(["show", id, "--wait", "--json"], { env: FAST_POLL });
    await until(() => waiter.stderr.includes("this clone is out of sync"), "the waiter to say why it waits");
    return waiter;
  });
  assertEquals((await patient.result).json.answer.choice, "A", "the waiter publishes it once it can");

  await offline(agent, async () => {
    await agent.ok(["reply", id, "B", "--change"]);
    const { code, json } = await agent.idd(["show", id, "--timeout", "0", "--json"]);
    assertEquals([code, json.answer], [3, undefined], "an answer that is known to be wrong wakes nobody");
  });
});

Deno.test("a killed waiter stops showing as blocked, an interrupted one exits 130, and the answer stays for the next agent", async () => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  const { id } = await agent.json(["ask"], { stdin: draft() });
  const [killed, interrupted] = ["dead", "stopped"].map((session) =>
    agent.start(["show", id, "--wait", "--session", session])
  );
  await until(async () => (await waitingOn(agent, id)).length === 2);
  assertEquals((await interrupted.kill("SIGINT")).code, 130);
  assertEquals(await waitingOn(agent, id), ["dead"]);
  await killed.kill();
  await until(async () => (await waitingOn(agent, id)).length === 0, "the dead waiter's mark to lapse");

  await agent.ok(["sync"]);
  assertEquals(await published(remote, "status"), {});
  await agent.ok(["reply", id, "A"]);
  assertEquals((await agent.json(["inbox", "--take", "--session", "next"])).id, id);
});

Deno.test("ask --wait and its answer make two commits, as the marks travel with them", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  const waiter = clone.start(["ask", "--wait", "--session", "s1"], { stdin: draft() });
  const [{ id }] = await until(async () => {
    const questions = await published(remote, "questions");
    return questions.length > 0 && questions;
  });
  assertEquals((await published(remote, "status")).s1.blocked, true);
  await clone.ok(["reply", id, "A"]);
  assertEquals([(await waiter.result).code, await published(remote, "status")], [0, {}]);
  assertEquals(await remote.git("rev-list", "--count", "idd-main"), "3");
});

Deno.test("a person's reason for withdrawing reaches a waiter, and an asker who was not waiting", async () => {
  await using box = sandbox();
  const { agent, person } = await box.team("agent", "person");
  const ask = async (title: string) =>
    (await agent.json(["ask", "--session", "ada"], { stdin: draft(title) })).id;
  const id = await ask("Which colour?");
  const own = await ask("Which size?");
  await agent.ok(["withdraw", own, "--note", "Found it"], { env: { IDD_SESSION: "ada" } });
  await person.ok(["think", "Unrelated"]);
  for (let time = 0; time < 2; time++) await person.ok(["withdraw", id, "--note", "That page is going"]);

  const { state, withdrawalNote } = await agent.json(["show", id, "--wait"]);
  assertEquals([state, withdrawalNote], ["withdrawn", "That page is going"]);
  assertStringIncludes(await agent.ok(["show", own]), "nobody will answer it.\n  Note: Found it");
  assertEquals((await agent.json(["inbox"])).length, 2);
  const taken = await agent.json(["inbox", "--take", "--session", "ada"]);
  assertEquals([taken.dismisses, taken.askedBy.session], [id, "ada"]);
  assertStringIncludes(taken.text, "(Which colour?): That page is going");
  await agent.ok(["done", taken.id, "--session", "ada"]);
  assertEquals((await person.idd(["withdraw", id, "--note", `ghp_${"a1B2".repeat(9)}`])).code, 2);
});
