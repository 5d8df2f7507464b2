import { assertEquals, assertStringIncludes } from "@std/assert";
import { putIddOnPath } from "../../support/plugins.ts";
import { dataWorktree, FAST_POLL, offline, published, setHook } from "../../support/remotes.ts";
import { type Folder, sandbox, until } from "../../support/sandbox.ts";
import { ask, fails, OWN, sh, shellTest } from "./support.ts";

const dataBranches = (remote: Folder) => remote.git("branch", "--list", "--format=%(refname:short)", "idd-*");
const choiceOf = async (clone: Folder, id: string) => (await clone.json(["show", id])).answer?.choice;

shellTest("retiring is one step, which carries claims and every clone's unpublished work", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const { remote, agent, person } = await box.team("agent", "person");
  await sh(agent, OWN);
  const claimed = await ask(agent, "Port?");
  const here = await ask(agent, "Cache?");
  const there = await ask(agent, "Queue?");
  await sh(agent, `idd reply ${claimed} A; idd inbox --take --session busy`);
  await sh(person, "git switch -qc feature; idd sync");
  await offline(person, () => sh(person, `idd reply ${there} B; idd think 'Said offline'`));
  await offline(agent, () => agent.ok(["reply", here, "B"]));

  assertStringIncludes(
    await agent.ok(["reconcile", "feature", "--into", "main", "--retire"]),
    "Deleted idd-feature",
  );

  assertEquals(await dataBranches(remote), "idd-main");
  assertEquals((await person.json(["sync"])).branch, "idd-main");
  const inbox = await agent.json(["inbox"]);
  assertEquals(inbox.map(({ id, text, owner }) => [text ?? id, owner]), [
    [claimed, "busy"],
    [here, null],
    [there, null],
    ["Said offline", null],
  ]);
  await agent.ok(["done", claimed, "--session", "busy"]);
  assertEquals([await published(remote, "claims"), await dataBranches(remote)], [{}, "idd-main"]);
  assertEquals((await agent.json(["reconcile", "feature", "--into", "main", "--retire"])).outcome, "shared");
  await person.ok(["doctor"]);
});

shellTest(
  "what is published just before the deletion is merged too, and a refused deletion loses nothing",
  async () => {
    await using box = sandbox();
    putIddOnPath(box);
    const { remote, agent, person } = await box.team("agent", "person");
    await sh(agent, `${OWN}; git switch -q main`);
    await sh(person, "git switch -qc feature; idd sync");
    await remote.git("config", "receive.denyDeletes", "true");
    await fails(agent, "idd reconcile feature --retire", [
      "cannot delete idd-feature on origin",
      "has been merged",
    ]);
    await remote.git("config", "receive.denyDeletes", "false");

    await person.ok(["think", "First"]);
    const late = `rm "$0"; unset GIT_DIR; idd -C '${person.path}' think Late`;
    setHook(remote, "post-receive", `if grep -q idd-main; then ${late}; fi`);
    await agent.ok(["reconcile", "feature", "--retire"]);
    assertEquals(await dataBranches(remote), "idd-main");
    assertEquals((await agent.json(["inbox"])).map(({ text }) => text), ["First", "Late"]);
  },
);

shellTest("a waiter follows its question out of a branch that another clone retires", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const { remote, agent, person } = await box.team("agent", "person");
  await sh(agent, OWN);
  const id = await ask(agent, "Port?");
  const waiter = agent.start(["show", id, "--wait", "--json"], { env: FAST_POLL });
  await until(async () => (await published(remote, "activity", "idd-feature"))[id].waiting, "the waiter");
  await sh(person, `idd reconcile feature --retire; idd reply ${id} B`);
  assertEquals([(await waiter.result).json.answer.choice, await dataBranches(remote)], ["B", "idd-main"]);
});

shellTest("an offline answer finds its question though the retired name is in use again", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const { agent, person } = await box.team("agent", "person");
  await sh(agent, OWN);
  const id = await ask(agent, "Port?");
  await person.ok(["sync"]);
  await offline(person, () => person.ok(["reply", id, "B"]));
  await sh(agent, "idd reconcile feature --into main --retire; idd setup --per-branch");
  await person.ok(["sync"]);
  assertEquals(await choiceOf(agent, id), "B");
});

shellTest(
  "retiring works with no remote, and refuses the shared questionnaire or a checked-out one",
  async () => {
    await using box = sandbox();
    putIddOnPath(box);
    const local = await box.repository();
    await sh(local, `idd setup --local; ${OWN}`);
    const id = await ask(local, "Port?");
    await fails(local, "idd reconcile main --retire", ["idd-main serves every branch"], 2);
    await sh(local, `idd reconcile feature --into main --retire; idd reply ${id} A`);
    assertEquals([await choiceOf(local, id), (await local.json(["doctor"])).questionnaires], ["A", [
      "idd-main",
    ]]);

    const { clone } = await box.team("clone");
    await sh(clone, `${OWN}; git switch -q main`);
    await dataWorktree(clone, "idd-feature");
    await fails(clone, "idd reconcile feature --retire", ["git worktree remove"], 2);
  },
);

shellTest("a clone that follows one deleted branch can still put another back", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const { remote, agent, person } = await box.team("agent", "person");
  await ask(agent, "Port?");
  await sh(agent, OWN);
  await person.ok(["sync"]);
  await person.git("push", "--quiet", "--mirror");
  await fails(person, "idd sync", ["--republish"]);
  for (const clone of [person, agent]) await clone.ok(["sync", "--republish"]);
  assertEquals([(await published(remote, "questions")).length, await dataBranches(remote)], [
    1,
    "idd-feature\nidd-main",
  ]);
});
