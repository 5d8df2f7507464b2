import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { answerDocument, BRANCH_HASH, draft, sandbox, TIME } from "../../support/sandbox.ts";
import { clones, digest, PAGE, project, Q1, Q2, refused, TOKEN } from "./fixtures.ts";

Deno.test("[all.usage] a wrong call prints a usage line and writes nothing", async () => {
  await using box = sandbox();
  const folder = project(box);
  const calls = [
    [],
    ["next-id"],
    ["check", "x"],
    ["init", "T"],
    ["add", "x"],
    ["archive", Q1.id],
    ["answer"],
    [
      "import",
    ],
    ["status", "s"],
    ["wait", Q1.id, "1", "2"],
    ["viewer-url", "a/b"],
    ["thoughts", "--all"],
  ];
  for (const args of calls) await refused(folder, args, 2, /^usage: idd /m);
});

Deno.test("[all.page] every command that needs the page file names it", async () => {
  await using box = sandbox();
  const folder = box.folder("empty");
  const calls = [
    ["check"],
    ["build"],
    ["add"],
    ["archive", Q1.id, Q2.id],
    ["answer", Q1.id],
    ["count"],
    ["thoughts"],
    [
      "clear-pending",
      Q1.id,
      TIME,
    ],
    ["status", "s", "clear"],
    ["claim", "answer", Q1.id, "s"],
    ["release", "answer", Q1.id, "s"],
    ["wait", Q1.id],
  ];
  for (const args of calls) await refused(folder, args, 2, "idd/page.json");
  assertEquals([...Deno.readDirSync(folder.path)], []);
});

Deno.test("[all.page] after setup, plumbing finds the questionnaire from anywhere in the checkout", async () => {
  await using box = sandbox();
  const repository = await box.repository();
  await repository.ok(["setup", "--local"]);
  const id = await box.folder("repository/src").ok(["add"], { stdin: draft() });
  assertEquals((await repository.json(["list"]))[0].id, id);
  assertEquals(await repository.git("status", "--porcelain"), "");
});

Deno.test("[all.order] usage, page file, input, syncing, files, request", async () => {
  await using box = sandbox();
  await refused(box.folder("empty"), ["archive", "x"], 2, "is missing");
  await refused(box.folder("empty"), ["add"], 2, "idd/page.json", { stdin: "{" });
  const damaged = project(box, { answers: "{" });
  await refused(damaged, ["add"], 2, "body is missing", { stdin: { title: "T" } });
  await refused(damaged, ["count"], 1, "cannot be synced");
  await refused(damaged, ["add"], 1, "idd/answers.json: is not JSON", { stdin: draft("One?") });
});

Deno.test("[all.inside] [all.no-commit] [tmp.ignored] [form.written] a run leaves only its files, in one form", async () => {
  await using box = sandbox();
  const { here, remote } = await clones(box);
  const head = await here.git("rev-parse", "HEAD");
  const before = box.snapshot();
  await here.ok(["add"], { stdin: draft() });
  await here.ok(["answer", Q1.id], { stdin: answerDocument() });
  await here.ok(["archive", Q1.id, Q2.id]);
  await here.ok(["status", "s", "blocked"]);
  await here.ok(["claim", "answer", Q1.id, "s"]);
  const written = ["answers", "claims", "history", "pending", "questions", "status"].map((name) =>
    `idd/${name}.json`
  );
  const changed = Object.entries(box.snapshot()).filter(([path, text]) => before[path] !== text);
  assertEquals(changed.map(([path]) => path).sort(), written.map((path) => `here/${path}`));
  for (const [, text] of changed) assertEquals(text, `${JSON.stringify(JSON.parse(text), null, 2)}\n`);
  const status = await here.git("status", "--porcelain", "--untracked-files=all");
  assertEquals(status.split("\n").map((line) => line.slice(3)).sort(), written);
  assertEquals([await here.git("rev-parse", "HEAD"), await remote.git("rev-parse", "HEAD")], [head, head]);
});

