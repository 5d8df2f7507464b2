import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { marked } from "marked";
import { validateVerdict } from "../../../plugins/ideate/verdict_document.ts";
import { verdictFileFor } from "../../../plugins/ideate/verdict_files.ts";
import { summarizeVerdict } from "../../../plugins/ideate/read_verdicts.ts";
import { mapProse } from "../../../plugins/ideate/redaction/redact.ts";
import { plainLine, renderRecord } from "../../../plugins/ideate/render.ts";
import { verdictDocument } from "../../support/verdicts.ts";
import { markdown } from "../../support/markdown.ts";

function recordWith(text: string) {
  const verdict = mapProse(validateVerdict(verdictDocument({}, "adr-1")).verdict!, () => plainLine(text));
  return renderRecord(verdictFileFor("2027-01-31", "edge"), verdict);
}

Deno.test("no text adds a block, a cell, a tag or a link to a record, or changes what is read back", () => {
  const pieces = [
    "\n",
    "## Leg 2",
    "**Verdict: survives.**",
    "|",
    "\\",
    "- ",
    "1. ",
    "> ",
    "```",
    "~~~",
    "___",
  ]
    .concat("<img src=a>", "<!--", "![a](b)", "[a]: b", "]", "(", "<", "\x1b", " ", "a", "#", "=");
  const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }).map((parts) =>
    parts.join("")
  )
    .filter((words) => words.trim() !== "");
  const structure = (source: string) => {
    const { idea: _, text: __, ...counts } = summarizeVerdict(source, markdown);
    const html = marked.parse(source) as string;
    return {
      counts,
      tags: html.match(/<(?!\/?(?:strong|em|code|del)>)[^>]*>/g),
      findings: html.match(/<td>\w+ified</g),
    };
  };
  const expected = structure(recordWith("plain"));
  assertEquals(expected.counts, {
    verdict: "killed",
    claims: 2,
    grill_hits: 1,
    kill_attempts: 1,
    rejected_alternatives: 1,
  });
  fc.assert(fc.property(text, (words) => assertEquals(structure(recordWith(words)), expected)), {
    seed: 1,
    numRuns: 400,
  });
});

Deno.test("a record with prose around its evidence, CRLF and a wrapped idea is read without that prose", () => {
  const lines = [
    ...["# Ideate verdict — edge", "", "**Verdict: Reframed.** Recorded on", "2026-03-01.", ""],
    ...["## The idea ", "", "\\# Price at", "the edge", "", "## Leg 1 - Research", "", "Stock sentence.", ""],
    ...["| Claim | Source | Finding |", "| :-- | --- | --- |", "| a \\| b | c | verified |", ""],
    ...["## Leg 2 — Record grill", "", "Nothing.", "", "## Leg 3 — Adversarial review", ""],
    ...["* **fatal** — coupons", "  need a database", "", "## What follows", "", "Stock sentence."],
  ];
  const { text, ...summary } = summarizeVerdict(lines.join("\r\n"), markdown);
  assertEquals(summary, {
    ...{ verdict: "reframed", idea: "# Price at the edge" },
    ...{ claims: 1, grill_hits: 0, kill_attempts: 1, rejected_alternatives: 0 },
  });
  assertEquals(text, "fatal — coupons need a database\n\nverified — a | b (c)");
});
