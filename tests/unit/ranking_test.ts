import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { rank } from "../../lib/model/search/ranking.ts";

const WORDS = ["cache", "caches", "precache", "db", "dbs", "v2", "42", "café", "cafe", "größe", "缓存", "-"];
const texts = fc.array(fc.constantFrom(...WORDS), { maxLength: 6 }).map((words) => words.join(" "));
const found = (documents, query) =>
  rank([documents], query, 50).map(({ document }) => documents.indexOf(document));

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
