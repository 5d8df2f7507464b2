import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox } from "../../support/sandbox.ts";

const adr = (status, decision = "We do it this way.") =>
  `# Topic\n\n## Status\n\n${status}\n\n## Decision\n\n${decision}\n`;

/** A project, and what these tests do in it again and again. */
async function ledgerIn(box) {
  const project = await box.project();
  return {
    project,
    show: (id) => project.json(["decision", "show", id]),
    async importing(...argv) {
      const { code, json } = await project.idd(["decision", "import", ...argv, "--json"]);
      return [code, json.added, json.updated.map(({ id }) => id), json.conflicts.map(({ id }) => id)];
    },
    /** Stands for an edit by hand, or for what an earlier release stored. */
    async store(change) {
      const ledger = await project.json(["decision", "export"]);
      project.write("ledger.json", JSON.stringify({ ...ledger, decisions: change(ledger.decisions) }));
      await project.ok(["decision", "import", "ledger.json", "--overwrite"]);
    },
  };
}

Deno.test("importing again follows the file, unless the ledger has changed too", async () => {
  await using box = sandbox();
  const { project, show, importing, store } = await ledgerIn(box);
  project.write("adr/1-a.md", adr("Proposed"));
  await importing("adr");
  project.write("adr/1-a.md", adr("Accepted", "Another way."));
  assertEquals(await project.ok(["decision", "import", "adr"]).then((text) => text.trim().split("\n")), [
    "updated 1-a: status, decision",
    "0 added, 1 updated, 0 unchanged, 0 in conflict",
    "1 ADR with no link to any code: 1-a",
    "Give each `paths` in its front matter, cite it in the code, or run `idd scope <id> <path>`.",
  ]);

  await store(([first]) => [{ ...first, decision: "Mended in the ledger.", owner: "ops" }]);
  assertEquals(await importing("adr"), [0, [], [], []]);
  project.write("adr/1-a.md", adr("Accepted", "A third way."));
  assertEquals(await importing("adr"), [1, [], [], ["1-a"]]);
  assertEquals((await show("1")).decision, "Mended in the ledger.");
  assertEquals(await importing("adr/1-a.md", "--overwrite"), [0, [], ["1-a"], []]);
  const { decision, owner } = await show("1");
  assertEquals([decision, owner], ["A third way.", "ops"]);

  const { id } = await project.json(["decision", "add", "--title", "Newer", "--supersedes", "1"]);
  project.write("adr/1-a.md", adr("Accepted", "A third way, reworded."));
  assertEquals(await importing("adr"), [0, [], ["1-a"], []]);
  const after = await show("1");
  assertEquals([after.status, after.superseded_by, after.decision], [
    "superseded",
    id,
    "A third way, reworded.",
  ]);
});

Deno.test("a file overrules no person's answer, and may come to agree with it", async () => {
  await using box = sandbox();
  const { project, show, importing } = await ledgerIn(box);
  for (const name of ["1-a", "2-b"]) project.write(`adr/${name}.md`, adr("Proposed"));
  await importing("adr");
  for (const [number, choice] of [["1", "A"], ["2", "B"]]) {
    await project.idd(["decision", "ratify", number]);
    await project.ok(["reply", (await show(number)).ratification.question, choice]);
  }
  for (const name of ["1-a", "2-b"]) project.write(`adr/${name}.md`, adr("Accepted"));
  assertEquals(await importing("adr"), [1, [], ["1-a"], ["2-b"]]);
  assertEquals(
    (await project.ok(["decision", "list"])).trim(),
    "1-a  accepted  ratified  Topic\n2-b  rejected  Topic",
  );

  project.write("adr/1-a.md", adr("Accepted", "What nobody ratified."));
  assertEquals(await importing("adr/1-a.md"), [1, [], [], ["1-a"]]);
  await importing("adr/1-a.md", "--overwrite");
  assertEquals((await show("1")).ratification, undefined);
});

Deno.test("files of one name stay apart, keep their ids when they move, and link within their folder", async () => {
  await using box = sandbox();
  const { project, show, importing } = await ledgerIn(box);
  for (const part of ["api", "web"]) {
    project.write(`adr/${part}/1-store.md`, adr("Superseded by ADR-2", `The ${part} way.`));
    project.write(
      `adr/${part}/2-new.md`,
      adr("Accepted. Supersedes [it](../api/1-store.md)", `New for ${part}.`),
    );
  }
  assertEquals((await importing("adr"))[1], ["api/1-store", "api/2-new", "web/1-store", "web/2-new"]);
  assertEquals([(await show("web/1")).superseded_by, (await show("web/2")).supersedes], [
    "web/2-new",
    "api/1-store",
  ]);
  assertEquals(await importing("adr/web/1-store.md"), [0, [], [], []]);
  assertEquals(
    (await project.json(["decision", "export", "--format", "madr", "--out", "adr"])).unchanged.length,
    4,
  );

  project.write("one/3-log.md", adr("Proposed"));
  box.write("two/3-log.md", adr("Accepted", "Something else."));
  await importing("one");
  assertEquals((await importing("../two"))[1], ["two/3-log"]);
  assert(!JSON.stringify(await show("two/3")).includes(box.path));
  Deno.renameSync(project.at("one").path, project.at("moved").path);
  project.write("moved/3-log.md", adr("Accepted"));
  assertEquals(await importing("moved"), [0, [], ["3-log"], []]);
});

