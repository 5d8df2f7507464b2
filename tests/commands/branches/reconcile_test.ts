import { assertEquals, assertStringIncludes } from "@std/assert";
import { putIddOnPath } from "../../support/plugins.ts";
import { FAST_POLL, keptLocally, offline, published, setHook } from "../../support/remotes.ts";
import { draft, type Folder, sandbox, until } from "../../support/sandbox.ts";
import { ask, codeBranch, dataBranch, fails, OWN, sh, shellTest } from "./support.ts";

async function inbox(clone: Folder, branch: string) {
  return (await clone.json(["inbox", "--branch", branch])).map((item: { id: string }) => item.id);
}

shellTest("reconcile moves the work to the target, where the source's waiter gets its answer", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const { remote, agent, person } = await box.team("agent", "person");
  await sh(agent, OWN);
  const claimed = await ask(agent, "Port?");
  const free = await ask(agent, "Cache?");
  await sh(agent, `idd reply ${claimed} A; idd reply ${free} B; idd inbox --take --session busy`);
  const waiter = agent.start(["ask", "--wait", "--json", "--session", "s1"], {
    stdin: draft(),
    env: FAST_POLL,
  });
  await until(async () => (await sh(remote, "git show idd-feature:idd/status.json || true")).includes("s1"));
  const page = await published(remote, "page");
  const before = await remote.git("rev-parse", "idd-main");

  const { added, leftOnSource } = await person.json(["reconcile", "origin/feature"]);

  assertEquals([added.questions, added.answers, leftOnSource], [3, 2, [claimed]]);
  const sourceTip = await remote.git("rev-parse", "idd-feature");
  assertEquals(
    await remote.git("log", "-1", "--format=%P", "--grep=reconcile", "idd-main"),
    `${before} ${sourceTip}`,
  );
  assertEquals(await published(remote, "page"), page);
  assertEquals(await remote.git("ls-tree", "idd-main", "idd/claims.json"), "");
  assertEquals([await inbox(person, "main"), await inbox(agent, "feature")], [[free], [claimed]]);

  const [{ id }] = await person.json(["list", "--state", "open"]);
  await person.ok(["reply", id, "B"]);
  assertEquals((await waiter.result).json.answer.text, "On Enter");
  assertEquals(
    await remote.git("rev-parse", "idd-feature"),
    sourceTip,
    "the waiter left no commit to reconcile",
  );
  assertEquals((await person.json(["reconcile", "feature"])).outcome, "up-to-date");
  assertEquals((await agent.json(["ask"], { stdin: draft() })).answer.choice, "B");

  await person.ok(["reply", free, "A", "--change"]);
  const again = await agent.json([
    "ask",
    "--title",
    "Cache?",
    "--body",
    "Cache?",
    "--option",
    "ACache?",
    "--option",
    "BCache?",
  ]);
  assertEquals(
    [again.id, again.answer.choice],
    [free, "A"],
    "the source has only the answer that was corrected",
  );
  assertEquals((await agent.json(["list"])).map(({ state, branch }) => [state, branch]), [
    ["answered", undefined],
    ["answered", "idd-main"],
    ["answered", "idd-main"],
  ]);
});

shellTest(
  "an answer reaches its question from a clone that lags, or that has not heard of a reconcile",
  async () => {
    await using box = sandbox();
    putIddOnPath(box);
    const { agent, person } = await box.team("agent", "person");
    await sh(agent, OWN);
    await sh(person, "idd sync; idd list --branch idd-feature");
    const lagging = await ask(agent, "Port?");
    const moved = await ask(agent, "Cache?");
    const { id: later } = await agent.json(["ask"], { stdin: draft() });
    await sh(person, `idd sync; idd reply ${lagging} A`);

    await sh(agent, "idd reconcile feature --into main");
    const { branch } = await person.json(["reply", moved, "B", "--branch", "idd-feature"]);
    assertEquals([branch, await inbox(agent, "main")], ["idd-main", [lagging, moved]]);

    await person.ok(["reply", later, "A"]);
    const { similar } = await agent.json(["ask"], { stdin: draft("Save on a click or on Enter?") });
    assertEquals(similar.map(({ id, state }) => [id, state]), [[later, "answered"]]);
  },
);

