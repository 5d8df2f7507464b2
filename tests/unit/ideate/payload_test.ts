import { assertEquals, assertStringIncludes } from "@std/assert";
import { EXAMPLE_VERDICT } from "../../../plugins/ideate/guide.ts";
import { slugProblems, validateVerdict } from "../../../plugins/ideate/verdict_document.ts";
import { verdictDocument } from "../../support/verdicts.ts";

function problemsWith(path: string, value: unknown) {
  const document = verdictDocument({}, "adr-1");
  const keys = path.split(/[.[\]]+/).filter(Boolean);
  const last = keys.pop()!;
  keys.reduce((outer, key) => outer[key], document)[last] = value;
  return validateVerdict(JSON.parse(JSON.stringify(document))).problems;
}

const { legs, rejected_alternatives: [alternative] } = verdictDocument({}, "adr-1");
const many = (entry: unknown, length = 201) => Array.from({ length }, () => entry);
const CLAIM = "legs[0].claims[0]";
const HIT = "legs[1].hits[0]";
const ATTEMPT = "legs[2].kill_attempts[0]";
const ALTERNATIVE = "rejected_alternatives[0]";
const PROSE = [
  `${CLAIM}.claim`,
  `${ATTEMPT}.attempt`,
  `${ALTERNATIVE}.alternative`,
  `${ALTERNATIVE}.why_rejected`,
];

type Case = [member: string, value: unknown, cause: string];
const each = (members: string[], value: unknown, cause: string) =>
  members.map((member): Case => [member, value, cause]);

const REFUSED: Case[] = [
  ["schema_version", undefined, "is missing"],
  ["schema_version", 2, "is newer than 1"],
  ["schema_version", 0, "must be 1"],
  ["prompt_version", "v1.0.0", "three numbers"],
  ["prompt_version", "1.0.0-rc1", "three numbers"],
  ...each(["idea", `${CLAIM}.primary_source`, ...PROSE], " \n\u200b", "must not be blank"),
  ...each(["idea", "legs", "verdict", `${CLAIM}.primary_source`, ...PROSE], undefined, "is missing"),
  ...each(
    ["verdict", "legs[0].kind", `${CLAIM}.status`, `${HIT}.relation`, `${ATTEMPT}.outcome`],
    "Killed",
    'must be one of "',
  ),
  ...each(
    ["extra", "legs[0].extra", `${CLAIM}.extra`, `${HIT}.extra`, `${ALTERNATIVE}.extra`],
    1,
    "is not allowed",
  ),
  ["idea", "é".repeat(4097), "limit of 8192 bytes"],
  [`${CLAIM}.primary_source`, "x".repeat(1025), "limit of 1024 bytes"],
  ...each([`${HIT}.note`, ...PROSE], "x".repeat(4097), "limit of 4096 bytes"),
  [`${HIT}.record`, "the brief", "must be a record's id"],
  ["legs", legs.slice(0, 2), "exactly three"],
  ["legs", [...legs, legs[2]], "exactly three"],
  ["legs[0].hits", legs[1].hits, "belongs in the record-grill leg"],
  ["legs[1].kill_attempts", legs[2].kill_attempts, "belongs in the adversarial-review leg"],
  ["legs[2].claims", legs[0].claims, "belongs in the research leg"],
  ["legs[0].claims", [], "at least one claim"],
  ["legs[2].kill_attempts", undefined, "at least one attempt"],
  ["legs[0].claims", many(legs[0].claims[0]), "limit of 200"],
  ["legs[1].hits", many(legs[1].hits[0]), "limit of 200"],
  ["legs[2].kill_attempts", many(legs[2].kill_attempts[0]), "limit of 200"],
  ["rejected_alternatives", many(alternative), "limit of 200"],
  ["rejected_alternatives", [], "no_rejected_alternatives to true"],
  ["rejected_alternatives", undefined, "no_rejected_alternatives to true"],
  ["no_rejected_alternatives", true, "contradicts"],
  ["verdict", "survives", "when there is a fatal attempt (legs[2].kill_attempts[0])"],
];

Deno.test("each fault is refused by itself, with its member and its cause", () => {
  for (const [member, value, cause] of REFUSED) {
    const problems = problemsWith(member, value);
    assertEquals(problems.map((line) => line.split(" ")[0]), [member]);
    assertStringIncludes(problems[0]!, cause);
  }
});

Deno.test("legs out of order are each named", () => {
  assertEquals(problemsWith("legs", legs.toReversed()).map((line) => line.split(";")[0]), [
    "legs[0].kind must be research",
    "legs[2].kind must be adversarial-review",
  ]);
});

Deno.test("what is merely unusual passes", () => {
  const passing: [string, unknown][] = [
    ["legs[1].hits", undefined],
    ["legs[1].hits", many(legs[1].hits[0], 200)],
    ["legs[0].hits", []],
    ["legs[1].claims", null],
    ["idea", "é".repeat(4096)],
    ["verdict", "reframed"],
    [`${ATTEMPT}.outcome`, "survived"],
    ["no_rejected_alternatives", false],
  ];
  for (const [member, value] of passing) assertEquals(problemsWith(member, value), [], member);
  assertEquals(
    validateVerdict(verdictDocument({ rejected_alternatives: [], no_rejected_alternatives: true })).problems,
    [],
  );
  assertEquals(validateVerdict(EXAMPLE_VERDICT).problems, []);
});

Deno.test("a huge list of faults is cut short", () => {
  assertEquals(problemsWith("rejected_alternatives", many(0, 100_000)).length, 201);
});

Deno.test("a slug is short, lowercase and never a path", () => {
  for (const slug of ["a", "a-1-b", "a".repeat(64)]) assertEquals(slugProblems(slug), []);
  for (const slug of ["", "A", "a--b", "-a", "a-", "a_b", "../a", "a\n", "é", "a".repeat(65)]) {
    assertEquals(slugProblems(slug).length, 1, slug);
  }
});
