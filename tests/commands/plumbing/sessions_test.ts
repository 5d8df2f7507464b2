import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox, TIME } from "../../support/sandbox.ts";
import { assertSince, clones, project, Q1, refused, stamp, UNKNOWN } from "./fixtures.ts";

Deno.test("[status.sets] [status.clears] [value.keys] a session's entry is set, replaced and cleared", async () => {
  await using box = sandbox();
  const folder = project(box);
  const started = Date.now();
  const entries = () =>
    Object.entries<{ blocked: boolean; updatedAt: string }>(folder.readJson("idd/status.json"));
  await folder.ok(["status", "constructor", "clear"]);
  assert(!folder.has("idd/status.json"));

  assertEquals(await folder.ok(["status", "__proto__", "blocked"]), "");
  await folder.ok(["status", "007", "blocked"]);
  await folder.ok(["status", "007", "working"]);
  assertEquals(entries().map(([id, { blocked }]) => [id, blocked]), [["__proto__", true], ["007", false]]);
  assertSince(entries()[0]![1].updatedAt, started);
  assertEquals(await folder.ok(["check"]), "idd: ok");

  const before = stamp(folder, "status");
  await folder.ok(["status", "toString", "clear"]);
  assertEquals(stamp(folder, "status"), before);
  for (const id of ["007", "__proto__"]) await folder.ok(["status", id, "clear"]);
  assertEquals(folder.read("idd/status.json"), "{}\n");
});

Deno.test("[value.session] malformed arguments of status, claim and release", async () => {
  await using box = sandbox();
  const folder = project(box);
  for (const id of ["", "a b", "é", "a".repeat(129)]) {
    await refused(folder, ["status", id, "blocked"], 2, "<session-id>");
  }
  await refused(folder, ["status", "s", "idle"], 2, "<state>");
  await refused(folder, ["claim", "question", Q1.id, "s"], 2, "<kind>");
  await refused(folder, ["claim", "answer", Q1.id.toUpperCase(), "s"], 2, "<item-id>");
  await refused(folder, ["release", "answer", Q1.id, "a/b"], 2, "<session-id>");
  await folder.ok(["status", "aZ0._:-".padEnd(128, "a"), "working"]);
});

Deno.test("[claim.takes] [claim.owner] [release.removes] [claims.members] one session owns an item", async () => {
  await using box = sandbox();
  const folder = project(box);
  const started = Date.now();
  const key = `answer:${Q1.id}`;
  await folder.ok(["release", "answer", Q1.id, "ada"]);
  assert(!folder.has("idd/claims.json"));
  assertEquals(await folder.ok(["claim", "answer", Q1.id, "ada"]), "");
  const { claimedAt } = folder.readJson("idd/claims.json")[key];
  const before = stamp(folder, "claims");
  assertEquals(folder.readJson("idd/claims.json"), { [key]: { sessionId: "ada", claimedAt } });
  assertSince(claimedAt, started);

  await folder.ok(["claim", "answer", Q1.id, "ada"]);
  assertEquals(stamp(folder, "claims"), before);
  for (const command of ["claim", "release"]) {
    await refused(folder, [command, "answer", Q1.id, "bo"], 2, "claimed by ada");
  }

  const beating = { [`thought:${UNKNOWN}`]: { sessionId: "cy", claimedAt: TIME, heartbeatAt: TIME } };
  folder.write("idd/claims.json", { ...beating, [key]: { sessionId: "ada", claimedAt } });
  await folder.ok(["claim", "conflict", Q1.id, "bo"]);
  await folder.ok(["release", "conflict", Q1.id, "bo"]);
  await folder.ok(["release", "answer", Q1.id, "ada"]);
  assertEquals(folder.readJson("idd/claims.json"), beating);
});

Deno.test("[claim.pushed] the second clone's push is rejected, and the remote's claim then stops it", async () => {
  await using box = sandbox();
  const { here, there, publish } = await clones(box);
  await there.ok(["claim", "answer", Q1.id, "ada"]);
  await here.ok(["claim", "answer", Q1.id, "bo"]);
  await publish({});
  await here.commitAll("Claim");
  assertStringIncludes((await here.spawn(["git", "push"]).result).stderr, "rejected");
  await here.ok(["sync"]);
  await refused(here, ["claim", "answer", Q1.id, "bo"], 2, "claimed by ada");
  assertStringIncludes(await here.ok(["claim", "--help"]), "committed and pushed");
});
