import { assert, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { marked } from "marked";
import { problemsOf, Refusal } from "../../../lib/api.ts";
import { commandIn, Item } from "../../../plugins/discuss/interview/document/schema.ts";
import { renderContext } from "../../../plugins/discuss/jdi/context_file.ts";
import { parseDod } from "../../../plugins/discuss/jdi/dod.ts";
import { escapeInline } from "../../../plugins/discuss/jdi/markdown_text.ts";
import { parseVerifyLine } from "../../../plugins/discuss/jdi/verify_line.ts";
import { markdown } from "../../support/markdown.ts";

const read = (source: string) =>
  parseDod(source, "x.md", markdown)?.map(({ kind, text, command }) => [kind, text, command]);

const UNTIDY = `# Phase 4: Carts

\`\`\`md
## Definition of Done
- [ ] An example
\`\`\`

## definition of done (Phase 4)

> Each **Verify:** runs from the top.
- Written with the team

### Auto-verifiable (no manual steps)
- [ ] **DoD 1 — Totals.** They add up
      over two lines
      - with a nested bullet
      **Verify:** \`! grep -q "a  b" x && echo OK\` (see \`docs/totals.md\`)
      **Source:** D-...-1

* [X] Ticked
  - **Verify**: \`\`grep -q '\`' x\`\`
      **Not claimed:** \`rm x\`
<!--
- [ ] Commented out
-->
- [ ] Only prose
      **Verify:** the file \`docs/carts.md\` explains it
- [ ] Misfiled
      **Verify:** Human confirmation required
- [ ] Recorded
      **Verify (evidence):** \`curl localhost\`
- No checkbox
- [ ] Twice
      **Verify:** \`true\`
      **Verify:** \`false\`
- [ ] Wrapped
      **Verify:** \`test -f a &&
      test -f b\`
- [ ] Continued
      **Verify:** \`test -f a\`
      && \`test -f b\`

### Manual
- _(none — they went to \`## Deferred to PR review\`,
  as agreed)_

### Deferred
- [ ] Later

## Notes
- [ ] Not an item
`;

Deno.test("an untidy Definition of Done is read the same with any line ending", () => {
  for (const end of ["\n", "\r\n", "\r", "  \n"]) {
    assertEquals(read(UNTIDY.replaceAll("\n", end)), [
      [
        "auto",
        "**DoD 1 — Totals.** They add up over two lines - with a nested bullet",
        '! grep -q "a  b" x && echo OK',
      ],
      ["auto", "Ticked", "grep -q '`' x"],
      ["auto", "Only prose", undefined],
      ["manual", "Misfiled", undefined],
      ...["Recorded", "No checkbox", "Twice", "Wrapped", "Continued"].map((
        text,
      ) => ["auto", text, undefined]),
      ["deferred", "Later", undefined],
    ]);
  }
});

Deno.test("a Verify gives a command only where there is no doubt", () => {
  const commands = {
    "`npm test`.": "npm test",
    "`pytest` → all green, see `x`": "pytest",
    "`./check.sh` exits 0": "./check.sh",
    "`grep -q 'human confirmation required' x`": "grep -q 'human confirmation required' x",
    "npm run build": "npm run build",
    'grep -q "the end" x': 'grep -q "the end" x',
    "test -f README.md": "test -f README.md",
  };
  for (const [value, command] of Object.entries(commands)) {
    assertEquals(parseVerifyLine(value).command, command);
  }
  for (
    const value of [
      ...[
        "",
        "``",
        "`docs/api.md` has a section",
        "`src/cart.ts` exports total",
        "`a` && `b`",
        "`a` and `b`",
      ],
      ...[
        "`echo `date` | grep x`",
        "test passes",
        "cargo test passes",
        "cargo test --all passes",
        "make sure",
      ],
    ]
  ) assertEquals(parseVerifyLine(value).command, undefined, value);
});

Deno.test("criteria that are not bullets are not overlooked", () => {
  const section = "## Definition of Done\n";
  assertEquals(read(`${section}| Fast | \`bench\` |\n`), [["auto", "| Fast | `bench` |", undefined]]);
  assertEquals(read(`${section}### Auto\n#### Fast\n**Verify:** \`bench\`\n`), [["auto", "Fast", "bench"]]);
  assertEquals(read(`${section}_(none)_\n`), []);
});

Deno.test("a fence that is never closed is refused by line, since it would hide items", () => {
  assertThrows(() => read("## Definition of Done\n- [ ] a\n```\n- [ ] b\n"), Refusal, "x.md:3:");
  assertEquals(read("# Notes\n"), undefined);
});

const PIECES = [
  ...[
    "\n",
    "\r",
    "\u2028",
    "\u0085",
    " ",
    "      ",
    "## Definition of Done",
    "### Manual",
    "## Notes",
    "# ",
    "- ",
    "[ ] ",
  ],
  ...[
    "- [ ] ",
    "**Verify:** ",
    "**Evidence:** ",
    "Verify: ",
    "`",
    "```",
    "~~~",
    "<!--",
    "-->",
    "<h2>",
    "---",
    "===",
    "1. ",
  ],
  ...["human confirmation required", "_(none)_", "D-9 (2027-01-01): ", "rm x", "é", "\\", "*", ">"],
];
const hostile = (maxLength: number) =>
  fc.array(fc.constantFrom(...PIECES), { maxLength }).map((parts) => parts.join(""));

Deno.test("any text is read or refused, and a command is always one line of it", () => {
  fc.assert(
    fc.property(hostile(60), (text) => {
      let items;
      try {
        items = parseDod(`## Definition of Done\n- [ ] a\n${text}`, "x.md", markdown)!;
      } catch (error) {
        return assert(error instanceof Refusal);
      }
      for (const { command, problem } of items) {
        assert(command === undefined ? problem : text.includes(command) && !/[\r\n]/.test(command));
      }
    }),
    { seed: 7, numRuns: 2000 },
  );
});

Deno.test("whatever anyone wrote, CONTEXT.md reads back as its items and has only its own headings", () => {
  const text = hostile(6).filter((text) => escapeInline(text) !== "");
  const texts = fc.array(text, { maxLength: 2 });
  const verify = text.filter((verify) => problemsOf(Item, { text: "a", verify }).length === 0).map(commandIn);
  const items = fc.array(fc.record({ text, verify: fc.option(verify, { nil: undefined }), evidence: text }), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(text, texts, items, (word, list, items) => {
      const source = renderContext({
        phase: { position: 1, slug: "carts", name: word, goal: word },
        decisions: [{ id: "D-1", text: word }],
        ...{ refs: list, todos: list, notes: [word], items, deferred: [{ text: word, evidence: word }] },
      });
      const expected = items.map((
        { text, verify },
      ) => [verify ? "auto" : "manual", escapeInline(text), verify]);
      assertEquals(read(source), expected.toSorted(([a], [b]) => a!.localeCompare(b!)));
      const html = marked.parse(source, { async: false });
      assertEquals(html.match(/<h\d>|<!--/g)!.join(""), "<h1><h2><h2><h2><h2><h2><h3><h3><h2><h2>");
      assertEquals(html.match(/type="checkbox"/g)?.length ?? 0, items.length);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

Deno.test("a file at the size limit is read whole", () => {
  const entry = "- [ ] a\n  **Verify:** `b`\n";
  const count = Math.floor(2 ** 20 / entry.length);
  assertEquals(read(`## Definition of Done\n${entry.repeat(count)}`)!.length, count);
  const command = "a ".repeat(2 ** 19).trim();
  assertEquals(read(`## Definition of Done\n- [ ] a\n  Verify: \`${command}\``), [["auto", "a", command]]);
});
