import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { splitBlocks, splitCodeSpans } from "../../lib/model/markdown/plain.ts";

Deno.test("code spans pair runs of equal length, and a lone backtick is text", () => {
  assertEquals(splitCodeSpans("a `b` ``c`d`` e`"), [
    { text: "a " },
    { text: "b", ticks: "`" },
    { text: " " },
    { text: "c`d", ticks: "``" },
    { text: " e`" },
  ]);
});

Deno.test("spans lose no character", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("`", "a", " ", "設") }), (text) => {
      assertEquals(splitCodeSpans(text).map(({ text, ticks = "" }) => ticks + text + ticks).join(""), text);
    }),
    { seed: 1 },
  );
});

Deno.test("a blank line ends a paragraph, except in fenced code; an unclosed fence is text", () => {
  assertEquals(splitBlocks("one\r\ntwo\r\n \r\nthree\n```ts\na\n\nb\n```\n```sh\nc"), [
    { spans: [{ text: "one\ntwo" }] },
    { spans: [{ text: "three" }] },
    { code: "a\n\nb", language: "ts" },
    { spans: [{ text: "```sh\nc" }] },
  ]);
});
