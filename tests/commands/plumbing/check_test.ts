import { assert, assertEquals, assertMatch } from "@std/assert";
import { answerDocument, draft, sandbox, TIME } from "../../support/sandbox.ts";
import {
  answer,
  archived,
  conflict,
  PAGE,
  project,
  Q1,
  Q2,
  Q3,
  question,
  refused,
  thought,
  UNKNOWN,
  X,
} from "./fixtures.ts";

const [A, B] = draft().options;

/** `check` must print exactly these lines: each starts with `idd/` and the first text, and holds the second. */
async function assertProblems(files: Record<string, unknown>, expected: (readonly [string, string])[]) {
  await using box = sandbox();
  const folder = project(box, files);
  const before = folder.snapshot();
  const { code, stdout, stderr } = await folder.idd(["check"]);
  const lines = stdout.trimEnd().split("\n");
  assertEquals([code, stderr, lines.length], [1, "", expected.length], stdout);
  for (const [start, text] of expected) {
    assert(
      lines.some((line) => line.startsWith(`idd/${start}`) && line.includes(text)),
      `${start} ${text}\n${stdout}`,
    );
  }
  assertEquals(folder.snapshot(), before);
}

Deno.test("[check.reports] [question.legacy] [history.links] files in every allowed form pass", async () => {
  await using box = sandbox();
  const legacy = question("Old?", { options: [A, B] });
  const legacyWithX = { ...question("Older?", { options: [A, B] }), options: [A, B, X] };
  const folder = project(box, {
    page: { ...PAGE, url: "https://example.test/page" },
    questions: [Q1, legacy, legacyWithX, question("Far?", { branchHash: UNKNOWN })],
    history: [archived(Q3, Q2), archived(Q2, Q1)],
    answers: { [Q3.id]: answer(""), [legacy.id]: answer("X", "Neither") },
    pending: { [Q3.id]: answer("") },
    conflicts: [{ ...conflict(Q3.id, "B"), author: "ada" }],
    thoughts: [thought("Same"), thought("Same", "2028-02-29T00:00:00-08:00")],
    activity: { [Q1.id]: { askedBy: { session: "s" }, waiting: { s: TIME }, home: "idd-main", later: 1 } },
    notes: { version: 1, notes: [{ id: "N-1", text: "Any" }] },
    "Not a collection": "{",
  });
  assertEquals({ ...await folder.idd(["check"]) }, { code: 0, stdout: "idd: ok\n", stderr: "" });
});

Deno.test("[check.reports] [form.read] each unreadable file has one line, and others are not blamed for it", async () => {
  await assertProblems({
    page: "",
    questions: "[\n{\n",
    answers: { [Q1.id]: answer() },
    status: "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> theirs\n",
    claims: Uint8Array.of(0x22, 0xe9, 0x22),
    thoughts: {},
    pending: [],
  }, [
    ["page.json: ", "is not JSON: it is empty"],
    ["questions.json: ", "is not JSON"],
    ["status.json: ", "conflict markers"],
    ["claims.json: ", "UTF-8"],
    ["thoughts.json: ", "must be a JSON array"],
    ["pending.json: ", "must be a JSON object"],
  ]);
  await using box = sandbox();
  const folder = project(box);
  folder.remove("idd/questions.json");
  assertEquals({ ...await folder.idd(["check"]) }, {
    code: 1,
    stdout: "idd/questions.json: is missing\n",
    stderr: "",
  });
});

Deno.test("[page.members] the page file", () =>
  assertProblems({ page: { url: "", branchHash: "AB".repeat(32), "new\nline": 1 } }, [
    ["page.json: ", "title is missing"],
    ["page.json: ", "url must not be empty"],
    ["page.json: ", "branchHash must be 64 lowercase"],
    ["page.json: ", '"new\\nline" is not allowed'],
  ]));

