import { assert, assertEquals, assertObjectMatch, assertThrows } from "@std/assert";
import fc from "fast-check";
import { Refusal } from "../../lib/errors.ts";
import { linkProblems } from "../../lib/model/format/check_links.ts";
import { latestRevision } from "../../lib/model/operations/corrections.ts";
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { formatNeeded } from "../../lib/model/format/format.ts";
import { toPlain } from "../../lib/model/records/items.ts";
import { mergeRecords } from "../../lib/model/merge/merge.ts";
import { newQuestion } from "../../lib/model/records/questions.ts";
import { checkedReply, submitReply } from "../../lib/model/operations/replying.ts";
import { reportQuestion } from "../../lib/model/records/report.ts";
import { refuseReport } from "../../lib/model/operations/reported_answers.ts";
import { outcomeLines } from "../../lib/questions/text/outcome.ts";
import { BRANCH_HASH, draft, TIME } from "../support/sandbox.ts";

const AGENT = { tool: "Claude Code" };
const ANA = { user: "Ana" };
const BO = { user: "Bo" };

function asked(details = {}) {
  const question = newQuestion(BRANCH_HASH, { ...draft(), ...details }, new Date(TIME));
  const page = { title: "Test", url: null, branchHash: BRANCH_HASH };
  return { question, records: { ...NO_RECORDS, page, questions: [question] } };
}

const { question: { id }, records: OPEN } = asked();
let seconds = 0;

/** The reply that an author who sees `records` would queue. */
function replyTo(records, author, choice, change = false) {
  const time = new Date(Date.parse(TIME) + ++seconds * 1000).toISOString();
  const reported = author === AGENT || undefined;
  return checkedReply(records, { item: id, answer: { choice, time }, change, reported });
}

const answer = (records, author, choice, change = false) =>
  submitReply(records, replyTo(records, author, choice, change), author);
const latest = (records) => reportQuestion(records, latestRevision(records, id));

Deno.test("a reported answer names its agent, needs format 3, and is confirmed or replaced with no conflict", () => {
  const reported = answer(OPEN, AGENT, "A");
  assertObjectMatch(latest(reported), { state: "answered", reportedBy: AGENT, pending: true });
  assertEquals(latest(reported).answeredBy, undefined);
  assertEquals(formatNeeded(reported), 3);
  assertEquals(formatNeeded(answer(OPEN, ANA, "A")), 2);
  for (
    const { choice, revises } of [{ choice: "A", revises: "confirmed" }, {
      choice: "B",
      revises: "corrected",
    }]
  ) {
    const report = latest(answer(reported, ANA, choice));
    assertObjectMatch(report, { state: "answered", answer: { choice }, answeredBy: ANA, revises });
    assertEquals(report.reportedBy, undefined);
  }
});

Deno.test("an agent may not report an approval, an assumption or a change of a person's answer", () => {
  const given = { choice: "B", note: "", time: TIME };
  const refused = [
    { assume: "A" },
    ...["consent", "ratify", "confirm", "approve-plan"].map((kind) => ({ key: `${kind}/1` })),
  ];
  for (const { records, question } of refused.map(asked)) {
    assertThrows(() => refuseReport(records, question, given), Refusal, "no answer from an agent's shell");
  }
  const [question] = OPEN.questions;
  assertThrows(() => refuseReport(answer(OPEN, ANA, "A"), question, given), Refusal, "answered by a person");
  refuseReport(answer(OPEN, ANA, "B"), question, given);
  refuseReport(answer(OPEN, AGENT, "A"), question, given);
});

Deno.test("in any order of replies, a report never disputes or replaces a person's answer", () => {
  const step = fc.record({
    author: fc.constantFrom(AGENT, AGENT, ANA, BO),
    choice: fc.constantFrom("A", "B"),
    change: fc.boolean(),
    staleness: fc.nat(3),
  });
  const property = fc.property(fc.array(step, { minLength: 2, maxLength: 8 }), (steps) => {
    const versions = [OPEN];
    for (const { author, choice, change, staleness } of steps) {
      const before = versions.at(-1);
      const reply = replyTo(versions.at(-1 - staleness) ?? OPEN, author, choice, change);
      const after = submitReply(before, reply, author);
      versions.push(after);
      assertEquals(linkProblems(after), []);
      assertEquals(
        toPlain(submitReply(after, reply, author)),
        toPlain(after),
        "applying it twice changes it",
      );
      const was = latest(before);
      const now = latest(after);
      if (author !== AGENT) assert(now.answeredBy, "a person's reply left the answer unconfirmed");
      if (now.answeredBy) assert(!now.conflicts?.some(({ reportedBy }) => reportedBy));
      if (author === AGENT && was.answeredBy) assertEquals(now, was);
      if (author !== AGENT && !was.answeredBy) {
        assertObjectMatch(now, { state: "answered", answer: { choice } });
      }
    }
  });
  fc.assert(property, { seed: 20, numRuns: 300 });
});

Deno.test("when questionnaires are merged, a person's answer beats a report from either side", () => {
  const reported = answer(OPEN, AGENT, "A");
  for (const choice of ["A", "B"]) {
    const decided = answer(OPEN, ANA, choice);
    for (const sides of [{ local: reported, published: decided }, { local: decided, published: reported }]) {
      const { records } = mergeRecords({ base: OPEN, ...sides });
      assertObjectMatch(latest(records), { state: "answered", answer: { choice }, answeredBy: ANA });
      assertEquals(latest(records).reportedBy, undefined);
      assertEquals(linkProblems(records), []);
    }
  }
});

Deno.test("a settled conflict is shown as settled, and an answer that was kept is not called replaced", () => {
  const disputed = answer(answer(OPEN, ANA, "A"), BO, "B");
  const linesAfter = (choice) =>
    outcomeLines(reportQuestion(answer(disputed, BO, choice, true), id)).slice(1);
  assertEquals(linesAfter("A"), ["Answer: A) On click", "  Answered by Bo."]);
  assertEquals(linesAfter("B"), ["Answer: B) On Enter", "  Answered by Bo.", "Earlier answer: A) On click"]);
});
