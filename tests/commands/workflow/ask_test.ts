import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { sortedJson } from "../../../lib/model/format/json.ts";
import { offline, published } from "../../support/remotes.ts";
import { draft, sandbox } from "../../support/sandbox.ts";

const CACHE = {
  title: "How long should product pages stay in the cache?",
  body: "Prices change a few times a day, and a cached page shows the old one.",
  options: ["Expire after five minutes", "Expire after one hour"],
};

Deno.test("ask publishes; asking again from another clone gives the same id and the answer", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const flags = [
    "--title",
    draft().title,
    "--body",
    draft().body,
    "--option",
    "On click",
    "--option",
    "On Enter",
  ];
  const asked = await a.json(["ask", ...flags], { env: { IDD_SESSION: "s1" } });
  assertEquals([asked.state, asked.published, asked.similar, asked.answer], ["open", true, [], undefined]);
  assertEquals((await published(remote, "activity"))[asked.id].askedBy, {
    session: "s1",
    user: "Tester",
    branch: "main",
  });
  assertMatch(await remote.git("log", "-1", "--format=%s", "idd-main"), /^idd: ask \w+ \[skip ci\]$/);

  await a.ok(["reply", asked.id, "B", "--note", "Faster"]);
  const [again, other] = await b.json(["ask"], { stdin: [draft(), CACHE] });
  assertEquals([again.id, again.state, again.created], [asked.id, "answered", false]);
  assertEquals(again.answer, { choice: "B", text: "On Enter", note: "Faster", time: again.answer.time });
  assertEquals([other.state, other.created], ["open", true]);
  assertEquals((await published(remote, "questions")).length, 2);
});

Deno.test("of two clones that ask the same at once, exactly one has created the question", async () => {
  await using box = sandbox();
  const { a, b } = await box.team("a", "b");
  const [fromA, fromB] = await Promise.all([
    a.json(["ask", "--session", "in-a"], { stdin: draft() }),
    b.json(["ask", "--session", "in-b"], { stdin: draft() }),
  ]);
  const winner = fromA.askedBy.session;
  assertEquals(
    { id: fromB.id, askedBy: fromB.askedBy.session, createdInA: fromA.created, createdInB: fromB.created },
    { id: fromA.id, askedBy: winner, createdInA: winner === "in-a", createdInB: winner === "in-b" },
  );
});

Deno.test("a reworded question lists the earlier one with its answer, and no unrelated one", async () => {
  await using box = sandbox();
  const project = await box.project();
  const [{ id }] = await project.json(["ask"], { stdin: [CACHE, draft()] });
  await project.ok(["reply", id, "A"]);
  const reworded = {
    title: "What cache expiry do we want for the product page?",
    body: "Cached pages can show an outdated price.",
    options: ["Five minutes", "A day"],
  };
  const { similar } = await project.json(["ask"], { stdin: reworded });
  assertEquals(similar.map((other) => [other.id, other.answer.text]), [[id, "Expire after five minutes"]]);
});

Deno.test("bad input names every member at fault, and writes nothing, not even the good questions of an array", async () => {
  await using box = sandbox();
  const project = await box.project();
  const before = project.snapshot();
  const { code, stderr } = await project.idd(["ask"], {
    stdin: [draft(), { title: " ", options: ["One"], extra: 1 }],
  });
  assertEquals(code, 2);
  for (const member of ["[1].title", "[1].options", "[1].extra"]) {
    assertStringIncludes(stderr, member);
  }
  const token = `ghp_${"a1B2".repeat(9)}`;
  const leak = await project.idd(["ask", "--json"], {
    stdin: [draft(), { ...draft("Other"), body: `Use ${token}` }],
  });
  assertEquals([leak.code, leak.json.error.code], [2, "credential"]);
  assert(!(leak.stdout + leak.stderr).includes(token));
  assertEquals(project.snapshot(), before);
});

