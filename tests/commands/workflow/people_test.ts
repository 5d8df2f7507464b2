import { assertEquals, assertStringIncludes } from "@std/assert";
import { noticeService } from "../../support/notices.ts";
import { draft, sandbox } from "../../support/sandbox.ts";

Deno.test("the list of people is shared, guides an asker, and can be purged", async () => {
  await using box = sandbox();
  const { ada, bo } = await box.team("ada", "bo");
  await ada.ok(["people", "add", "Ana Lima", "--about", "billing", "--alias", "alima"]);
  const { id } = await bo.json(["people", "add", "Ana Silva"]);
  assertEquals(await bo.ok(["people"]), "Ana Lima (also alima): billing\nAna Silva");
  const told = "People for `to`: Ana Lima (billing); Ana Silva";
  const start = { session_id: "s1", cwd: bo.path, source: "startup" };
  assertStringIncludes(await bo.ok(["agent-hook", "start", "--client", "claude"], { stdin: start }), told);
  assertStringIncludes(await bo.ok(["guide"]), told);

  const { json, stderr } = await bo.idd(["ask", "--to", "Ana", "--json"], { stdin: draft("Whose?") });
  assertEquals(json.state, "open");
  assertStringIncludes(stderr, "Ana Lima (billing); Ana Silva");

  await bo.ok(["purge", id, "--yes"]);
  assertEquals(await ada.ok(["people", "remove", "ana"]), "Removed Ana Lima");
  assertEquals(await ada.json(["people"]), []);
});

Deno.test("a clone sends the first question of a burst at once, and the rest as one", async () => {
  await using box = sandbox();
  await using service = noticeService();
  const repository = await box.repository();
  await repository.ok(["setup", "--local", "--title", "Shop"]);
  const env = { IDD_NOTIFY_URL: `${service.origin}/topic`, IDD_GATHER_SECONDS: "600" };
  for (const title of ["One?", "Two?"]) await repository.ok(["ask"], { stdin: draft(title), env });
  assertEquals(service.attempts.length, 1);
  // A question that waits for no other ends the gathering.
  await repository.ok(["ask"], { stdin: draft("Three?"), env: { ...env, IDD_GATHER_SECONDS: "0" } });
  assertEquals((await service.received(2)).map(({ title }) => title), [
    "Shop: a question",
    "Shop: 2 questions",
  ]);
});
