// The many ways in which people write a status, a link and a file's name.
import { assertEquals } from "@std/assert";
import { readAdrFolder } from "../../../plugins/decisions/adr/folder.ts";
import { parseAdr } from "../../../plugins/decisions/adr/parse.ts";
import { findEntry } from "../../../plugins/decisions/ledger/ids.ts";
import { markdown } from "../../support/markdown.ts";

const read = (text) =>
  parseAdr(
    "0007-queue.md",
    text.startsWith("---") ? `${text}\n---\n# Queue` : `# Queue\n\n${text}`,
    markdown,
  );
const section = (text) => `## Status\n\n${text}\n\n## Decision\n\nWe queue it.`;
const listed = (references) => [references ?? []].flat().join(" ");

/** Each case is a text, then what `show` is expected to give for it. Only the cases that differ are shown. */
function assertCases(cases, show) {
  const wrong = cases.map(([text, ...expected]) => ({ text, expected, got: show(read(text)) }))
    .filter(({ expected, got }) => JSON.stringify(expected) !== JSON.stringify(got));
  assertEquals(wrong.map((each) => JSON.stringify(each)), []);
}

Deno.test("a status is read among blank fields, boxes, badges, quotations and other languages", () => {
  const badge = "https://img.shields.io/badge";
  const accepted = [
    ...["N/A", "none", "—", "", "_(none)_", "[link]", "ADR-XXXX"].flatMap((blank) => [
      section(`Accepted\n\nSuperseded by: ${blank}`),
      `- **Superseded by:** ${blank}\n- **Status:** Accepted`,
    ]),
    section("Superseded: no\n\nAccepted"),
    section("Accepted\n\nSuperseded records stay in this folder."),
    section("Accepted. It will be superseded by ADR-9."),
    section("- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded by [a](9.md)"),
    section("- [x] Proposed\n- [X] Accepted\n- [ ] Rejected"),
    "Status: ☐ Proposed ☑ Accepted ☐ Superseded",
    section("Proposed | **Accepted** | Superseded"),
    section("Proposed → Accepted"),
    section("> One of: proposed, accepted, rejected or superseded\n\nAccepted"),
    section("> Accepted"),
    section("This decision was accepted on 2 March."),
    section("Author: Bo\n\nAccepted by the team"),
    section("| Date | Status |\n|-|-|\n| 2026-01-05 | Proposed |\n| 2026-02-01 | Accepted |"),
    "> **Status**: Accepted",
    '> [!NOTE]\n> Status: "Accepted"',
    "**Date:** 2026-03-02 · **Status:** Accepted · **Owner:** Bo",
    "**Status:**\nAccepted",
    'Status: <span class="ok">Accepted</span>',
    "## Metadata\n\n- Status: Accepted",
    "## 📌 Status\nAccepted",
    `![Status](${badge}/Status-ACCEPTED-green?style=flat) ![Date](${badge}/date-2026--03--02-blue)`,
    `<img src="${badge}/status-accepted-green.svg" alt="x">`,
    section(`[![](${badge}/Accepted-green)](README.md)`),
    "## 状态\n\n已接受",
    "- **状态**：已采纳（2026-03-02）",
    "日付: 2026-03-02\nステータス: Accepted",
    "## ステータス (Status)\n\n承認済み",
    "---\n상태: 승인됨",
    "상태: 승인됨".normalize("NFD"),
  ];
  assertCases(accepted.map((text) => [text, "accepted", "", []]), ({ decision, warnings }) => [
    decision.status,
    listed(decision.superseded_by),
    warnings,
  ]);
  assertEquals(read(`![a](${badge}/status-on%20hold-red)`).decision.status, "on hold");
  const { status, created_at, decision } =
    read("日期: 2026-03-02\n\n## 状态\n\n已弃用\n\n## 决策\n\n保存整数。").decision;
  assertEquals([status, created_at, decision], ["deprecated", "2026-03-02", "保存整数。"]);
});

Deno.test("a status that is in doubt is reported, and its words are kept", () => {
  const doubtful = [
    "Accepted | Rejected | Superseded by [another](other.md)",
    "- [ ] Proposed\n- [ ] Accepted",
    "- [x] Accepted\n- [x] Rejected",
    "- Proposed\n- Accepted\n- Superseded",
    "We have not made up our minds about this",
    "TBD",
  ];
  assertCases([
    ...doubtful.map((text) => [section(text), undefined, text, 1]),
    [section("Not accepted"), "not accepted", "Not accepted", 1],
    [section("Hyväksytty"), "hyväksytty", "Hyväksytty", 1],
    ["## Tila\n\nHyväksytty", undefined, undefined, 1],
    [section("Superseded by the new design"), "superseded", "Superseded by the new design", 1],
    ["Status: Accepted, for the shop only", "accepted", "Accepted, for the shop only", 0],
  ], ({ decision, warnings }) => [decision.status, decision.status_notes, warnings.length]);
});

