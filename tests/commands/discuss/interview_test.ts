import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { connect } from "../../support/mcp.ts";
import { area, CONTEXT, item, ROADMAP } from "../../support/phases.ts";
import { sandbox, until } from "../../support/sandbox.ts";
import { pushSettled } from "../../support/settled.ts";

Deno.test("a person in another clone is interviewed, and the agent is killed midway", async () => {
  await using box = sandbox();
  const { agent, person } = await box.team("agent", "person");
  const env = { IDD_POLL_SECONDS: "0.2" };
  assertStringIncludes((await agent.idd(["discuss", "carts"])).stderr, "idd phase add");
  await agent.ok(["phase", "add", "carts", "--goal", "Keep carts"]);
  const open = () =>
    until(async () => (await person.ok(["sync"]), await person.json(["list", "--state", "open"]))[0]);

  agent.write("areas.json", { grayAreas: [{ ...area("How long?"), paths: ["src/store"] }] });
  const first = ["discuss", "carts", "--file", "areas.json"];
  const doomed = agent.start([...first, "--wait"], { env });
  const { id } = await open();
  await doomed.kill();
  assertEquals((await agent.idd([...first, "--timeout", "0"])).code, 3);
  await person.ok(["reply", id, "A"]);
  assertMatch(await agent.ok(first), /How long\? — 7 days[^]*"candidates":[^]*\nNext: idd discuss carts/);

  const waiter = agent.start(["discuss", "carts", "--wait", "--file", "-"], {
    stdin: { candidates: [item("README.md")] },
    env,
  });
  await person.ok(["reply", (await open()).id, "A"]);
  await person.ok(["reply", (await open()).id, "B"]);
  const { code, stdout } = await waiter.result;
  assertEquals(code, 0);
  assertMatch(stdout, /CONTEXT.md ok. Decisions: D-[\d-]+carts-1. DoD: 1 auto \+ 0 manual./);
  assertEquals((await agent.json(["list", "--state", "all"])).length, 3);
  assertEquals(await agent.json(["inbox"]), []);
  const [{ kind, relation }] = await agent.json(["why", "src/store/a.ts"]);
  assertEquals({ kind, relation }, { kind: "phase-decision", relation: "governs" });
  assertMatch(await agent.ok(["dod", "verify", "carts"]), /^PASS .*\nAPPROVED$/);
});

Deno.test("an open, silent standard input holds nothing up, and a piped document is read", async () => {
  await using box = sandbox();
  const shop = await box.project();
  await shop.ok(["phase", "add", "carts", "--goal", "Keep carts"]);
  const flags = ["--auto", "--brief", "- [ ] a exists"];
  assertEquals(
    (await shop.json(["discuss", "carts", ...flags], { interactive: true })).status,
    "needs-gray-areas",
  );

  const bad = await shop.idd(["discuss", "carts"], {
    stdin: { grayAreas: [{ title: "" }], more: 1 },
  });
  assertEquals([bad.code, bad.stderr.match(/^\S+/gm)], [2, [
    "grayAreas[0].title",
    "grayAreas[0].body",
    "grayAreas[0].options",
    "more",
    "grayAreas[0].recommended",
    "hint:",
  ]]);
  const grayAreas = [{ ...area("How long?"), recommended: "A", paths: ["src/store"] }];
  await shop.ok(["discuss", "carts"], { stdin: { grayAreas, candidates: [item("a")] } });
  assertStringIncludes(await shop.ok(["why", "src/store/a.ts"]), "Governs: its paths include src/store.");
  assertStringIncludes(shop.read(CONTEXT), "`test -f a`");
});

Deno.test("MCP offers the interview, and nothing that runs a stored command", async () => {
  await using box = sandbox();
  const shop = await box.project();
  await using mcp = await connect(shop);
  shop.write(".jdi/ROADMAP.md", ROADMAP);
  const document = { grayAreas: [], candidates: [{ text: "It ran", verify: "touch ran" }] };
  assertEquals((await mcp.call("discuss", { phase: "carts", auto: true, document })).value.status, "done");
  assertStringIncludes(shop.read(CONTEXT), "`touch ran`");
  const { tools } = await mcp.client.listTools();
  assertEquals([tools.filter(({ name }) => /verify/.test(name)), shop.has("ran")], [[], false]);
});

Deno.test("offline, an answer that another clone's could still beat is taken only on request", async () => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  agent.write(".jdi/ROADMAP.md", ROADMAP);
  const { question } =
    (await agent.idd(["discuss", "carts", "--json", "--file", "-"], { stdin: { grayAreas: [area("A?")] } }))
      .json;
  Deno.renameSync(remote.path, `${remote.path}.away`);
  await agent.ok(["reply", question.id, "A"]);
  const held = await agent.idd(["discuss", "carts", "--json"]);
  assertEquals([held.code, held.json.question.id], [3, question.id]);
  assertStringIncludes(held.stderr, "--accept-unpublished");
  assertEquals((await agent.json(["discuss", "carts", "--accept-unpublished"])).status, "needs-candidates");
});

Deno.test("an automatic interview reports a gray area's path that matches nothing", async () => {
  await using box = sandbox();
  const shop = await box.repository();
  await shop.ok(["setup", "--local"]);
  await shop.ok(["phase", "add", "carts", "--goal", "Keep carts"]);
  const grayAreas = [{ ...area("How long?"), recommended: "A", paths: ["src/store"] }];
  const { stderr } = await shop.idd(["discuss", "carts", "--auto"], { stdin: { grayAreas } });
  assertStringIncludes(stderr, "there is no src/store in this checkout");
});

Deno.test("faults of form, and faults that depend on the interview, are named together", async () => {
  await using box = sandbox();
  const project = await box.project();
  await project.ok(["phase", "add", "carts", "--goal", "Keep carts"]);
  const before = project.snapshot();
  const good = { title: "How long?", body: "Prices age.", options: ["7", "30"] };
  const { code, json } = await project.idd(["discuss", "carts", "--auto", "--json", "--file", "-"], {
    stdin: {
      grayAreas: [{ ...good, body: 1, recommended: "D" }, good, { body: "b", options: 2, recommended: "B" }],
      constraints: ["No cookies"],
      candidates: [null, { text: "Carts load", verify: "true" }, { text: "Carts load" }],
      stop: true,
      extra: 1,
    },
  });
  assertEquals([code, project.snapshot()], [2, before]);
  assertEquals(json.error.message.split("\n").map((problem) => problem.split(" ")[0]).sort(), [
    ...["candidates[0]", "candidates[1]", "candidates[2]", "candidates[2].text", "constraints", "extra"],
    ...["grayAreas[0].body", "grayAreas[0].recommended", "grayAreas[1].recommended", "grayAreas[1].title"],
    ...["grayAreas[2].options", "grayAreas[2].title", "stop"],
  ]);
});

Deno.test("an earlier answer is recommended after it has been sealed", async () => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  const [old] = await pushSettled(remote, 260);
  await agent.ok(["think", "The next commit seals"]);
  assertStringIncludes(await remote.git("grep", "-l", old.id, "idd-main"), "idd/sealed/");
  await agent.ok(["phase", "add", "carts", "--goal", "Keep carts"]);
  const stdin = { grayAreas: [area(old.title.toUpperCase(), ["Never", "On click"])] };
  const { question } = (await agent.idd(["discuss", "carts", "--file", "-", "--json"], { stdin })).json;
  assertEquals(question.options[1], { key: "B", text: "On click", tag: "recommended" });
});
