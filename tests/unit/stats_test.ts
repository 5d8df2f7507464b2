import { assertEquals, assertThrows } from "@std/assert";
import { DAY_MS, HOUR_MS } from "../../lib/model/stats/durations.ts";
import { assumptionsSummary } from "../../lib/model/stats/sentences.ts";
import { parseSince } from "../../lib/model/stats/since.ts";
import { computeStats } from "../../lib/model/stats/stats.ts";

/** A Wednesday. */
const NOW = new Date("2027-01-20T12:00Z");

function answered(asked, hours, assumption?) {
  return { askedAt: Date.parse(asked), answeredAt: Date.parse(asked) + hours * HOUR_MS, assumption };
}

Deno.test("weeks start on Monday in UTC, include empty ones, and count an answer when it was given", () => {
  const facts = [
    answered("2026-01-01T00:00Z", 1, "overruled"),
    answered("2027-01-03T23:00Z", 2, "overruled"),
    answered("2027-01-04T00:00Z", 4, "kept"),
    answered("2027-01-05T00:00Z", 90, "kept"),
    // These clocks are wrong: the question comes from the future, and its answer comes before it.
    answered("2027-03-01T00:00Z", -1),
    { askedAt: NOW.getTime(), assumption: "open" },
  ];
  const stats = computeStats({ facts, open: [] }, NOW);
  assertEquals(stats, {
    since: "2026-11-02T00:00:00.000Z",
    people: [],
    asked: 5,
    answered: 4,
    medianAnswerMs: 3 * HOUR_MS,
    weeks: [
      { week: "2026-12-28", asked: 1, answered: 0, medianAnswerMs: null },
      { week: "2027-01-04", asked: 2, answered: 3, medianAnswerMs: 4 * HOUR_MS },
      { week: "2027-01-11", asked: 0, answered: 0, medianAnswerMs: null },
      { week: "2027-01-18", asked: 2, answered: 1, medianAnswerMs: 0 },
    ],
    assumptions: { kept: 2, overruled: 1, open: 1 },
  });
  assertEquals(
    assumptionsSummary(stats),
    "1 of 3 answered assumptions overruled (33%). 1 more not answered yet.",
  );
  assertEquals(computeStats({ facts: [], open: [] }, NOW).weeks, []);
});

Deno.test("open questions of any age are listed by person, the oldest first, and an agent counts once", () => {
  const question = (id, createdAt, person, ...sessions) => (
    { id, title: id, createdAt, person, blocks: sessions.map((session) => ({ session, name: session })) }
  );
  const open = [
    question("new", "2027-01-19T00:00Z", "Ana", "one", "two"),
    question("anybody's", "2027-01-10T00:00Z", undefined),
    question("old", "2020-01-01T00:00Z", "Ana", "one"),
  ];
  const people = computeStats({ facts: [], open }, NOW).people.map(({ questions, ...person }) => (
    { ...person, ids: questions.map(({ id }) => id) }
  ));
  assertEquals(people, [
    { name: "Ana", blockedAgents: 2, ids: ["old", "new"] },
    { name: null, blockedAgents: 0, ids: ["anybody's"] },
  ]);
});

Deno.test("since takes a date, a time or an age, and refuses anything else", () => {
  assertEquals(parseSince("2027-01-04", NOW), Date.UTC(2027, 0, 4));
  assertEquals(parseSince("2027-01-04T09:30+02", NOW), Date.UTC(2027, 0, 4, 7, 30));
  assertEquals(parseSince(" 2W ", NOW), NOW.getTime() - 14 * DAY_MS);
  for (const text of ["", "7", "3m", "-1d", "yesterday", "2027-02-30", "2027-13-01", "2027-01-04T25:00Z"]) {
    assertThrows(() => parseSince(text, NOW), Error, "since must be a date or an age");
  }
});
