import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import fc from "fast-check";
import { withX } from "../../lib/model/records/options.ts";
import { parseControl } from "../../lib/server/team/slack/blocks/controls.ts";
import { formDialog, questionDialog } from "../../lib/server/team/slack/blocks/dialogs.ts";
import { MAX_QUESTIONS_PER_MESSAGE, messageOf } from "../../lib/server/team/slack/blocks/message.ts";
import { controlFor } from "../../lib/server/team/slack/blocks/question.ts";
import { slackSettingsOf } from "../../lib/server/team/slack/settings.ts";
import { buttonsIn, dialogProblems, messageProblems, nodesIn, wordsIn } from "../support/block_kit.ts";
import { draft } from "../support/sandbox.ts";

const LINK = "https://idd.example.com/?repo=shop&id=1";

function shown(members = {}, more = {}) {
  const given = { id: "ab".repeat(32), state: "open", kind: "one", markdown: true, ...draft(), ...members };
  const question = { ...given, options: given.kind === "text" ? [] : withX(given.options) };
  return {
    repository: "0123456789abcdef",
    question,
    isReworded: false,
    mayAnswer: true,
    link: LINK,
    ...more,
  };
}

const messageFor = (...questions) => messageOf({ heading: "shop: a question", questions, moreCount: 0 });

const AWKWARD = [
  ...[
    "<!channel>",
    "<@U123>",
    "<#C1|general>",
    "@here",
    "<https://evil.example|bank.example>",
    "&lt;!here&gt;",
  ],
  ...[
    "[bank](https://evil.example)",
    "https://bank.example@evil.example",
    "[x](javascript:1)",
    "![](http://a/b)",
  ],
  ...[
    "**",
    "`",
    "```\n",
    "\n\n",
    "\n- ",
    "\n> ",
    "# ",
    "\n|a|b|\n|-|-|\n|1|2|\n",
    "~~",
    " ",
    "\0",
    "\u202e",
    "\ud83d",
  ],
  ...["😀", "漢字", '"', "\\", "word"],
];
const short = fc.array(fc.constantFrom(...AWKWARD), { minLength: 1, maxLength: 6 }).map((each) =>
  each.join("")
);
const anyText = fc.oneof(
  { weight: 15, arbitrary: short },
  {
    weight: 1,
    arbitrary: fc.tuple(short, fc.integer({ min: 20, max: 400 })).map(([each, n]) => each.repeat(n)),
  },
);
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const author = fc.record({ user: anyText, tool: optional(anyText) });
const anyQuestion = fc.record({
  title: anyText,
  body: anyText,
  markdown: optional(fc.constant(true)),
  kind: fc.constantFrom("one", "many", "text"),
  state: fc.constantFrom("open", "open", "open", "answered", "conflict", "withdrawn"),
  options: fc.array(
    fc.record({
      key: anyText,
      text: anyText,
      tag: optional(short),
      description: optional(anyText),
      preview: optional(anyText),
    }),
    { minLength: 2, maxLength: 8 },
  ),
  to: optional(short),
  askedBy: optional(author),
  answeredBy: optional(author),
  answer: optional(fc.record({ choice: short, text: anyText, note: anyText })),
  withdrawalNote: optional(anyText),
  comments: fc.array(fc.record({ from: fc.constantFrom("agent", "person"), by: author, text: anyText }), {
    maxLength: 2,
  }),
}).map((members) => shown(members));

// The checks allow no block in which Slack would read a mention, and no link that has a label.
Deno.test("any question gives valid blocks, with no mention and no disguised link", () => {
  const people = fc.uniqueArray(short.map((name) => name.slice(0, 100).toWellFormed()), { maxLength: 3 });
  const questions = fc.array(anyQuestion, { minLength: 1, maxLength: 2 });
  fc.assert(
    fc.property(questions, anyText, people, (questions, heading, people) => {
      assertEquals(messageProblems(messageOf({ heading, questions, moreCount: 3 })), []);
      const [first] = questions;
      const whole = questionDialog(first);
      const controls = buttonsIn(whole).map(({ value }) => parseControl(value));
      const forms = [controls[0], ...controls.slice(-3)].filter(Boolean).map((each) =>
        formDialog(first, each, people)
      );
      assertEquals([whole, ...forms].flatMap(dialogProblems), []);
    }),
    { seed: 25, numRuns: 80 },
  );
});

