import { assertEquals, assertThrows } from "@std/assert";
import { Refusal } from "../../../lib/api.ts";
import {
  ALWAYS_ASK_ACTIONS,
  checkPermission,
  SHIPPING_ACTIONS,
  TIERS,
} from "../../../plugins/decisions/consent/autonomy.ts";
import { stateOf } from "../../../plugins/decisions/consent/consent.ts";
import { importInto } from "../../../plugins/decisions/import_export/import_entries.ts";
import { asFirstRecorded, supersede } from "../../../plugins/decisions/ledger/status_changes.ts";
import { findEntry } from "../../../plugins/decisions/ledger/ids.ts";
import { membersFromAnswer } from "../../../plugins/decisions/ledger/new_entry.ts";
import {
  isUnratified,
  ratificationDraft,
  withRatificationAnswer,
} from "../../../plugins/decisions/ledger/ratification.ts";
import { ledgerProblems } from "../../../plugins/decisions/ledger/schema.ts";

const NOW = new Date("2027-01-31T09:30:00Z");

Deno.test("only shipping, in the autonomous tier, with a green gate is allowed; only that runs the gate", async () => {
  const allowed = [];
  const ran = new Set();
  for (const tier of TIERS) {
    for (const action of [...SHIPPING_ACTIONS, ...ALWAYS_ASK_ACTIONS, "deploy", "Push", "constructor"]) {
      for (const gate of [null, "green", "red"]) {
        const run = (
          command,
        ) => (ran.add(`${tier} ${action}`), { code: command === "green" ? 0 : 1, output: "" });
        if ((await checkPermission(action, { tier, gate }, run)).allowed) {
          allowed.push(`${tier} ${action} ${gate}`);
        }
        assertEquals((await checkPermission(action, { tier, gate }, undefined)).allowed, false);
      }
    }
  }
  const expected = ["commit", "push", "merge", "tag", "publish"].map((action) => `autonomous ${action}`);
  assertEquals([...ran], expected);
  assertEquals(allowed, expected.map((line) => `${line} green`));
});

Deno.test("only an undisputed, unused yes in this questionnaire is consent", () => {
  const yes = { id: "q", state: "answered", answer: { choice: "A", text: "Yes, this once", note: " " } };
  const cases = [
    [yes, "granted"],
    [{ ...yes, answer: { ...yes.answer, note: "Only to staging" } }, "conditional"],
    [{ id: "q", state: "open" }, "open"],
    [{ ...yes, answer: { choice: "B", text: "No" } }, "declined"],
    [{ ...yes, answer: { choice: "X", text: "None of the above", note: "yes" } }, "declined"],
    [{ ...yes, answer: { choice: "", text: "", note: "Yes, this once" } }, "declined"],
    [{ ...yes, state: "conflict" }, "conflict"],
    [{ id: "q", state: "withdrawn", withdrawnAt: "then" }, "lapsed"],
    [{ ...yes, withdrawnAt: "then" }, "lapsed"],
    [{ ...yes, answer: { ...yes.answer, text: "Worded otherwise" } }, "granted"],
    [{ ...yes, branch: "idd-feature" }, "lapsed"],
    [undefined, "lapsed"],
  ];
  assertEquals(cases.map(([question]) => [question, stateOf({ question: "q" }, question)]), cases);
  assertEquals(stateOf({ question: "q", usedAt: "then" }, yes), "used");
});

Deno.test("a short id is never guessed", () => {
  const records = ["DEC-12", "0003-dns", "0004-a", "0004-b", "DEC-20270131-0017abcdef12"].map((id) => ({
    id,
  }));
  const found = ["dec-12", "0003", "0003-dns.md", "0017ab", "DEC-20270131-0017"]
    .map((typed) => findEntry(records, typed).id);
  assertEquals(found, ["DEC-12", "0003-dns", "0003-dns", records[4].id, records[4].id]);
  for (const typed of ["DEC-1", "000", "0017"]) {
    assertThrows(() => findEntry(records, typed), Refusal, "there is no decision");
  }
  assertThrows(() => findEntry(records, "0004"), Refusal, "any of 2");
});

