import { assert, assertEquals, assertNotEquals, assertStringIncludes } from "@std/assert";
import { connect } from "../../support/mcp.ts";
import { draft, sandbox } from "../../support/sandbox.ts";

const LEDGER = {
  schema_version: "0.1",
  kept_by: { team: "shop" },
  decisions: [
    {
      id: "DEC-001",
      title: "Prices in cents",
      status: "Accepted",
      options: ["Floats", "Cents"],
      extra: [null],
    },
    {
      id: "DEC-002",
      summary: "Queue the mail",
      decided_by: "autonomous",
      options: [{ option: "Send at once", outcome: "rejected: blocks checkout" }],
    },
  ],
};

Deno.test("a ledger comes back equal, is never overwritten, and is found by search", async () => {
  await using box = sandbox();
  const project = await box.project();
  project.write("in.json", `\ufeff${JSON.stringify(LEDGER, null, 2).replaceAll("\n", "\r\n")}`);
  assertEquals((await project.json(["decision", "import", "in.json"])).added, ["DEC-001", "DEC-002"]);
  // Neither leaves a trace in the ledger.
  await project.idd(["may", "push", "--ask"]);
  await project.idd(["peer", "send", "billing", "Unblock checkout"]);
  assertEquals(JSON.parse(await project.ok(["decision", "export", "--format", "json"])), LEDGER);
  assertEquals(
    (await project.json(["decision", "list"])).map(({ id, title, status }) => [id, title, status]),
    [
      ["DEC-001", "Prices in cents", "accepted"],
      ["DEC-002", "Queue the mail", null],
    ],
  );
  assertEquals((await project.json(["search", "checkout"])).map(({ kind, id }) => [kind, id]), [
    ["decision", "DEC-002"],
  ]);

  await project.ok(["decision", "supersede", "DEC-001", "dec-002"]);
  assertEquals(await project.ok(["decision", "import", "in.json"]), "0 added, 2 unchanged, 0 in conflict");
  project.write("in.json", { decisions: [{ ...LEDGER.decisions[1], summary: "Other" }, { id: "DEC-003" }] });
  const { code, json } = await project.idd(["decision", "import", "in.json", "--json"]);
  assertEquals([code, json.added, json.conflicts], [1, ["DEC-003"], [{
    id: "DEC-002",
    members: ["summary"],
  }]]);
  const { title, supersedes } = await project.json(["decision", "show", "DEC-002"]);
  assertEquals([title, supersedes], ["Queue the mail", ["DEC-001"]]);

  project.write("idd/decisions.json", { decisions: [{ id: "DEC-001", options: "Floats" }] });
  assertStringIncludes((await project.idd(["check"])).stdout, 'decision "DEC-001": options');
});

Deno.test("bad input names every member at fault, and writes nothing", async () => {
  await using box = sandbox();
  const project = await box.project();
  project.write("adr/0001-good.md", "# Good\n");
  project.write("adr/0002-latin.md", new Uint8Array([0x23, 0x20, 0xe9]));
  const before = project.snapshot();
  const added = await project.idd(["decision", "add"], {
    stdin: { rationale: 5, decided_by: "me", titel: "x" },
  });
  const imported = await project.idd(["decision", "import", "adr"]);
  assertEquals([added.code, imported.code], [2, 2]);
  for (const member of ["rationale", "decided_by", "titel", "title"]) {
    assertStringIncludes(added.stderr, member);
  }
  assertStringIncludes(imported.stderr, "0002-latin.md is not UTF-8");
  assertEquals(project.snapshot(), before);
});

Deno.test("an answer becomes a decision, and an agent's decision is put to the person", async () => {
  await using box = sandbox();
  const project = await box.project();
  const { id: question } = await project.json(["ask"], { stdin: draft() });
  assertEquals((await project.idd(["decision", "add", "--from", question])).code, 3);
  await project.ok(["reply", question, "B", "--note", "Fewer clicks"]);
  const made = await project.json(["decision", "add", "--from", question.slice(0, 8)]);
  assertEquals([made.decision, made.user_words, made.decided_by, made.autonomy_tier, made.options], [
    ...["On Enter", "Fewer clicks", "user_requested", "guided"],
    [{ option: "On click", outcome: "rejected" }, { option: "On Enter", outcome: "chosen" }],
  ]);
  assertEquals((await project.json(["decision", "add", "--from", question])).id, made.id);

  const { id } = await project.json(["decision", "add", "--title", "Save twice", "--option", "Once"]);
  const unratified = async () =>
    (await project.json(["decision", "list", "--unratified"])).map(({ id }) => id);
  const asked = await project.json(["decision", "ratify", id]);
  assertEquals([asked.state, await unratified()], ["open", [id]]);
  await project.ok(["reply", asked.question, "A"]);
  assertEquals(await unratified(), []);
  await project.ok(["reply", asked.question, "B", "--change", "--note", "Too slow"]);
  const hit = (await project.json(["search", "twice"])).find(({ kind }) => kind === "decision");
  const repeated = await project.json(["decision", "add", "--title", "Save twice", "--option", "Once"]);
  assertStringIncludes(hit.excerpt, "Considered: Once");
  assertEquals([hit.status, repeated.id, repeated.status], ["rejected", id, "rejected"]);
  assertEquals((await project.json(["decision", "ratify", id])).outcome, "rejected");
  const { status, ratification } = project.readJson("idd/decisions.json").decisions[1];
  assertEquals([status, ratification.note], ["rejected", "Too slow"]);

  await project.ok(["reply", question, "X", "--change", "--note", "On blur"]);
  await project.ok(["reply", question, "A", "--change"]);
  const corrected = await project.json(["decision", "add", "--from", question]);
  const [first] = project.readJson("idd/decisions.json").decisions;
  assertEquals([corrected.decision, first.status, first.superseded_by], [
    "On click",
    "superseded",
    corrected.id,
  ]);
});

