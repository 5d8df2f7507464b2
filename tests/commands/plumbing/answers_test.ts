import { assert, assertEquals } from "@std/assert";
import { answerDocument, draft, sandbox, TIME } from "../../support/sandbox.ts";
import {
  answer,
  archived,
  project,
  Q1,
  Q2,
  Q3,
  question,
  refused,
  stamp,
  TOKEN,
  UNKNOWN,
} from "./fixtures.ts";

Deno.test("[answer.records] [value.time] [question.legacy] answers are stored as given, in both files", async () => {
  await using box = sandbox();
  const legacy = question("Old?", { options: draft().options });
  const zoned = "2027-01-31T10:30+01:00";
  const folder = project(box, { questions: [Q1, Q2, legacy] });
  assertEquals(
    await folder.ok(["answer", Q1.id], { stdin: { ...answerDocument("B", "é\n", zoned), sId: [1] } }),
    "",
  );
  await folder.ok(["answer", Q2.id], { stdin: answerDocument("", "") });
  await folder.ok(["answer", legacy.id], { stdin: answerDocument("X", "Neither") });
  const expected = {
    [Q1.id]: answer("B", "é\n", zoned),
    [Q2.id]: answer(""),
    [legacy.id]: answer("X", "Neither"),
  };
  assertEquals([folder.readJson("idd/answers.json"), folder.readJson("idd/pending.json")], [
    expected,
    expected,
  ]);
});

Deno.test("[answer.final] [answers.members] the accepted answer is shown, whatever the document holds", async () => {
  await using box = sandbox();
  const folder = project(box, { answers: { [Q1.id]: answer("B", "First") } });
  for (const stdin of [answerDocument(), answerDocument("B", "First"), "{"]) {
    await refused(folder, ["answer", Q1.id], 2, JSON.stringify(answer("B", "First")), { stdin });
  }
});

Deno.test("[answer.refuses] [form.credentials] [form.repeats] a wrong question or document", async () => {
  await using box = sandbox();
  const folder = project(box, { history: [archived(Q3, Q1)] });
  await refused(folder, ["answer", UNKNOWN], 2, "is not in idd/questions.json", { stdin: "{" });
  await refused(folder, ["answer", Q3.id], 2, "is not active", { stdin: answerDocument() });
  const cases = [
    ["[]", "must be a JSON object"],
    ["{", "is not JSON"],
    [{ sChoice: "A", dtm: TIME }, "sNote is missing"],
    [{ ...answerDocument(), sNote: null }, "sNote must be a string"],
    [answerDocument("a"), "sChoice a is not one of the question's options: A, B, X"],
    [answerDocument("A", "", "2027-02-30T09:30:00Z"), "dtm must be an ISO 8601 time"],
    [answerDocument("A", TOKEN), "sNote holds a GitHub token"],
    [`{"sChoice":"B",${JSON.stringify(answerDocument()).slice(1)}`, "sChoice on line 1"],
  ] as const;
  for (const [stdin, says] of cases) await refused(folder, ["answer", Q1.id], 2, says, { stdin });
});

Deno.test("[clear-pending.removes] [value.time] only the time as it is written clears an answer", async () => {
  await using box = sandbox();
  const answers = { [Q1.id]: answer(), [Q3.id]: answer() };
  const folder = project(box, { history: [archived(Q3, Q1)], answers, pending: answers });
  const before = stamp(folder, "pending");
  await folder.ok(["clear-pending", Q1.id, TIME.replace(".000", "")]);
  await folder.ok(["clear-pending", Q2.id, TIME]);
  assertEquals(stamp(folder, "pending"), before);

  assertEquals(await folder.ok(["clear-pending", Q3.id, TIME]), "");
  assertEquals(folder.readJson("idd/pending.json"), { [Q1.id]: answer() });
  await folder.ok(["clear-pending", Q1.id, TIME]);
  assertEquals([folder.read("idd/pending.json"), folder.readJson("idd/answers.json")], ["{}\n", answers]);

  const bare = project(box);
  await bare.ok(["clear-pending", Q1.id, TIME]);
  assert(!bare.has("idd/pending.json"));
});

Deno.test("[clear-pending.refuses] an unknown question or a malformed time", async () => {
  await using box = sandbox();
  await refused(project(box), ["clear-pending", UNKNOWN, TIME], 2, "is the id of no question");
  await refused(project(box), ["clear-pending", Q1.id, "2027-01-31"], 2, "ISO 8601");
});
