import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { repairValue, withoutClientMembers } from "../../../lib/mcp/arguments.ts";

const text = { type: "string" };
const option = { type: "object", properties: { text, tag: text }, required: ["text"] };
const schema = {
  type: "object",
  properties: {
    title: text,
    id: { ...text, pattern: "^a" },
    limit: { type: "integer" },
    takeOver: { type: "boolean" },
    options: { type: "array", items: { anyOf: [text, option] } },
    verdict: { type: "object" },
  },
};

Deno.test("any value that a model sends as JSON text is the value, and text stays text", () => {
  const words = fc.oneof(fc.string({ minLength: 1 }), fc.json({ maxDepth: 1 }));
  const inputs = fc.record({
    limit: fc.nat(),
    takeOver: fc.boolean(),
    options: fc.array(fc.oneof(words, fc.record({ text: words }, { noNullPrototype: true }))),
    verdict: fc.record({ idea: fc.string() }, { noNullPrototype: true }),
  }, { noNullPrototype: true });
  fc.assert(
    fc.property(inputs, words, (input, title) => {
      const asText = Object.fromEntries(
        Object.entries(input).map(([member, value]) => [member, JSON.stringify(value)]),
      );
      for (const given of [input, asText]) {
        assertEquals(repairValue(schema, { ...given, title }, false), { ...input, title });
      }
    }),
    { seed: 3, numRuns: 200 },
  );
});

Deno.test("what is empty is absent, and what only looks like a list is left to be refused", () => {
  const cases = [
    [{ title: "", limit: null, options: [{ text: "", tag: "" }] }, { options: [{ text: "" }] }],
    [{ options: "[WIP] Wait", takeOver: "True" }, { options: ["[WIP] Wait"], takeOver: true }],
    [{ options: "12" }, { options: ["12"] }],
    [{ options: "['a', 'b']", limit: "many" }, { options: "['a', 'b']", limit: "many" }],
  ];
  for (const [given, meant] of cases) assertEquals(repairValue(schema, given, false), meant);
  assertEquals(repairValue(schema, { title: "", id: "", limit: "", options: null }, true), { title: "" });
  assertEquals(withoutClientMembers(schema, { wait_for_previous: true, take_over: true, tilte: "" }), {
    takeOver: true,
    tilte: "",
  });
});