Deno.test("a successor is found in front matter, fields, the next line and lists", () => {
  assertCases([
    ["---\nstatus: superseded\nsuperseded-by: ADR-0009", "superseded", "ADR-0009"],
    ["---\nsupersededBy: [8, 9]", "superseded", "8 9"],
    ['---\nsuperseded_by:\n  - 0008-a.md\n  - "[[0009-b]]"', "superseded", "0008-a.md 0009-b"],
    ["---\nsuperseded_by: use-an-outbox", "superseded", "use-an-outbox"],
    ["- Status: Superseded\n- Superseded by: [ADR 9](9.md)\n- Related: [x](1.md)", "superseded", "9.md"],
    ["- Superseded by:\n  - [a](8.md)\n  - [b](9.md)\n- [Ticket](1.md)", "superseded", "8.md 9.md"],
    ["| | |\n|-|-|\n| Status | Accepted |\n| Superseded by | ADR-9 |", "superseded", "ADR-9"],
    ["> **Note:** This ADR has been superseded by [a](9.md).", "superseded", "9.md"],
    [section("Superseded by\n[ADR 9](9.md)"), "superseded", "9.md"],
    [section("Superseded by:\n\n- [a](8.md)\n- [b](9.md)\n\nSee [c](1.md)"), "superseded", "8.md 9.md"],
    [section("Superseded on 2026-03-02 by ADR-9"), "superseded", "ADR-9"],
    ["Status: Accepted\n\n## Superseded by\n\n[a](9.md)", "superseded", "9.md"],
    [section("已被 ADR-0009 取代"), "superseded", "ADR-0009"],
    [section("[ADR-9](9.md) により置き換え"), "superseded", "9.md"],
    [section("Accepted. The retry rule is superseded by ADR-9."), "accepted", "ADR-9"],
    [section("Accepted\n\nSuperseded by ADR-9 (section 2 only)"), "accepted", "ADR-9"],
    [section("Superseded by ADR-9; part of it lives on"), "superseded", "ADR-9"],
    [section("Superseded in part by ADR-9"), "partly superseded", "ADR-9"],
    ["Status: Accepted\n\nThe old queue was replaced by [Redis](9.md).", "accepted", ""],
  ], ({ decision }) => [decision.status, listed(decision.superseded_by)]);
});

Deno.test("only the records that a Supersedes line lists are taken", () => {
  assertCases([
    [section("Accepted (supersedes ADR-0007, ADR-0008)"), "ADR-0007 ADR-0008"],
    ["Supersedes: [a](1.md) (as [b](5.md) advised) and [c](2.md)", "1.md 2.md"],
    ["Supersedes [a](1.md), see also [b](2.md)", "1.md"],
    ["Supersedes [a](1.md). Amends [b](2.md) and [c](3.md)", "1.md"],
    ["Supersedes [a](1.md), which conflicts with [b](2.md)", "1.md"],
    ["Supersedes [a](1.md), [the ticket](https://forge.test/issues/12)", "1.md"],
    ["Supersedes [a](1.md) for mail; ADR-2 still holds", ""],
    ["Supersedes: [a](0001-a.md)\n\nThis ADR supersedes ADR 1.", "0001-a.md"],
    ["Supersedes: none (related: [a](1.md))", ""],
    ["**Supersedes:** — **Related:** [a](1.md)", ""],
    ["Supersedes the limit of 50 kB from 2026-01-05", ""],
    [section("Accepted. Supersedes the rule about retries, and no more than that, of\n[a](1.md)."), ""],
    [section("Accepted. Supersedes the retry rule of 0004 and the time limit in [b](5.md)."), ""],
    ["Supersedes the limits of ADR-1 and ADR-2", ""],
    ["Supersedes (in another repository): cluster ADR-0001", ""],
    ["Supersedes ADR-1 of the billing repository", ""],
    ["Supersedes [ADR-1](https://wiki.test/pages/1)", ""],
    ["Supersedes [a](1.md#retries)", ""],
    ["Supersedes ADR-3 and ADR-1 (section 2)", "ADR-3"],
    ["Supersedes ADR-1's retry rule", ""],
    [section("Accepted. Partially supersedes ADR-1"), ""],
    ["Supersedes the earlier decision in ADR-1", "ADR-1"],
    ["Supersedes ADR-1: Use read-only replicas", "ADR-1"],
    ["## Supersedes\n\n- [a](1.md) — superseded because it covered only mail", "1.md"],
    ["## Decision\n\nWe queue it. This ADR supersedes [a](1.md).", "1.md"],
  ], ({ decision }) => [listed(decision.supersedes)]);
});