shellTest(
  "an offline answer goes to where its question went, and is a conflict if it comes second",
  async () => {
    await using box = sandbox();
    putIddOnPath(box);
    const { agent, person } = await box.team("agent", "person");
    await sh(agent, OWN);
    const open = await ask(agent, "Port?");
    const settled = await ask(agent, "Cache?");
    await sh(person, "idd sync; git switch -qc feature; idd list");
    await sh(agent, `git switch -q main; idd reconcile feature; idd reply ${settled} A`);
    await offline(person, () => sh(person, `idd reply ${open} B; idd reply ${settled} B`));

    await person.ok(["sync"]);
    const answered = await agent.json(["show", open]);
    const disputed = await agent.json(["show", settled]);
    assertEquals([answered.answer.choice, disputed.state], ["B", "conflict"]);
    assertEquals((await agent.json(["reconcile", "feature"])).outcome, "up-to-date");
  },
);

shellTest("a waiter follows its question to another branch and back", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const clone = await box.repository();
  await sh(clone, `idd setup --local; git switch -qc other; idd setup --per-branch; ${OWN}`);
  const id = await ask(clone, "Port?");
  const waiter = clone.start(["show", id, "--wait", "--json"]);
  for (const [from, to] of [["feature", "other"], ["other", "feature"]]) {
    await until(
      async () => (await keptLocally(clone, "activity", `idd-${from}`))[id].waiting,
      `the waiter on ${from}`,
    );
    await clone.ok(["reconcile", from, "--into", to]);
  }
  await clone.ok(["reply", id, "B"]);
  await until(() => waiter.ended, "the waiter to wake");
  assertEquals((await waiter.result).json.answer.choice, "B");
});

shellTest(
  "a reconcile that was killed between its steps is named by doctor, and completed by another",
  async () => {
    await using box = sandbox();
    putIddOnPath(box);
    const { remote, clone } = await box.team("clone");
    await sh(clone, OWN);
    const id = await ask(clone, "Which queue?");
    await sh(clone, `idd reply ${id} A; git switch -q main`);
    setHook(
      remote,
      "post-receive",
      `until test -s '${box.path}/pid'; do sleep 0.05; done; kill -9 $(cat '${box.path}/pid')`,
    );
    const run = clone.start(["reconcile", "feature"]);
    box.write("pid", String(run.pid));
    assertEquals((await run.result).code, 137);
    remote.remove("hooks/post-receive");
    assertEquals([await inbox(clone, "main"), await inbox(clone, "feature")], [[], []]);

    await fails(clone, "idd doctor", ["idd reconcile idd-feature --into idd-main"]);
    await clone.ok(["reconcile", "idd-feature", "--into", "idd-main"]);
    assertEquals([await inbox(clone, "main"), await inbox(clone, "feature")], [[id], []]);
  },
);

shellTest("with no remote, reconcile lists duplicates with lines that archive them", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const clone = await box.repository();
  await sh(clone, `idd setup --local; ${OWN}`);
  const drafts = (title: string) => [draft(), { ...draft(title), body: "Orders need a database." }];
  for (const question of drafts("Which database should hold the orders?")) {
    await clone.ok(["add"], { stdin: question });
  }
  await clone.git("switch", "-q", "main");
  for (const question of drafts("Which database do orders go in?")) {
    await clone.ok(["add"], { stdin: question });
  }
  await clone.git("switch", "-q", "feature");
  await fails(clone, "idd reconcile feature", ["cannot be reconciled into itself"], 2);
  await fails(clone, "idd reconcile faeture", ["there is no branch faeture"], 2);

  const output = await clone.ok(["reconcile", "feature", "--into", "main"]);

  assertStringIncludes(output, "(new: 2 questions), in this clone only");
  await sh(clone, `${output.match(/^ {2}idd archive .*/gm)!.join("\n")}; idd sync --branch idd-main`);
  assertEquals(await clone.json(["count", "--nosync", "--branch", "main"]), {
    conflicts: 0,
    unanswered: 2,
    answered: 0,
    superseded: 2,
  });
  assertEquals((await clone.json(["reconcile", "feature", "--into", "main"])).duplicates, []);
});