Deno.test("a record with no path or digest follows its file only if that loses none of its words", async () => {
  await using box = sandbox();
  const { project, importing, store } = await ledgerIn(box);
  const earlier = {
    title: "Topic",
    status: "superseded",
    decision: "We do it this way.",
    markup: "markdown",
  };
  await store(() => ["1-a", "2-b"].map((id) => ({ id, ...earlier, source_file: `${id}.md` })));
  project.write("adr/0/1-a.md", adr("Accepted", "A namesake."));
  project.write("adr/1-a.md", adr("Accepted\n\nSuperseded by: N/A"));
  project.write("adr/2-b.md", adr("Accepted", "Other words."));
  assertEquals(await importing("adr"), [1, ["0/1-a"], ["1-a"], ["2-b"]]);
});

Deno.test("an edit to an exported file is followed, and what cannot be read is named", async () => {
  await using box = sandbox();
  const { project, show, importing } = await ledgerIn(box);
  project.write("new.json", JSON.stringify({ decisions: [{ id: "d", title: "Cents", status: "proposed" }] }));
  await importing("new.json");
  const [path] = (await project.json(["decision", "export", "--format", "madr"])).written;
  project.write(path, project.read(path).replace('"proposed"', "Accepted"));
  project.write("docs/decisions/2-b.md", adr("Accepted | Rejected"));
  project.write("docs/decisions/3-c.adoc", "= C");
  const output = await project.ok(["decision", "import", "docs/decisions"]);
  assertStringIncludes(
    output,
    'check docs/decisions/2-b.md: the status cannot be read from "Accepted | Rejected"',
  );
  assertStringIncludes(output, "skipped docs/decisions/3-c.adoc: only Markdown");
  const { status, decision } = await show("d");
  assertEquals([status, decision], ["accepted", undefined]);
  assertStringIncludes(
    (await project.idd(["decision", "import", "docs/decisions/3-c.adoc"])).stderr,
    "only Markdown",
  );
});

Deno.test("an accepted ADR replaces the one that it supersedes, until its file takes that back", async () => {
  await using box = sandbox();
  const { project, show } = await ledgerIn(box);
  async function importWith(status) {
    project.write("adr/2-b.md", adr(status, "Try `amqp://u:hunter2@localhost:5672`."));
    const { replaced, restored } = await project.json(["decision", "import", "adr"]);
    return { replaced, restored };
  }
  const pair = { id: "1-a", successor: "2-b" };
  project.write("adr/1-a.md", adr("Accepted"));
  const elsewhere = "[it](https://forge.test/other/decisions/1-a.md) and [it](../../other/adr/1-a.md)";
  assertEquals(await importWith(`Accepted. Supersedes ${elsewhere}`), { replaced: [], restored: [] });
  assertEquals(await importWith("Proposed. Supersedes ADR-1"), { replaced: [], restored: [] });
  assertEquals(await importWith("Accepted. Supersedes ADR-1"), { replaced: [pair], restored: [] });
  assertEquals((await show("1")).status, "superseded");
  assertEquals(await importWith("Rejected. Supersedes ADR-1"), { replaced: [], restored: [pair] });
  assertEquals((await show("1")).status, "accepted");
  assert(!(await show("2")).decision.includes("hunter2"));
});

Deno.test("the import names the ADRs that neither give paths, name code nor are cited by it", async () => {
  await using box = sandbox();
  const clone = await box.repository();
  clone.write("src/cart.ts", "// See ADR-003.\n");
  clone.write("adr/1-given.md", `---\npaths: [src]\n---\n${adr("Accepted")}`);
  clone.write("adr/2-named.md", adr("Accepted", "`cart.ts` does it."));
  clone.write("adr/3-cited.md", adr("Accepted", "Unlike ADR-4."));
  clone.write("adr/4-alone.md", adr("Accepted", "See adr/3-cited.md, and/or gone.ts."));
  await clone.commitAll();
  await clone.ok(["setup", "--local"]);
  assertEquals((await clone.json(["decision", "import", "adr"])).unlinked, ["4-alone"]);
});
