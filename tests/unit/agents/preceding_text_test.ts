import { assert, assertEquals, assertMatch } from "@std/assert";
import { quotePrecedingText, readPrecedingText } from "../../../lib/agents/bridge/preceding_text.ts";
import { askUserQuestion } from "../../../lib/agents/bridge/tools/claude.ts";
import { sandbox } from "../../support/sandbox.ts";

const assistant = (block) => ({ type: "assistant", message: { content: [block] } });
const text = (text) => assistant({ type: "text", text });
const call = (id) => assistant({ type: "tool_use", name: "AskUserQuestion", id });
const user = { type: "user", message: { content: "A private prompt" } };
const jsonLines = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

Deno.test("only the model's text before the call, in the same message, is taken from a transcript", async () => {
  await using box = sandbox();
  const thinking = assistant({ type: "thinking", thinking: "Private reasoning" });
  const earlier = jsonLines(
    text("x".repeat(600_000)),
    user,
    text("Earlier"),
    user,
    thinking,
    call("bare"),
    user,
  );
  box.write("log", earlier);
  const before = (id, file = "log") =>
    readPrecedingText(`${box.path}/${file}`, askUserQuestion.readTranscript, {
      name: "AskUserQuestion",
      id,
      input: {},
    });
  const late = before("first");
  box.write(
    "log",
    `${earlier}${jsonLines(text("One"), text("Two"), call("first"), text("Three"), call("second"))}{"ty`,
  );
  assertEquals({
    first: await late,
    second: await before("second"),
    bare: await before("bare"),
    absent: await before("absent"),
    noFile: await before("first", "missing"),
  }, { first: "One\n\nTwo", second: "Three", bare: "", absent: "", noFile: "" });
});

Deno.test("a quotation keeps the end of a long text, and code stays code", () => {
  const quotation = quotePrecedingText(`Start\r\n\`\`\`js\r\n${"one(line);\r\n".repeat(500)}\`\`\`\r\nEnd`);
  assertMatch(
    quotation,
    /^Just before asking, the agent wrote:\n\n> …\n>\n> ```\n(> one\(line\);\n)+> ```\n> End$/,
  );
  assert(quotation.replace(/^> ?/gm, "").length < 2100);
});

Deno.test("a text that holds a credential is left out, also where the cut would hide what it is", () => {
  const token = ["ghp", "R8kT2mWq9ZxV4bN7cY1sD5fG3hJ6aL0pE8uK"].join("_");
  assertEquals(quotePrecedingText(`Use ${token}.`), "");
  assertEquals(quotePrecedingText(`${token} ${"x".repeat(1970)}`), "");
});