Deno.test("[question.members] [question.options] [question.x] [question.id] [value.time] questions", () => {
  const withOptions = (...options: unknown[]) => question("Q?", { options });
  const cases = [
    [{ ...Q2, title: "Edited" }, "id differs"],
    [Q1, "id is shared"],
    [question(""), "title must not be empty"],
    [question("Body?", { body: 7 }), "body must be a string"],
    [question("Extra?", { toString: "x" }), "toString is not allowed"],
    [question("Hash?", { branchHash: "abc" }), "branchHash must be 64"],
    [{ ...Q3, createdAt: undefined }, "createdAt is missing"],
    ...["2027-02-29T09:30:00Z", "2027-01-31T09:30:00", "2027-01-31T25:00:00Z", "Jan 31 2027"].map((
      createdAt,
    ) => [{ ...question(createdAt), createdAt }, "createdAt must be an ISO 8601 time"] as const),
    [withOptions(A, X), "two to four options besides X, not 1"],
    [withOptions(...[..."ABCDE"].map((key) => ({ key, text: key }))), "not 5"],
    [withOptions(A, A, X), "repeat the key A"],
    [withOptions(X, A, B), "key X only for the last"],
    [withOptions(A, B, { ...X, text: "Other" }), "key X only for the last"],
    [withOptions(A, { ...B, tag: "" }), "options[1].tag must not be empty"],
    [withOptions({ ...A, text: "a", note: "n" }, B), "options[0].note is not allowed"],
  ] as const;
  return assertProblems({ questions: [Q1, ...cases.map(([record]) => record), null] }, [
    ...cases.map(([{ id }, text]) => [`questions.json: question ${id}: `, text] as const),
    [`questions.json: question at index ${cases.length + 1}: `, "must be an object"],
  ]);
});

Deno.test("[history.members] [history.links] the history", () => {
  const old = (name: string) => question(`Old ${name}?`);
  const cases = [
    [archived(old("a"), { id: UNKNOWN }), "replacedBy is the id of no question"],
    [archived({ ...old("b"), ...{ body: "Edited" } }, Q1), "question.id differs from the hash"],
    [{ ...archived(old("c"), Q1), question: Q3 }, "question.id differs from questionId"],
    [{ ...archived(old("d"), Q1), time: "then" }, "time must be"],
    [{ ...archived(old("e"), Q1), question: null }, "question must be an object"],
    [archived(old("f"), old("g")), "leads back"],
    [archived(old("g"), old("f")), "leads back"],
    [archived(Q2, Q1), "also active"],
    [archived(Q3, Q1), "shared with an earlier entry"],
  ] as const;
  return assertProblems(
    { history: [archived(Q3, Q1), ...cases.map(([entry]) => entry)] },
    cases.map(([{ questionId }, text]) => [`history.json: entry ${questionId}: `, text]),
  );
});

Deno.test("[answers.members] [pending.members] [value.keys] answers and pending answers", () =>
  assertProblems({
    questions: [Q1, Q2, Q3],
    answers: { ["__proto__"]: answer(), [Q1.id]: answer("C"), [Q2.id]: { choice: "A", note: 1, by: "me" } },
    pending: { [Q1.id]: answer("A"), [Q3.id]: answer() },
  }, [
    ["answers.json: answer __proto__: ", "is the id of no question"],
    [`answers.json: answer ${Q1.id}: `, "choice C is not an option"],
    [`answers.json: answer ${Q2.id}: `, "note must be a string"],
    [`answers.json: answer ${Q2.id}: `, "time is missing"],
    [`answers.json: answer ${Q2.id}: `, "by is not allowed"],
    [`pending.json: answer ${Q1.id}: `, "differs from the one in idd/answers.json"],
    [`pending.json: answer ${Q3.id}: `, "is not in idd/answers.json"],
  ]));

