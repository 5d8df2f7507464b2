import { assert, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { parseJson, Unreadable } from "../../lib/model/format/json.ts";

Deno.test("[form.repeats] a repeated name is found at any depth and in any spelling", () => {
  assertThrows(
    () => parseJson('[{"a": {"b": 1,\n"\\u0062" : 2}, "c": ":",\n"a": 3}]'),
    Unreadable,
    "b on line 2, a on line 3",
  );
  assertThrows(() => parseJson('{"__proto__": 1, "__proto__": 1}'), Unreadable, "__proto__ on line 1");
  assertThrows(() => parseJson(`{${'"a":1,'.repeat(1000)}"b":1}`), Unreadable, "and more");
  assertEquals(parseJson('[{"a": {"a": "\\\\"}}, {"a": "\\"a\\":"}]'), [{ a: { a: "\\" } }, { a: '"a":' }]);
});

Deno.test("JSON without a repeat reads as it always does", () => {
  fc.assert(
    fc.property(fc.json({ maxDepth: 6 }), (text) => assertEquals(parseJson(text), JSON.parse(text))),
    { seed: 5, numRuns: 500 },
  );
});

Deno.test("a syntax error names its line and quotes no text", () => {
  const cases = {
    '[\n  "the first item",\n  "the second item",\n]\n': "expected a value on line 4",
    '{\n"a": True}': "unexpected 'T' on line 2",
    '{\n  "a long name": 1,\n  "b":\u00a0"a pasted space"}': "unexpected U+00A0 on line 3",
    '{\n"a": 1\n"b": 2}': "expected ',' on line 3",
    "undefined": "unexpected 'u' on line 1",
    "[": "expected ']' on line 1",
    '{\r\n"a": 1, // why\r\n}': "a comment on line 2",
    '["a\nb"]': "a string is not closed on line 1",
    "{}\n{}": "more follows the end of the value on line 2",
  };
  for (const [text, problem] of Object.entries(cases)) {
    assertEquals(assertThrows(() => parseJson(text), Unreadable).message, `is not JSON: ${problem}`);
  }
});

Deno.test("whatever JSON.parse refuses is refused with a line", () => {
  const scrap = fc.constantFrom(..."[]{}:,\"'\\/-+.e0 \n\t\v\u2028\ufeff\x01", "\\u12", "nul", "");
  let refused = 0;
  fc.assert(
    fc.property(fc.json({ maxDepth: 3 }), fc.nat(), fc.nat(2), scrap, (json, position, cut, scrap) => {
      const at = position % json.length;
      const text = `[${json.slice(0, at)}${scrap}${json.slice(at + cut)}]`;
      try {
        JSON.parse(text);
      } catch {
        refused++;
        assertThrows(() => parseJson(text), Unreadable, " on line ");
      }
    }),
    { seed: 6, numRuns: 3000 },
  );
  assert(refused > 1000);
});
