import { assert, assertEquals, assertMatch, assertRejects, assertStringIncludes } from "@std/assert";
import { Failure } from "../../../lib/api.ts";
import { parseDecisions } from "../../../plugins/discuss/jdi/decision_log.ts";
import { area, CONTEXT, dodFile, item, Shop } from "../../support/phases.ts";
import { sandbox } from "../../support/sandbox.ts";
import { markdown } from "../../support/markdown.ts";

function test(name: string, body: (shop: Shop) => Promise<void>) {
  Deno.test(name, async () => {
    await using box = sandbox();
    await body(await Shop.in(box));
  });
}

const logOf = (shop: Shop) => parseDecisions(shop.folder.read(".jdi/DECISIONS.md"), markdown);
const undated = (text: string) => text.replace(/\d{4}-\d\d-\d\d/g, "DATE");

test("the first run gives the goal, the decisions, the two previous phases and the baseline", async (shop) => {
  shop.folder.write(".jdi/PROJECT.md", `# Shop\nSell tea.\n${dodFile(["`npm test`"])}`);
  shop.folder.write(".jdi/DECISIONS.md", "D-1 (2027-01-01): Postgres\nfor everything\n");
  shop.folder.write(".jdi/phases/catalog/CONTEXT.md", "Too long ago");
  shop.folder.write(".jdi/archive/02-search/CONTEXT.md", `Use trigrams\n${dodFile(["`x`"])}`);
  const before = shop.folder.snapshot();
  const { status, phase, context } = await shop.discuss();
  assertEquals([status, phase.goal], ["needs-gray-areas", "Carts for shoppers"]);
  assertEquals(context!.project, "# Shop\nSell tea.");
  assertEquals(context!.decisions, [{ id: "D-1", text: "Postgres for everything" }]);
  assertEquals(context!.previous!.map(({ slug, context }) => [slug, context]), [["search", "Use trigrams"], [
    "sign-in",
    undefined,
  ]]);
  assertEquals(context!.baseline, [{ text: "Check 1", verify: "npm test" }]);
  assertEquals(shop.folder.snapshot(), before);
});

test("a whole interview writes CONTEXT.md in its exact form, the decisions and the todos", async (shop) => {
  await shop.discuss({ grayAreas: [area("How long?"), area("Where?"), area("Who?")] });
  await shop.form(await shop.answer("A", "As in (docs/carts.md). Dark mode too!"), { todos: ["Dark mode"] });
  await shop.form(await shop.answer("X", "cookies, I think"), { decision: "In a cookie" });
  assertEquals((await shop.answer("D")).status, "needs-candidates");
  const manual = { text: "The badge shows", evidence: "a screenshot" };
  await shop.discuss({
    candidates: [item("a"), item("b"), item("c"), item("d"), manual],
    notes: ["Start with the API"],
  });
  await shop.answer("A");
  await shop.form(await shop.answer("B", "call it b2"), { items: [item("b2")] });
  await shop.answer("C");
  await shop.form(await shop.answer("D", "rather e"), { items: [item("e")] });
  await shop.answer("A");
  await shop.form(await shop.answer("A", "f as well"), { items: [item("f")] });
  assert(!shop.folder.has(CONTEXT));
  assertEquals((await shop.answer("B")).status, "done");

  const auto = ["a", "b2", "e", "f"].map((name) =>
    `- [ ] ${name} exists\n      **Verify:** \`test -f ${name}\`\n      **Source:** CONTEXT\n`
  );
  assertEquals(
    undated(shop.folder.read(CONTEXT)),
    `# Phase 4: Carts — Context  (slug: carts)

## Goal
Carts for shoppers

## Locked decisions
- D-DATE-carts-1: How long? — 7 days
- D-DATE-carts-2: Where? — In a cookie

## Canonical refs
- docs/carts.md

## Out of scope
- Dark mode

## Definition of Done

### Auto-verifiable
${auto.join("")}
### Manual
- [ ] The badge shows
      **Verify:** human confirmation required
      **Evidence:** a screenshot
      **Source:** CONTEXT

## Notes
- Start with the API
- Left undecided: Who?
`,
  );
  assertEquals(
    undated(shop.folder.read(".jdi/DECISIONS.md")),
    "# Decisions\n\nD-DATE-carts-1 (DATE, phase carts): How long? — 7 days\n\nD-DATE-carts-2 (DATE, phase carts): Where? — In a cookie\n",
  );
  assertEquals(shop.folder.read(".jdi/todos.md"), "# Todos\n\n- [ ] (phase carts) Dark mode\n");
  assertEquals(await shop.run("inbox"), []);
  const kinds = async (word: string) =>
    (await shop.run("search", { words: [word] })).map(({ kind }: never) => kind);
  assert((await kinds("cookie")).includes("phase-decision"));
  assertEquals(await kinds("API"), ["phase-context"]);
});

