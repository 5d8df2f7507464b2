import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { draft, sandbox } from "../../support/sandbox.ts";

const RETRIES = {
  title: "How often is a failed upload retried?",
  body: "`sendChunk` gives up at once.",
  options: ["Three attempts", "Until it works"],
};
const AGAIN = {
  title: "Should sending keep trying after an error?",
  body: "I am changing the chunk sender.",
  options: ["Stop after three attempts", "Never stop"],
};

const as = (session, stdin) => ({ stdin, env: { IDD_SESSION: session } });

Deno.test("a question is held once for decisions that its session has not seen", async () => {
  await using box = sandbox();
  const clone = await box.repository();
  await clone.ok(["setup", "--local"]);
  const unless = ["ask", "--unless-decided", "--json"];
  const [first, second] = (await clone.idd(unless, as("one", [RETRIES, draft()]))).json;
  await clone.ok(["reply", first.id, "A"]);

  const held = await clone.idd(unless, as("two", AGAIN));
  assertEquals([held.code, held.json], [3, {
    state: "unasked",
    earlier: [
      { id: first.id, title: RETRIES.title, answer: "Three attempts", by: "Tester" },
      { id: second.id, title: draft().title, answer: null },
    ],
    more: [],
  }]);
  assertEquals((await clone.json(["list"])).length, 2);
  const asked = (await clone.idd(unless, as("two", AGAIN))).json;
  assertEquals([asked.state, asked.similar[0].id], ["open", first.id]);

  // All has been shown by now, and an identical question is never held.
  assertEquals((await clone.idd(unless, as("two", draft("Which font?")))).json.state, "open");
  assertEquals((await clone.idd(unless, as("three", RETRIES))).json.id, first.id);

  await clone.ok(["reply", first.id, "B", "--change"]);
  const corrected = await clone.idd(unless.slice(0, 2), as("two", draft("Which colour?")));
  assertEquals(corrected.code, 3);
  assertStringIncludes(corrected.stdout, `${RETRIES.title} -> Until it works`);
  assert(!corrected.stdout.includes("-> Three attempts"));

  for (const code of [3, 0]) {
    assertEquals((await clone.idd(unless, { stdin: draft("Nameless?") })).code, code);
  }
});

Deno.test("similar questions are found before and after they are indexed, and only while they are in force", async () => {
  await using box = sandbox();
  const clone = await box.repository();
  await clone.ok(["setup", "--local"]);
  const ask = (stdin) => clone.json(["ask"], { stdin });
  const similarTo = async (title) => (await ask({ ...RETRIES, title })).similar.map(({ id }) => id);
  const first = await ask(RETRIES);
  const second = await ask({ ...RETRIES, title: "Retry an upload?" });
  assertEquals(second.similar.map(({ id }) => id), [first.id]);
  await ask(Array.from({ length: 25 }, (_, n) => draft(`Font ${n}?`)));
  assertEquals(await similarTo("Retry an upload?"), [first.id]);
  await clone.ok(["withdraw", first.id]);
  assertEquals(await similarTo("Are failed uploads retried?"), [second.id]);
});
