import { assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { defineCommand, Refusal, v } from "../../../lib/api.ts";
import { parseArguments, UnknownFlag } from "../../../lib/registry/argv.ts";
import { describeCommand } from "../../../lib/registry/describe.ts";
import { didYouMean } from "../../../lib/registry/suggest.ts";

const entry = describeCommand(defineCommand({
  name: "try",
  summary: "Try.",
  effect: "read",
  needs: "project",
  input: v.strictObject({
    first: v.string(),
    rest: v.optional(v.array(v.string())),
    noteText: v.optional(v.string()),
    limit: v.optional(v.number()),
    force: v.optional(v.boolean()),
    noOpen: v.optional(v.boolean()),
    n: v.optional(v.number()),
    tags: v.optional(v.array(v.string())),
    filter: v.optional(v.object({ a: v.number() })),
  }),
  positionals: ["first", "rest"],
  flags: { tags: "tag" },
  examples: [],
  run() {},
  render: () => "",
}));

const inputOf = (...words: string[]) => parseArguments(words, entry).input;

Deno.test("each kind of member is read from its flag or its position", () => {
  const words = ["a", "--limit", "-2.5", "--force", "b", "--tag=x", "--tag", "y", "--filter", '{"a":1}', "c"];
  assertEquals(inputOf(...words), {
    ...{ first: "a", rest: ["b", "c"], limit: -2.5, force: true, tags: ["x", "y"], filter: { a: 1 } },
  });
  assertEquals(parseArguments(["-C", "dir", "a", "--json", "--branch=b"], entry).common, {
    ...{ help: false, json: true, directory: "dir", branch: "b", file: undefined },
  });
});

Deno.test("a flag that starts with no- is a flag like any other", () => {
  assertEquals(inputOf("a", "--no-open"), { first: "a", noOpen: true });
  assertThrows(() => inputOf("a", "--no-force"), UnknownFlag);
});

Deno.test("a flag of one letter takes one dash or two", () => {
  assertEquals([inputOf("a", "-n", "1").n, inputOf("a", "--n", "2").n], [1, 2]);
});

Deno.test("a summary loses its full stop", () => assertEquals(entry.summary, "Try"));

Deno.test("text that looks like a number, a truth or a flag stays text", () => {
  for (const text of ["007", "1e3", "9".repeat(64), "true", "", "-", "-5", "a=b", ":x"]) {
    assertEquals(inputOf(text, "--note-text", text), { first: text, noteText: text });
  }
  assertEquals(inputOf("a", "--note-text", "--not-a-flag").noteText, "--not-a-flag");
  assertEquals(inputOf("--", "--force", "-h"), { first: "--force", rest: ["-h"] });
});

Deno.test("any text survives behind = or --", () => {
  const text = fc.oneof(fc.string({ unit: "grapheme" }), fc.string({ unit: fc.constantFrom(..."-=: \nh1") }))
    .filter((text) => !text.includes("\uFFFD"));
  fc.assert(
    fc.property(text, text, fc.array(text, { minLength: 1 }), (note, first, rest) => {
      assertEquals(inputOf(`--note-text=${note}`, "--", first, ...rest), { noteText: note, first, rest });
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("what is missing, repeated or malformed is refused by name", () => {
  const cases: [string[], string][] = [
    [[], "<first> is missing"],
    [["a", "--limit"], "--limit needs a value"],
    [["a", "--note-text", "--force"], "--note-text needs a value"],
    [["a", "--limit", "1", "--limit", "2"], "--limit may be given only once"],
    [["a", "--limit", "0x10"], "--limit must be a number"],
    [["a", "--limit="], "--limit must be a number"],
    [["a", "--force=false"], "--force takes no value"],
    [["a", "--filter", "{"], "--filter "],
    [["\uFFFD"], "<first> is not UTF-8 text"],
  ];
  for (const [words, message] of cases) assertThrows(() => inputOf(...words), Refusal, message);
  assertThrows(() => parseArguments(["a"], { ...entry, parameters: [] }), Refusal, "too many arguments");
});

Deno.test("no flag is guessed from a part or a variant of its name", () => {
  for (const flag of ["--lim", "--no-force", "--noteText", "--tags", "-f", "--__proto__", "--first"]) {
    assertThrows(() => inputOf("a", flag), UnknownFlag, flag);
  }
});

Deno.test("a suggestion is made only when it is close", () => {
  const names = ["ask", "answer", "search", "withdraw"];
  for (
    const [typed, meant] of [["aks", "ask"], ["SEARCH", "search"], ["with", "withdraw"], ["anser", "answer"]]
  ) {
    assertEquals(didYouMean(typed, names), `; did you mean ${meant}?`);
  }
  assertEquals([didYouMean("deploy", names), didYouMean("ask", [])], ["", ""]);
});
