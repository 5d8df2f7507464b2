import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { sourceOfAnswers } from "../../../lib/agents/bridge/answer_source.ts";
import { toQuestionInput } from "../../../lib/agents/bridge/questions.ts";
import {
  joinQuoted,
  splitQuoted,
  splitUnquoted,
  toVerdict,
} from "../../../lib/agents/bridge/terminal_answers.ts";
import { readDrafts } from "../../../lib/model/operations/ask_input.ts";

const inputOf = (text, labels = [], more = {}) =>
  toQuestionInput({ text, options: labels.map((label) => ({ label })), ...more });
const draftOf = (...args) => readDrafts(inputOf(...args))[0];

Deno.test("whatever a client's tool can ask is a question, and keeps all its words", () => {
  const long = "Why? ".repeat(80);
  assertEquals(draftOf(long).title.length, 200);
  assertEquals(draftOf(long, [], { header: "Cause" }).body, `Cause: ${long.trim()}`);
  const { title, body, kind } = draftOf("Name?\r\nIt is  shown.", ["Shop"], { header: "Sandbox:" });
  assertEquals({ title, body, kind }, {
    title: "Sandbox: Name?",
    body: "It is  shown.\n\n- Shop",
    kind: "text",
  });
  assertEquals(draftOf("Which?", [..."abcdefghi"]).body.split("\n").length, 9);
});

const LABELS = ["Home", "signed in", "Home, signed in", 'The "cart"', "Search"];
const picks = fc.subarray(LABELS);
const typedText = fc.array(fc.constantFrom(...LABELS, "never", ", ", '"', "\\", "\n"), { minLength: 1 })
  .map((pieces) => `${pieces.join("")}!`);

Deno.test("a quoted line gives back exactly what was picked and typed", () => {
  const property = fc.property(picks, fc.array(typedText, { maxLength: 1 }), (picked, typed) => {
    const items = [...picked, ...typed];
    assertEquals(splitQuoted(joinQuoted(items), LABELS), items);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

Deno.test("an unquoted line picks options only if it can be read in one way", () => {
  const property = fc.property(picks, typedText, (picked, typed) => {
    const line = [...picked, typed].join(", ");
    assertEquals(splitUnquoted(line, LABELS), [line]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  assertEquals(splitUnquoted('Home, The "cart", Search', LABELS), ["Home", 'The "cart"', "Search"]);
  assertEquals(splitUnquoted("Home, signed in, Search", LABELS), ["Home, signed in, Search"]);
  assertEquals(splitUnquoted("Home, signed in", LABELS), ["Home, signed in"]);
});

Deno.test("typed words are no option, and neither a blank nor a label that two options share is an answer", () => {
  const question = draftOf("Ship?", ["Yes", "No", "No"]);
  assertEquals(toVerdict(question, { items: ["Yes"] }), { choice: "A", note: "" });
  assertEquals(toVerdict(question, { items: ["Yes, but not today"] }), {
    choice: "X",
    note: "Yes, but not today",
  });
  assertEquals(toVerdict(question, { items: [" "] }), undefined);
  assertEquals(toVerdict(question, { items: ["No"] }), undefined);
});

Deno.test("once idd has delivered, only the pick of another option is the terminal's", () => {
  const delivered = [{ items: ["No answer yet"], note: "It is open." }];
  const sourceOf = (answer) =>
    sourceOfAnswers({ questions: [inputOf("Ship?", ["Yes", "No"])], delivered }, [answer]);
  assertEquals({
    unchanged: sourceOf(delivered[0]),
    withoutNote: sourceOf({ items: ["No answer yet"] }),
    joined: sourceOf({ items: ["No answer yet (It is open.)"] }),
    picked: sourceOf({ items: ["No"] }),
  }, { unchanged: "viewer", withoutNote: "unknown", joined: "unknown", picked: "terminal" });
});
