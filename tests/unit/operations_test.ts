// Clones that queue operations against what they last saw, and publish them in any order, with sealing.
import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { Refusal } from "../../lib/errors.ts";
import { linkProblems } from "../../lib/model/format/check_links.ts";
import { latestRevision } from "../../lib/model/operations/corrections.ts";
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { inboxItems } from "../../lib/model/operations/inbox.ts";
import { itemIds, overlay, toPlain } from "../../lib/model/records/items.ts";
import { changeOf } from "../../lib/model/operations/operations.ts";
import { sameVerdict } from "../../lib/model/records/options.ts";
import { newQuestion } from "../../lib/model/records/questions.ts";
import { checkedReply, currentAnswers } from "../../lib/model/operations/replying.ts";
import { newThought } from "../../lib/model/operations/thoughts.ts";
import { allQuestions, reportQuestion } from "../../lib/model/records/report.ts";
import { sealOldest } from "../../lib/model/format/sealing.ts";
import { BRANCH_HASH, draft, TIME } from "../support/sandbox.ts";

const START = { ...NO_RECORDS, page: { title: "Test", url: null, branchHash: BRANCH_HASH } };
const timeAt = (second) => new Date(Date.parse(TIME) + second * 1000).toISOString();
const pick = (list, n) => list[n % (list.length || 1)];
const apply = (records, operation) => changeOf(operation).decide(records, () => {});
const ask = (title, time) => ({
  kind: "ask",
  questions: [newQuestion(BRANCH_HASH, draft(title), new Date(time))],
});

function reply(records, item, choice, change, time, note = "") {
  const saw = currentAnswers(records, latestRevision(records, item));
  return { kind: "reply", ...checkedReply(records, { item, answer: { choice, note, time }, change, saw }) };
}

/** Each gives what an author who sees `records` would queue. */
const ACTIONS = {
  ask: (_, a, __, time) => ask(`Question ${a}`, time),
  replace: (records, a, b, time) => ({
    ...ask(`Question ${b + 3}`, time),
    replaces: pick(records.questions, a)?.id,
  }),
  reply(records, a, b, time) {
    const id = pick(records.questions, a)?.id;
    return id && reply(records, id, pick(["A", "B"], b), b > 2, time, pick(["", "", "Because"], b));
  },
  withdraw: (records, a) => records.questions[0] && { kind: "withdraw", item: pick(records.questions, a).id },
  think: (records, a, _, time) => ({ kind: "think", thought: newThought(records, `Thought ${a}`, time) }),
  done(records, a) {
    const item = pick(inboxItems(records, undefined), a)?.id;
    return item && { kind: "done", item, saw: records.answers.get(item) };
  },
};

const step = fc.record({
  clone: fc.nat(2),
  action: fc.constantFrom("publish", "publish", "reply", "reply", ...Object.keys(ACTIONS)),
  a: fc.nat(2),
  b: fc.nat(5),
});

Deno.test("operations in any order keep the records valid, count once, and overturn only what their author saw", () => {
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 60, size: "max" }), (steps) => {
    let tip = START;
    const clones = [0, 1, 2].map(() => ({ seen: START, queue: [] }));
    const publish = (clone) => {
      for (const operation of clone.queue.splice(0)) {
        const before = tip;
        const standing = (records) => currentAnswers(records, latestRevision(records, operation.item));
        tip = apply(tip, operation);
        assertEquals([linkProblems(tip), toPlain(apply(tip, operation))], [[], toPlain(tip)]);
        assert(itemIds(before).every((id) => itemIds(tip).includes(id)), "a record is lost");
        if (operation.kind !== "reply") continue;
        const unseen = standing(before).filter((other) =>
          !operation.saw.some(({ time }) => time === other.time)
        );
        for (const answer of [operation.answer, ...unseen]) {
          assert(standing(tip).some((other) => sameVerdict(other, answer)), "an answer no longer stands");
        }
      }
      clone.seen = tip;
    };
    steps.forEach(({ clone: number, action, a, b }, second) => {
      const clone = clones[number];
      const time = timeAt(second);
      if (action === "publish") return publish(clone);
      try {
        const made = ACTIONS[action](clone.queue.reduce(apply, clone.seen), a, b, time);
        if (made) clone.queue.push({ ...made, id: `${second}`, actor: { user: `u${number}` }, time });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    });
    clones.forEach(publish);
  });
  fc.assert(property, { seed: 20270202, numRuns: 200 });
});

Deno.test("sealing keeps what is open or pending live, keeps a chain whole, and changes no report", () => {
  let records = START;
  let second = 0;
  const act = (action) => records = apply(records, { ...action, actor: {}, time: timeAt(second++) });
  for (let number = 0; number < 330; number++) {
    const { id } = act(ask(`Question ${number}`, timeAt(second))).questions.at(-1);
    if (number % 10 === 0) continue;
    act(reply(records, id, "A", false, timeAt(second)));
    if (number % 10 === 1) continue;
    if (number % 10 === 2) act(reply(records, id, "B", true, timeAt(second)));
    const item = latestRevision(records, id);
    act({ kind: "done", item, saw: records.answers.get(item) });
  }
  const { live, sealed } = sealOldest(records);
  const whole = overlay(sealed.map(toPlain), live);
  const reports = (all) =>
    Object.fromEntries(allQuestions(all).map(({ id }) => [id, reportQuestion(all, id)]));
  assertEquals([live.questions.length, sealed.map(({ questions }) => questions.length)], [66 + 10, [
    200,
    54,
  ]]);
  assertEquals([live, ...sealed].flatMap((part) => linkProblems(part)), []);
  assertEquals([reports(whole), inboxItems(live, undefined)], [
    reports(records),
    inboxItems(records, undefined),
  ]);
  assertEquals(sealOldest(live, true).sealed, []);
  const later = overlay([toPlain(sealed[1])], live);
  assertEquals([sealOldest(later).sealed.length, sealOldest(later, true).sealed.length], [0, 1]);
});
