import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { answerDocument, BRANCH_HASH, draft, type Folder, sandbox } from "../../support/sandbox.ts";
import { answer, clones, conflict, PAGE, project, Q1, Q2, Q3, writeFiles } from "./fixtures.ts";
import { killAt } from "./interrupted.ts";

const ANSWER = ["answer", Q1.id];
const ARCHIVE = ["archive", Q1.id, Q2.id];
const BEFORE_PENDING = { pattern: "^rename.*pending.json" };

const read = (folder: Folder, name: string, absent: unknown = {}) =>
  folder.has(`idd/${name}.json`) ? folder.readJson(`idd/${name}.json`) : absent;

/** Kills the command before each of its writes in turn. `outcome` says whether the change was made after all. */
async function killEverywhere(
  prepare: () => Folder | Promise<Folder>,
  args: string[],
  stdin: unknown,
  outcome: (folder: Folder) => Promise<boolean>,
  pattern = "^\\w+Sync",
) {
  const made: boolean[] = [];
  for (let number = 1;; number++) {
    const folder = await prepare();
    if (!await killAt(folder, args, stdin, { pattern, number })) break;
    made.push(await outcome(folder));
    assert(!folder.has("tmp/idd/journal.json"));
  }
  // One step decides: before it nothing has happened, and after it everything has.
  assertEquals([made[0], made.at(-1), made], [false, true, made.toSorted()]);
}

Deno.test("[crash.completes] [lock.released] init, killed at every step", async () => {
  await using box = sandbox();
  const init = ["init", PAGE.title, BRANCH_HASH];
  await killEverywhere(() => box.folder(crypto.randomUUID()), init, undefined, async (folder) => {
    const again = folder.has("idd/page.json") ? undefined : await folder.idd(init);
    if (again?.code) assertStringIncludes(again.stderr, "the questionnaire is ready");
    assertEquals(await folder.ok(["check"]), "idd: ok");
    assertEquals([Object.keys(folder.snapshot()).length, read(folder, "page"), read(folder, "questions")], [
      2,
      PAGE,
      [],
    ]);
    return again?.code !== 0;
  });
});

Deno.test("[crash.completes] [lock.released] add, killed at every step", async () => {
  await using box = sandbox();
  await killEverywhere(() => project(box), ["add"], draft("Three?"), async (folder) => {
    assertEquals(await folder.ok(["check"]), "idd: ok");
    const [first, second, third] = read(folder, "questions");
    assertEquals([first, second, third?.id ?? Q3.id, Object.keys(folder.snapshot()).length], [
      Q1,
      Q2,
      Q3.id,
      2,
    ]);
    return third !== undefined;
  });
});

Deno.test("[crash.completes] [answer.records] answer, killed at every step", async () => {
  await using box = sandbox();
  await killEverywhere(() => project(box), ANSWER, answerDocument(), async (folder) => {
    assert(folder.has("idd/answers.json") || !folder.has("idd/pending.json"), "pending.json came first");
    assertEquals(await folder.ok(["check"]), "idd: ok");
    const made = folder.has("idd/answers.json");
    const expected = made ? { [Q1.id]: answer() } : {};
    assertEquals([read(folder, "answers"), read(folder, "pending")], [expected, expected]);
    return made;
  });
});

Deno.test("[crash.completes] archive, killed at every step, and then only read", async () => {
  await using box = sandbox();
  await killEverywhere(() => project(box), ARCHIVE, undefined, async (folder) => {
    // Unlike check, count takes no lock unless it has to; it makes the same checks.
    const made = await folder.ok(["count", "--nosync", "--type", "s"]) === "1";
    const history = read(folder, "history", []).map(({ question }: { question: unknown }) => question);
    assertEquals([read(folder, "questions"), history], made ? [[Q2], [Q1]] : [[Q1, Q2], []]);
    return made;
  });
});

