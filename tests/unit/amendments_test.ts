import { assertEquals } from "@std/assert";
import { lifecycleOf } from "../../lib/model/amendments/lifecycle.ts";
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { formatNeeded } from "../../lib/model/format/format.ts";
import { fileProblems } from "../../lib/model/format/check_file.ts";
import { purgeRecords } from "../../lib/model/operations/purging.ts";
import { TIME } from "../support/sandbox.ts";

const byPerson = (id, action, members = {}) => (
  { id, decision: "D", action, from: "person", by: { user: id }, time: TIME, saw: [], ...members }
);
const byAgent = (id, action, members = {}) => byPerson(id, action, { from: "agent", by: {}, ...members });
const ids = (amendments) => amendments.map(({ id }) => id).sort();

function outcomeOf(log, { isConfirmed = true, wordsHash = "words", successor = "unconfirmed" } = {}) {
  const { ending, scopes, change, confirmation, disputes, proposals } = lifecycleOf(
    log,
    { isConfirmed, wordsHash },
    () => successor,
  );
  const outcome = {
    ended: ending !== undefined,
    paths: scopes.flatMap(({ paths }) => paths).sort(),
    text: change?.text,
    confirmed: confirmation !== undefined,
    disputes: ids(disputes),
    proposals: ids(proposals),
  };
  return Object.fromEntries(Object.entries(outcome).filter(([, value]) => value && value.length !== 0));
}

Deno.test("people who act at once lose nothing, in either order of arrival", () => {
  const retire = byPerson("ana", "retire");
  const cases = [
    { log: [retire, byPerson("bo", "retire")], expected: { ended: true } },
    { log: [retire, byPerson("bo", "keep")], expected: { disputes: ["ana"] } },
    { log: [retire, byPerson("bo", "restore", { saw: ["ana"] })], expected: {} },
    {
      log: [retire, byPerson("bo", "keep"), byPerson("cy", "retire", { saw: ["ana", "bo"] })],
      expected: { ended: true },
    },
    {
      log: [byPerson("ana", "scope", { paths: ["a"] }), byPerson("bo", "scope", { paths: ["b"] })],
      expected: { paths: ["a", "b"] },
    },
    {
      log: [
        byPerson("ana", "scope", { paths: ["a"] }),
        byPerson("bo", "scope", { paths: ["b"], saw: ["ana"] }),
      ],
      expected: { paths: ["b"] },
    },
    { log: [byPerson("ana", "dispute"), byPerson("bo", "keep")], expected: { disputes: ["ana"] } },
    { log: [byPerson("ana", "dispute"), byPerson("bo", "keep", { saw: ["ana"] })], expected: {} },
  ];
  for (const { log, expected } of cases) {
    assertEquals(outcomeOf(log), expected, JSON.stringify(log));
    assertEquals(outcomeOf(log.toReversed()), expected, JSON.stringify(log));
  }
});

Deno.test("of two changes at once the first is shown, and the other disputes it", () => {
  const log = [byPerson("ana", "change", { text: "One" }), byPerson("bo", "change", { text: "Two" })];
  assertEquals(outcomeOf(log), { text: "One", confirmed: true, disputes: ["bo"] });
  const settled = [...log, byPerson("cy", "keep", { saw: ["ana", "bo"] })];
  assertEquals(outcomeOf(settled), { text: "One", confirmed: true });
});

Deno.test("an agent ends or narrows its own decision, unless a person confirms it meanwhile", () => {
  const unconfirmed = { isConfirmed: false };
  const keep = byPerson("ana", "keep", { confirms: "words" });
  const narrow = byAgent("agent", "scope", { paths: ["a"] });
  assertEquals(outcomeOf([byAgent("agent", "retire")], unconfirmed), { ended: true });
  assertEquals(outcomeOf([byAgent("agent", "retire"), keep], unconfirmed), {
    confirmed: true,
    proposals: ["agent"],
  });
  assertEquals(outcomeOf([narrow, keep], unconfirmed), { confirmed: true, proposals: ["agent"] });
  assertEquals(outcomeOf([narrow, { ...keep, saw: ["agent"] }], unconfirmed), {
    confirmed: true,
    paths: ["a"],
  });
  assertEquals(outcomeOf([keep], { ...unconfirmed, wordsHash: "other words" }), {});
});

Deno.test("a proposed replacement counts only once a person decides its successor", () => {
  const proposal = byAgent("agent", "replace", { proposed: true, successor: "E", awaitsSuccessor: true });
  assertEquals(outcomeOf([proposal]), { proposals: ["agent"] });
  assertEquals(outcomeOf([proposal], { successor: "confirmed" }), { ended: true });
  assertEquals(outcomeOf([proposal], { successor: "gone" }), {});
  assertEquals(
    outcomeOf([proposal, byPerson("ana", "decline", { settles: ["agent"] })], { successor: "confirmed" }),
    {},
  );
  const decidedBefore = { ...proposal, awaitsSuccessor: undefined };
  assertEquals(outcomeOf([decidedBefore], { successor: "confirmed" }), { proposals: ["agent"] });
});

Deno.test("whatever agents do, a person's decision stays in force with its files", () => {
  let seed = 23;
  const random = (below) => (seed = seed * 48271 % 2147483647) % below;
  for (let round = 0; round < 300; round++) {
    const log = [];
    for (let count = 0; count < 6; count++) {
      const action = ["retire", "replace", "restore", "scope", "keep", "change", "decline"][random(7)];
      const seen = ids(log.filter(() => random(2)));
      const proposed = action === "scope" || random(2) === 0 || undefined;
      const members = { saw: seen, settles: seen.slice(0, random(2)), proposed, paths: ["a"], text: "Mine" };
      log.push(byAgent(`agent${count}`, action, members));
    }
    const { proposals: _, ...effects } = outcomeOf(log);
    assertEquals(effects, {}, JSON.stringify(log));
  }
});

Deno.test("amendments need format 3, are checked, and are purged with their decision", () => {
  const amendments = [byPerson("ana", "retire"), byPerson("bo", "retire", { decision: "E" })];
  const records = { ...NO_RECORDS, collections: new Map([["amendments", { amendments }]]) };
  assertEquals(formatNeeded(records), 3);
  assertEquals(fileProblems("amendments", { amendments }), []);
  assertEquals(fileProblems("amendments", { amendments: [{ ...amendments[0], saw: "all" }] }).length, 1);
  assertEquals(ids(purgeRecords(records, new Set(["D"])).collections.get("amendments").amendments), ["bo"]);
});