Deno.test("superseding loses nothing, is repeatable, and makes no cycle", () => {
  const b = { id: "b" };
  for (const a of [{ id: "a" }, { id: "a", status: "Partly superseded", superseded_by: "0002-x.md" }]) {
    const old = supersede(a, b, NOW, [b]);
    assertEquals([old.status, [old.superseded_by].flat().at(-1)], ["superseded", "b"]);
    assertEquals([asFirstRecorded(old), supersede(old, b, new Date(), [b])], [a, old]);
    assertThrows(() => supersede(old, { id: "c" }, NOW, [b]), Refusal, "already superseded");
    assertEquals(supersede(old, { id: "c" }, NOW, []).superseded_by.at(-1), "c", "once b is purged");
    assertThrows(() => supersede(b, old, NOW, [b]), Refusal, "a is superseded");
  }
  assertThrows(() => supersede(b, b, NOW, [b]), Refusal, "itself");
});

Deno.test("a ratification follows its answer, through corrections and disputes", () => {
  const asked = { id: "a", status: "proposed", decided_by: "autonomous", ratification: { question: "q" } };
  const { key, data, options: [ratify, reject] } = ratificationDraft(asked);
  const question = { id: "q", plugin: "decisions", key: `${key}/1`, data };
  let decision = asked;
  const after = (state, { key: choice }) => {
    decision = withRatificationAnswer(decision, {
      ...question,
      state,
      answer: { choice, note: "", time: "then" },
    });
    return [decision.status, decision.ratification.outcome, isUnratified(decision)];
  };
  assertEquals(after("answered", ratify), ["accepted", "ratified", false]);
  assertEquals(after("answered", reject), ["rejected", "rejected", false]);
  assertEquals(after("conflict", ratify), ["proposed", undefined, true]);
  assertEquals(after("answered", { key: "X" }), ["proposed", undefined, true]);
  assertEquals(decision, asked);
  assertEquals(isUnratified({ id: "imported", decided_by: "agent" }), true);
});

Deno.test("with none of the options, the person's note is the decision", () => {
  const options = [{ key: "A", text: "Red" }, { key: "B", text: "Blue" }, { key: "X", text: "None" }];
  const made = membersFromAnswer({
    id: "q",
    state: "answered",
    options,
    answer: { choice: "X", note: "Green" },
  });
  assertEquals([made.decision, made.options.map(({ outcome }) => outcome)], ["Green", [
    "rejected",
    "rejected",
  ]]);
  assertThrows(
    () => membersFromAnswer({ id: "q", state: "conflict", options, answer: {} }),
    Error,
    "conflicting",
  );
});

Deno.test("an import changes neither a record nor a top-level member that the ledger holds", () => {
  const before = { records: [{ id: "a", title: "Ours" }], members: { schema_version: "0.1" } };
  const decisions = [{ id: "a", title: "Theirs" }, { id: "b" }];
  const { ledger, imported } = importInto(before, {
    decisions,
    members: { schema_version: "2", owner: "ops" },
  });
  assertEquals(ledger, {
    records: [{ id: "a", title: "Ours" }, { id: "b" }],
    members: { schema_version: "0.1", owner: "ops" },
  });
  assertEquals(imported.conflicts.map(({ members }) => members), [["title"], ["schema_version"]]);
});

Deno.test("every fault of a ledger is named", () => {
  const decisions = [{ id: "a", title: 5, options: [1] }, { id: "a" }, "text", { n: 2 ** 60 }];
  assertEquals(ledgerProblems({ decisions }).map((problem) => problem.split(" ")[0]), [
    ...["decisions[0].title", "decisions[0].options[0]", "decisions[1].id"],
    ...["decisions[2]", "decisions[3].id", "decisions[3].n"],
  ]);
});
