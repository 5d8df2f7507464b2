import { assertEquals, assertStringIncludes } from "@std/assert";
import { FAST_POLL, offline, published, setHook } from "../../support/remotes.ts";
import { draft, sandbox } from "../../support/sandbox.ts";

Deno.test("of racing clones and agents exactly one takes an item; it can be taken over, and done ends it", async () => {
  await using box = sandbox();
  const { a, b, c, remote } = await box.team("a", "b", "c");
  const { id } = await a.json(["think", "Mind", "the", "gap"]);
  const results = await Promise.all(
    [a, a, b, b, c].map((clone, n) => clone.idd(["inbox", "--take", "--json", "--session", `s${n}`])),
  );
  assertEquals(results.map(({ code }) => code).sort(), [0, 3, 3, 3, 3]);
  const { kind, text, owner } = results.find(({ code }) => code === 0).json;
  assertEquals([kind, text], ["thought", "Mind the gap"]);
  assertEquals((await published(remote, "claims"))[`thought:${id}`].sessionId, owner);
  assertStringIncludes(await c.ok(["inbox"]), `claimed by ${owner}`);

  assertEquals((await c.idd(["inbox", "--take", id, "--session", "heir"])).code, 3);
  assertEquals((await c.idd(["done", id, "--session", "heir"])).code, 2);
  assertEquals((await c.json(["inbox", "--take-over", id.slice(0, 8), "--session", "heir"])).owner, "heir");
  await c.ok(["done", id, "--session", "heir"]);
  await b.ok(["done", id]);
  assertEquals([await a.json(["inbox"]), await published(remote, "claims")], [[], {}]);
});

Deno.test("taking is never queued: offline or refused it fails and leaves no claim", async () => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  await agent.ok(["think", "One"]);
  assertEquals((await agent.idd(["inbox", "--take"])).code, 2);
  const take = () => agent.idd(["inbox", "--take", "--session", "s1"]);
  assertEquals((await offline(agent, take)).code, 1);
  setHook(remote, "pre-receive", "echo protected >&2; exit 1");
  const refused = await take();
  assertEquals(refused.code, 1);
  assertStringIncludes(refused.stderr, "protected");
  remote.remove("hooks/pre-receive");
  await agent.ok(["sync"]);
  assertEquals((await agent.json(["inbox"]))[0].owner, null);
});

Deno.test("a claim whose push landed though its reply was lost is the taker's", async () => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  const { id } = await agent.json(["think", "One"]);
  await agent.ok(["think", "Two"]);
  setHook(remote, "reference-transaction", 'if [ "$1" = committed ]; then kill -9 $PPID; fi');
  assertEquals((await agent.json(["inbox", "--take", "--session", "s1"])).id, id);
  assertEquals(Object.keys(await published(remote, "claims")), [`thought:${id}`]);
});

Deno.test("an answer and its conflicts exclude each other's claims, and one's own answers come first", async () => {
  await using box = sandbox();
  const project = await box.project();
  const disputed = await project.json(["ask", "--session", "s1"], { stdin: draft("Disputed") });
  const mine = await project.json(["ask", "--session", "s2"], { stdin: draft("Mine") });
  assertEquals((await project.idd(["done", mine.id])).code, 2, "there is no answer yet");
  for (const [id, key] of [[disputed.id, "A"], [disputed.id, "B"], [mine.id, "A"]]) {
    await project.ok(["reply", id, key]);
  }

  const take = (session: string) => project.idd(["inbox", "--take", "--json", "--session", session]);
  assertEquals((await take("s2")).json.id, mine.id);
  const conflict = (await take("s3")).json;
  assertEquals([conflict.kind, conflict.questionId, conflict.answer.choice, conflict.rejected.choice], [
    "conflict",
    disputed.id,
    "A",
    "B",
  ]);
  assertEquals((await take("s1")).code, 3);
});

Deno.test("inbox --wait blocks until there is something to take", async () => {
  await using box = sandbox();
  const { agent, person } = await box.team("agent", "person");
  assertEquals((await agent.idd(["inbox", "--wait", "--timeout", "0"])).code, 3);
  const taker = agent.start(["inbox", "--take", "--wait", "--json", "--session", "s1"], { env: FAST_POLL });
  const { id } = await person.json(["think", "Start on the docs"]);
  assertEquals((await taker.result).json.id, id);
});
