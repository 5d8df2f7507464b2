import { assertEquals, assertObjectMatch, assertStringIncludes } from "@std/assert";
import { connect } from "../../support/mcp.ts";
import { offline, published, remoteHolds } from "../../support/remotes.ts";
import { draft, sandbox } from "../../support/sandbox.ts";

const AGENT = { env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s1" } };
const adr = (title, status) => `# ${title}\n\n## Status\n\n${status}\n\n## Decision\n\n${title}.\n`;
const idsFor = async (clone, path) => (await clone.json(["why", path])).map(({ id }) => id);
const reasons = (findings) => findings.map(({ title, reason }) => `${reason}: ${title}`).sort();

Deno.test("an agent proposes, people decide in two clones, and a purge takes the amendments along", async () => {
  await using box = sandbox();
  const { ana, bo, remote } = await box.team("ana", "bo");
  const { id } = await ana.json(["ask"], { stdin: { ...draft("Cache?"), paths: ["a.ts", "b.ts"] } });
  await ana.ok(["reply", id, "A"]);
  assertObjectMatch(await ana.json(["scope", id.slice(0, 6), "a.ts"], AGENT), { outcome: "proposed" });
  assertEquals(await published(remote, "_format"), { format: 3 });
  assertStringIncludes(await ana.ok(["why", "b.ts"]), "Claude Code proposes to limit it to a.ts");
  assertEquals((await ana.idd(["review", "--accept", id], AGENT)).code, 2);
  await bo.ok(["review", "--accept", id]);
  assertEquals(await idsFor(bo, "b.ts"), []);

  await offline(ana, () => ana.ok(["retire", id, "--note", "Quokkas left"]));
  await bo.ok(["review", "--keep", id]);
  await ana.ok(["sync"]);
  assertObjectMatch((await ana.json(["why", "a.ts"]))[0], {
    state: "disputed",
    disputes: [{ action: "retire" }],
  });

  const [{ question }] = await ana.json(["review", "--ask"]);
  assertObjectMatch(await bo.json(["reply", question, "B"]), { pending: false });
  assertObjectMatch(await bo.json(["show", id]), { ended: { action: "retire" } });
  assertEquals(await bo.json(["why"]), []);

  await offline(ana, () => ana.ok(["scope", id, "wombat.ts"]));
  await bo.ok(["purge", id, "--yes"]);
  await ana.ok(["sync"]);
  for (const text of ["Quokkas", "Cache?", "wombat"]) {
    assertEquals(await remoteHolds(remote, text), false, text);
  }
});

Deno.test("an ADR outlasts an agent's replacement, and review follows the code", async () => {
  await using box = sandbox();
  const { a } = await box.team("a");
  a.write("adr/0001-use-dns.md", adr("Use DNS", "Accepted"));
  a.write("dns.ts", "// See ADR-1.\n");
  a.write("old.ts", "old\n");
  await a.commitAll();
  await a.ok(["decision", "import", "adr"]);
  await a.ok(["scope", "ADR-1", "old.ts"]);
  const add = ["decision", "add", "--title", "Use mDNS", "--decided-by", "person", "--supersedes", "0001"];
  const { id } = JSON.parse(await a.ok([...add, "--json"], AGENT));
  assertEquals(await idsFor(a, "old.ts"), ["0001-use-dns"]);
  assertEquals(reasons(await a.json(["review"])), ["proposed: Use DNS", "unconfirmed: Use mDNS"]);

  await a.ok(["review", "--keep", id]);
  assertEquals(await idsFor(a, "old.ts"), [id]);
  await a.ok(["decision", "add", "--title", "Use hosts", "--status", "deprecated"]);
  assertEquals(JSON.parse(await a.ok(["decision", "list", "--unratified", "--json"])), []);

  a.remove("old.ts");
  await a.commitAll();
  assertEquals(reasons(await a.json(["review"])), ["files-gone: Use mDNS", "still-cited: Use DNS"]);
  await a.ok(["review", "--keep", id, "ADR-1"]);
  assertEquals(await a.json(["review"]), []);
  a.write("more.ts", "// As ADR 0001 says.\n");
  await a.commitAll();
  assertEquals(reasons(await a.json(["review"])), ["still-cited: Use DNS"]);
});

Deno.test("an answer that an offline agent had not seen stays in force until its rewording is answered", async () => {
  await using box = sandbox();
  const { ana, bo } = await box.team("ana", "bo");
  const { id } = await ana.json(["ask"], { stdin: { ...draft("Cache?"), paths: ["a.ts"] } });
  await bo.ok(["scope", id, "b.ts"]);
  const rewording = { ...AGENT, stdin: draft("Cache prices?") };
  let reworded;
  await offline(ana, async () => reworded = await ana.json(["ask", "--replaces", id], rewording));
  await bo.ok(["reply", id, "A"]);
  await ana.ok(["sync"]);
  const [standing] = await ana.json(["why", "b.ts"]);
  assertObjectMatch(standing, { id, state: "decided", proposals: [{ successor: reworded.id }] });
  assertStringIncludes(await bo.ok(["show", reworded.id]), "An answer here replaces");
  await bo.ok(["reply", reworded.id, "B"]);
  assertEquals(await idsFor(bo, "b.ts"), [reworded.id]);
});

Deno.test("ratifying a proposed ADR replaces the one that it supersedes, and the export is whole", async () => {
  await using box = sandbox();
  const { ana } = await box.team("ana");
  const longText = `${"Prices are exact. ".repeat(40)}Except in quotes.`;
  ana.write("adr/0001-cents.md", adr("Use cents", "Accepted"));
  ana.write("adr/0002-decimals.md", `${adr("Use decimals", "Proposed\n\nSupersedes ADR-1")}\n${longText}\n`);
  await ana.ok(["decision", "import", "adr"]);
  const { question } = await ana.json(["decision", "ratify", "2"]);
  const inForce = async () => (await ana.json(["why"])).map(({ id }) => id).sort();
  assertEquals(await inForce(), ["0001-cents", "0002-decimals"]);
  await ana.ok(["reply", question, "A"]);
  assertEquals(await inForce(), ["0002-decimals"]);
  assertStringIncludes(await ana.ok(["why", "--markdown"]), longText);
});

Deno.test("keeping a proposed ADR replaces the one that it supersedes, and show opens both", async () => {
  await using box = sandbox();
  const { ana } = await box.team("ana");
  ana.write("src/tax/rates.ts", "rates\n");
  await ana.commitAll();
  ana.write("adr/0001-cents.md", adr("Use cents", "Accepted"));
  ana.write("adr/0002-decimals.md", adr("Use decimals", "Proposed\n\nSupersedes ADR-1"));
  ana.write("adr/0003-tax.md", `${adr("Round tax down", "Accepted")}\nThis is done in \`src/tax/\`.\n`);
  await ana.ok(["decision", "import", "adr"]);
  assertStringIncludes(await ana.ok(["review"]), 'keeping it replaces "Use cents"');
  await ana.ok(["review", "--keep", "ADR-2"]);
  assertStringIncludes(await ana.ok(["show", "0001-cents"]), "No longer in force");

  await using agent = await connect(ana);
  const show = async (id) => (await agent.call("show", { id })).value;
  assertObjectMatch(await show("0001"), { ended: { successor: "0002-decimals" } });
  assertObjectMatch(await show("0002-dec…"), { id: "0002-decimals", state: "decided" });
  assertObjectMatch(await show("ADR-9"), { error: { code: "unknown-id" } });
  const { value } = await agent.call("why", { paths: ["src/tax/rates.ts"] });
  assertEquals(value.result ?? value, [
    {
      kind: "decision",
      id: "0003-tax",
      state: "decided",
      title: "Round tax down",
      relation: "related",
      weak: true,
    },
  ]);
  assertStringIncludes((await show("0003-tax")).answer, "This is done in");
});

Deno.test("an agent cannot replace a question that has conflicting answers", async () => {
  await using box = sandbox();
  const { ana, bo } = await box.team("ana", "bo");
  const { id } = await ana.json(["ask"], { stdin: draft("Cache?") });
  await bo.ok(["reply", id, "A"]);
  await ana.idd(["reply", id, "B"]);
  const rewording = { stdin: draft("Cache prices?") };
  const refused = await ana.idd(["ask", "--replaces", id, "--json"], { ...AGENT, ...rewording });
  assertObjectMatch(refused.json, { error: { code: "person-only" } });
  assertObjectMatch(await ana.json(["show", id]), { state: "conflict" });
  await ana.ok(["ask", "--replaces", id], rewording);
});