Deno.test(
  "[all.inside] no write goes through a symbolic link",
  { ignore: Deno.build.os === "windows" },
  async () => {
    await using box = sandbox();
    const outside = project(box);
    const before = outside.snapshot();
    const linkedTmp = project(box);
    const linkedIdd = box.folder("linked");
    Deno.symlinkSync(outside.path, `${linkedTmp.path}/tmp`);
    Deno.symlinkSync(`${outside.path}/idd`, `${linkedIdd.path}/idd`);
    for (const folder of [linkedTmp, linkedIdd]) {
      await refused(folder, ["add"], 1, "symbolic link", {
        stdin: draft(),
      });
    }
    const linkedFile = project(box);
    linkedFile.remove("idd/questions.json");
    Deno.symlinkSync(`${outside.path}/idd/questions.json`, `${linkedFile.path}/idd/questions.json`);
    await linkedFile.ok(["add"], { stdin: draft() });
    assertEquals(outside.snapshot(), before);
  },
);

Deno.test("[guide.prints] guide needs no project and leaves nothing", async () => {
  await using box = sandbox();
  const folder = box.folder("empty");
  assertStringIncludes(await folder.ok(["guide"]), "idd ask");
  assertEquals([...Deno.readDirSync(folder.path)], []);
});

Deno.test("[viewer-url.link] the link encodes both values, and takes its origin from the environment", async () => {
  await using box = sandbox();
  const link = (env = {}) => box.ok(["viewer-url", "acme/shop", "fix/a&b #é"], { env });
  const query = "/?repo=acme%2Fshop&branch=fix%2Fa%26b%20%23%C3%A9";
  assertEquals(await link(), `https://interrogation.dev${query}`);
  assertEquals(await link({ IDD_VIEWER_URL: "" }), `https://interrogation.dev${query}`);
  assertEquals(await link({ IDD_VIEWER_URL: "http://127.0.0.1:9/idd/" }), `http://127.0.0.1:9/idd${query}`);
  assertEquals(await link({ IDD_VIEWER_URL: "http://127.0.0.1:9/?token=t0" }), `http://127.0.0.1:9${query}`);
  assert(!box.has("tmp"));
});

Deno.test("[branch-hash.digest] [value.digest] the id is hashed as a string, however long", async () => {
  await using box = sandbox();
  for (const [id, ref] of [["4711", "refs/heads/main"], ["9".repeat(30), 'refs/heads/é/"x']] as const) {
    assertEquals(await box.ok(["branch-hash", id, ref]), digest(id, ref));
  }
});

Deno.test("[branch-hash.refuses] a malformed id or ref", async () => {
  await using box = sandbox();
  for (const id of ["0", "007", "-1", "1e3", "1\n"]) {
    await refused(box, ["branch-hash", id, "refs/heads/main"], 2, "positive decimal integer");
  }
  for (const ref of ["main", "refs/heads/", "refs/tags/v1"]) {
    await refused(box, ["branch-hash", "1", ref], 2, "refs/heads/");
  }
});

Deno.test("[init.writes] init writes the two files and says nothing", async () => {
  await using box = sandbox();
  const folder = box.folder("new");
  assertEquals(await folder.ok(["init", PAGE.title, BRANCH_HASH]), "");
  assertEquals(folder.snapshot(), {
    "idd/page.json": `${JSON.stringify(PAGE, null, 2)}\n`,
    "idd/questions.json": "[]\n",
  });
});

Deno.test("[init.refuses] [form.credentials] init never overwrites, and refuses a bad title or hash", async () => {
  await using box = sandbox();
  for (const name of ["page", "questions"]) {
    box.write(`${name}/idd/${name}.json`, "not even JSON");
    await refused(box.at(name), ["init", "T", BRANCH_HASH], 2, `idd/${name}.json already exists`);
  }
  const folder = box.folder("new");
  await refused(folder, ["init", "", BRANCH_HASH], 2, "<title> must not be empty");
  await refused(folder, ["init", "T", BRANCH_HASH.toUpperCase()], 2, "lowercase hexadecimal");
  await refused(folder, ["init", TOKEN, BRANCH_HASH], 2, "title holds a GitHub token");
});