Deno.test("--replaces supersedes in one step, and withdraw retires an open question only", async () => {
  await using box = sandbox();
  const project = await box.project();
  const old = await project.json(["ask"], { stdin: draft("Old") });
  const replace = () => project.json(["ask", "--replaces", old.id.slice(0, 6)], { stdin: draft("New") });
  const { id } = await replace();
  assertEquals((await replace()).id, id);
  const again = await project.json(["ask"], { stdin: draft("Old") });
  assertEquals([again.id, again.state, again.replacedBy], [old.id, "superseded", id]);
  assertStringIncludes((await project.idd(["reply", old.id, "A"])).stderr, id.slice(0, 10));

  assertEquals((await project.json(["withdraw", id])).state, "withdrawn");
  assertEquals(
    await project.ok(["count", "--nosync"]),
    "conflicts: 0\nunanswered: 0\nanswered: 0\nsuperseded: 1",
  );
  assertEquals((await project.idd(["reply", id, "A"])).code, 2);
  await project.ok(["reply", id, "A", "--change"]);
  assertEquals((await project.idd(["withdraw", id])).code, 2);
  assertEquals(await project.ok(["check"]), "idd: ok");
});

Deno.test("offline, ask keeps the question and says how it will be published", async () => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  const asked = await offline(agent, async () => {
    const result = await agent.idd(["ask", "--json"], { stdin: draft() });
    assertEquals((await agent.idd(["sync"])).code, 1);
    return result;
  });
  assertEquals([asked.code, asked.json.published], [0, false]);
  assertMatch(asked.stderr, /not published.*idd sync/);
  await agent.ok(["sync"]);
  assertEquals((await published(remote, "questions"))[0].id, asked.json.id);
});

for (const mode of ["shared", "per-branch"]) {
  Deno.test(`an answer outlives its squash-merged, deleted branch, and is not asked again (${mode})`, async () => {
    await using box = sandbox();
    const { dev, remote } = await box.team("dev");
    await dev.git("switch", "--quiet", "-c", "feature/cache");
    if (mode === "per-branch") await dev.ok(["setup", "--per-branch"]);
    const { id } = await dev.json(["ask"], { stdin: CACHE });
    await dev.ok(["reply", id, "B", "--note", "Traffic matters more"]);
    assertStringIncludes(
      await dev.ok(["list", "--markdown"]),
      "| Expire after one hour | Traffic matters more |",
    );
    dev.write("cache.txt", "one hour\n");
    await dev.commitAll();
    await dev.git("switch", "--quiet", "main");
    await dev.git("merge", "--quiet", "--squash", "feature/cache");
    await dev.commitAll();
    await dev.git("branch", "-D", "feature/cache");
    await dev.git("push", "--quiet", "origin", "main");

    const fresh = await box.clone(remote, "fresh", "--single-branch");
    await fresh.ok(["setup"]);
    const [hit] = await fresh.json(["search", "caching", "traffic"]);
    assertEquals([hit.id, hit.answer.choice, hit.branch], [
      id,
      "B",
      mode === "shared" ? "idd-main" : "idd-feature/cache",
    ]);
    const again = await fresh.json(["ask"], { stdin: CACHE });
    assertEquals([again.id, again.state, again.created], [id, "answered", false]);
    assertEquals((await fresh.json(["show", id.slice(0, 8)])).answer.choice, "B");
  });
}

Deno.test("ask pushes without fetching, and still meets what another clone has published", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const { id } = await a.json(["ask"], { stdin: CACHE, env: { GIT_TRACE: `${box.path}/trace` } });
  assertEquals(box.read("trace").match(/built-in: git (fetch|push)/g), ["built-in: git push"]);
  await a.ok(["reply", id, "B"]);
  const again = await b.json(["ask"], { stdin: CACHE });
  assertEquals([again.id, again.created, again.answer.choice, again.published], [id, false, "B", true]);

  await a.ok(["reply", id, "A", "--change"]);
  const reworded = { ...CACHE, title: "How long should a product page stay in the cache?" };
  const { similar } = await b.json(["ask"], { stdin: reworded });
  assertEquals(similar.map(({ answer }) => answer.choice), ["A"]);
  assertEquals((await published(remote, "questions")).length, 2);
});

Deno.test("files whose members a formatter has sorted give the same questions", async () => {
  await using box = sandbox();
  const project = await box.project();
  const options = [{ label: "Firefox", description: "Current" }, "Chrome"];
  const question = { title: "Which browsers?", kind: "many", key: "browsers", paths: ["web"], options };
  const { id } = await project.json(["ask"], { stdin: question });
  const before = await project.json(["show", id]);
  for (const name of Object.keys(project.at("idd").snapshot())) {
    project.write(`idd/${name}`, sortedJson(project.readJson(`idd/${name}`)));
  }
  assertEquals([await project.ok(["check"]), await project.json(["show", id])], ["idd: ok", before]);
  assertEquals((await project.json(["ask"], { stdin: question })).created, false);
});
