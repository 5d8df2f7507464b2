import { assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { Refusal } from "../../lib/errors.ts";
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { Directory } from "../../lib/model/people/directory.ts";
import { peopleAmong } from "../../lib/model/people/people.ts";
import { withPerson } from "../../lib/questions/people/change_people.ts";
import { triggersOf } from "../../lib/server/notifications/triggers.ts";
import { recipientsOf } from "../../lib/server/team/notifications/recipients.ts";

const LISTED = [
  { name: "Ana Lima", aliases: ["alima", "Finance"] },
  { name: "Ana Silva", aliases: [] },
  { name: "Bo Li", aliases: [] },
];
const meaningsIn = (directory, names) => Object.fromEntries(names.map((to) => [to, directory.personFor(to)]));
const member = (name, more = {}) => ({ id: name, name, role: "write", channels: [{}], ...more });
const told = (trigger, members, listed?) => recipientsOf(trigger, members, listed).map(({ id }) => id);
const QUIET = { seenForMs: 0, isBlocking: false };

Deno.test("to matches a name, an alias or a unique first name, in any case", () => {
  const expected = {
    " ana  LIMA": "Ana Lima",
    "@Alima": "Ana Lima",
    "finance": "Ana Lima",
    "bo": "Bo Li",
    "Ana": undefined,
    "Lima": undefined,
    "Cy Wu": "Cy Wu",
    "Cy": undefined,
  };
  assertEquals(meaningsIn(new Directory(LISTED, ["alima", "Cy Wu"]), Object.keys(expected)), expected);
});

Deno.test("with an empty list, to is matched against the accounts, and a whole name comes first", () => {
  const expected = { ana: undefined, bo: "Bo", cy: "Cy Wu" };
  const directory = new Directory([], ["Ana Lima", "Ana Silva", "Bo", "Bo Li", "Cy Wu"]);
  assertEquals(meaningsIn(directory, Object.keys(expected)), expected);
});

Deno.test("no question is for two people who have different names", () => {
  const names = ["Ana", "Ana Lima", "Ana Silva", "Bo", "Bo Li", "Li"];
  const property = fc.property(
    fc.subarray(names),
    fc.subarray(names),
    fc.constantFrom(...names),
    (listed, accounts, to) => {
      const directory = new Directory(listed.map((name) => ({ name, aliases: [] })), accounts);
      return accounts.filter((name) => directory.isFor(to, name)).length <= 1;
    },
  );
  fc.assert(property, { seed: 25, numRuns: 500 });
});

Deno.test("adding somebody again changes only what is given, and an address or a taken name is refused", () => {
  const add = (records, person) => withPerson(records, person, new Date(0));
  const first = add([], { name: "ana lima", about: "billing", aliases: ["alima"] });
  assertEquals(peopleAmong(add(first, { name: " Ana  Lima", about: "tax" })), [
    { id: first[0].id, name: "Ana Lima", about: "tax", aliases: ["alima"] },
  ]);
  assertThrows(() => add(first, { name: "Bo", aliases: ["ALIMA"] }), Refusal, "already means ana lima");
  assertThrows(() => add(first, { name: "Bo", aliases: ["bo@example.com"] }), Refusal, "holds no address");
  assertThrows(() => add(first, { name: " " }), Refusal, "name");
});

Deno.test("a question goes to its addressee, or else to everybody who wants all questions", () => {
  const members = [member("alima"), member("Ana Silva"), member("Bo Li", { onlyMine: true })];
  const recipients = (addressee) => told({ addressee }, members, LISTED);
  assertEquals({ finance: recipients("finance"), bo: recipients("bo"), ana: recipients("Ana") }, {
    finance: ["alima"],
    bo: ["Bo Li"],
    ana: ["alima", "Ana Silva"],
  });
});

Deno.test("a question for somebody who can only read also goes to somebody who can answer", () => {
  const reader = member("Rita", { role: "read" });
  const busy = member("Bo", { onlyMine: true });
  assertEquals(told({ addressee: "Rita" }, [reader, busy, member("Cy")]), ["Rita", "Cy"]);
  assertEquals(told({ addressee: "Rita" }, [reader, busy]), ["Rita", "Bo"]);
});

Deno.test("an agent's reply notifies the person who asked back, and not a namesake", () => {
  const members = ["invited", "forge"].map((id) => member("ada", { id }));
  const comments = [
    { id: "asked back", from: "person", by: { user: "ada", id: "forge", issuer: "forge" } },
    { id: "replied", from: "agent", by: {} },
  ];
  const records = { ...NO_RECORDS, activity: new Map([["question", { comments }]]) };
  assertEquals(told(triggersOf(records, { id: "question" }, QUIET).at(-1), members), ["forge"]);
});

Deno.test("a conflict notifies those who answered, and nobody else", () => {
  const records = {
    ...NO_RECORDS,
    answers: new Map([["question", { choice: "A", note: "" }]]),
    conflicts: [{ id: "late", questionId: "question", choice: "B", note: "" }],
    activity: new Map([
      ["question", { answeredBy: { user: "Ana Lima" } }],
      ["late", { answeredBy: { user: "Bo Li", id: "Bo Li", issuer: "invitation" } }],
    ]),
  };
  const [trigger] = triggersOf(records, { id: "question" }, QUIET);
  assertEquals(told(trigger, ["alima", "Ana Silva", "Bo Li"].map((name) => member(name)), LISTED), [
    "alima",
    "Bo Li",
  ]);
});