test("'enough' ends the decisions, 'Go' does not, and a stray remark leads back to the question", async (shop) => {
  await shop.discuss({
    grayAreas: [area("Which language?", ["C", "C++", "Rust", "Zig"]), area("B?"), area("C?")],
  });
  const again = await shop.form(await shop.answer("X", "We need a logo"), { todos: ["A logo"] });
  assertEquals(again.question!.title, "Which language?");
  await shop.form(await shop.answer("X", "Go"), { decision: "Go" });
  const { status, decisions } = await shop.answer("A", "Enough!");
  assertEquals([status, decisions.map(({ text }) => text)], ["needs-candidates", [
    "Which language? — Go",
    "B? — 7 days",
  ]]);
});

test("what is decided or in the baseline is not asked again, and an earlier answer is recommended", async (shop) => {
  shop.folder.write(".jdi/DECISIONS.md", "D-1 (2027-01-01): How long? — 30 days\n");
  shop.folder.write(".jdi/PROJECT.md", dodFile(["`npm test`"]));
  const { id } = await shop.run("ask", { title: "Where?", body: "Earlier", options: ["Here", "There"] });
  await shop.run("reply", { id, key: "B" });
  const { skipped, question: offer } = await shop.discuss({
    grayAreas: [area("how LONG"), area("Where?", ["There", "Elsewhere"])],
    candidates: [{ text: "The suite is green", verify: "`npm test`" }, item("a")],
  });
  assertEquals([skipped.length, offer!.options[0]], [2, { key: "A", text: "There", tag: "recommended" }]);
  assertEquals((await shop.answer("A")).question!.title, "Definition of Done, 1 of 1: a exists");
  await shop.answer("A");
  await shop.answer("B");
  assertMatch(shop.folder.read(CONTEXT), /- D-1: How long\? — 30 days\n- D-.*-carts-1: Where\? — There\n/);
  assertEquals((await shop.run("inbox")).length, 1, "the answer still waits for the agent that asked");
});

test("a vague item is reformulated, dropped or made a decision, and never written", async (shop) => {
  const candidates = [
    { text: "Clean code", verify: "npm run lint" },
    { text: "Código limpo", evidence: "a look" },
    { text: "It is safe", verify: "audit || true" },
  ];
  assertMatch(
    (await shop.discuss({ grayAreas: [], candidates })).question!.title,
    /"Clean code" is not measurable/,
  );
  const still = await shop.form(await shop.answer("A", "tidy"), { items: [{ text: "Tidy" }] });
  assertMatch(still.question!.title, /"Tidy" is not measurable/);
  await shop.form(await shop.answer("A", "a exists"), { items: [item("a")] });
  await shop.answer("B");
  await shop.answer("C");
  const { dod, decisions } = await shop.answer("B");
  assertEquals([dod.auto.map(({ text }) => text), dod.manual, decisions[0]!.text], [
    ["a exists"],
    [],
    "It is safe",
  ]);
});

test("an edit with no note asks for words, and what the agent proposes goes back to the person", async (shop) => {
  await shop.discuss({ grayAreas: [], candidates: [item("a")] });
  assertEquals((await shop.answer("B")).question!.title, 'What should take the place of "a exists"?');
  const proposed = await shop.form(await shop.answer("Propose"), { items: [item("b")] });
  assertEquals([proposed.question!.title, proposed.dod.auto], ["Definition of Done, proposed: b exists", []]);
  assertEquals((await shop.answer("A")).dod.auto.map(({ text }) => text), ["b exists"]);
});

test("the candidates are asked together, are read in their order, and an edit's words are a text", async (shop) => {
  await shop.discuss({ grayAreas: [], candidates: ["a", "b", "c"].map(item) });
  const [a, b, c] = await shop.run("list", { state: ["open"] });
  await shop.run("reply", { id: c.id, key: "B", note: "Make it d" });
  await shop.run("reply", { id: b.id, key: "B" });
  assertEquals((await shop.discuss()).question!.id, a.id);
  assertEquals((await shop.run("inbox")).length, 2);
  await shop.answer("A");
  const worded = await shop.answer("Make it e");
  assertEquals(worded.said!.words, "Make it e");
  const { dod } = await shop.form(await shop.form(worded, { items: [item("e")] }), { items: [item("d")] });
  assertEquals(dod.auto.map(({ text }) => text), ["a exists", "e exists", "d exists"]);
  assertEquals(await shop.run("list", { state: ["withdrawn"] }), []);
});

