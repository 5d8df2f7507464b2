import { assert, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { marked } from "marked";
import { Refusal } from "../../../lib/api.ts";
import { readAdrFolder } from "../../../plugins/decisions/adr/folder.ts";
import { parseAdr } from "../../../plugins/decisions/adr/parse.ts";
import { madrText } from "../../../plugins/decisions/adr/madr.ts";
import { planExport } from "../../../plugins/decisions/import_export/plan_export.ts";
import { fewestDifferences } from "../../../plugins/decisions/import_export/import_entries.ts";
import { entryProblems } from "../../../plugins/decisions/ledger/schema.ts";
import { markdown } from "../../support/markdown.ts";

const SEEDED = { seed: 6, numRuns: 400 };
const read = (text, name = "0007-queue.md") => parseAdr(name, text, markdown)?.decision;

const NYGARD = `# 7. Queue the mail
 
Date: 2026-03-02
 
## Status
 
Accepted

Amends [2. Send mail](0002-send-mail.md)

## Context

Sending blocks checkout.

## Decision

We queue it. The retry rule was superseded by [another](0009-retries.md).

## Consequences

- Mail is late
  by a minute
- Checkout is quick
`;

Deno.test("Nygard's form gives each part, whatever the line ends", () => {
  const expected = {
    id: "0007-queue",
    title: "Queue the mail",
    status: "accepted",
    created_at: "2026-03-02",
    status_notes: "Accepted\n\nAmends [2. Send mail](0002-send-mail.md)",
    context: "Sending blocks checkout.",
    decision: "We queue it. The retry rule was superseded by [another](0009-retries.md).",
    consequences: ["Mail is late\nby a minute", "Checkout is quick"],
    markup: "markdown",
    source_file: "0007-queue.md",
  };
  for (const end of ["\n", "\r\n", "\r", "  \n"]) assertEquals(read(NYGARD.replaceAll("\n", end)), expected);
});

Deno.test("MADR gives its options, and keeps the sections that have no member", () => {
  const decision = read(
    "---\nstatus: 'proposed' # for now\ndecision-makers:\n  - Ann\n  - Bo\n---\n# Queue\n## Considered Options\n" +
      '1. Redis\n2. A table\n## Decision Outcome\nChosen option: "A table"\n### Consequences\n* Good\n' +
      "### Confirmation\nA test.\n## Pros and Cons\n### Context\nFast.\n",
  );
  assertEquals([decision.status, decision.deciders], ["proposed", "Ann, Bo"]);
  assertEquals([decision.options, decision.consequences], [["Redis", "A table"], ["Good"]]);
  assertEquals(decision.decision, 'Chosen option: "A table"\n\n### Confirmation\n\nA test.');
  assertEquals([decision.context, decision.more], [undefined, "## Pros and Cons\n\n### Context\n\nFast."]);
});

Deno.test("a status is found wherever people put it, and nowhere else", () => {
  const cases = [
    ["# T\n\nAn introduction.\n\n* Status: Proposed", "proposed"],
    ["# T\n- Status: draft", "draft"],
    ["#\u00a0T\n##\u00a0Status\nStatus:\u00a0On\u00a0hold", "on hold"],
    ["# T\n**Status:** ✅ Accepted (2026-01-01)", "accepted"],
    ["# T\n## Status: Rejected", "rejected"],
    ["# T\n## STATUS\n_Approved_ ", "approved"],
    ["# T\n## Status\nAccepted on 2026-01-01", "accepted"],
    ["# T\n## Status\n~~Accepted~~ Deprecated", "deprecated"],
    ["# T\n## Status\n<!-- proposed or\naccepted -->\nPending", "pending"],
    ["T\n===\n\nStatus\n------\n\nAccepted", "accepted"],
    ["# T\n| | |\n|-|-|\n| Status | Accepted |", "accepted"],
    ["# T\n| Status | Date |\n|-|-|\n| Accepted | 2026-01-01 |", "accepted"],
    ["---\nstatus: on hold\n---\n# T", "on hold"],
    ['---\nstatus: "{proposed | accepted}"\n---\n# T', undefined],
    ["# T\n```\n---\nstatus: accepted\n---\n## Status\nAccepted\n```", undefined],
    ["# T\n## Context\nStatus: 404 is what the server says", undefined],
  ];
  assertEquals(cases.map(([text]) => [text, read(text).status]), cases);
});

Deno.test("what supersedes a record is its link's target", () => {
  const cases = [
    ["# T\n## Status\nSuperseded by [Outbox](../adr/0012-outbox.md#why)", "superseded", "0012-outbox.md"],
    [
      "# T\n## Status\nAccepted\n\nSuperceded by [12. Outbox](0012-outbox.md)",
      "superseded",
      "0012-outbox.md",
    ],
    ["# T\n## Status\nPartly superseded by [a](1.md) and [b](2.md)", "partly superseded", ["1.md", "2.md"]],
    ["---\nstatus: superseded by [ADR-12](0012-outbox.md)\n---\n# T", "superseded", "0012-outbox.md"],
    ["---\nstatus: superseded by ADR-0012\n---\n# T", "superseded", "ADR-0012"],
  ];
  assertEquals(cases.map(([text]) => [text, read(text).status, read(text).superseded_by]), cases);
  const newer = read(
    "# T\n- Status: accepted\n## Links\n- Supersedes [old](20260101-old.md)",
    "20260101-new.md",
  );
  assertEquals([newer.id, newer.supersedes], ["20260101-new", "20260101-old.md"]);
});

Deno.test("a title loses its record's number and nothing else", () => {
  const headings = [
    "12. Use C#",
    "ADR-012: Use C#",
    "ADR 12 - Use C# ##",
    "2FA for all",
    "3 replicas",
    "1.5 GB",
  ];
  assertEquals(headings.map((heading) => read(`# ${heading}`).title), [
    ...["Use C#", "Use C#", "Use C#"],
    ...["2FA for all", "3 replicas", "1.5 GB"],
  ]);
});

Deno.test("other Markdown is no ADR, and damaged front matter is refused", () => {
  assertEquals([read("# Notes\nHello", "notes.md"), read("No heading")], [undefined, undefined]);
  assertThrows(() => read("---\nidd: {broken\n---\n# T"), Refusal, "0007-queue.md");
});

const PIECES = [
  ...[
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "    ",
    "\t",
    "# ",
    "## ",
    "### ",
    "```",
    "~~~",
    "---",
    "===",
    "<!--",
    "-->",
  ],
  ...[
    "* ",
    "- ",
    "1. ",
    "|",
    "[",
    "](",
    ")",
    "\\",
    '"',
    "'",
    "_",
    "`",
    "&amp;",
    "@bo",
    "<b>",
    ">",
    "é",
    "😀",
  ],
  ...["Status", "status: ", "Decision", "Consequences", "Superseded by ", "Outcome: ", "word", "7", "\u2028"],
];
const scrambled = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }).map((all) =>
  all.join("")
);

