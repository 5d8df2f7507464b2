import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { seededRandom } from "../../bench/random.ts";
import { readDrafts } from "../../lib/model/operations/ask_input.ts";
import { askQuestions } from "../../lib/model/operations/asking.ts";
import { fileProblems } from "../../lib/model/format/check_file.ts";
import { offersChoice } from "../../lib/model/format/check_links.ts";
import { addComment, threadOf } from "../../lib/model/operations/comments.ts";
import { assemble, filesToWrite, fromJson, NO_RECORDS } from "../../lib/model/format/files.ts";
import { digestOf } from "../../lib/model/records/ids.ts";
import { markdownCode, markdownFence } from "../../lib/model/markdown/escape.ts";
import { inlineText, proseOf, terminalText } from "../../lib/model/markdown/text.ts";
import { treeOf } from "../../lib/model/markdown/tree.ts";
import { mergeRecords } from "../../lib/model/merge/merge.ts";
import { withoutX } from "../../lib/model/records/options.ts";
import { purgeRecords } from "../../lib/model/operations/purging.ts";
import { newQuestion } from "../../lib/model/records/questions.ts";
import { reportAnswer } from "../../lib/model/records/report.ts";
import { sealedContent } from "../../lib/model/format/sealing.ts";
import { oneLine } from "../../lib/model/text/text.ts";
import { askedTogether } from "../../lib/model/records/together.ts";
import { storedAnswer } from "../../lib/model/operations/verdicts.ts";
import { BRANCH_HASH, TIME } from "../support/sandbox.ts";

const asked = (input) => newQuestion(BRANCH_HASH, readDrafts(input)[0], new Date(TIME));
const AWKWARD = [
  "Linux",
  "A) Linux",
  "> quoted",
  "two\nlines",
  "a\n\nb",
  "B) Linux\n",
  "(idd details 0)",
  "é, ü",
];

function randomInput(random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const maybe = (value) => random() < 0.3 ? value : undefined;
  const kind = pick(["one", "many", "text"]);
  const option = () => ({ label: pick(AWKWARD), description: maybe(pick(AWKWARD)), preview: maybe("a\n b") });
  return {
    title: pick(AWKWARD),
    body: pick(["", ...AWKWARD]),
    kind,
    options: Array.from({ length: kind === "text" ? 0 : pick([2, 3, 4, 5, 8]) }, option),
    to: maybe("Ana"),
    assume: kind === "text" ? undefined : maybe("b"),
    paths: maybe(["src/**"]),
    key: maybe("k"),
  };
}

Deno.test("[details.source] a question of any shape is stored as a valid source record, and read back whole", () => {
  const random = seededRandom(14);
  for (let round = 0; round < 400; round++) {
    const question = { ...asked(randomInput(random)) };
    const files = JSON.parse(
      JSON.stringify([...filesToWrite(NO_RECORDS, { ...NO_RECORDS, questions: [question] })]),
    );
    for (const [name, content] of files) assertEquals(fileProblems(name, content), []);
    assertEquals(assemble(files).questions, [question]);

    const [{ id, title, body, options }] = new Map(files).get("questions");
    assertEquals(
      id,
      digestOf(BRANCH_HASH, title, body, options.map(({ key, text, tag = "" }) => [key, text, tag])),
    );
    const words = [body, ...options.map(({ text }) => text)].join("\n");
    for (const { text, description = "", preview = "" } of question.options) {
      for (const part of [text, description, preview]) assertStringIncludes(words, part);
    }
  }
});

Deno.test("[details.answers] an answer of any shape is stored in words, and read back as it was given", () => {
  const random = seededRandom(41);
  const pick = (list) => list[Math.floor(random() * list.length)];
  for (let round = 0; round < 2000; round++) {
    const question = asked(randomInput(random));
    const keys = withoutX(question.options).map(({ key }) => key);
    const choices = random() < 0.2
      ? []
      : question.kind === "many"
      ? keys.filter(() => random() < 0.4)
      : keys.slice(-1);
    const value = question.kind === "text" && random() < 0.8 ? pick(AWKWARD).trim() : undefined;
    const note = pick(choices.length > 0 || value ? ["", ...AWKWARD] : AWKWARD);
    const stored = storedAnswer(question, { choices, value, note });
    assert(offersChoice(question, stored.choice));
    const report = reportAnswer(question, { ...stored, time: TIME });
    assertEquals([report.choice, report.value, report.note.trimStart()], [choices.join(","), value, note]);
  }
});