Deno.test("[crash.completes] count's fast-forward, killed at every step", async () => {
  await using box = sandbox();
  const { here, remote, publish } = await clones(box);
  const start = await here.git("rev-parse", "HEAD");
  const answers = { [Q3.id]: answer() };
  await publish({ questions: [Q1, Q2, Q3], answers });
  const tip = await remote.git("rev-parse", "HEAD");
  const rewind = async () => (await here.git("reset", "--quiet", "--hard", start), here);
  await killEverywhere(rewind, ["count"], undefined, async () => {
    assertEquals(await here.ok(["check"]), "idd: ok");
    const made = here.has("idd/answers.json");
    assertEquals(await here.git("status", "--porcelain"), "");
    assertEquals(
      [await here.git("rev-parse", "HEAD"), read(here, "answers")],
      made ? [tip, answers] : [start, {}],
    );
    return made;
  }, "^(rename|unlink)|reset");
});

Deno.test("[crash.merges] edits by hand after the kill are kept beside the change", async () => {
  await using box = sandbox();
  const folder = project(box);
  const other = { [Q2.id]: answer("B") };
  assert(await killAt(folder, ANSWER, answerDocument(), BEFORE_PENDING));
  writeFiles(folder, { answers: { ...read(folder, "answers"), ...other }, pending: other });
  assertEquals(await folder.ok(["check"]), "idd: ok");
  const both = { [Q1.id]: answer(), ...other };
  assertEquals([read(folder, "answers"), read(folder, "pending")], [both, both]);

  assert(await killAt(folder, ARCHIVE, undefined, { pattern: "^rename.*questions.json" }));
  writeFiles(folder, { questions: "[" });
  assertStringIncludes((await folder.idd(["check"])).stdout, "idd/questions.json: is not JSON");
  writeFiles(folder, { questions: [Q1, Q2, Q3] });
  assertEquals(await folder.ok(["check"]), "idd: ok");
  assertEquals(read(folder, "questions"), [Q2, Q3]);
});

Deno.test("[crash.merges] an answer that git brought in meanwhile stays accepted, and ours becomes a conflict", async () => {
  await using box = sandbox();
  const { here, publish } = await clones(box);
  const answers = { [Q1.id]: answer("B") };
  assert(await killAt(here, ANSWER, answerDocument(), BEFORE_PENDING));
  await publish({ answers, pending: answers });
  await here.git("fetch", "--quiet");
  await here.git("reset", "--quiet", "--hard", "origin/idd-main");
  assertEquals(await here.ok(["check"]), "idd: ok");
  assertEquals(["answers", "pending", "conflicts"].map((name) => read(here, name)), [answers, answers, [
    conflict(Q1.id, "A"),
  ]]);
});

Deno.test("[crash.merges] a fast-forward is completed around an edit by hand", async () => {
  await using box = sandbox();
  const { here, publish } = await clones(box);
  await publish({ questions: [Q1, Q2, Q3], answers: { [Q3.id]: answer() } });
  assert(await killAt(here, ["count"], undefined, { pattern: "^rename.*answers.json" }));
  writeFiles(here, { answers: { [Q1.id]: answer("B") } });
  assertEquals(await here.ok(["check"]), "idd: ok");
  assertEquals(read(here, "answers"), { [Q1.id]: answer("B"), [Q3.id]: answer() });
});

Deno.test("[crash.merges] a change whose question is gone is set aside, once", async () => {
  await using box = sandbox();
  const folder = project(box);
  assert(await killAt(folder, ANSWER, answerDocument("A", "Keep me"), { pattern: "^rename.*answers.json" }));
  writeFiles(folder, { questions: [Q2] });
  const { code, stderr } = await folder.idd(["check"]);
  assertEquals(code, 1);
  assertStringIncludes(folder.read(`tmp/idd/${/unfinished-\d+\.json/.exec(stderr)![0]}`), "Keep me");
  assertEquals(await folder.ok(["check"]), "idd: ok");
});
