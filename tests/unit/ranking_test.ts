import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { topDocuments } from "../../lib/model/search/bm25.ts";
import { countWords, rankByKeywords, scannedSegment } from "../../lib/model/search/ranking.ts";
import { buildIndex, RecordIndex } from "../../lib/storage/index/record_index.ts";

const WORDS = ["cache", "caches", "precache", "db", "dbs", "v2", "42", "café", "cafe", "größe", "缓存", "-"];
const texts = fc.array(fc.constantFrom(...WORDS), { maxLength: 6 }).map((words) => words.join(" "));
const found = (documents, query) =>
  rankByKeywords([scannedSegment(documents)], query, 50).matches.map(({ position }) => position);

Deno.test("a term matches the start of a word, in any letter case", () => {
  const documents = ["CACHE it", "PreCache it", "DB", "DBS", "Caché"].map((text) => ({ title: "", text }));
  assertEquals(found(documents, "cache").sort(), [0, 4]);
  assertEquals(found(documents, "db"), [2]);
});

Deno.test("letter case changes neither the hits nor their order", () => {
  const shouted = (text) => text.replace(/[a-zé]/g, (letter) => letter.toUpperCase());
  fc.assert(
    fc.property(fc.array(fc.record({ title: texts, text: texts })), texts, (documents, query) => {
      const loud = documents.map(({ title, text }) => ({ title: shouted(title), text: shouted(text) }));
      assertEquals(found(loud, query), found(documents, query));
      assertEquals(found(documents, shouted(query)), found(documents, query));
    }),
    { seed: 1 },
  );
});

Deno.test("a text with more of the keywords comes before one that repeats a rarer keyword", () => {
  const documents = [
    { title: "zebra zebra", text: "zebra" },
    { title: "", text: `cache db ${"filler ".repeat(200)}` },
    ...Array.from({ length: 20 }, (_, number) => ({ title: "", text: number % 2 ? "cache" : "db" })),
  ];
  assertEquals(found(documents, "zebra cache db").slice(0, 2), [1, 0]);
});

Deno.test("texts rank the same whether they are scanned or indexed, and however they are split", () => {
  // Up to four occurrences of a keyword are counted exactly by both.
  const short = fc.array(fc.constantFrom(...WORDS), { maxLength: 4 }).map((words) => words.join(" "));
  const indexOf = (documents) =>
    RecordIndex.fromBytes(
      buildIndex(documents.map((each) => ({ record: 0, keys: [], ...countWords([each]) }))),
    );
  fc.assert(
    fc.property(fc.array(fc.record({ title: short, text: short })), texts, fc.nat(8), (all, query, split) => {
      const segments = [indexOf(all.slice(0, split)), scannedSegment(all.slice(split))];
      const { matches } = rankByKeywords(segments, query, 50);
      assertEquals(matches.map(({ segment, position }) => segment * split + position), found(all, query));
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("the top documents are those that a full sort would give", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(5), { size: "medium" }), fc.integer({ min: 1, max: 6 }), (scores, limit) => {
      const sorted = [...scores.keys()].filter((at) => scores[at] >= 2)
        .sort((a, b) => scores[b] - scores[a] || b - a);
      assertEquals(topDocuments(Float64Array.from(scores), limit, 2), sorted.slice(0, limit));
    }),
    { seed: 1 },
  );
});