test("the list closes at ten items, and a long CONTEXT.md draws a warning", async (shop) => {
  await shop.discuss({
    grayAreas: [],
    candidates: [item("a")],
    notes: ["x", "y", "z"].map((x) => x.repeat(2000)),
  });
  await shop.answer("A");
  const { status, dod, warnings } = await shop.form(await shop.answer("A", "b to k"), {
    items: [..."bcdefghijk"].map(item),
  });
  assertEquals([status, dod.auto.length], ["done", 10]);
  assertMatch(warnings.join("\n"), /cap of 10 items[^]*past the cap of 1500/);
  assertStringIncludes(shop.folder.read(".jdi/todos.md"), "k exists");
});

test("--auto with a brief and auto_only asks nobody, and marks all that it takes", async (shop) => {
  const brief =
    "See <https://example.test/card/7>.\n- [ ] a exists\n\nDone when:\n- Legal agrees\n\nAlso:\n- other";
  const first = await shop.discuss(undefined, { auto: true, dod: "auto_only", brief });
  assertEquals(first.context!.brief!.criteria, ["a exists", "Legal agrees"]);
  await shop.discuss({ grayAreas: [area("How long?")], constraints: ["No new table"] });
  await shop.discuss({ candidates: [item("a"), { text: "Legal agrees", evidence: "their mail" }] });
  assertEquals(await shop.run("list"), []);
  assertEquals(logOf(shop).map(({ text }) => text), [
    "No new table (from the brief; no person chose this)",
    "How long? — 30 days (auto: no person chose this)",
  ]);
  const written = shop.folder.read(CONTEXT);
  assertStringIncludes(written, "## Canonical refs\n- https://example.test/card/7\n");
  assertStringIncludes(
    written,
    "**Source:** CONTEXT (auto: no person chose this)\n\n### Manual\n- _(none)_\n\n## Deferred to PR review\n- Legal agrees",
  );
});

test("a corrected answer takes effect, and a question that it made pointless is asked afresh later", async (shop) => {
  const { question } = await shop.discuss({ grayAreas: [area("A?"), area("B?")], candidates: [item("a")] });
  const candidate = (await shop.answer("D")).question!;
  await shop.run("reply", { id: question!.id, key: "A", change: true });
  assertEquals((await shop.discuss()).question!.title, "B?");
  const again = (await shop.review(await shop.answer("C"))).question!;
  assert(again.title === candidate.title && again.id !== candidate.id);
  assertMatch((await shop.answer("A")).question!.title, /has 1 item/);
  await shop.run("reply", { id: again.id, key: "C", change: true });
  assertMatch((await shop.discuss()).question!.title, /has 0 items/);
  assertEquals((await shop.answer("B")).decisions.map(({ text }) => text), ["A? — 7 days", "B? — For ever"]);
});

test("a correction after the end supersedes in the log, and never overwrites a person's edits", async (shop) => {
  const { id } = (await shop.discuss({ grayAreas: [area("A?")], candidates: [] })).question!;
  await shop.answer("A");
  await shop.answer("B");
  for (const key of ["B", "A", "D"]) {
    await shop.run("reply", { id, key, change: true });
    await shop.review(await shop.discuss());
  }
  assertEquals(logOf(shop).map(({ text }) => undated(text)), [
    "A? — 7 days",
    "A? — 30 days (supersedes D-DATE-carts-1)",
    "A? — 7 days (supersedes D-DATE-carts-2)",
    "The answer was taken back, and nothing is decided in its place. (supersedes D-DATE-carts-3)",
  ]);
  assertStringIncludes(shop.folder.read(CONTEXT), "## Locked decisions\n- _(none)_");

  shop.folder.write(CONTEXT, "Mine");
  assertEquals((await shop.discuss()).status, "done");
  await shop.run("reply", { id, key: "C", change: true });
  const review = await shop.discuss();
  await assertRejects(() => shop.review(review), Failure, "was changed outside");
  assertEquals((await shop.run("inbox")).length, 1);
  assertEquals([shop.folder.read(CONTEXT), logOf(shop).length], ["Mine", 4]);
  shop.folder.remove(CONTEXT);
  await shop.discuss();
  assertStringIncludes(shop.folder.read(CONTEXT), "A? — For ever");
  assertEquals(await shop.run("inbox"), []);
});

test("a conflict holds the interview until it is settled, and a withdrawn question is passed by", async (shop) => {
  const { id } = (await shop.discuss({ grayAreas: [area("A?"), area("B?")] })).question!;
  const second = (await shop.answer("A")).question!.id;
  await shop.run("reply", { id, key: "B" });
  assertEquals((await shop.discuss()).status, "conflict");
  await shop.run("reply", { id, key: "B", change: true });
  assertEquals((await shop.discuss()).question!.id, second);
  await shop.run("withdraw", { id: second });
  const { status, decisions } = await shop.discuss();
  assertEquals([status, decisions], ["needs-candidates", [{ text: "A? — 30 days" }]]);
});