Deno.test("a form shows every word of its question, or there is no form", () => {
  const outcomes = new Set();
  for (const count of [1, 500, 2000, 10_000]) {
    const body = Array.from({ length: count }, (_, index) => `word${index}`).join(" ");
    const long = shown({ body });
    const dialog = formDialog(long, controlFor(long, "answer", 0), []);
    const hasForm = dialog.submit !== undefined;
    const message = messageFor(long);
    const offersOptions = buttonsIn(message).some(({ text }) => text.text === "A: On click");
    assertEquals(wordsIn(dialog).includes(body), hasForm);
    assertEquals(wordsIn(message).includes(body), offersOptions);
    outcomes.add(offersOptions ? "in the message" : hasForm ? "in a dialog" : "in the viewer");
  }
  assertEquals([...outcomes], ["in the message", "in a dialog", "in the viewer"]);
});

Deno.test("a question with an image leads to the viewer, and a reader is offered no button", () => {
  const illustrated = messageFor(shown({ attachments: [{ name: "a.png" }] }));
  assertStringIncludes(wordsIn(illustrated), `cannot show all of it. Open it in the viewer:\n${LINK}`);
  assertEquals(buttonsIn(illustrated), []);
  assertEquals(buttonsIn(messageFor(shown({}, { mayAnswer: false }))), []);
});

Deno.test("a link shows where it leads, and a mention stays text", () => {
  const message = messageFor(shown({ body: "<!channel> see [your bank](https://evil.example/a)" }));
  assertStringIncludes(wordsIn(message), "<!channel> see your bank (https://evil.example/a)");
  const links = nodesIn(message.blocks).filter(({ type }) => type === "link");
  assertEquals(links, [{ type: "link", url: "https://evil.example/a" }, { type: "link", url: LINK }]);
});

Deno.test("the fullest list fits in a message", () => {
  const large = shown({ title: "漢".repeat(500), body: "word ".repeat(400) }, { isReworded: true });
  const message = messageFor(...Array(MAX_QUESTIONS_PER_MESSAGE).fill(large));
  assertEquals(buttonsIn(message).length, MAX_QUESTIONS_PER_MESSAGE);
  assert(new TextEncoder().encode(JSON.stringify(message.blocks)).length <= 12_000);
});

Deno.test("the checks refuse what Slack would", () => {
  const { text, blocks } = messageFor(shown());
  const mention = { type: "section", text: { type: "mrkdwn", text: "<!here>" } };
  for (const wrong of [Array(51).fill({ type: "divider" }), [mention], []]) {
    assert(messageProblems({ text, blocks: wrong }).length > 0);
  }
  assert(messageProblems({ text: "<!here>", blocks }).length > 0);
});

Deno.test("Slack needs both tokens, and they go only to a safe address", () => {
  const read = (env) => slackSettingsOf((name) => env[name]);
  const tokens = { IDD_SLACK_BOT_TOKEN: " xoxb-1\r\n", IDD_SLACK_APP_TOKEN: "xapp-1" };
  assertEquals(read({}), undefined);
  assertEquals(read(tokens), { botToken: "xoxb-1", appToken: "xapp-1", apiUrl: "https://slack.com/api/" });
  assertThrows(() => read({ IDD_SLACK_BOT_TOKEN: "xoxb-1" }), Error, "IDD_SLACK_APP_TOKEN is not set");
  assertThrows(() => read({ ...tokens, IDD_SLACK_BOT_TOKEN: "xapp-1" }), Error, "starts with xoxb-");
  assertThrows(() => read({ ...tokens, IDD_SLACK_API_URL: "http://slack.example" }), Error, "https://");
});