Deno.test("any text reads as a valid decision, which an export does not put in conflict", () => {
  fc.assert(
    fc.property(scrambled, (text) => {
      const decision = read(`# Title\n${text}`);
      assertEquals(entryProblems(decision), []);
      const again = read(madrText(decision), "other.md");
      assertEquals([again.id, again.title], [decision.id, "Title"]);
      assertEquals(fewestDifferences([decision], again, markdown), []);
    }),
    SEEDED,
  );
});

Deno.test("exported text stays text, and comes back but for its spacing", () => {
  const words = scrambled.filter((text) => text.trim() !== "");
  const squeezed = (value) =>
    JSON.parse(JSON.stringify(value), (_, x) => typeof x === "string" ? x.replace(/\s+/g, " ").trim() : x);
  fc.assert(
    fc.property(
      fc.array(words, { minLength: 7, maxLength: 7 }),
      ([id, title, context, a, b, outcome, why]) => {
        const options = [a, { option: b, outcome }];
        const decision = { id, title, status: "accepted", context, decision: b, options, rationale: why };
        const text = madrText(decision);
        assertEquals(squeezed(read(text)), squeezed(decision));
        const html = marked.parse(text.slice(text.indexOf("\n---\n") + 5));
        assertEquals(html.match(/<(?!\/|(?:p|ul|li)>)[^>]*>/g), ["<h1>", "<h2>", "<h2>", "<h2>", "<h3>"]);
      },
    ),
    SEEDED,
  );
});

