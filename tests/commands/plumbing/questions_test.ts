import { assert, assertEquals } from "@std/assert";
import { draft, sandbox } from "../../support/sandbox.ts";
import {
  answer,
  archived,
  assertSince,
  project,
  Q1,
  Q2,
  Q3,
  question,
  refused,
  TOKEN,
  UNKNOWN,
  X,
} from "./fixtures.ts";

const [A, B] = draft().options;

Deno.test("[add.appends] [question.id] [question.text] add appends with X, and keeps what was there", async () => {
  await using box = sandbox();
  const legacy = question("Old?", { options: [A, B], branchHash: UNKNOWN });
  const folder = project(box, { questions: [Q2, legacy] });
  const started = Date.now();
  const content = { body: ' <b>é</b> `x` "\\ </script>\n\n\u2028😀 ', options: [{ ...A, tag: "best" }, B] };
  const expected = question("New?", { ...content, options: [...content.options, X] });

  const { code, stdout, stderr } = await folder.idd(["add"], { stdin: { title: "New?", ...content } });

  assertEquals([code, stdout, stderr], [0, `${expected.id}\n`, ""]);
  const questions = folder.readJson("idd/questions.json");
  const { createdAt } = questions[2];
  assertEquals(questions, [Q2, legacy, { ...expected, createdAt }]);
  assertSince(createdAt, started);
});

Deno.test("[add.appends] [question.x] X may be given, after four options too", async () => {
  await using box = sandbox();
  const options = [..."ABCD"].map((key) => ({ key, text: key })).concat(X);
  assertEquals(
    await project(box).ok(["add"], { stdin: { ...draft("Four?"), options } }),
    question("Four?", { options }).id,
  );
});

Deno.test("[add.refuses] [value.keys] each problem has a line that names its member", async () => {
  await using box = sandbox();
  const folder = project(box);
  const stdin = '{"title":"","options":[{"key":"A"},{"key":"A","text":"a","tag":""}],"id":1,"__proto__":{}}';
  assertEquals((await refused(folder, ["add"], 2, "title", { stdin })).split("\n").sort(), [
    "__proto__ is not allowed",
    "body is missing",
    "id is not allowed",
    "options must not repeat the key A",
    "options[0].text is missing",
    "options[1].tag must not be empty",
    "title must not be empty",
  ]);
  await refused(folder, ["add"], 2, "constructor is not allowed", { stdin: { ...draft(), constructor: 1 } });
  await refused(folder, ["add"], 2, "surrogate", { stdin: draft("\ud83d") });
  for (const stdin of ["[]", "null"]) await refused(folder, ["add"], 2, "stdin must be an object", { stdin });
  await refused(folder, ["add"], 2, "stdin is not JSON: it is empty");
});

Deno.test("[add.duplicate] [question.legacy] the existing question is shown, whatever its id", async () => {
  await using box = sandbox();
  const legacy = question("Old?", { options: [A, B] });
  const foreign = question("Far?", { branchHash: UNKNOWN });
  const folder = project(box, { questions: [Q1, legacy, foreign], history: [archived(Q2, Q1)] });
  for (const { id, title } of [Q1, legacy, foreign, Q2]) {
    await refused(folder, ["add"], 2, new RegExp(`"id": "${id}"[^]*On Enter`), { stdin: draft(title) });
  }
});

Deno.test("[form.read] a byte order mark, CRLF and single bytes give the same id; other encodings are named", async () => {
  await using box = sandbox();
  const title = "保存しますか 한국어 😀";
  const text = JSON.stringify(draft(title), null, 2);
  const saved = project(box, {
    questions: `\ufeff${JSON.stringify([Q1], null, "\t").replaceAll("\n", "\r\n")}`,
  });
  assertEquals(
    await saved.ok(["add"], { stdin: `\ufeff${text.replaceAll("\n", "\r\n")}` }),
    question(title).id,
  );

  const folder = project(box);
  const adding = folder.start(["add"], { interactive: true });
  for (const byte of new TextEncoder().encode(JSON.stringify(draft(title)))) {
    await adding.write(Uint8Array.of(byte));
    if (byte > 127) await new Promise((resolve) => setTimeout(resolve, 10));
  }
  await adding.closeStdin();
  assertEquals((await adding.result).stdout, `${question(title).id}\n`);

  const utf16 = (text: string) =>
    new Uint8Array(Uint16Array.from(text.split(""), (unit) => unit.charCodeAt(0)).buffer);
  const gbk = Uint8Array.of(0x22, 0xd6, 0xd0, 0xce, 0xc4, 0x22);
  for (const stdin of [utf16(`\ufeff${text}`), utf16(JSON.stringify(draft())), gbk]) {
    await refused(folder, ["add"], 2, "save it as UTF-8", { stdin });
  }
  await refused(folder, ["add"], 2, "it is empty", { stdin: "\ufeff" });
  folder.write("question.json", draft("From a file?"));
  assertEquals(await folder.ok(["add", "--file", "question.json"]), question("From a file?").id);
});

Deno.test("[form.repeats] a document that repeats a member is refused", async () => {
  await using box = sandbox();
  const stdin = `{"title":"First",\n${JSON.stringify(draft()).slice(1)}`;
  await refused(project(box), ["add"], 2, "title on line 2", { stdin });
});

Deno.test("[form.credentials] a credential is named by member and kind, and never repeated", async () => {
  await using box = sandbox();
  const folder = project(box);
  const stdin = { ...draft(), options: [A, { ...B, text: `Use ${TOKEN}` }] };
  assert(
    !(await refused(folder, ["add"], 2, "options[1].text holds a GitHub token", { stdin })).includes(TOKEN),
  );
  assert(!(await refused(folder, ["add"], 2, "is not JSON", { stdin: `[${TOKEN}]` })).includes("ghp_"));
  await folder.ok(["add"], { stdin: draft("Keep the ghp_ token in GITHUB_TOKEN, or in a file?") });
});

Deno.test("[archive.moves] the question goes to the history whole, and its answers stay", async () => {
  await using box = sandbox();
  const answers = { [Q1.id]: answer() };
  const folder = project(box, { questions: [Q1, Q2, Q3], answers, pending: answers });
  const started = Date.now();
  assertEquals(await folder.ok(["archive", Q1.id, Q2.id]), "");
  await folder.ok(["archive", Q2.id, Q3.id]);
  const history = folder.readJson("idd/history.json");
  assertEquals(history, [{ ...archived(Q1, Q2), time: history[0].time }, {
    ...archived(Q2, Q3),
    time: history[1].time,
  }]);
  assertSince(history[0].time, started);
  assertEquals(["questions", "answers", "pending"].map((name) => folder.readJson(`idd/${name}.json`)), [
    [Q3],
    answers,
    answers,
  ]);
  assertEquals(await folder.ok(["check"]), "idd: ok");
});

Deno.test("[archive.refuses] anything but two different active questions", async () => {
  await using box = sandbox();
  const folder = project(box, { history: [archived(Q3, Q1)] });
  const cases = [
    [Q1.id.slice(0, 10), Q2.id, "hexadecimal"],
    [Q1.id, "x", "hexadecimal"],
    [Q1.id, Q1.id, "cannot replace itself"],
    [UNKNOWN, Q1.id, `question ${UNKNOWN} is not in`],
    [Q1.id, UNKNOWN, `replacement ${UNKNOWN} is not in`],
    [Q3.id, Q2.id, `question ${Q3.id} is not active`],
    [Q2.id, Q3.id, `replacement ${Q3.id} is not active`],
  ] as const;
  for (const [id, replacement, says] of cases) await refused(folder, ["archive", id, replacement], 2, says);
});