Deno.test("MADR files import back, and an export neither overwrites nor leaves the checkout", async () => {
  await using box = sandbox();
  const project = await box.project();
  const other = await box.project("other");
  const adr = "# 4. Use DNS\n\n## Status\n\nAccepted\n";
  project.write("adr/0004-dns.md", adr);
  project.write("adr/README.md", "# Decisions\n## Status\nUp to date\n");
  assertEquals((await project.json(["decision", "import", "adr"])).skipped, ["adr/README.md"]);
  assertEquals(project.readJson("idd/decisions.json").schema_version, "0.1");
  const { id } = await project.json(["decision", "add", "--title", "<b>Hosts</b>", "--supersedes", "0004"]);

  const { code, json } = await project.idd([
    "decision",
    "export",
    "--format",
    "madr",
    "--out",
    "adr",
    "--json",
  ]);
  assertEquals([code, json.written, json.conflicts[0].id], [1, ["adr/0005-b-hosts-b.md"], "0004-dns"]);
  assertEquals(project.read("adr/0004-dns.md"), adr);
  assertEquals(
    await project.ok(["decision", "import", "adr"]).then((text) => text.split("\n")[1]),
    "0 added, 2 unchanged, 0 in conflict",
  );

  await project.ok(["decision", "export", "--format", "madr"]);
  await other.ok(["decision", "import", "../project/docs/decisions"]);
  assertEquals((await other.json(["decision", "list"])).map(({ id, title, status }) => [id, title, status]), [
    ["0004-dns", "Use DNS", "superseded"],
    [id, "<b>Hosts</b>", "accepted"],
  ]);
  assertEquals((await project.idd(["decision", "export", "--format", "madr", "--out", "../out"])).code, 2);
  assert(!box.has("out"));

  const path = "docs/decisions/0005-b-hosts-b.md";
  const written = project.read(path);
  const exportAgain = async () =>
    (await project.idd(["decision", "export", "--format", "madr", "--json"])).json;
  await project.ok(["decision", "add", "--title", "Use mDNS", "--supersedes", id]);
  project.write(path, `${written}\nA remark.\n`);
  assertEquals((await exportAgain()).conflicts.map(({ path }) => path), [path]);
  project.write(path, `\uFEFF${written.replaceAll("\n", "\r\n")}`);
  assertEquals((await exportAgain()).written, [path]);
  assertStringIncludes(project.read(path), 'status: "superseded by DEC-');
});

Deno.test("clones that add at once keep both decisions", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  const added = await Promise.all(
    [a, b].map((clone) => clone.json(["decision", "add", "--title", clone === a ? "A" : "B"])),
  );
  assertNotEquals(added[0].id, added[1].id);
  await a.ok(["sync"]);
  assertEquals((await a.json(["decision", "list"])).map(({ title }) => title).sort(), ["A", "B"]);
  assert(!(await remote.git("ls-tree", "-r", "idd-main")).includes("displaced"));
});

Deno.test("MCP records and reads decisions, and offers nothing else of the plugin's", async () => {
  await using box = sandbox();
  await using agent = await connect(await box.project());
  const names = (await agent.client.listTools()).tools.map(({ name }) => name);
  assertEquals(names.filter((name) => /decision|may|autonomy|peer/.test(name)).sort(), [
    ...["decision_add", "decision_list", "decision_show"],
  ]);
  const added = await agent.call("decision_add", { decision: "Queue the mail", decidedBy: "user_requested" });
  const { title, decided_by } = (await agent.call("decision_show", { id: added.value.id })).value;
  // There is only the agent's word that a person decided.
  assertEquals({ title, decided_by }, { title: "Queue the mail", decided_by: "autonomous" });
  assertEquals((await agent.call("retire", { id: added.value.id })).value.outcome, "done");
});
