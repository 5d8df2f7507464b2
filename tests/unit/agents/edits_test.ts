import { assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { parse, type ParseError } from "jsonc-parser";
import { withoutValue, withValue } from "../../../lib/agents/install/editing/jsonc.ts";
import {
  blockBody,
  MARKDOWN_MARKERS,
  withBlock,
  withoutBlock,
} from "../../../lib/agents/install/editing/marked_block.ts";
import { applyUndoPatch, createUndoPatch } from "../../../lib/agents/install/undo_patches.ts";
import { LineSplitter, requestIdIn } from "../../../lib/mcp/lines.ts";

const RUNS = { seed: 5, numRuns: 400 };
const ENTRY = { command: "idd", args: ["mcp"] };

function valueOf(text: string) {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  assertEquals(errors, [], text);
  return value;
}

const gap = fc.array(fc.constantFrom(" ", "\t", "\n", "\r\n", "// a, }\n", "/* b */"), { maxLength: 3 })
  .map((parts) => parts.join(""));

/** An object's text, with any spacing and comments between its tokens. */
function objectOf(...members: [string, fc.Arbitrary<string>][]) {
  const texts = members.map(([key, value]) =>
    fc.tuple(gap, value, gap).map(([a, b, c]) => `${a}"${key}": ${b}${c}`)
  );
  return fc.tuple(fc.tuple(...texts), fc.constantFrom("", members.length > 0 ? "," : ""), gap)
    .map(([texts, comma, end]) => `{${texts.join(",")}${comma}${end}}`);
}

const other: [string, fc.Arbitrary<string>] = ["db", fc.constantFrom("1", '"}"', "[ ]")];

Deno.test("adding to JSON and removing again gives the same bytes", () => {
  const filled = fc.oneof(objectOf(other), objectOf(["servers", objectOf(other)], other));
  const hollow = fc.oneof(objectOf(), objectOf(other, ["servers", objectOf()]));
  const undo = (text: string) => {
    const added = withValue(text, ["servers", "idd"], ENTRY);
    const before = valueOf(text);
    assertEquals(valueOf(added), { ...before, servers: { ...before.servers, idd: ENTRY } });
    assertEquals(withValue(added, ["servers", "idd"], ENTRY), added);
    return withoutValue(added, ["servers", "idd"]);
  };
  fc.assert(fc.property(filled, (text) => assertEquals(undo(text), text)), RUNS);
  fc.assert(
    fc.property(
      hollow,
      (text) => assertEquals(applyUndoPatch(undo(text), createUndoPatch(text, undo(text))), text),
    ),
    RUNS,
  );
});

Deno.test("removing a member that the user has moved keeps the others and every comment", () => {
  const ours: typeof other = ["idd", fc.constant("{}")];
  const texts = fc.oneof(
    objectOf(ours, other),
    objectOf(other, ours),
    objectOf(other, ours, ["z", other[1]]),
  );
  fc.assert(
    fc.property(texts, (text) => {
      const { idd: _, ...rest } = valueOf(text);
      const removed = withoutValue(text, ["idd"]);
      assertEquals([valueOf(removed), removed.match(/\/[/*] /g)], [rest, text.match(/\/[/*] /g)]);
    }),
    RUNS,
  );
});

Deno.test("JSON that an edit would get wrong is refused", () => {
  const causes = {
    "[]": "a JSON object",
    '{"a": []}': "not an object",
    '{"a": {}, "a": {}}': "a twice",
    ["[".repeat(1e5)]: "deeply",
  };
  for (const [text, cause] of Object.entries(causes)) {
    assertThrows(() => withValue(text, ["a", "idd"], 1), Error, cause);
  }
});

Deno.test("a marked block is added, replaced and removed without touching the rest", () => {
  const texts = fc.tuple(
    fc.array(fc.constantFrom("", "# Title", "$& `<!-- idd:end -->`")),
    fc.constantFrom("\n", "\r\n"),
  )
    .map(([lines, eol]) => lines.join(eol)).filter((text) => text.trim() !== "");
  fc.assert(
    fc.property(texts, (text) => {
      const replaced = withBlock(withBlock(text, MARKDOWN_MARKERS, "old"), MARKDOWN_MARKERS, "new\n$&");
      assertEquals([blockBody(replaced, MARKDOWN_MARKERS), withoutBlock(replaced, MARKDOWN_MARKERS)], [
        "new\n$&",
        text,
      ]);
    }),
    RUNS,
  );
});

Deno.test("markers in a code fence are the user's text, and a fence left open hides no block", () => {
  const example = "<!-- idd:begin -->\nMine\n<!-- idd:end -->";
  const texts = [
    `\`\`\`md\n${example}\n\`\`\`\n`,
    `~~~~\n~~~\n${example}\n~~~~\n`.replaceAll("\n", "\r\n"),
    `- \`\`\`\n  ${example.replaceAll("\n", "\n  ")}\n  \`\`\`\n`,
    "```\n<!-- idd:end -->\n```",
    "```sh\nnever closed\n",
  ];
  for (const text of texts) {
    assertEquals(blockBody(text, MARKDOWN_MARKERS), undefined);
    const added = withBlock(withBlock(text, MARKDOWN_MARKERS, "old"), MARKDOWN_MARKERS, "new");
    assertEquals([blockBody(added, MARKDOWN_MARKERS), withoutBlock(added, MARKDOWN_MARKERS)], ["new", text]);
  }
});

Deno.test("a line over the limit keeps its request's id, and no argument's, however it is cut up", () => {
  const params = { arguments: { id: "abcd", text: "x".repeat(2000), more: { id: 9 } } };
  const messages = [{ id: 7, params }, { params, id: "seven" }, { params }, { id: 8 }];
  const bytes = new TextEncoder().encode(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  for (const size of [1, 7, 999, bytes.length]) {
    const splitter = new LineSplitter(1000);
    const lines = [];
    for (let at = 0; at < bytes.length; at += size) {
      lines.push(...splitter.push(bytes.subarray(at, at + size)));
    }
    assertEquals(lines.map(requestIdIn), [7, "seven", null, 8]);
    assertEquals(lines.map(({ tail }) => tail !== undefined), [true, true, true, false]);
  }
});
