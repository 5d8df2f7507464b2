import { assertEquals, assertStringIncludes } from "@std/assert";
import { FAST_POLL } from "../../support/remotes.ts";
import { draft, sandbox, until } from "../../support/sandbox.ts";
import { serve } from "../../support/viewer.ts";

Deno.test("serve --all", async (t) => {
  await using box = sandbox();
  const { one, two } = await box.team("one", "two");
  const { id } = await one.json(["ask"], { stdin: draft("Shared?") });
  await two.ok(["sync"]);
  const viewer = await serve(box.folder("elsewhere"), ["--port", "0"], { env: FAST_POLL });
  const rows = async (query = "") =>
    (await viewer.call(`inbox?${query}`)).rows.map(({ repo, title }) => `${repo} ${title}`);
  const blog = await box.repository("blog");

  await t.step("two clones of a remote are one repository, and a new clone appears by itself", async () => {
    assertEquals(await rows(), ["remote Shared?"]);
    await blog.ok(["setup", "--local"]);
    const { link, untoldBecause } = await blog.json(["ask"], { stdin: draft("Local?") });
    assertEquals([new URL(link).origin, untoldBecause], [viewer.origin, undefined]);
    assertEquals([await rows(), await rows("repo=blog")], [["blog Local?", "remote Shared?"], [
      "blog Local?",
    ]]);
    assertEquals((await viewer.call("think", { text: "Where to?" })).error.code, "ambiguous");
  });

  await t.step("an answer wakes the agent, in whichever clone it waits", async () => {
    const waiter = two.start(["show", id, "--wait", "--json", "--session", "s1"]);
    await until(async () => (await viewer.call(`item?id=${id}`)).blocked);
    // The same agent also works in the other clone, and in another repository.
    for (const clone of [one, blog]) {
      await clone.ok(["agent-hook", "prompt"], { stdin: { session_id: "s1" } });
    }
    await one.ok(["sync"]);
    await until(async () => (await rows("view=agents&repo=blog")).length === 1, "the agent in the blog");
    const { counts, rows: agents } = await viewer.call("inbox?view=agents");
    assertEquals(counts.agents, 1);
    assertEquals(agents.map(({ repo, excerpt }) => ({ repo, excerpt })), [
      { repo: "remote", excerpt: "Waits for 1 answer" },
    ]);
    assertEquals((await viewer.call("reply", { id, choice: "A", note: "" })).accepted, true);
    assertEquals([(await waiter.result).json.answer.choice, await rows()], ["A", ["blog Local?"]]);
  });

  await t.step("a clone's own token opens no more, and a rotation that fails signs nobody out", async () => {
    const own = await serve(blog);
    assertEquals((await fetch(`${viewer.origin}/?token=${own.token}`, { method: "HEAD" })).status, 401);
    const { code, stderr } = await blog.idd(["serve", "--all", "--rotate-token", "--port", own.port]);
    assertStringIncludes(`${code} ${stderr}`, `1 idd: port ${own.port} is in use`);
    assertEquals(await rows(), ["blog Local?"]);
    await own.stop();
  });

  await t.step("a deleted clone leaves the list, and stays deleted", async () => {
    for (const name of ["blog", "one"]) Deno.renameSync(box.at(name).path, box.at(`${name}.gone`).path);
    assertEquals([await rows(), await rows("view=answered")], [[], ["remote Shared?"]]);
    const { code, stderr } = await viewer.stop();
    assertEquals([code, stderr, box.has("blog"), box.has("one")], [0, "", false, false]);
  });
});