// At this size a quadratic step would take minutes.
Deno.test("a megabyte of any one piece is read and written", () => {
  for (
    const piece of [
      " ",
      "#",
      "7",
      "](",
      "~~",
      "|",
      "a ",
      "<!--",
      "# a\n",
      "superseded by ",
      "![a](",
      "- [x] a\n",
      "Superseded by:\n",
      "被",
      "* a\n",
    ]
  ) {
    const flood = piece.repeat(250_000 / piece.length);
    const decision = read(
      `---\nstatus: ${flood}x\n---\n# T${flood}x\n## Status\n${flood}x\n## Consequences\n${flood}x`,
    );
    assert(decision.title.startsWith("T"));
    assert(madrText({ id: "1", rationale: `${flood}x` }).endsWith("x\n"));
  }
});

Deno.test("an export's names stay in the folder, and clash with nothing in it", () => {
  const { newFiles } = planExport(
    [
      { id: "../../x", title: "../../.git/hooks", source_file: "../0001-x.md" },
      { id: "b", title: "Kept name", source_file: "0002-kept.md" },
      { id: "c", title: "設定 / CON", source_file: "0004-taken.md" },
      { id: "d", title: "!!!" },
    ],
    [],
    ["0004-TAKEN.md"],
    { hash: String, markdown },
  );
  assertEquals([...newFiles.keys()], [
    "0005-git-hooks.md",
    "0002-kept.md",
    "0006-設定-con.md",
    "0007-decision.md",
  ]);
});

Deno.test("a template's leftovers, a link to another record and an earlier status are not the status", () => {
  const offered = "proposed | accepted | superseded by [ADR-0005](0005-example.md)";
  const cases = [
    [`* Status: [${offered}] <!-- optional -->`, undefined],
    [`* Status: {${offered}}`, undefined],
    ["* Status: <!-- optional -->", undefined],
    ["* Status: [accepted]", "accepted"],
    ["## Status\nSupersedes [2. Mail](0002-mail.md)\n\nAccepted", "accepted"],
    ["## Status\n- Amended by [9. Retry](0009-retry.md)\n- Accepted", "accepted"],
    ["## Status\n2026-01-05 Proposed\n\n2026-02-01 Accepted", "accepted"],
    ["## Status\n- Accepted on 2026-02-01\n- Proposed on 2026-01-05", "accepted"],
    ["## Status\nAccepted 2026-01-05\n\nWe look at this again on 2027-01-05", "accepted"],
  ];
  for (const [text, expected] of cases) {
    const { status, superseded_by } = read(`# Queue\n\n${text}\n`);
    assertEquals([status, superseded_by], [expected, undefined], text);
  }
  assertEquals(read("# Queue\n* Date: 2026-03-02 <!-- optional -->").created_at, "2026-03-02");
});

Deno.test("a folder's index and templates are skipped, but not an ADR about one", () => {
  const records = ["index-the-orders.md", "template-engine.md"];
  const names = ["README.md", "index.md", "0000-template.md", "adr-template-bare-minimal.md", ...records];
  const files = { list: () => names, kind: () => "file", readText: () => NYGARD };
  assertEquals(
    readAdrFolder(files, "adr", markdown).flatMap(({ adr }) => adr?.decision.source_file ?? []),
    records,
  );
});