Deno.test("the front matter gives the paths that an ADR governs", () => {
  assertCases([
    ['---\npaths: ["src/**/*.{ts,tsx}", app/[id]/page.tsx] # code', [
      "src/**/*.{ts,tsx}",
      "app/[id]/page.tsx",
    ]],
    ["---\nfiles:\n  [\n    \"a b.ts\",\n    './c',\n  ]", ["a b.ts", "c"]],
    ['---\nApplies-To:\n  # code\n  - src\\cart\n  - "*.sql" # schema\ntags: [x]', ["src/cart", "*.sql"]],
    ['---\nglobs: "a/*.{c,h}, /b"', ["a/*.{c,h}", "b"]],
    ['---\npaths: [../other, "!src/old", src]', ["src"]],
    ["---\npaths: []", "none"],
  ], ({ decision }) => [decision.paths ?? "none"]);
});

Deno.test("a stray top heading or a missing title loses nothing", () => {
  const shown = (text) => {
    const { title, status, decision } = parseAdr("0007-mail-queue.md", text, markdown).decision;
    return { title, status, decision };
  };
  const expected = { title: "Mail queue", status: "accepted", decision: "We queue it." };
  assertEquals(shown(`# Mail queue\n\n# Date\n2024-03-05\n\n${section("Accepted")}`), expected);
  assertEquals(shown("# Mail queue\n\n# Draft 2\nStatus: Accepted\n\n## Decision\nWe queue it."), expected);
  assertEquals(shown(`# Date\n2024-03-05\n\n${section("Accepted")}`), expected);
  assertEquals(shown("# Decision:\n\nWe queue it.\n\n# Status\n\nAccepted"), expected);
});

Deno.test("templates and other formats are skipped with their reason", () => {
  const plain = "# Queue\n\nStatus: Accepted";
  const texts = {
    "ADR000-template.md": plain,
    "_TEMPLATE.md": plain,
    "YYYYMMDD-adr-template.md": plain,
    "ADR-模板.md": plain,
    "0001-template.md": "# Queue\n\nStatus: Proposed | Accepted",
    "0002-new.md": "# {short title}\n\nStatus: Proposed",
    "new.md": "# ADR-NNNN: Name\n\nStatus: Proposed",
    "0000-template-for-us.md": plain,
    "blank.md": "# ADR Template\n\nStatus: Proposed | Accepted",
    "0003-adr-template.md": plain,
    "0004-mail-templates.md": plain,
    "0005-cache.mdx": `import { Tabs } from "tabs";\n\n${plain}`,
    "0006-logs.adoc": "= Logs",
    "chart.png": "",
  };
  const files = {
    list: () => Object.keys(texts),
    kind: () => "file",
    readText: (path) => texts[path.slice(4)],
  };
  assertEquals(readAdrFolder(files, "adr", markdown).map(({ adr, skipped }) => adr?.decision.id ?? skipped), [
    ...Array(9).fill("a template"),
    ...["0003-adr-template", "0004-mail-templates", "0005-cache"],
    "only Markdown is read; convert it to import it",
  ]);
});

Deno.test("a record is found by its number, and its title loses it, however that is written", () => {
  const records = ["ADR-007-logs", "adr070", "web/0008-cache"].map((id) => ({ id }));
  const typed = ["007", "7", "adr-7", "ADR-007", "70", "0008", "0008-cache", "web/0008", "ADR-8"];
  assertEquals(typed.map((text) => records.indexOf(findEntry(records, text))), [
    0,
    0,
    0,
    0,
    1,
    2,
    2,
    2,
    2,
  ]);
  const titleOf = (heading) => parseAdr("0007-a.md", `# ${heading}`, markdown).decision.title;
  for (const number of ["0007 - ", "7: ", "0007 ", "**ADR-0007** ", "ADR007：", "[ADR-7] ", "ADR 7 — "]) {
    assertEquals(titleOf(`${number}Cache`), "Cache");
  }
  assertEquals(titleOf("404 - not found pages"), "404 - not found pages");
});
