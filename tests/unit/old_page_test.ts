import { assert, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { Refusal } from "../../lib/errors.ts";
import { bodyText, decodeReferences } from "../../lib/plumbing/import/html.ts";
import { readArray } from "../../lib/plumbing/import/array_literal.ts";
import { readOldPage } from "../../lib/plumbing/import/old_page.ts";
import { oldPage, oldQuestion } from "../commands/plumbing/fixtures.ts";

const valuesOf = (code: string) => Array.from(readArray(code, 0), ({ value }) => value);
const titlesOf = (page: string) => readOldPage(page, "old.html").map(({ title }) => title);

Deno.test("[import.body] HTML becomes text", () => {
  const cases = {
    "a<br>b<BR/>c<br />d": "a\n\nb\n\nc\n\nd",
    "<p class='x>y'>a</p>\n  <p>b<br><br>c</p>": "a\n\nb\n\nc",
    "a<p>b": "a\n\nb",
    '<CODE id="x">&lt;br&gt; <b>x</b></CODE>': "`<br> x`",
    "<code>a<code>b</code>c</code></code> <code>d": "`abc` `d`",
    "&amp;lt; &copy; &NotEqualTilde; &#x1F600; &nope; AT&T": "&lt; © ≂̸ 😀 &nope; AT&T",
    "1 < 2 <!-- <br> -->> <a href=x>0</a>\nnext": "1 < 2 > 0\nnext",
  };
  for (const [html, text] of Object.entries(cases)) assertEquals(bodyText(html), text);
});

Deno.test("[import.plain] few references are decoded, once", () => {
  assertEquals(decodeReferences("<b>&lt;&gt;&quot;&amp;lt;&#38;amp;&#X1f600;"), '<b><>"&lt;&amp;😀');
  const kept = "&apos; &nbsp; &LT; &lt &#0; &#xD800; &#1114112; &constructor;";
  assertEquals(decodeReferences(kept), kept);
});

Deno.test("[import.literal] literals in every spelling", () => {
  const code =
    "[/* ] */ 'a\\'' + \"\\u{1F600}\\x41\" // ]\n + `\\`\r\n`, ``, -1, 0x10, {class: null, 'a b': [true,], 1: undefined,},]";
  assertEquals(valuesOf(code), ["a'😀A`\n", "", -1, 16, { class: null, "a b": [true], 1: null }]);
  assertEquals(Object.keys(valuesOf("[{__proto__: {sTitle: 'x'}}]")[0]!), ["__proto__"]);
});

Deno.test("[import.literal] anything else is refused with its line", () => {
  const items = [
    "f()",
    "name",
    "...more",
    "`${1}`",
    "'a' + 1",
    "'a'.repeat(2)",
    "{get a() {}}",
    "{[k]: 1}",
    "{a}",
    ",",
    "/x/",
    "'open",
    "{a: 1, a: 2}",
  ];
  for (const item of items) assertThrows(() => titlesOf(oldPage(`[\n${item}]`)), Refusal, "old.html:5: ");
  for (const array of ["load()", "[].concat(more)"]) {
    assertThrows(() => titlesOf(oldPage(array)), Refusal, "old.html:4: ");
  }
  assertThrows(() => titlesOf(`<script>const vaQuestion = [${oldQuestion("Cut?")},`), Refusal, "ends where");
});

Deno.test("[import.reads] only a real declaration counts", () => {
  const decoy = `const vaQuestion = [${oldQuestion("Decoy?")}];`;
  const page =
    `<!-- <script>${decoy}</script> --><p>${decoy}</p><script type="text/plain">it's ${decoy}</script>
    <SCRIPT type="module">// ${decoy}
    /* ${decoy} */ const quotes = /["'\`]/, text = '${decoy}', vaQuestions = [];
    const/**/vaQuestion=[${oldQuestion("A </script> ]; real one?")}]</SCRIPT>`;
  assertEquals(titlesOf(page), ["A </script> ]; real one?"]);
});

Deno.test("JSON reads as JSON", () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ stringUnit: "binary", maxDepth: 5 })), (values) => {
      assertEquals(JSON.stringify(valuesOf(JSON.stringify(values))), JSON.stringify(values));
    }),
    { seed: 3 },
  );
});

Deno.test("[import.literal] a mangled page is read or refused, and never run", () => {
  const page = oldPage(
    `[${oldQuestion("One?", { sBody: "<p>a <code>b</code> &amp;</p>" })}, ${oldQuestion("Two?")}]`,
  );
  const scraps = [
    ..."[]{}()'\"`\\/,+<>&\n\0\ud800",
    "${globalThis.ran = 1}",
    "(globalThis.ran = 1),",
    "/*",
    "<!--",
    "</script>",
    "\\u",
    "1n",
    "#a",
    "",
  ];
  const edit = fc.tuple(fc.nat(page.length), fc.nat(3), fc.constantFrom(...scraps));
  const outcomes = new Set<string>();
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      try {
        titlesOf(
          edits.reduce((text, [at, cut, scrap]) => text.slice(0, at) + scrap + text.slice(at + cut), page),
        );
        outcomes.add("read");
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        assert(error.problems!.every((line) => line.startsWith("old.html") && !line.includes("\n")));
        outcomes.add("refused");
      }
    }),
    { seed: 4, numRuns: 2000 },
  );
  assertEquals([outcomes.size, "ran" in globalThis], [2, false]);
});

Deno.test("repetition overflows no stack, and a flood of faults is cut short", () => {
  const many = (text: string) => text.repeat(50_000);
  assertEquals(bodyText(`${many("<b>")}a${many("</i>")}`), "a");
  assertEquals(valuesOf(`[${many("'a'+")}'']`), [many("a")]);
  assertEquals(
    titlesOf(`<script>/${many("(")}/; ${many("(")}${many("yield ")}; const vaQuestion = []</script>`),
    [],
  );
  assertEquals(titlesOf(oldPage(`[${many("<!-- it's\n")}]`)), []);
  assert(
    assertThrows(() => titlesOf(oldPage(`[${many("{},")}]`)), Refusal, "were not read").problems!.length <
      110,
  );
});

Deno.test("code before the array is passed over uninterpreted, and floods are refused at a limit", () => {
  const after = (code: string) =>
    titlesOf(`<script>${code}; const vaQuestion = [${oldQuestion("One?")}]</script>`);
  const odd = ["t`\\u{`;".repeat(50_000), `${"9".repeat(1001)}n`, "x = /a\n", "<!-- const vaQuestion = []\n"];
  for (const code of [...odd, "x = /([/'\\]]\\//g", "'a\\\r\nb\\''", "'\\u{'"]) {
    assertEquals(after(code), ["One?"]);
  }
  assertThrows(() => titlesOf(oldPage(`[${"9".repeat(1001)}n]`)), Refusal, "over 1000 digits");
  assertThrows(() => after("vaQuestion</script><script>".repeat(100)), Refusal, "first 100 scripts");
  assertThrows(() => titlesOf(oldPage(`[[${"1,".repeat(10_000)}]]`)), Refusal, "more than 10000 values");
});
