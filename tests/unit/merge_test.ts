import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { Refusal } from "../../lib/errors.ts";
import { acceptAnswer, clearPending } from "../../lib/model/operations/answers.ts";
import { askQuestions, withdrawQuestion } from "../../lib/model/operations/asking.ts";
import { fileProblems } from "../../lib/model/format/check_file.ts";
import { linkProblems } from "../../lib/model/format/check_links.ts";
import { applyDelta, deltaBetween } from "../../lib/model/merge/delta.ts";
import {
  CORE_FILES,
  filesToWrite,
  NO_RECORDS,
  recordsOf,
  toJson,
  withEntry,
} from "../../lib/model/format/files.ts";
import { finishItem, inboxItems, recordCommit } from "../../lib/model/operations/inbox.ts";
import { mergeRecords } from "../../lib/model/merge/merge.ts";
import { sameVerdict } from "../../lib/model/records/options.ts";
import { archiveQuestion, newQuestion, questionsById } from "../../lib/model/records/questions.ts";
import { currentAnswers, submitReply } from "../../lib/model/operations/replying.ts";
import { addThought, newThought } from "../../lib/model/operations/thoughts.ts";
import { claimItem, releaseClaim, setStatus } from "../../lib/model/operations/sessions.ts";
import { BRANCH_HASH, draft, TIME } from "../support/sandbox.ts";

const START = { ...NO_RECORDS, page: { title: "Test", url: null, branchHash: BRANCH_HASH } };
const NOW = new Date(TIME);
const pick = (list, n) => list[n % (list.length || 1)];
const idAt = (records, n) => pick(records.questions, n)?.id ?? "0".repeat(64);
const ask = (records, title) =>
  askQuestions(records, { questions: [newQuestion(BRANCH_HASH, draft(title), NOW)] }, {}, TIME);

/** Each takes the records, two small numbers and a time that need not be later than the last. */
const OPERATIONS = {
  ask: (records, a) => ask(records, `Question ${a}`),
  archive: (records, a, b, now) => archiveQuestion(records, idAt(records, a), idAt(records, b), now),
  withdraw: (records, a, _, now) => withdrawQuestion(records, idAt(records, a), now.toISOString()),
  answer: (records, a, b, now) =>
    acceptAnswer(records, idAt(records, a), {
      choice: pick(["A", "B", ""], b),
      note: "",
      time: now.toISOString(),
    }),
  reply: (records, a, b, now) => {
    const answer = { choice: pick(["A", "B"], b), note: "", time: now.toISOString() };
    const item = idAt(records, a);
    const saw = currentAnswers(records, item);
    return submitReply(records, { item, answer, change: b > 3, saw }, { user: `u${b}` });
  },
  clear: (records, a) => clearPending(records, idAt(records, a), records.pending.get(idAt(records, a))?.time),
  think: (records, a, _, now) =>
    addThought(records, newThought(records, `Thought ${a}`, now.toISOString()), {}),
  done(records, a, _, now) {
    const item = pick(inboxItems(records, undefined), a);
    return item ? finishItem(records, item.id, now.toISOString(), records.answers.get(item.id)) : records;
  },
  status: (records, a, b, now) =>
    setStatus(records, pick(["s1", "__proto__"], a), pick(["blocked", "working", "clear"], b), now),
  claim: (records, a, b, now) =>
    claimItem(records, { kind: "answer", itemId: idAt(records, a), sessionId: `s${b % 2}` }, now),
  release: (records, a, b) =>
    releaseClaim(records, { kind: "answer", itemId: idAt(records, a), sessionId: `s${b % 2}` }),
  collect(records, a, b) {
    const others = recordsOf("risks", records.collections.get("risks")).filter(({ id }) =>
      id !== `R${a % 3}`
    );
    return {
      ...records,
      collections: withEntry(records.collections, "risks", {
        risks: [...others, { id: `R${a % 3}`, level: b }],
      }),
    };
  },
};

function apply(records, { operation, a, b, second }) {
  try {
    return OPERATIONS[operation](records, a, b, new Date(NOW.getTime() + second * 1000));
  } catch (error) {
    if (error instanceof Refusal) return records;
    throw error;
  }
}

const asFiles = (records) =>
  JSON.parse(
    JSON.stringify(
      [...filesToWrite(NO_RECORDS, records)].map(([name, content]) => [name, toJson(content)]).sort(),
    ),
  );

function assertValid(records) {
  assertEquals([
    ...asFiles(records).flatMap(([name, json]) => fileProblems(name, json)),
    ...linkProblems(records),
  ], []);
}

function assertKeeps(merged, side, base) {
  for (const id of questionsById(side).keys()) assert(questionsById(merged).has(id), "a question is lost");
  for (const [id, answer] of side.answers) {
    const asConflict = merged.conflicts.some((conflict) =>
      conflict.questionId === id && sameVerdict(conflict, answer)
    );
    assert(sameVerdict(answer, merged.answers.get(id)) || asConflict, "an answer is lost");
  }
  for (const list of ["thoughts", "conflicts"]) {
    for (const { id } of side[list]) {
      assert(merged[list].some((record) => record.id === id), `one of the ${list} is lost`);
    }
  }
  for (const [id, { handledAt }] of side.activity) {
    const hasLost = side.answers.has(id) && !sameVerdict(side.answers.get(id), merged.answers.get(id));
    if (handledAt && !hasLost) {
      assert(merged.activity.get(id).handledAt && !merged.pending.has(id), "a handled item is back");
    }
  }
  for (const id of side.pending.keys()) {
    if (!base.pending.has(id)) {
      assert(merged.pending.has(id) || merged.activity.get(id).handledAt, "a new answer is not pending");
    }
  }
  const risks = (records) =>
    recordsOf("risks", records.collections.get("risks")).map((record) => JSON.stringify(record));
  const displaced = recordsOf("displaced", merged.collections.get("displaced")).map(({ value }) =>
    JSON.stringify(value)
  );
  for (const risk of risks(side)) {
    assert([...risks(base), ...risks(merged), ...displaced].includes(risk), "a plugin's record is lost");
  }
}