test("each phase and each run has its own questions, and a CONTEXT.md is replaced only with --again", async (shop) => {
  const document = { grayAreas: [], candidates: [item("a")] };
  const ids = [(await shop.discuss(document, { phase: "search" })).question!.id];
  await shop.discuss(undefined, { phase: "search", abandon: true });
  ids.push((await shop.discuss(document, { phase: "search" })).question!.id);
  await shop.discuss(undefined, { phase: "search", abandon: true });
  shop.folder.write(CONTEXT, dodFile(["`x`"]));
  assertEquals((await shop.discuss()).status, "done");
  assertEquals(await shop.refusal("discuss", { phase: "carts", document }), [
    "phase carts has been discussed",
  ]);
  ids.push((await shop.discuss(document, { again: true })).question!.id);
  assertEquals(new Set(ids).size, 3);
  await shop.answer("A");
  await shop.answer("B");
  assertStringIncludes(shop.folder.read(CONTEXT), "a exists");
});

test("bad input names every member at fault and writes nothing", async (shop) => {
  const faults = async (document: object | undefined, flags = {}) =>
    (await shop.refusal("discuss", { phase: "carts", document, ...flags })).map((line) =>
      line.replace("document.", "").split(" ")[0]
    );
  assertEquals(
    await faults({
      grayAreas: [{ ...area(" "), options: ["a"] }, { ...area("b", ["x", "x"]), extra: 1 }],
      candidates: [{ text: "a", verify: "a\n## b" }, { text: "b", verify: "echo `date`" }, { text: "c" }],
    }),
    [
      "grayAreas[0].title",
      "grayAreas[0].options",
      "grayAreas[1].options",
      "grayAreas[1].extra",
      "candidates[0].verify",
      "candidates[1].verify",
      "candidates[2]",
    ],
  );
  assertEquals(await faults({ grayAreas: [..."abcdef"].map((title) => area(title)) }), ["grayAreas"]);
  assertEquals(await faults({ candidates: [..."abcdef"].map(item), stop: true }), [
    "grayAreas",
    "candidates",
    "stop",
  ]);
  assertEquals(
    await faults({
      grayAreas: [{ ...area("a"), recommended: undefined }, { ...area("A"), recommended: "D" }],
      constraints: [..."wxyz"],
      candidates: [
        { text: "a" },
        { ...item("b"), evidence: "c" },
        { text: "Tests work", verify: "x" },
        item("b"),
      ],
    }, { auto: true }),
    [
      ...[
        "constraints",
        "grayAreas",
        "grayAreas[0].recommended",
        "grayAreas[1].recommended",
        "grayAreas[1].title",
      ],
      ...["candidates[0]", "candidates[1]", "candidates[2]", "candidates[3].text"],
    ],
  );
  const token = "ghp_" + "a1B2c3".repeat(6);
  assertMatch(
    (await shop.refusal("discuss", { phase: "carts", document: { grayAreas: [], notes: [token] } }))[0]!,
    /notes\[0\] holds/,
  );
  assertEquals(await faults(undefined, { phase: "nowhere" }), ["phase"]);
  assertEquals(await faults(undefined, { abandon: true }), ["phase"]);
  assertEquals(await faults({}, { abandon: true }), ["--abandon"]);

  await shop.discuss({ grayAreas: [], candidates: [item("a")] });
  assertEquals(await faults({ grayAreas: [], candidates: [] }), ["grayAreas", "candidates"]);
  assertEquals(await faults(undefined, { auto: true }), ["--auto"]);
  const { for: id } = (await shop.answer("B", "shorter")).next.document as { for: string };
  assertEquals(await faults({ for: "0123456789" }), ["for"]);
  assertEquals(await faults({ for: id, decision: "x" }), ["decision", "items"]);
});

test("two runs at once ask one question", async (shop) => {
  const document = { grayAreas: [area("A?")] };
  const [one, other] = await Promise.all([shop.discuss(document), shop.discuss(document)]);
  assertEquals([one.question!.id, (await shop.run("list")).length], [other.question!.id, 1]);
});

test("a decision that was taken back is open again", async (shop) => {
  shop.folder.write(".jdi/DECISIONS.md", "D-1: How long? — 7 days\n\nD-2: Taken back. (supersedes D-1)\n");
  assertEquals((await shop.discuss()).context!.decisions!.map(({ id }) => id), ["D-2"]);
  assertEquals((await shop.discuss({ grayAreas: [area("How long?")] })).question?.title, "How long?");
});

test("a damaged record of an interview is named, and nothing is written", async (shop) => {
  await shop.discuss({ grayAreas: [area("How long?")] });
  shop.folder.write("idd/discuss.json", shop.folder.read("idd/discuss.json").replace('"forms"', '"farms"'));
  const before = shop.folder.snapshot();
  await assertRejects(() => shop.discuss(), Failure, "idd/discuss.json: interview carts/1: forms is missing");
  assertEquals(shop.folder.snapshot(), before);
});