shellTest("an answer on a branch that is squash-merged and deleted is found in a fresh clone", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const { remote, clone } = await box.team("clone");
  await sh(clone, OWN);
  const id = await ask(clone, "Which currency?");
  await sh(
    clone,
    `idd reply ${id} B; idd inbox --take --session s1; git switch -q main; git merge -q --squash feature`,
  );
  await sh(clone, "git commit -qm Squash; git push -q; git branch -qD feature");
  const fresh = await box.clone(remote, "fresh");
  const found = async () => {
    const [hit] = await fresh.json(["search", "currency"]);
    return [hit.id, hit.answer.choice, hit.branch];
  };
  await fresh.ok(["setup"]);
  assertEquals(await found(), [id, "B", "idd-feature"]);

  await sh(clone, "idd reconcile feature; git push -q origin :idd-feature");
  assertEquals((await fresh.json(["reconcile", "feature"])).outcome, "adopted");
  assertEquals([await found(), await inbox(fresh, "main")], [[id, "B", "idd-main"], [id]]);
});

shellTest(
  "without setup, reconcile moves the user's own branches, and publishes only where they are already",
  async () => {
    await using box = sandbox();
    putIddOnPath(box);
    const remote = await box.remote();
    const clone = await box.clone(remote, "clone");
    await sh(
      clone,
      `${codeBranch("feature")} ${dataBranch("idd-main")} ${dataBranch("idd-feature")}
    git push -q origin main:idd-code; git worktree add -q ../main idd-main; git worktree add -q ../feature idd-feature`,
    );
    const main = box.at("main");
    const feature = box.at("feature");
    const start = await main.git("rev-parse", "HEAD");
    await feature.ok(["add"], { stdin: draft() });

    const outcome = async () => {
      const { outcome, published } = await clone.json(["reconcile", "feature"]);
      return [outcome, published, main.readJson("idd/questions.json").length];
    };
    assertEquals([await outcome(), await outcome()], [["merged", false, 1], ["up-to-date", false, 1]]);
    assertEquals(
      await main.git("rev-parse", "HEAD^@"),
      `${start}\n${await feature.git("rev-parse", "HEAD")}`,
    );
    await fails(clone, "idd reconcile feature --retire", ["needs `idd setup`"], 2);

    await sh(main, `git reset -q --hard ${start}; git push -qu origin idd-main`);
    assertEquals(await outcome(), ["merged", true, 1]);
    assertEquals(await main.git("status", "--short", "--branch"), "## idd-main...origin/idd-main");
    assertEquals((await published(remote, "questions")).length, 1);
  },
);

Deno.test("an answer that is corrected on its branch after reconcile is given as corrected on the other", async () => {
  await using box = sandbox();
  const { a } = await box.team("a");
  await a.git("switch", "--quiet", "-c", "feature");
  await a.ok(["setup", "--per-branch"]);
  const { id } = await a.json(["ask"], { stdin: draft() });
  await a.ok(["reply", id, "A"]);
  await a.ok(["done", id]);
  await a.ok(["decision", "add", "--from", id]);
  await a.git("switch", "--quiet", "main");
  await a.ok(["reconcile", "feature"]);
  await a.ok(["reply", id, "B", "--change", "--branch", "feature"]);
  const choices = {
    show: (await a.json(["show", id])).answer.choice,
    ask: (await a.json(["ask"], { stdin: draft() })).answer.choice,
    list: (await a.json(["list", "--state", "answered"]))[0].answer.choice,
    search: (await a.json(["search", "Enter"])).flatMap(({ answer }) => answer?.choice ?? []).join(),
    why: (await a.json(["why"])).map(({ answer }) => answer).join(),
  };
  assertEquals(choices, { show: "B", ask: "B", list: "B", search: "B,B", why: "On Enter" });
});