Deno.test("an answer given to the source's record alone is understood", () => {
  const size = asked({ title: "Largest upload?", kind: "text" });
  assertEquals(reportAnswer(size, { choice: "A", note: "10 MB", time: TIME }).value, "10 MB");
  assertEquals(reportAnswer(size, { choice: "B", note: "", time: TIME }).choice, "X");
  const systems = asked({ title: "Which?", kind: "many", options: ["Linux", "macOS", "BSD"] });
  assertEquals(reportAnswer(systems, { choice: "B", note: "", time: TIME }).choices, ["B"]);
  assertEquals(storedAnswer(systems, { choice: "c, a", note: "Soon" }), {
    choice: "",
    note: "A) Linux\nC) BSD\n\nSoon",
  });
});

Deno.test("what a question or an answer cannot be is refused by name", () => {
  const two = { title: "Which?", options: ["One", "Two"] };
  for (
    const [input, named] of [
      [{ ...two, options: [..."123456789"] }, "two to eight options besides X, not 9"],
      [{ title: "Which?" }, "set kind to text"],
      [{ ...two, kind: "text" }, "options must be left out"],
      [{ ...two, kind: "several" }, "kind must be one of"],
      [{ ...two, assume: "X" }, "assume must be an option's key: A, B"],
      [{ ...two, assume: "A,B" }, "assume must be"],
      [{ ...two, to: "a\nb" }, "to must be one line"],
      [{ ...two, options: [{ description: "d" }, "Two"] }, "options[0] must have a text or a label"],
      [{ ...two, attachments: [..."123456"] }, "attachments must be at most 5"],
    ]
  ) assertThrows(() => readDrafts(input), Error, named);
  assertThrows(() => storedAnswer(asked(two), { choice: "A,B" }), Error, "one option, not 2");
  assertThrows(() => storedAnswer(asked(two), { value: "One" }), Error, "takes no text");
  assertThrows(() => storedAnswer(asked({ ...two, kind: "many" }), { choice: "A,X" }), Error, "X cannot");
  assertThrows(
    () => storedAnswer(asked({ title: "Size?", kind: "text" }), { choice: "A" }),
    Error,
    "no options",
  );
});

Deno.test("a terminal gets tables in columns and code indented, and a row only the prose", () => {
  const source =
    "## Plan\n\n**Now:** [docs](https://a.test)\n\n| 方案 | n |\n|-|-|\n| a | 10 |\n\n1. Run\n   ```sh\n   make\n   ```";
  assertEquals(
    terminalText(source),
    "## Plan\n\nNow: docs (https://a.test)\n\n方案  n\n----  --\na     10\n\n1. Run\n       [sh]\n       make",
  );
  assertEquals(oneLine(proseOf(source)), "Plan: Now: docs (https://a.test) Run");
  assertEquals(inlineText("> 10 *MB*"), "> 10 MB");
  for (const code of ["a`b", "`a`", "``"]) {
    assertEquals(treeOf(markdownCode(code))[0].children, [{ type: "code", text: code }]);
  }
  assertEquals(treeOf(markdownFence("```\n# x")), [{ type: "codeBlock", text: "```\n# x", info: "" }]);
});

Deno.test("comments from two clones merge as a union, and sending one again adds nothing", () => {
  const question = asked({ title: "Which?", options: ["One", "Two"] });
  const base = { ...NO_RECORDS, questions: [question] };
  const say = (records, text) =>
    addComment(records, { item: question.id, from: "person", text }, { user: "Ana" }, TIME);
  const published = say(base, "First");
  const { records } = mergeRecords({ base, published, local: say(base, "Second") });
  assertEquals(threadOf(records, question.id).map(({ text }) => text), ["First", "Second"]);
  assert(say(records, "Second") === records);
  const sealed = assemble(
    Object.entries(JSON.parse(JSON.stringify(sealedContent(records)))).map((
      [name, json],
    ) => [name, fromJson(name, json)]),
  );
  assertEquals(threadOf(sealed, question.id).length, 2);
  assertEquals(purgeRecords(records, new Set([question.id])).activity.size, 0);
});

Deno.test("one agent's questions are together if they came within moments, ten at most, and without assumptions", () => {
  const askAt = (records, seconds, session, ...inputs) => {
    const time = new Date(Date.parse(TIME) + seconds * 1000);
    const questions = inputs.map((input) =>
      newQuestion(BRANCH_HASH, readDrafts({ options: ["y", "n"], ...input })[0], time)
    );
    return askQuestions(records, { questions }, { session }, time.toISOString());
  };
  let records = askAt(NO_RECORDS, 0, "a", { title: "1" }, { title: "assumed", assume: "A" });
  records = askAt(askAt(records, 1, "b", { title: "other" }), 2, "a", { title: "2" });
  records = askAt(records, 600, "a", ...Array.from({ length: 12 }, (_, n) => ({ title: `late ${n}` })));
  const sizes = records.questions.map((question) => askedTogether(records, question).length);
  assertEquals(sizes, [2, 1, 1, 2, ...Array(10).fill(10), 2, 2]);
});
