import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { Failure } from "../../../lib/api.ts";
import { parseDecisions } from "../../../plugins/discuss/jdi/decision_log.ts";
import { listingsOf } from "../../../plugins/discuss/jdi/listings.ts";
import { area, CONTEXT, item, ROADMAP, Shop } from "../../support/phases.ts";
import { sandbox } from "../../support/sandbox.ts";
import { markdown } from "../../support/markdown.ts";

const unattended = (shop: Shop, phase: string) =>
  shop.discuss({ grayAreas: [area("How long?")], candidates: [item("a")], todos: ["Later"] }, {
    phase,
    auto: true,
  });

Deno.test("a log's entries are found among wrapped lines, bullets and citations", () => {
  const log =
    `# Decisões\n\nD-1 (2027-01-01): One, unlike\nD-7 which is only cited\n- a bullet\n\nA follow-up.\n
D-2027-01-02-sign-in-1: Two\nD-1 (legacy): cited again\n\nD-2 (2027-01-03, Phase 48): Three\n- **D-3**: Four\n`;
  assertEquals(parseDecisions(log, markdown).map(({ id, phase }) => [id, phase]), [
    ["D-1", undefined],
    ["D-2027-01-02-sign-in-1", "sign-in"],
    ["D-2", "48"],
    ["D-3", undefined],
  ]);
});

Deno.test("the first generation numbers folders and decisions, and a Windows file stays one", async () => {
  await using box = sandbox();
  const shop = await Shop.in(box);
  const { folder } = shop;
  const log =
    "\ufeff# Log\r\n\r\nD-9 (2027-01-01): Nine\r\n\r\nD-2027-01-02-x-30: Dated\r\n\r\nD-2 (2027-01-01): Two";
  folder.write(".jdi/STATE.md", "current_phase: 48\n");
  folder.write(".jdi/DECISIONS.md", log);
  folder.write(
    ".jdi/ROADMAP.md",
    "\ufeff### Phase 48: Old\r\n- **Slug:** 48-old\r\n- **Goal:** x\r\n\r\n## Later\r\nText\r\n",
  );
  await shop.run("phase add", { slug: "carts", goal: "Keep\n## carts" });
  assertMatch(
    folder.read(".jdi/ROADMAP.md"),
    /^\ufeff###[^]*x\r\n\r\n### Phase 49: Carts\r\n- \*\*Slug:\*\* 49-carts\r\n- \*\*Goal:\*\* Keep ## carts\r\n.*pending\r\n\r\n## Later/,
  );
  assertEquals((await unattended(shop, "49")).path, ".jdi/phases/49-carts/CONTEXT.md");
  const after = folder.read(".jdi/DECISIONS.md");
  assert(after.startsWith(log));
  assertMatch(after.slice(log.length), /^\r\n\r\nD-10 \([\d-]{10}, Phase 49\): How long\? — 30 days .*\r\n$/);
});

Deno.test("a fence that is never closed hides no phase, and no decision whose id would be used again", async () => {
  await using box = sandbox();
  const shop = await Shop.in(box);
  const { folder } = shop;
  folder.write(".jdi/STATE.md", "");
  folder.write(".jdi/ROADMAP.md", `<!-- draft\n${ROADMAP}`);
  folder.write(".jdi/DECISIONS.md", "D-1: Run it so\n```sh\nmake\n\nD-2: Two\n");
  assertEquals((await unattended(shop, "carts")).decisions.map(({ id }) => id), ["D-3"]);
});

Deno.test("the third generation gets a file for each entry, and its generated views are left alone", async () => {
  await using box = sandbox();
  const shop = await Shop.in(box);
  const { folder } = shop;
  folder.write(".jdi/roadmap/late.md", "---\norder: 10\nname: Late\n---\n- **Goal:** z\n");
  folder.write(".jdi/roadmap/early.md", "---\norder: 2.5\nname: Early\n---\n- **Goal:** y\n");
  folder.write(".jdi/roadmap/LEGACY.md", "Frozen");
  folder.write(".jdi/decisions/LEGACY.md", "D-1 (2026-01-01): Old\n");
  folder.write(".jdi/decisions/D-2026-02-02-carts-4.md", "Kept in a file\n");
  await shop.run("phase add", { slug: "carts", goal: "Keep them", name: 'Carts: "saved"' });
  const { phase, context } = await shop.discuss();
  assertEquals([phase.position, phase.name], [3, 'Carts: "saved"']);
  assertEquals(context!.previous!.map(({ slug }) => slug), ["early", "late"]);
  assertEquals(context!.decisions!.map(({ text }) => text), ["Old", "Kept in a file"]);

  const id = (await unattended(shop, "carts")).decisions[0]!.id!;
  const date = id.slice(2, 12);
  assertEquals(id, `D-${date}-carts-5`);
  assert(folder.read(`.jdi/decisions/${id}.md`).startsWith(`${id} (${date}, phase carts): How long?`));
  assertEquals(folder.read(`.jdi/todos/${date}-carts.md`), "- [ ] (phase carts) Later\n");
  assertEquals(
    [folder.has(".jdi/DECISIONS.md"), folder.has(".jdi/todos.md"), folder.read(".jdi/ROADMAP.md")],
    [false, false, ROADMAP],
  );
  folder.write(".jdi/roadmap/late.md", "---\nname: Late\n---\n");
  await assertRejects(() => shop.discuss(), Failure, 'late.md needs a number after "order:"');
});

Deno.test("a phase's folder is never another phase's, one of several, or outside .jdi", async () => {
  await using box = sandbox();
  const shop = await Shop.in(box);
  const { folder } = shop;
  folder.write(".jdi/phases/saved-carts/CONTEXT.md", "Another phase");
  assertEquals((await unattended(shop, "carts")).path, ".jdi/phases/carts/CONTEXT.md");
  for (const name of ["07-catalog", "08-catalog"]) folder.write(`.jdi/phases/${name}/PLAN.md`, "");
  await assertRejects(() => unattended(shop, "catalog"), Failure, "several folders");
  folder.write(".jdi/ROADMAP.md", "### Phase 1: A\n- **Slug:** ../../src\n### Phase 2: B\n### Phase 2: C\n");
  await assertRejects(() => unattended(shop, "1"), Failure, "must be letters");
  await assertRejects(() => unattended(shop, "2"), Failure, "more than one");
});

Deno.test("phase add refuses a bad or taken slug, and adding the same again changes nothing", async () => {
  await using box = sandbox();
  const shop = await Shop.in(box);
  for (const slug of ["ab", "Carts", "a--b", "abc-", "1st", "done", "a".repeat(41), "carts"]) {
    assertMatch((await shop.refusal("phase add", { slug, goal: "x" }))[0]!, /^slug |another goal/);
  }
  assertEquals((await shop.run("phase add", { slug: "carts", goal: "Carts for shoppers" })).created, false);
  assertEquals(shop.folder.read(".jdi/ROADMAP.md"), ROADMAP);
});

Deno.test("search finds decisions beside a CONTEXT.md that cannot be read", async () => {
  await using box = sandbox();
  const shop = await Shop.in(box);
  shop.folder.write(".jdi/DECISIONS.md", "D-1: Postgres\n");
  shop.folder.write(".jdi/phases/.gitkeep", "");
  shop.folder.write(CONTEXT, "x".repeat(2 ** 20 + 1));
  const remarks: string[] = [];
  const found = await listingsOf(await shop.context().checkout(), (text) => remarks.push(text));
  assertEquals(found.map(({ id }) => id), ["D-1"]);
  assertMatch(remarks.join("\n"), /^left out: .*carts.*1 MiB.*$/);
});
