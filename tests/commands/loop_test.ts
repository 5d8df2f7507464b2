import { assertEquals } from "@std/assert";
import { draft, sandbox, until } from "../support/sandbox.ts";

Deno.test("an agent asks and waits, a person in another clone replies, the agent wakes and finishes", async () => {
  await using box = sandbox();
  const { agent, person } = await box.team("agent", "person");
  const waiter = agent.start(["ask", "--wait", "--json", "--session", "s1"], {
    stdin: draft(),
    env: { IDD_POLL_SECONDS: "0.2" },
  });
  const { id } = await until(
    async () => (await person.ok(["sync"]), await person.json(["list"]))[0],
    "the question",
  );

  await person.ok(["reply", id.slice(0, 8), "b", "--note", "Fewer clicks"]);

  const { state, answer } = (await waiter.result).json;
  assertEquals([state, answer.choice, answer.text, answer.note], [
    "answered",
    "B",
    "On Enter",
    "Fewer clicks",
  ]);
  assertEquals((await agent.json(["inbox", "--take", "--session", "s1"])).id, id);
  await agent.ok(["done", id]);
  assertEquals(await person.json(["inbox"]), []);
  assertEquals(await person.ok(["count"]), "conflicts: 0\nunanswered: 0\nanswered: 1\nsuperseded: 0");
  assertEquals(await agent.git("status", "--porcelain"), "");
});
