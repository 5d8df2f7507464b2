import { assert, assertEquals, assertNotEquals, assertObjectMatch, assertStringIncludes } from "@std/assert";
import { draft, sandbox, until } from "../../support/sandbox.ts";

async function may(folder, ...args) {
  const { code, json } = await folder.idd(["may", ...args, "--json"]);
  assertEquals(code, json.allowed ? 0 : 3, JSON.stringify(json));
  return { ...json, ...json.consent };
}

Deno.test("the autonomous tier ships while the gate, run at the checkout's top, is green", async () => {
  await using box = sandbox();
  const repository = await box.repository();
  repository.write("src/a.txt", "");
  assertStringIncludes((await may(repository, "push")).reason, "guided");
  await repository.ok(["autonomy", "autonomous"]);
  assertStringIncludes((await may(repository, "push")).reason, "no gate");
  await repository.ok(["autonomy", "--gate", "git hash-object passed && git --version"]);
  const red = await may(repository.at("src"), "push");
  assertEquals([red.allowed, red.gate.output.includes("passed")], [false, true]);
  repository.write("passed", "");
  assert((await may(repository.at("src"), "push")).allowed);
  assertStringIncludes((await may(repository, "force-push")).reason, "always needs a person");
});

Deno.test("a yes covers one action at one commit, once; a no stands", async () => {
  await using box = sandbox();
  const repository = await box.repository();
  await repository.ok(["setup", "--local"]);
  const first = await may(repository, "push", "--ask");
  const { body } = await repository.json(["reply", first.question, "A"]);
  assertStringIncludes(
    body,
    `Commit: ${await repository.git("rev-parse", "HEAD")}\n\n`,
  );
  assertEquals((await may(repository, "force-push")).allowed, false);
  assertEquals((await may(repository, "push", "--about", "to production")).allowed, false);
  await repository.commitAll();
  assertEquals((await may(repository, "push")).allowed, false);
  await repository.git("reset", "--quiet", "HEAD~");
  assertEquals((await may(repository, "push", "--ask")).allowed, true);
  assertEquals([(await may(repository, "push")).state, await repository.json(["inbox"])], ["used", []]);

  const second = await may(repository, "push", "--ask");
  assertNotEquals(second.question, first.question);
  await repository.ok(["reply", second.question, "A"]);
  await repository.ok(["reply", second.question, "B", "--change", "--note", "Not on a Friday"]);
  const declined = await may(repository, "push", "--ask");
  assertEquals([declined.state, declined.note], ["declined", "Not on a Friday"]);

  const third = await may(repository, "push", "--again");
  const waiter = repository.start(["may", "push", "--wait"]);
  await until(() => waiter.stderr.includes("waiting"), "the wait");
  await repository.commitAll();
  await repository.ok(["reply", third.question, "A"]);
  const { code, stdout } = await waiter.result;
  assertEquals([code, stdout.includes("no longer checked out")], [3, true]);
});

Deno.test("a no that is corrected to yes is a yes, once; a yes to a replacement is none", async () => {
  await using box = sandbox();
  const project = await box.project();
  const { question } = await may(project, "tag", "--ask");
  await project.ok(["reply", question, "B"]);
  await project.ok(["reply", question, "A", "--change"]);
  assertEquals((await may(project, "tag")).state, "granted");
  await project.ok(["reply", question, "A", "--change", "--note", "Really"]);
  assertEquals((await may(project, "tag")).state, "used");

  const asked = await may(project, "tag", "--ask");
  const options = [{ key: "A", text: "Yes, this once" }, { key: "B", text: "No" }];
  const { id } = await project.json(["ask", "--replaces", asked.question], {
    stdin: { ...draft(), options },
  });
  await project.ok(["reply", id, "B"]);
  await project.ok(["reply", id, "A", "--change"]);
  assertEquals((await may(project, "tag")).state, "lapsed");
});

Deno.test("of racing runs in two clones, one uses the yes, and none does offline", async () => {
  await using box = sandbox();
  const { a, b, remote } = await box.team("a", "b");
  await a.ok(["autonomy", "key_decision", "--gate", "private-gate"]);
  await b.ok(["autonomy", "key_decision"]);
  const asked = await Promise.all([a, b].map((clone) => may(clone, "spend", "--ask")));
  assertEquals(asked[0].question, asked[1].question);
  await b.ok(["reply", asked[0].question, "A"]);

  Deno.renameSync(remote.path, `${remote.path}.away`);
  assertStringIncludes((await may(b, "spend")).reason, "cannot be recorded");
  Deno.renameSync(`${remote.path}.away`, remote.path);
  const verdicts = await Promise.all([a, a, b, b].map((clone) => may(clone, "spend")));
  assertEquals(verdicts.map(({ state }) => state).sort(), ["granted", "used", "used", "used"]);
  assert(!(await remote.git("log", "--patch", "idd-main")).includes("private-gate"));
});