Deno.test("[conflicts.members] [thoughts.members] conflicts and thoughts", () =>
  assertProblems({
    conflicts: [conflict(UNKNOWN, "A"), conflict(Q1.id, "C"), { ...conflict(Q2.id, "A"), note: "Edited" }],
    thoughts: [thought("a"), thought("a"), thought(""), thought("b", "now"), {
      ...thought("c"),
      branchHash: "x",
      by: 1,
    }],
  }, [
    ["conflicts.json: conflict ", `${UNKNOWN} is the id of no question`],
    ["conflicts.json: conflict ", `choice C is not an option of question ${Q1.id}`],
    ["conflicts.json: conflict ", "id differs"],
    [`thoughts.json: thought ${thought("a").id}: `, "id is shared"],
    ["thoughts.json: thought ", "text must not be empty"],
    ["thoughts.json: thought ", "createdAt must be"],
    ["thoughts.json: thought ", "branchHash must be"],
    ["thoughts.json: thought ", "by is not allowed"],
    [`thoughts.json: thought ${thought("c").id}: `, "id differs"],
  ]));

Deno.test("[status.members] [claims.members] [activity.members] [collection.members] the other files", () =>
  assertProblems({
    status: { "a b": { blocked: true, updatedAt: TIME }, s: { blocked: "yes", updatedAt: TIME } },
    claims: {
      [`task:${Q1.id}`]: { sessionId: "s", claimedAt: TIME },
      [`answer:${Q1.id}`]: { sessionId: "s" },
    },
    activity: { [Q1.id]: { handledAt: 1, waiting: { ["__proto__"]: 5 } }, [Q2.id]: { waiting: [] }, x: {} },
    notes: { notes: [{ id: "1" }, { id: "1" }, {}] },
    displaced: [],
  }, [
    ['status.json: session "a b": ', "its name must be"],
    ["status.json: session s: ", "blocked must be true or false"],
    ["claims.json: claim task:", "its name must be <kind>:<item-id>"],
    ["claims.json: claim answer:", "claimedAt is missing"],
    [`activity.json: item ${Q1.id}: `, "handledAt must be"],
    [`activity.json: item ${Q1.id}: `, "waiting must be"],
    [`activity.json: item ${Q2.id}: `, "waiting must be"],
    ["activity.json: item x: ", "its name must be"],
    ["notes.json: record 1: ", "id is shared"],
    ["notes.json: record at index 2: ", "id is missing"],
    ["displaced.json: ", 'member "displaced" is an array'],
  ]));

Deno.test("[form.repeats] two answers to one question, as a merge by hand leaves them", async () => {
  const member = (choice: string) => `"${Q1.id}": ${JSON.stringify(answer(choice))}`;
  const answers = `{\n${member("A")},\n${member("B")}\n}\n`;
  await assertProblems({ answers }, [["answers.json: ", `${Q1.id} on line 3`]]);
  await using box = sandbox();
  await refused(project(box, { answers }), ["answer", Q2.id], 1, "on line 3", { stdin: answerDocument() });
});

Deno.test("[all.damaged] a damaged file stops the commands that read it, with check's lines", async () => {
  await using box = sandbox();
  const folder = project(box, { questions: [Q1, Q2, { ...Q3, title: "" }] });
  const lines = (await folder.idd(["check"])).stdout.trimEnd();
  assertMatch(lines, /^[^\n]+\n[^\n]+$/);
  const calls = [[["add"], draft()], [["answer", Q1.id], answerDocument()], [["archive", Q1.id, Q2.id]], [[
    "clear-pending",
    Q1.id,
    TIME,
  ]], [["count", "--nosync"]]] as const;
  for (const [args, stdin] of calls) {
    assertEquals(await refused(folder, [...args], 1, lines, { stdin }), lines);
  }
  await folder.ok(["status", "s", "blocked"]);

  const own = project(box, {
    status: { s: { blocked: 1 } },
    claims: [],
    thoughts: [thought("Fine"), thought("")],
  });
  await refused(own, ["status", "other", "clear"], 1, "idd/status.json: session s: ");
  for (const command of ["claim", "release"]) {
    await refused(own, [command, "answer", Q1.id, "s"], 1, "idd/claims.json: ");
  }
  await refused(own, ["thoughts", "--nosync"], 1, "idd/thoughts.json: thought ");
});