const small = fc.nat(5);
const step = fc.record({
  clone: fc.nat(2),
  operation: fc.constantFrom(
    "sync",
    "sync",
    "sync",
    "ask",
    "ask",
    "archive",
    "reply",
    ...Object.keys(OPERATIONS),
  ),
  a: small,
  b: small,
  second: fc.nat(50),
});
const steps = fc.array(step, { minLength: 20, maxLength: 70, size: "max" });

Deno.test("any clones doing anything, in any order: every merge is valid and loses nothing, and all converge", () => {
  fc.assert(
    fc.property(steps, (steps) => {
      let published = START;
      // The first clone starts with no common history.
      const clones = [NO_RECORDS, START, START].map((base) => ({ base, local: START }));
      const sync = (clone) => {
        const { records } = mergeRecords({ ...clone, published });
        assertValid(records);
        assertKeeps(records, clone.local, clone.base);
        assertKeeps(records, published, clone.base);
        for (const [id, answer] of published.answers) assertEquals(records.answers.get(id), answer);
        published = clone.base = clone.local = records;
      };
      for (const step of steps) {
        const clone = clones[step.clone];
        if (step.operation === "sync") sync(clone);
        else clone.local = apply(clone.local, step);
      }
      clones.forEach(sync);
      const settled = asFiles(published);
      clones.forEach(sync);
      for (const { local } of clones) assertEquals(asFiles(local), settled);
    }),
    { seed: 20270131, numRuns: 150 },
  );
});

Deno.test("a journal's delta completes a change, whichever of its files were already written", () => {
  fc.assert(
    fc.property(steps, fc.nat(2 ** CORE_FILES.length - 1), (steps, written) => {
      let before = START;
      for (const step of steps.filter(({ operation }) => operation !== "sync")) {
        const after = apply(before, step);
        const midway = {
          ...before,
          ...Object.fromEntries(
            CORE_FILES.filter((_, bit) => written >> bit & 1).map((name) => [name, after[name]]),
          ),
        };
        const delta = JSON.parse(JSON.stringify(deltaBetween(before, after)));
        const records = applyDelta(midway, delta);
        for (const name of CORE_FILES) assertEquals(records[name], after[name], name);
        before = after;
      }
    }),
    { seed: 20270201, numRuns: 40 },
  );
});

Deno.test("the published link wins, and a local one that would form a loop is dropped with a remark", () => {
  const base = ["One", "Two", "Three"].reduce(ask, START);
  const [one, two, three] = base.questions.map(({ id }) => id);
  const published = archiveQuestion(base, one, two, NOW);
  const rival = mergeRecords({ base, local: archiveQuestion(base, one, three, NOW), published }).records;
  assertEquals([rival.history.map((entry) => entry.replacedBy), rival.questions.map(({ id }) => id)], [
    [two],
    [two, three],
  ]);

  const { records, notes } = mergeRecords({ base, local: archiveQuestion(base, two, one, NOW), published });
  assertEquals([records.history, records.questions, notes.length], [
    published.history,
    published.questions,
    1,
  ]);
});

Deno.test("status: the later update wins across time zones, and a clear is kept", () => {
  const withStatus = (updatedAt?: string) => ({
    ...START,
    status: new Map(updatedAt ? [["s", { blocked: true, updatedAt }]] : []),
  });
  const merged = (local, published) =>
    mergeRecords({ base: withStatus(TIME), local: withStatus(local), published: withStatus(published) })
      .records.status.get("s");
  assertEquals(merged("2027-02-01T10:00:00Z", "2027-02-01T11:00:00+02").updatedAt, "2027-02-01T10:00:00Z");
  assertEquals([merged(undefined, TIME), merged(TIME, undefined)], [undefined, undefined]);
});

Deno.test("work on an answer that loses does not count as work on the one that is accepted", () => {
  const base = ask(START, "Which?");
  const { id } = base.questions[0];
  const answer = (records, choice, change = false) =>
    submitReply(records, {
      item: id,
      answer: { choice, note: "", time: change ? "2027-02-01T00:00:00.000Z" : TIME },
      change,
      saw: currentAnswers(records, id),
    }, {});
  const first = answer(base, "A");
  const local = finishItem(first, id, TIME, first.answers.get(id));
  const { records } = mergeRecords({ base, local, published: answer(base, "B") });
  const settled = inboxItems(answer(records, "B", true), undefined);
  assertEquals(settled.map(({ kind, answer }) => [kind, answer.choice]), [["answer", "B"]]);
});

Deno.test("the commits that carried out an answer on either side are kept", () => {
  const base = ask(START, "Which?");
  const { id } = base.questions[0];
  const [local, published] = ["a", "b"].map((name) =>
    recordCommit(base, id, { id: name, files: [`${name}.ts`] })
  );
  const { commits, changed } = mergeRecords({ base, local, published }).records.activity.get(id);
  assertEquals([commits, changed], [["b", "a"], ["b.ts", "a.ts"]]);
});
