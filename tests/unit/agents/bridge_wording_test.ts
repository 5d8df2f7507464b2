import { assertEquals } from "@std/assert";
import { joinWords, questionFrom, verdictFrom } from "../../../lib/agents/bridge/wording.ts";
import { readDrafts } from "../../../lib/model/ask_input.ts";

const draftOf = (...args) => readDrafts(questionFrom(...args))[0];
const labelled = (labels) => labels.map((label) => ({ label }));

Deno.test("whatever a client's tool can ask is a question, and keeps all its words", () => {
  const long = "Why? ".repeat(80);
  assertEquals([draftOf(long).title.length, draftOf(long).body], [200, long.trim()]);
  const { title, body, kind } = draftOf("Name?\r\nIt is  shown.", labelled(["Shop"]));
  assertEquals([title, body, kind], ["Name?", "It is  shown.\n\n- Shop", "text"]);
  assertEquals(draftOf("Which?", labelled([..."abcdefghi"])).body.split("\n").length, 9);
});

Deno.test("every set of picks is read back from its one line, with what was typed after it", () => {
  const labels = ["Home", "Home, signed in", 'The "cart"', "Search", "Search page"];
  const question = draftOf("Which?", labelled(labels), true);
  for (let set = 1; set < 2 ** labels.length; set++) {
    const picked = question.options.filter((_, index) => set >> index & 1);
    const words = picked.map(({ text }) => text);
    const choice = picked.map(({ key }) => key).join(",");
    for (const line of [joinWords(words), words.join(", ")]) {
      assertEquals(verdictFrom(question, { words: line }), { choice, note: "" }, line);
      assertEquals(
        verdictFrom(question, { words: `${line}, help, too` }),
        { choice, note: "help, too" },
        line,
      );
    }
  }
});

Deno.test("typed words are no option, though they start like one, and a blank is no answer", () => {
  const question = draftOf("Ship?", labelled(["Yes", "No"]));
  assertEquals(verdictFrom(question, { words: "Yes, but not today" }), {
    choice: "X",
    note: "Yes, but not today",
  });
  assertEquals(verdictFrom(question, { words: " " }), undefined);
});
