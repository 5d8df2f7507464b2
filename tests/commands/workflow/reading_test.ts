import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { newQuestion } from "../../../lib/model/records/questions.ts";
import { answerDocument, BRANCH_HASH, draft, sandbox } from "../../support/sandbox.ts";

Deno.test("search ranks questions, answers, thoughts and plugins' records, in CJK too", async () => {
  await using box = sandbox();
  const project = await box.project();
  const [retry, japanese, korean, mention] = await project.json(["ask"], {
    stdin: [
      draft("Retry failed payments?"),
      draft("キャッシュの有効期限はどうしますか"),
      draft("데이터베이스를 바꿀까요?"),
      { ...draft("Which logo?"), body: "The payment page shows it." },
    ],
  });
  await project.ok(["reply", mention.id, "X", "--note", "Ask the café"]);
  const thought = await project.json(["think", "Payments are retried by the bank"]);
  project.write("idd/risks.json", { risks: [{ id: "R1", title: "Fraud", detail: { why: "chargebacks" } }] });

  const ids = async (...words) => (await project.json(["search", ...words])).map(({ id }) => id);
  assertEquals((await ids("retrying", "PAYMENT")).at(-1), mention.id);
  assertEquals(new Set(await ids("retry", "payment")), new Set([retry.id, thought.id, mention.id]));
  assertEquals(await ids("有効期限"), [japanese.id]);
  assertEquals(await ids("데이터베이스"), [korean.id]);
  assertEquals(await ids("cafe"), [mention.id]);
  assertEquals(await ids("chargeback"), ["R1"]);
  assertEquals(await ids("zebra", "(.*"), []);
});

Deno.test("list filters by state, and users' text stays text in Markdown and on a terminal", async () => {
  await using box = sandbox();
  const project = await box.project();
  const [first, second] = await project.json(["ask"], {
    stdin: [draft("a | b\n# <img> @all \x1b[2J"), draft("Second")],
  });
  await project.ok(["reply", first.id, "A", "--note", "one\n| two"]);
  assertEquals((await project.json(["list", "--state", "open"])).map(({ id }) => id), [second.id]);
  assertEquals((await project.json(["list", "--limit", "1"])).map(({ id }) => id), [second.id]);

  const rows = (await project.ok(["list", "--markdown"])).split("\n").slice(4);
  assertEquals(rows.map((row) => row.split(/(?<!\\)\|/).length), [7, 7]);
  assertStringIncludes(rows[1], "\\<img\\> @&#8203;all");
  for (const args of [["list"], ["show", first.id], ["inbox"], ["search", "img"]]) {
    assertStringIncludes(await project.ok(args), "\\u001b[2J");
  }
  assertEquals((await project.json(["show", first.id])).title, first.title);
});

Deno.test("an id's start must be unique, and an ambiguous one lists its matches", async () => {
  await using box = sandbox();
  const project = await box.project();
  const byStart = new Map();
  let pair;
  for (let number = 0; pair === undefined; number++) {
    const question = newQuestion(BRANCH_HASH, draft(`Question ${number}`), new Date(0));
    const start = question.id.slice(0, 4);
    pair = byStart.has(start) ? [byStart.get(start), question] : void byStart.set(start, question);
  }
  project.write("idd/questions.json", pair);
  const { code, stderr } = await project.idd(["reply", pair[0].id.slice(0, 4), "A"]);
  assertEquals(code, 2);
  for (const { title } of pair) assertStringIncludes(stderr, title);
  assert(!project.has("idd/answers.json"));
  assertEquals((await project.json(["show", pair[1].id.slice(0, 12).toUpperCase()])).id, pair[1].id);
});

Deno.test("a blank answer is refused by reply, is never shown as a decision, and can still be answered", async () => {
  await using box = sandbox();
  const project = await box.project();
  const { id } = await project.json(["ask"], { stdin: draft() });
  for (const blank of [["X"], ["X", "--note", " "], ["", "--note", ""], ["C"]]) {
    assertEquals((await project.idd(["reply", id, ...blank])).code, 2);
  }
  assert(!project.has("idd/answers.json"));

  await project.ok(["answer", id], { stdin: answerDocument("", "") });
  const shown = await project.idd(["show", id, "--json", "--timeout", "0"]);
  assertEquals([shown.code, shown.json.state, shown.json.answer], [3, "open", undefined]);
  assertEquals(await project.json(["inbox"]), []);
  assertEquals((await project.json(["reply", id, "B"])).accepted, true);
  assertEquals((await project.json(["show", id, "--wait"])).answer.choice, "B");
});

Deno.test("the guide is under 1,000 words, and its example question is accepted", async () => {
  await using box = sandbox();
  const project = await box.project();
  const guide = await box.ok(["guide"]);
  assert(guide.split(/\s+/).length < 1000);
  assertMatch(
    await project.ok(["ask"], { stdin: /<<'JSON'([^]*?)JSON\n/.exec(guide)[1] }),
    /^[0-9a-f]{64} {2}open/,
  );
});
