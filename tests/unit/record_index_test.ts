import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { packPosting } from "../../lib/model/search/bm25.ts";
import { IndexFolder } from "../../lib/storage/index/index_folder.ts";
import { buildIndex, RecordIndex } from "../../lib/storage/index/record_index.ts";

const indexed = (record, terms = []) => ({
  record,
  keys: [7],
  length: 1,
  frequencies: new Map(terms.map((term) => [term, 1])),
});

function scratchFolder() {
  const path = Deno.makeTempDirSync();
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

Deno.test("an index gives one posting for each record that holds a term, or terms with a prefix", () => {
  const term = fc.stringMatching(/^[ab/~é]{1,3}$/);
  fc.assert(
    fc.property(fc.array(fc.uniqueArray(term)), term, fc.boolean(), (records, text, isPrefix) => {
      const index = RecordIndex.fromBytes(buildIndex(records.map((terms) => indexed(0, terms))));
      const [postings] = index.postings([{ text, isPrefix, boost: 1 }]);
      const expected = records.flatMap((terms, number) => {
        const frequency = terms.filter((each) => isPrefix ? each.startsWith(text) : each === text).length;
        return frequency === 0 ? [] : [packPosting(number, frequency)];
      });
      assertEquals(Array.from(postings).sort((a, b) => a - b), expected);
    }),
    { seed: 1 },
  );
});

Deno.test("an index file that is cut short anywhere is noticed, and is not opened", () => {
  using scratch = scratchFolder();
  const folder = new IndexFolder(scratch.path);
  const { size } = folder.build("a.index", [indexed("é", ["cache"])]);
  const state = () => ({
    isIntact: folder.isIntact(),
    records: new IndexFolder(scratch.path).open("a.index")?.all(),
  });
  assertEquals(state(), { isIntact: true, records: ["é"] });
  for (let length = size - 1; length >= 0; length--) {
    Deno.truncateSync(`${scratch.path}/a.index`, length);
    assertEquals(state(), { isIntact: false, records: undefined }, `at ${length} bytes`);
  }
});

Deno.test("an index that may not be saved serves from memory", () => {
  using scratch = scratchFolder();
  const folder = new IndexFolder(scratch.path, false);
  folder.build("a.index", [indexed("first"), indexed("second")]);
  assertEquals(
    {
      found: folder.open("a.index").find(7),
      isIntact: folder.isIntact(),
      files: [...Deno.readDirSync(scratch.path)],
    },
    { found: [0, 1], isIntact: true, files: [] },
  );
});
