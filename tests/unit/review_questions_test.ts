// What `idd review` shows of a decision, who may settle it, and what a purge leaves of its questions.
import { assertEquals, assertMatch, assertRejects, assertStringIncludes } from "@std/assert";
import shipped from "../../commands/_index.ts";
import { Refusal } from "../../lib/errors.ts";
import { ALL_PERMISSIONS, LOCAL_PERSON, localAgent } from "../../lib/project/actor.ts";
import { enter, invoke } from "../../lib/registry/invoke.ts";
import { createRegistry } from "../../lib/registry/registry.ts";
import { holds } from "../support/remotes.ts";
import { draft, sandbox } from "../support/sandbox.ts";

const registry = createRegistry(shipped);

function shellOf(actor, cwd) {
  const { signal } = new AbortController();
  const frontend = { registry, cwd, signal, progress() {}, via: "cli", actor, permissions: ALL_PERMISSIONS };
  return {
    questions: enter(frontend, "read").questions,
    json: async (command, input = {}) => (await invoke(command, input, frontend)).result,
    text: async (command, input = {}) => (await invoke(command, input, frontend)).render(),
  };
}

Deno.test("a review says whose word a decision is, and leaves no text after a purge", async (t) => {
  await using box = sandbox();
  const clone = await box.repository();
  await clone.ok(["setup", "--local"]);
  const person = shellOf(LOCAL_PERSON, clone.path);
  const agent = shellOf(localAgent("Codex"), clone.path);
  const askAbout = async (id) => {
    const [{ question }] = await agent.json("review", { ids: [id], ask: true });
    return await person.questions.get(question);
  };

  const cache = await agent.questions.ask(draft("Cache the wombats?"));
  await person.questions.reply({ id: cache.id, choice: "A", note: "Only if. ".repeat(400) });
  await agent.json("retire", { id: cache.id, note: "Quokkas left" });
  const review = await askAbout(cache.id);

  await t.step("a decision that is too long to show is called so", async () => {
    assertStringIncludes(review.body, "too long to show here");
    assertStringIncludes(await person.text("review"), "-> (too long to show here)");
  });

  await t.step("an agent can neither answer the review nor settle it", async () => {
    const attempts = [
      () => agent.questions.reply({ id: review.id, choice: "B" }),
      ...["keep", "accept", "decline"].map((flag) => () =>
        agent.json("review", { ids: [cache.id], [flag]: true })
      ),
    ];
    for (const attempt of attempts) assertEquals((await assertRejects(attempt, Refusal)).code, "person-only");
  });

  await t.step("a proposal's note goes from the review when the proposal is purged", async () => {
    assertStringIncludes(review.body, "Quokkas left");
    const [{ decision }] = await person.json("review");
    await person.json("purge", { id: decision.proposals[0].id, yes: true });
    assertEquals(await holds(clone, "Quokkas"), false);
  });

  const successor = await agent.questions.ask(draft("Drop the cache?"), { replaces: cache.id });
  await agent.questions.reply({ id: successor.id, choice: "A" });
  const reviewOfSuccessor = await askAbout(successor.id);

  await t.step("a reported answer names its agent", async () => {
    assertStringIncludes(reviewOfSuccessor.body, "An answer reported by Codex");
    assertStringIncludes(await person.text("review"), "An answer reported by Codex");
  });

  await t.step("a purged decision goes from the review of the one that would replace it", async () => {
    assertStringIncludes(reviewOfSuccessor.body, "wombats");
    await person.json("purge", { id: cache.id, yes: true });
    assertEquals(await holds(clone, "wombats"), false);
  });

  await t.step(
    "an agent's entry is unratified until it is kept, and then has the keeper's note",
    async () => {
      const unratified = async () =>
        (await person.json("decision list", { unratified: true })).map(({ id }) => id);
      const { id } = await agent.json("decision add", { title: "Use mDNS", decidedBy: "person" });
      assertEquals(await unratified(), [id]);
      await person.json("review", { ids: [id], keep: true, note: "Only in the office" });
      assertEquals(await unratified(), []);
      assertMatch(await agent.text("why", { markdown: true }), /Note: .*, on keeping it: Only in the office/);
    },
  );
});