Deno.test("a waiter goes ahead on a yes, and ends with 3 without one", async () => {
  await using box = sandbox();
  const project = await box.project();
  const { question, state } = await may(project, "publish", "--ask", "--timeout", "0");
  assertEquals(state, "open");
  const waiter = project.start(["may", "publish", "--ask", "--wait"]);
  await until(() => waiter.stderr.includes("waiting"), "the wait");
  await project.ok(["reply", question, "A"]);
  assertEquals([(await waiter.result).code, (await may(project, "publish")).state], [0, "used"]);
});

Deno.test("a yes with a note lets nothing go ahead until that very note has been read", async () => {
  await using box = sandbox();
  const project = await box.project();
  const { question } = await may(project, "push", "--ask");
  await project.ok(["reply", question, "A", "--note", "Only to staging"]);
  const first = await may(project, "push", "--ask", "--wait");
  assertEquals([first.allowed, first.state, first.note], [false, "conditional", "Only to staging"]);
  const again = await project.idd(["may", "push", "--noted", "yes"]);
  assertEquals(again.code, 3);
  assertStringIncludes(again.stdout, `note: Only to staging\ncode: ${first.noteCode}`);

  await project.ok(["reply", question, "A", "--change", "--note", "Only after five"]);
  const second = await may(project, "push", "--noted", first.noteCode);
  assertEquals([second.state, second.note], ["conditional", "Only after five"]);
  assertEquals((await may(project, "push", "--noted", second.noteCode)).allowed, true);
  assertEquals((await may(project, "push", "--noted", second.noteCode)).state, "used");
});

Deno.test("a request shows the commits, files and destination, and withdraws the stale one of its branch", async () => {
  await using box = sandbox();
  const { a } = await box.team("a");
  const ask = async (action: string) => a.json(["show", (await may(a, action, "--ask")).question]);
  a.write("src/cart.ts", "");
  await a.commitAll(`Add *the* cart with ghp_${"a1B2".repeat(9)}`);
  const first = await ask("push");
  for (const part of ["`origin/main`", "1 commit that it lacks", "Add *the* cart with ***", "src/cart.ts"]) {
    assertStringIncludes(first.body, part);
  }
  await a.git("switch", "--quiet", "-c", "other");
  await a.commitAll("Elsewhere");
  const elsewhere = await ask("push");
  await a.git("switch", "--quiet", "main");
  await a.git("push", "--quiet");
  await a.git("commit", "--quiet", "--amend", "-m", "Add the cart");
  const second = await ask("push");
  const forced = await ask("force-push");
  assertStringIncludes(forced.body, "1 commit there would be lost");
  assertEquals((await a.json(["list", "--state", "open"])).map(({ id }) => id), [
    elsewhere.id,
    second.id,
    forced.id,
  ]);
});

Deno.test("a yes to a push holds only for the branch, destination and commits that were shown", async () => {
  await using box = sandbox();
  const { a } = await box.team("a");
  await a.git("switch", "--quiet", "-c", "feature");
  await a.commitAll("One");
  await a.git("push", "--quiet", "--set-upstream", "origin", "feature");
  await a.commitAll("Two");
  await a.ok(["reply", (await may(a, "push", "--ask")).question, "A"]);

  await a.git("switch", "--quiet", "main");
  await a.git("merge", "--quiet", "--ff-only", "feature");
  assertObjectMatch(await may(a, "push"), { allowed: false, state: "lapsed" });
  const onMain = await may(a, "push", "--ask");
  assertStringIncludes((await a.json(["show", onMain.question])).body, "2 commits that it lacks");

  await a.git("switch", "--quiet", "feature");
  await a.git("update-ref", "refs/remotes/origin/feature", "origin/main");
  assertEquals((await may(a, "push")).allowed, false, "the destination lacks more commits than were shown");
  await a.git("fetch", "--quiet");
  assertObjectMatch(await may(a, "push"), { allowed: true, answeredBy: { user: "Tester" } });
});

Deno.test("a yes to a commit or a release holds only for the files that were shown, and a no outlasts them", async () => {
  await using box = sandbox();
  const repository = await box.repository();
  await repository.ok(["setup", "--local"]);
  repository.write("src/a b.txt", "one");
  await repository.ok(["reply", (await may(repository, "commit", "--ask")).question, "A"]);
  await repository.ok(["reply", (await may(repository, "publish", "--ask")).question, "A"]);
  await repository.ok(["reply", (await may(repository, "commit", "--ask", "--about", "x")).question, "B"]);

  repository.write("src/a b.txt", "two");
  assertEquals((await may(repository, "commit")).state, "lapsed");
  assertEquals((await may(repository, "publish")).state, "lapsed");
  assertEquals((await may(repository, "commit", "--ask", "--about", "x")).state, "declined");

  repository.write("src/a b.txt", "one");
  await repository.git("add", "--all");
  assertEquals((await may(repository.at("src"), "commit")).state, "granted", "staging changes nothing");
});
