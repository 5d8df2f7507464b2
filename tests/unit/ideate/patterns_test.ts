import { assert, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { compile, matchesIn } from "../../../plugins/ideate/patterns/machine.ts";
import { parseExpression } from "../../../plugins/ideate/patterns/syntax.ts";

const found = (source: string, line: string, budget = { steps: 1e6 }) =>
  matchesIn(compile(parseExpression(source)), line, budget).map(([start, end]) => line.slice(start, end));

Deno.test("a pattern finds what JavaScript's engine finds, where the two share a syntax", () => {
  const count = fc.constantFrom("", "", "*", "+", "?", "+?", "{2}", "{1,2}", "{1,}?");
  const atom = fc.constantFrom("a", "b", ".", "[^a]", "[a-c1]", "\\d", "\\W", "😀");
  const counted = (part) => fc.tuple(part, count).map((pair) => pair.join(""));
  const run = fc.tuple(atom, fc.array(counted(atom), { maxLength: 2 })).map((parts) => parts.flat().join(""));
  const group = fc.array(run, { minLength: 1, maxLength: 3 }).map((runs) => `(${runs.join("|")})`);
  const parts = fc.array(fc.oneof(counted(atom), counted(group), fc.constantFrom("^", "$", "\\b")), {
    maxLength: 4,
  });
  fc.assert(
    fc.property(parts, fc.string({ unit: fc.constantFrom(..."ab1 😀") }), (parts, line) => {
      const source = parts.join("");
      assertEquals(found(source, line), (line.match(new RegExp(source, "gu")) ?? []).filter(Boolean));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("RE2's own syntax is read, and what it lacks is refused", () => {
  assertEquals(found("x(?i:ab)c|(?i)y(?-i)z", "xABc xABC Yz YZ"), ["xABc", "Yz"]);
  assertEquals(found("(?P<id>[[:upper:]\\d_-]{3})\\z", "AB1 C_-"), ["C_-"]);
  assertEquals(found("\\Qa.b\\E+|\\p{Greek}\\pL|\\x{41}\\101[]]|\\_{", "a.bb axb λx AA] _{"), [
    "a.bb",
    "λx",
    "AA]",
    "_{",
  ]);
  assertEquals(found("(?U)<.+>", "<a><b>"), ["<a>", "<b>"]);
  for (
    const source of [
      "(?=a)",
      "(a)\\1",
      "(a",
      "a)",
      "[a",
      "[z-a]",
      "*",
      "a{1001}",
      "\\p{Nope}",
      "(a{999}){999}",
      "\\",
    ]
  ) {
    assertThrows(() => found(source, ""), SyntaxError, undefined, source);
  }
});

Deno.test("a pattern that would backtrack for ever takes a few steps for each character", () => {
  const budget = { steps: 200_000 };
  assertEquals(found("(a+)+b|(a*)*c", "a".repeat(5000), budget), []);
  assert(budget.steps > 0);
});
