import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { png } from "../../support/images.ts";
import { offline, published } from "../../support/remotes.ts";
import { draft, sandbox, until } from "../../support/sandbox.ts";

const AGENT = { env: { IDD_SESSION: "s1" } };
const imagesOn = async (remote, branch = "idd-main") =>
  (await remote.git("ls-tree", "-r", "--name-only", branch, "idd/attachments")).split("\n").filter(Boolean);

Deno.test("several options and a text are asked together, answered, and published in words", async () => {
  await using box = sandbox();
  const { a, remote } = await box.team("a");
  const systems = {
    title: "Which systems?",
    kind: "many",
    options: [{ label: "Linux", description: "Free" }, "macOS", "BSD"],
  };
  const stdin = [systems, { title: "Largest upload?", kind: "text" }];
  const [many, text] = await box.folder("a/src").json(["ask", "--to", "Ana", "--path", "upload/*.ts"], {
    stdin,
  });
  assertEquals([many.batch, many.to, many.paths, text.body], [text.batch, "Ana", ["src/upload/*.ts"], ""]);

  assertEquals((await a.json(["search", "free"])).map(({ id }) => id), [many.id]);

  const { answer } = await a.json(["reply", many.id, "c,a"]);
  assertEquals([answer.choices, answer.text], [["A", "C"], "Linux; BSD"]);
  assertMatch(
    await a.ok(["reply", text.id, "--text", "10 MB", "--note", "For now"]),
    /-> 10 MB \(note: For now\)/,
  );
  const notes = Object.values(await published(remote, "answers")).map(({ note }) => note);
  assertEquals(notes, ["A) Linux\nC) BSD", "> 10 MB\n\nFor now"]);
  const changed = await a.json(["reply", text.id, "--text", "20 MB", "--change"]);
  assertEquals([changed.answer.value, changed.formerAnswer.value], ["20 MB", "10 MB"]);
});

Deno.test("[activity.comments] a person's comment ends a wait once, and decides nothing", async () => {
  await using box = sandbox();
  const { agent, ana, remote } = await box.team("agent", "ana");
  await ana.git("config", "user.name", "Ana");
  const waiter = agent.start(["ask", "--json", "--wait"], { ...AGENT, stdin: draft() });
  const [{ id }] = await until(() => published(remote, "questions").then((all) => all.length > 0 && all));
  await ana.ok(["comment", id, "Which form?"]);
  await agent.ok(["sync"]);
  const woken = await waiter.result;
  assertEquals([woken.code, woken.json.state, woken.json.comments[0].text], [3, "open", "Which form?"]);
  assertStringIncludes(woken.stderr, "Ana comments: Which form?");
  const again = await agent.idd(["show", id, "--timeout", "0"], AGENT);
  assertEquals([again.code, again.stderr.includes("Ana comments")], [3, false]);

  await offline(ana, () => ana.ok(["comment", id, "--to", "Bo"]));
  await agent.ok(["comment", id, "The sign-up form."], AGENT);
  const answered = await ana.json(["reply", id, "A"]);
  assertEquals([answered.accepted, answered.to], [true, "Bo"]);
  const corrected = await ana.json(["reply", id, "B", "--change"]);
  assertEquals(corrected.comments.map(({ from }) => from), ["person", "agent", "person"]);
});

Deno.test("confirming an assumption makes no work, and overruling one is a correction", async () => {
  await using box = sandbox();
  const project = await box.project();
  const asked = await project.idd(["ask", "--json", "--assume", "b"], {
    stdin: [draft("One?"), draft("Two?")],
  });
  const [one, two] = asked.json;
  assertEquals([one.state, one.assumed, one.answer, asked.stderr], ["open", "B", undefined, ""]);
  await project.ok(["reply", one.id, "B"]);
  assertEquals(await project.json(["inbox"]), []);
  await project.ok(["reply", two.id, "A"]);
  assertStringIncludes(await project.ok(["inbox"]), "This overrules the assumption: B) On Enter");
  await project.ok(["reply", one.id, "A", "--change"]);
  assertEquals((await project.json(["inbox"])).map(({ formerAnswer }) => formerAnswer.choice), ["B", "B"]);
});

Deno.test("[details.images] an image follows its question to a remote and through reconcile, and is purged with it", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  const a = await box.clone(remote, "a");
  await a.ok(["setup", "--local"]);
  a.write("shot.txt", png());
  a.write("other.png", png([1, 2, 3]));
  const first = await a.json(["ask", "--attach", "shot.txt"], { stdin: draft() });
  await a.ok(["setup", "--remote", "origin"]);
  const path = `idd/attachments/${first.attachments[0].sha256}.png`;
  assertEquals(await imagesOn(remote), [path]);
  assertEquals(await remote.git("rev-parse", `idd-main:${path}`), await a.git("hash-object", "shot.txt"));

  await a.git("switch", "--quiet", "-c", "feature");
  await a.ok(["setup", "--per-branch"]);
  const second = await a.json(["ask", "--attach", "shot.txt", "--attach", "other.png"], {
    stdin: draft("Other?"),
  });
  await a.ok(["reconcile", "feature", "--into", "main"]);
  assertEquals((await imagesOn(remote)).length, 2);
  await a.ok(["purge", second.id, "--yes"]);
  assertEquals([await imagesOn(remote), await imagesOn(remote, "idd-feature")], [[path], []]);
  const objects = await a.git(
    "--git-dir",
    ".git/idd/repository.git",
    "cat-file",
    "--batch-all-objects",
    "--batch-check",
  );
  assert(!objects.includes(await a.git("hash-object", "other.png")));
});

Deno.test("what is no image, or too large, is refused by name and nothing is asked", async () => {
  await using box = sandbox();
  const project = await box.project();
  project.write("drawing.png", "<svg/>");
  project.write("large.png", Uint8Array.from({ length: 2 * 1024 * 1024 + 1 }));
  for (
    const [file, named] of [["drawing.png", "not a PNG, JPEG or WebP"], ["large.png", "2 MiB"], [
      "idd",
      "not a file",
    ]]
  ) {
    const { code, stderr } = await project.idd(["ask", "--attach", file], { stdin: draft() });
    assertEquals(code, 2);
    assertStringIncludes(stderr, named);
  }
  assertEquals(project.readJson("idd/questions.json"), []);
});
