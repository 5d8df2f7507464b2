import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { answerDocument, BINARY_IDD, draft, NODE_IDD, sandbox, until } from "../support/sandbox.ts";
import { answer, project, Q1, Q2 } from "../commands/plumbing/fixtures.ts";
import { startUntil } from "../commands/plumbing/interrupted.ts";

Deno.test("[lock.timeout] [lock.readers] a stopped holder keeps its lock between its two files", {
  ignore: Deno.build.os === "windows",
}, async () => {
  await using box = sandbox();
  const folder = project(box);
  const step = { pattern: "^rename.*pending.json", signal: "SIGSTOP" } as const;
  const holder = startUntil(folder, ["answer", Q1.id], answerDocument(), step);
  await until(holder.reached, "the holder to stop");
  const before = folder.snapshot();
  const started = Date.now();

  const waiters = [["add", NODE_IDD], ["add", BINARY_IDD], ["check", BINARY_IDD], [
    "build",
    NODE_IDD,
  ]] as const;
  await Promise.all(waiters.map(async ([command, program]) => {
    const { code, stdout, stderr } = await folder.idd([command], { stdin: draft(), program });
    assertEquals([code, stdout], [2, ""]);
    assertStringIncludes(stderr, "the project's files are held by another run");
    assert(Date.now() - started >= 10_000);
  }));
  assertEquals(folder.snapshot(), before);

  const patient = folder.start(["answer", Q2.id], { stdin: answerDocument("B") });
  await new Promise((resolve) => setTimeout(resolve, 300));
  assertEquals([(await holder.running.kill("SIGCONT")).code, (await patient.result).code], [0, 0]);
  assertEquals(folder.readJson("idd/pending.json"), { [Q1.id]: answer(), [Q2.id]: answer("B") });
});
