import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { offline, published } from "../../support/remotes.ts";
import { commandOf, draft, sandbox, until } from "../../support/sandbox.ts";

Deno.test("a late, different answer becomes a conflict, its author sees the accepted one, and --change settles it", async () => {
  await using box = sandbox();
  const { early, late, remote } = await box.team("early", "late");
  await late.git("config", "user.name", "Late");
  const { id } = await late.json(["ask", "--session", "s1"], { stdin: draft() });
  await early.ok(["reply", id, "A"]);

  assertMatch(
    await late.ok(["reply", id, "B"]),
    /kept as a conflict\.\nAnswer: A\) On click\n {2}Answered by \w+\.\nConflicting answer by Late: B/,
  );
  assertEquals((await published(remote, "answers"))[id].choice, "A");
  assertEquals((await published(remote, "conflicts")).map(({ choice }) => choice), ["B"]);
  assertEquals((await early.json(["inbox"])).map(({ kind }) => kind), ["conflict", "answer"]);
  assertEquals((await early.json(["show", id, "--wait"])).state, "conflict");

  const settled = await early.json(["reply", id, "B", "--change"]);
  assertEquals([settled.state, settled.corrects, settled.askedBy.session], ["answered", id, "s1"]);
  assertEquals(await late.ok(["count"]), "conflicts: 0\nunanswered: 0\nanswered: 1\nsuperseded: 1");
  const [item, ...others] = await late.json(["inbox"]);
  assertEquals([item.id, item.answer.choice, item.formerAnswer.choice, others], [settled.id, "B", "A", []]);
  assertEquals((await late.json(["ask"], { stdin: draft() })).answer.choice, "B");
  assertEquals((await late.json(["done", id])).stillPending, settled.id);
});

Deno.test("the same answer twice is no conflict, and two corrections at once are one", async () => {
  await using box = sandbox();
  const { a, b } = await box.team("a", "b");
  const { id } = await a.json(["ask"], { stdin: draft() });
  await b.ok(["reply", id, "A"]);
  assertEquals((await a.json(["reply", id, "A"])).state, "answered");

  await offline(b, () => b.ok(["reply", id, "X", "--note", "Neither", "--change"]));
  await a.ok(["reply", id, "B", "--change"]);
  await b.ok(["sync"]);
  assertEquals(await a.ok(["count"]), "conflicts: 1\nunanswered: 0\nanswered: 0\nsuperseded: 1");
});

Deno.test({
  name: "bare reply walks through the open questions on a terminal, and refuses without one",
  // The pseudo-terminal comes from util-linux.
  ignore: Deno.build.os !== "linux",
  async fn() {
    await using box = sandbox();
    const project = await box.project();
    await project.ok(["ask"], {
      stdin: [
        { ...draft("Many"), kind: "many" },
        { title: "Text", kind: "text" },
        ...["Unclear", "One", "Two", "Three", "Four"].map(draft),
      ],
    });
    const piped = await project.idd(["reply"]);
    assertEquals(piped.code, 2);
    assertStringIncludes(piped.stderr, "idd reply <id> <key>");

    const walk = project.spawn(["script", "-qec", `${commandOf().join(" ")} reply`, "/dev/null"], {
      interactive: true,
    });
    await until(() => walk.stdout.includes("Your choice"), "the first prompt");
    await walk.write("a x\nb, a\n\n" + "10 MB\n" + "?\nWhich form?\n");
    await walk.write("z\nb\n日本語のメモ\n" + "\n" + "x\n\nx\nNeither\n" + "q\n");
    const { code, stdout } = await walk.result;
    assertEquals(code, 0);
    for (const reason of ["X goes with no other", '"z" is not an option', "X needs an explanation"]) {
      assertStringIncludes(stdout, reason);
    }
    const [many, text, unclear, ...plain] = await project.json(["list"]);
    assertEquals([many.answer.choices, text.answer.value, unclear.askedBack], [["A", "B"], "10 MB", true]);
    const answers = plain.map(({ answer }) => answer && [answer.choice, answer.note]);
    assertEquals(answers, [["B", "日本語のメモ"], undefined, ["X", "Neither"], undefined]);
  },
});
