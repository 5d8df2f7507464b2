import { assert, assertEquals } from "@std/assert";
import { sandbox } from "../../support/sandbox.ts";
import {
  answer,
  archived,
  assertSince,
  oldPage,
  oldQuestion,
  project,
  Q1,
  Q2,
  Q3,
  question,
  refused,
  TOKEN,
  X,
} from "./fixtures.ts";

const IMPORT = ["import", "old.html"];

Deno.test("[import.reads] [import.body] [import.plain] an old page's questions arrive in order, as text", async () => {
  await using box = sandbox();
  const folder = project(box, { questions: [] });
  const started = Date.now();
  const first = `{
    sId: "q7", // dropped
    sTitle: '<analyze> &amp;lt; &nbsp;',
    sBody: "<p>Run <code>a &lt; b</code>&hellip;</p>" + \`
      <p>Then <b>stop</b>.</p>\`,
    vaOpt: [{ sKey: "A", sText: "<i>&#60;&#x3e;", sTag: "&quot;best&quot;" }, { sKey: "B", sText: "No", sTag: "" },],
  }`;
  folder.write(
    "old.html",
    `\ufeff${oldPage(`[${first}, ${oldQuestion("One?")},]`).replaceAll("\n", "\r\n")}`,
  );

  assertEquals(await folder.ok(IMPORT), "");

  const questions = folder.readJson("idd/questions.json");
  const { createdAt } = questions[0];
  const expected = question("<analyze> &lt; &nbsp;", {
    body: "Run `a < b`…\n\nThen stop.",
    options: [{ key: "A", text: "<i><>", tag: '"best"' }, { key: "B", text: "No" }, X],
  });
  assertEquals(questions, [{ ...expected, createdAt }, { ...Q1, createdAt }]);
  assertSince(createdAt, started);
  assertEquals(await folder.ok(["check"]), "idd: ok");
});

Deno.test("[import.literal] nothing in the page runs", async () => {
  await using box = sandbox();
  const folder = project(box, { questions: [] });
  const code =
    "(globalThis.Deno?.writeTextFileSync ?? process.mainModule.require('fs').writeFileSync)('ran', 'x')";
  folder.write("old.html", oldPage(`[\n{ sTitle: \`\${${code}}\` }]`));
  await refused(folder, IMPORT, 2, /^old.html:5: .*\$\{…\}/);
  folder.write("old.html", `<script>${code}</script>${oldPage(`[${oldQuestion("One?")}];${code}`)}`);
  await folder.ok(IMPORT);
  assert(!folder.has("ran"));
});

Deno.test("[import.order] [all.page] questions, page file, the page, the other files", async () => {
  await using box = sandbox();
  const folder = project(box, { status: [] });
  await refused(folder, IMPORT, 2, "idd/questions.json already holds");
  const page = folder.read("idd/page.json");
  folder.remove("idd/page.json");
  await refused(folder, IMPORT, 2, "idd/questions.json already holds");
  folder.write("idd/questions.json", []);
  await refused(folder, IMPORT, 2, /cannot import: .*idd\/page.json/);
  await refused(box.folder("empty"), IMPORT, 2, /cannot import: .*idd\/page.json/);
  folder.write("idd/page.json", page);
  await refused(folder, IMPORT, 2, "old.html does not exist");
  await refused(folder, ["import", "idd"], 2, "idd is a folder");
  folder.write("old.html", "<p>const vaQuestion = [];</p>");
  await refused(folder, IMPORT, 2, /old.html has no .*vaQuestion/);
  folder.write("old.html", oldPage(`[${oldQuestion("One?")}]`));
  await refused(folder, IMPORT, 1, "idd/status.json: ");
  folder.remove("idd/status.json");
  folder.write("idd/questions.json", "[{");
  await refused(folder, IMPORT, 1, "idd/questions.json: is not JSON");
  folder.remove("idd/questions.json");
  folder.write("idd/answers.json", { [Q1.id]: answer() });
  assertEquals(await folder.json(IMPORT), { ids: [Q1.id] });
});

Deno.test("[import.valid] [form.credentials] one bad question stops them all", async () => {
  await using box = sandbox();
  const folder = project(box, { questions: [] });
  const questions = [
    oldQuestion("One?"),
    oldQuestion("Few?", { sBody: "<p> </p>", vaOpt: [{ sKey: "A" }] }),
    oldQuestion("Secret?", { sBody: TOKEN.replace("_", "&lowbar;") }),
    oldQuestion("One?"),
  ];
  folder.write("old.html", oldPage(`[${questions.join(",\n")}]`));
  assertEquals((await refused(folder, IMPORT, 2, "old.html")).split("\n"), [
    "old.html:5: question 2: sBody must not be empty",
    "old.html:5: question 2: vaOpt[0].sText is missing",
    "old.html:5: question 2: vaOpt must hold two to four options besides X, not 1",
    "old.html:6: question 3: sBody holds a GitHub token; records are shared and permanent, so leave it out",
    "old.html:7: question 4: is the same as question 1",
  ]);

  const withHistory = project(box, { questions: [], history: [archived(Q3, Q2)] });
  withHistory.write("old.html", oldPage(`[${oldQuestion("Two?")}, ${oldQuestion("Three?")}]`));
  await refused(withHistory, IMPORT, 1, "also active");
});

Deno.test("[import.reads] in a repository, the page is found from the current folder", async () => {
  await using box = sandbox();
  const repository = await box.repository();
  await repository.ok(["setup", "--local"]);
  repository.write("docs/old.html", oldPage(`[${oldQuestion("One?")}]`));
  await refused(repository.at("docs"), [...IMPORT, "--branch", "typo"], 2, "there is no branch typo");
  await repository.at("docs").ok([...IMPORT, "--branch", "main"]);
  assertEquals((await repository.json(["list"]))[0].title, "One?");
});
