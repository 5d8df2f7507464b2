// An interview's outcome follows from the answers that stand.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import fc from "fast-check";
import { newInterview } from "../../../plugins/discuss/interview/record.ts";
import type { Report } from "../../../plugins/discuss/interview/report/report.ts";
import { replay } from "../../../plugins/discuss/interview/script/replay.ts";
import { area, CONTEXT, item, Shop } from "../../support/phases.ts";
import { sandbox } from "../../support/sandbox.ts";

function test(name: string, body: (shop: Shop) => Promise<void>) {
  Deno.test(name, async () => {
    await using box = sandbox();
    await body(await Shop.in(box));
  });
}

const itemsOf = ({ dod }: Report) => dod.auto.map(({ text }) => text.replace(" exists", ""));
const decisionsOf = ({ decisions }: Report) => decisions.map(({ text }) => text);
const lockedIn = (shop: Shop) =>
  [...shop.folder.read(CONTEXT).matchAll(/^- D-\S+ (.*?)(?: \(sup.*)?$/gm)].map((match) => match[1]);

/** Decides "7 days" and keeps each item. Gives the reports that asked for the decision and for more items. */
async function upToTheLastStep(shop: Shop, ...names: string[]) {
  const decision = await shop.discuss({ grayAreas: [area("How long?")], candidates: names.map(item) });
  const first = await shop.answer("A");
  let last = first;
  for (const _ of names) last = await shop.answer("A");
  return { decision, first, last };
}

Deno.test("every option that the person chose is decided, wherever they stopped", () => {
  const grayAreas = [..."abcde"].map((title) => area(title));
  const interview = {
    ...newInterview("carts", undefined, { auto: false, autoOnly: false }, new Date()),
    grayAreas,
  };
  const choices = fc.array(fc.constantFrom("A", "B", "C", "D"), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(choices, (keys) => {
      const answers = new Map(
        keys.map((choice, index) => [`decision-${index + 1}`, { id: `${index}`, choice, note: "" }]),
      );
      const { outcome, need } = replay(interview, answers);
      const expected = keys.flatMap((key, index) =>
        key === "D" ? [] : `${"abcde"[index]} — ${grayAreas[0].options["ABC".indexOf(key)]}`
      );
      assertEquals(Object.values(outcome.decisions), expected);
      assertEquals(need.kind, keys.length === 5 || keys.includes("D") ? "candidates" : "answer");
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("closing the list by a correction keeps what was added later", async (shop) => {
  const { last } = await upToTheLastStep(shop, "a");
  await shop.form(await shop.answer("A", "b"), { items: [item("b")] });
  await shop.form(await shop.answer("A", "c"), { items: [item("c")] });
  const closed = await shop.correct(last, "B");
  assertEquals([closed.status, itemsOf(closed)], ["done", ["a", "c"]]);
  assertEquals(await shop.run("list", { state: ["open"] }), []);
});

test("a changed decision has its items reviewed, and only the person changes them", async (shop) => {
  const { decision } = await upToTheLastStep(shop, "week", "other");
  await shop.answer("B");
  const saved = shop.folder.read(CONTEXT).replaceAll("- [ ]", "- [x]").replaceAll("\n", "\r\n").trimEnd();
  shop.folder.write(CONTEXT, `\ufeff${saved}`);
  const review = await shop.correct(decision, "B");
  assertEquals([review.changed, review.listed], [
    [{ was: "How long? — 7 days", now: "How long? — 30 days" }],
    ["week exists", "other exists"],
  ]);
  const document = { for: review.next.document.for, remove: ["none such"], items: [{ text: "Unchecked" }] };
  assertEquals(
    (await shop.refusal("discuss", { phase: "carts", document })).map((line) => line.split(" ")[0]),
    ["items[0]", "remove[0]"],
  );

  const proposal = await shop.review(review, { remove: ["week exists"], items: [item("month")] });
  assertMatch(
    (await shop.run("show", { id: proposal.question.id })).body,
    /30 days[^]*Remove: week[^]*Add: month/,
  );
  assertEquals([(await shop.run("inbox")).length, lockedIn(shop)], [1, ["How long? — 7 days"]]);
  assertEquals(itemsOf(await shop.answer("A")), ["other", "month"]);
  assertEquals(shop.folder.read(CONTEXT).match(/^- \[.\] \w+/gm), ["- [x] other", "- [ ] month"]);
  assertEquals([await shop.run("inbox"), lockedIn(shop)], [[], ["How long? — 30 days"]]);
  assertEquals(itemsOf(await shop.correct(proposal, "B")), ["week", "other"]);
});

test("a review midway withdraws a candidate that nobody has answered, and gives way to a later review", async (shop) => {
  const decision = await shop.discuss({
    grayAreas: [area("How long?")],
    candidates: [item("a"), item("week")],
  });
  await shop.answer("A");
  await shop.answer("A");
  const review = await shop.correct(decision, "B");
  assertEquals(review.listed, ["a exists", "week exists"]);
  await shop.review(review, { remove: ["week exists"], items: [item("month")] });
  await shop.review(await shop.correct(decision, "C"), { items: [item("ever")] });
  assertEquals(itemsOf(await shop.answer("A")), ["a", "ever"]);
  const done = await shop.form(await shop.answer("B", "Remove item 2"), { remove: ["ever exists"] });
  assertEquals([done.status, itemsOf(done)], ["done", ["a"]]);
});

test("a note changes a kept item, and removes one by the number that the person saw", async (shop) => {
  const first = await shop.discuss({ grayAreas: [], candidates: [item("a"), item("100"), item("c")] });
  await shop.answer("A");
  await shop.form(await shop.answer("A", "but make it 500"), { items: [item("500")] });
  const last = await shop.answer("A");
  assertEquals(itemsOf(await shop.answer("B")), ["a", "500", "c"]);
  await shop.correct(first, "C");
  const words = await shop.correct(last, "B", "Remove item 3");
  assertEquals(itemsOf(await shop.form(words, { remove: [words.listed[2]] })), ["500"]);
});

test("after --again, the first interview's decisions can still be corrected", async (shop) => {
  const { decision, first } = await upToTheLastStep(shop, "a");
  await shop.answer("B");
  await shop.discuss({ grayAreas: [area("How long?"), area("Whose?")], candidates: [item("b")] }, {
    again: true,
  });
  for (const key of ["C", "A", "B"]) await shop.answer(key);

  const words = await shop.correct(decision, "X", "A fortnight");
  await shop.review(await shop.form(words, { decision: "14 days", todos: ["Reminders"] }));
  assertEquals(lockedIn(shop), ["How long? — 14 days", "Whose? — For ever"]);
  assertMatch(shop.folder.read(CONTEXT), /Reminders[^]*b exists/);
  await shop.review(await shop.correct(decision, "A"));
  assertEquals([lockedIn(shop), await shop.run("inbox")], [["How long? — 7 days", "Whose? — For ever"], []]);
  assertMatch(shop.folder.read(".jdi/DECISIONS.md"), /7 days \(supersedes D-\S+-3\)\n$/);

  const files = shop.folder.at(".jdi").snapshot();
  assertMatch((await shop.correct(first, "C")).warnings[0], /changed nothing/);
  assertEquals([(await shop.run("inbox")).length, shop.folder.at(".jdi").snapshot()], [1, files]);
});

test("once --again is abandoned, the first interview holds again", async (shop) => {
  const { decision } = await upToTheLastStep(shop, "a");
  await shop.answer("B");
  await shop.discuss({ grayAreas: [area("Whose?")] }, { again: true });
  await shop.discuss(undefined, { abandon: true });
  await shop.review(await shop.correct(decision, "B"));
  assertEquals(lockedIn(shop), ["How long? — 30 days"]);
});

test("another phase's decision is offered unless it is among the options", async (shop) => {
  const log = ["Which format? — A <b> file", "Where? — On disk", "How long? — 7 days"];
  shop.folder.write(
    ".jdi/DECISIONS.md",
    log.map((text, index) => `D-2027-01-01-search-${index + 1}: ${text.replace("<", "\\<")}\n`).join("\n"),
  );
  const grayAreas = [
    area("Which format?", ["CSV", "PDF"]),
    area("Where?", ["a", "b", "c", "d"]),
    area("How long?"),
  ];
  const { question, skipped } = await shop.discuss({ grayAreas, candidates: [] });
  assertEquals([question.options[2].text, skipped.length], ["A <b> file", 1]);
  const full = (await shop.answer("A")).question;
  assertEquals(full.options.slice(0, 4).map(({ text }) => text), ["a", "b", "c", "On disk"]);
  assertStringIncludes((await shop.run("show", { id: full.id })).body, "your note: d");
  await shop.answer("D");
  assertEquals(decisionsOf(await shop.answer("B")), ["Which format? — CSV", "Where? — On disk"]);
  assert(!shop.folder.read(CONTEXT).includes("file"));
});

test("only a phase's current decision stands, and the summary has none of the interview's steps", async (shop) => {
  const { decision } = await upToTheLastStep(shop, "a");
  await shop.answer("B");
  const listed = async () => (await shop.context().contributions()).listings;
  const summary = async () =>
    (await shop.run("list", { markdown: true })).map(({ title, answer }) => answer ?? title);
  assertEquals(await summary(), ["How long? — 7 days"]);

  await shop.run("reply", { id: decision.question.id, key: "B", change: true });
  assertEquals([(await listed())[0].status, await summary()], ["corrected", ["Corrected to: 30 days"]]);
  await shop.review(await shop.discuss());
  const [old, current, phase] = await listed();
  assertEquals([old.status, old.page().links[0].id, await summary()], ["superseded", current.id, [
    "How long? — 30 days",
  ]]);
  assertStringIncludes(phase.page().sections[0].text, "30 days");
});
