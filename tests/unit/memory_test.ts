import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { decisionTable } from "../../lib/memory/decisions/markdown_table.ts";
import { decisionListText, originLine } from "../../lib/memory/decisions/render.ts";
import { rankByEvidence } from "../../lib/memory/files/evidence.ts";
import { asDecisionRow } from "../../lib/server/views/decision_rows.ts";
import { pathsNamedIn } from "../../lib/memory/files/named_paths.ts";
import { covers } from "../../lib/memory/files/patterns.ts";
import { pathKeys, targetKeys } from "../../lib/memory/files/path_keys.ts";
import { sensesOf, stemOf } from "../../lib/memory/search/senses.ts";
import { entriesInForce } from "../../lib/memory/decisions/entry.ts";
import { SYNONYMS } from "../../lib/memory/search/synonyms.ts";
import { queryTerms, weightedTerms } from "../../lib/memory/search/terms.ts";
import { renameLines, Renames } from "../../lib/memory/files/renames.ts";

const decision = (more = {}) => ({ kind: "question", id: "a", state: "decided", title: "T", ...more });

Deno.test("terms are stems, parts of identifiers and senses, and options weigh most", () => {
  const terms = (title, options = []) => weightedTerms({ title, options, text: "", paths: [] });
  const shared = (a, b) => [...terms(a).keys()].filter((term) => terms(b).has(term)).length;
  for (
    const [a, b] of [["parseHTTPHeaders", "header"], ["max_widgets", "widget"], ["erasing", "deleted"], [
      "signed in",
      "login",
    ]]
  ) {
    assert(shared(a, b) > 0, a);
  }
  assertEquals(shared("the widget", "the gadget"), 0);
  assert(terms("", ["widget"]).get("widget") > terms("widget").get("widget"));
});

Deno.test("a question is looked up by its whole path and its file's name, and not by the folders", () => {
  const path = "libs/widget/gadget.ts";
  const terms = queryTerms({ title: "Quokka", options: [], text: "", paths: [path] });
  const weights = { whole: terms.get(`/${path}`), name: terms.get("gadget"), folder: terms.get("widget") };
  assertEquals(weights, { whole: 2, name: 1, folder: undefined });
});

Deno.test("why gives only the title of a decision whose evidence is all weak", () => {
  const evidence = (decision, isWeak) => (
    { decision, target: "a.ts", relation: "related", weight: 1, because: "of this", isWeak }
  );
  const guessed = decision({ id: "g", title: "Guessed", answer: "Quokka" });
  const cited = decision({ id: "c", title: "Cited", answer: "Wombat" });
  const ranked = rankByEvidence([evidence(guessed, true), evidence(cited, true), evidence(cited)]);
  const text = decisionListText(ranked, {});
  const shown = {
    guessedTitle: text.endsWith("\ng  Guessed"),
    guessedAnswer: text.includes("Quokka"),
    citedAnswer: text.includes("Wombat"),
  };
  assertEquals(shown, { guessedTitle: true, guessedAnswer: false, citedAnswer: true });
});

Deno.test("a row of the page says whether its decision is only related", () => {
  const isRelated = (relation) => asDecisionRow({}, decision({ relation })).isRelated;
  assertEquals({ related: isRelated("related"), governs: isRelated("governs") }, {
    related: true,
    governs: undefined,
  });
});

Deno.test("a date that is not a whole day is not cut in the middle", () => {
  const line = (time) => originLine(decision({ by: "Ana", time }));
  assertEquals(line("2027-01-31T10:00:00Z"), "Decided by Ana on 2027-01-31.");
  assertEquals(line("2024-10 (roughly)"), "Decided by Ana in 2024-10.");
  assertEquals(line("12 September 2024"), "Decided by Ana on 12 September 2024.");
});

Deno.test("the words of each line of synonyms share a sense", () => {
  for (const line of SYNONYMS.trim().split("\n")) {
    const [first, ...others] = line.split(" ").map((word) => sensesOf(stemOf(word)));
    assert(first.some((sense) => others.every((senses) => senses.includes(sense))), line);
  }
});

Deno.test("paths are found in prose as people write them", () => {
  assertEquals(
    pathsNamedIn(
      "See **src/a.ts**, (./lib/b.ts:12), `Makefile`, [c](docs/c.md#top), app/[id]/p.tsx. https://x.test/d.ts",
    ),
    ["src/a.ts", "lib/b.ts", "docs/c.md", "app/[id]/p.tsx", "Makefile"],
  );
});

Deno.test("the index's keys find every decision that governs a path", () => {
  const joined = (...parts) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((all) => all.join("/"));
  fc.assert(
    fc.property(
      joined("a", "b", "*", "**", "*.ts", "x.ts", "[id]", "{a,b}", "[", "{"),
      joined("a", "b", "x.ts", "[id]"),
      fc.boolean(),
      (pattern, path, isFolder) => {
        const governing = decision({ paths: [pattern] });
        const target = { path, isFolder };
        assert(
          !covers(pattern, target) || targetKeys(target).some((key) => pathKeys(governing).includes(key)),
        );
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
  const governed = (pattern) => ["a/x.ts", "ab/x.ts", "a/b/x.md"].filter((path) => covers(pattern, { path }));
  assertEquals(["a", "*.md", "a/*.ts"].map(governed), [["a/x.ts", "a/b/x.md"], ["a/b/x.md"], ["a/x.ts"]]);
});

Deno.test("a decided copy beats an open one, and what is replaced is not in force", () => {
  const entry = (id, progress, more = {}) => ({
    id,
    progress,
    decision: decision({ id, title: `${id}${progress}` }),
    ...more,
  });
  const titles = (...entries) => entriesInForce(entries).map(({ decision }) => decision.title);
  assertEquals(titles(entry("a", 2), entry("a", 0)), ["a2"]);
  assertEquals(titles(entry("b", 0, { replaces: ["a"] }), entry("a", 2)), ["b0"]);
  assertEquals(titles(entry("a", 2), entry("b", 0, { replaces: ["a"], decision: undefined })), []);
});

Deno.test("former names go back in time, through a swap too", () => {
  const lines = renameLines([["b", "a", 1], ["c", "b", 2], ["b", "other", 3], ["a", "c", 4]]);
  assertEquals(new Renames(lines).formerNames({ path: "a" }).map(({ path }) => path), ["c", "b", "a"]);
});

Deno.test("the summary's table keeps emphasis around whole words, and no other marks", () => {
  const cellOf = (title) => decisionTable([decision({ title })]).split("\n")[4].slice(2).split(" |  |")[0];
  for (const kept of ["**Fast**, or *slow*", "A ~~b c~~ _d_.", "**Use `a*b`** now", "`a *b* c`"]) {
    assertEquals(cellOf(kept), kept);
  }
  assertEquals(cellOf("**a | <b> @all**"), "**a \\| \\<b\\> @&#8203;all**");
  for (const text of ["__init__", "src/**/a and lib/**/b", "*.ts, *.js", "2 * 3 * 4", "**open"]) {
    assertEquals(cellOf(text), text.replace(/[*_]/g, "\\$&"));
  }
});
