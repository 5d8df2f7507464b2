import { assertEquals, assertObjectMatch } from "@std/assert";
import { createHash } from "node:crypto";
import { relative } from "node:path";
import { isOffered } from "../../../lib/model/operations/offers.ts";
import { Agents } from "../../../lib/presence/agents.ts";
import { waitHeartbeats } from "../../../lib/presence/wait_heartbeats.ts";
import { sandbox } from "../../support/sandbox.ts";

function clocked(folder: string) {
  let time = Date.now();
  const agents = new Agents(folder, () => new Date(time));
  return { agents, state: () => agents.get("s")?.state, pass: (seconds: number) => time += seconds * 1000 };
}

Deno.test("an agent is alive while its client's heartbeat goes on, and gone soon after", async () => {
  await using box = sandbox();
  const { agents, state, pass } = clocked(box.path);
  agents.see("s", { tool: "Codex", branch: "fix", state: "working" });
  const stop = agents.keepAlive("s");
  const wait = waitHeartbeats(box.path).add();
  wait.beat({ session: "chosen", marked: [], recipient: { session: "s", ids: ["q"] } });
  assertObjectMatch(agents.get("s"), { state: "waiting", waitingFor: ["q"] });
  wait.stop();
  agents.see("s", { state: "idle" });
  assertObjectMatch(agents.get("s"), { state: "idle", tool: "Codex", branch: "fix" });
  // No beat comes in this time, as when the client has been killed.
  pass(10);
  assertEquals(state(), "gone");
  stop();

  pass(60);
  agents.see("s", { state: "working" });
  assertEquals(state(), "working", "a resumed session");
  agents.keepAlive("s")();
  assertEquals(state(), "gone", "a server that has ended");
});

Deno.test("with no heartbeat an agent is gone after a while, and is forgotten in the end", async () => {
  await using box = sandbox();
  const { agents, state, pass } = clocked(box.path);
  agents.see("s", { state: "idle" });
  pass(600);
  assertEquals(state(), "idle");
  pass(3600);
  assertEquals(state(), "gone");
  pass(8 * 86_400);
  agents.see("..", { state: "working" });
  assertEquals(agents.list().map(({ session }) => session), [".."]);
});

Deno.test("of those that race to show something, one does", async () => {
  await using box = sandbox();
  const { agents } = clocked(box.path);
  const results = await Promise.all([1, 2, 3].map(() => agents.shownTo("s").add(["a", "b"])));
  assertEquals(results.flat(), ["a", "b"]);
  assertEquals(await agents.shownTo("other").add(["a"]), ["a"]);
  await agents.shownTo("s").remove(["a"]);
  assertEquals(await agents.shownTo("s").add(["a", "b"]), ["a"]);
});

Deno.test("what release 0.2.0 has shown stays shown, and its heartbeats and damaged files are ignored", async () => {
  await using box = sandbox();
  const { agents, state } = clocked(box.path);
  agents.see("s", { state: "idle" });
  const folder = box.at(relative(box.path, agents.folderOf("s")));
  folder.write(`shown/${createHash("sha256").update("answer").digest("hex").slice(0, 32)}`, "{}");
  folder.write("remembered.json", '["decision"]');
  folder.write("heartbeats/0123456789abcdef.json", JSON.stringify({ at: Date.now(), waitingFor: ["q"] }));
  folder.write("heartbeats/client-0123456789abcdef", '{"at":');
  assertEquals(state(), "idle");
  assertEquals(await agents.shownTo("s").add(["answer", "decision", "new"]), ["new"]);
  await agents.shownTo("s").remove(["answer"]);
  assertEquals(await agents.shownTo("s").add(["answer", "decision", "new"]), ["answer"]);
});

Deno.test("an answer is offered to its asker, or to whoever can carry on its branch", () => {
  const recipient = {
    session: "me",
    branch: "docs",
    isAlive: (session: string) => session === "live",
    branchExists: (name: string) => name !== "deleted",
  };
  const cases = [
    [{ session: "me", branch: "fix" }, null, true],
    [{ session: "chosen", clientSession: "me", branch: "fix" }, "chosen", true],
    [{ session: "me", branch: "docs" }, "other", false],
    [{ session: "live", branch: "docs" }, null, false],
    [{ session: "chosen", clientSession: "live", branch: "deleted" }, null, false],
    [{ session: "dead", branch: "docs" }, null, true],
    [{ session: "dead", branch: "fix" }, null, false],
    [{ session: "dead", branch: "deleted" }, null, true],
    [{ session: "live", branch: "fix" }, "me", true],
    [undefined, null, true],
  ] as const;
  for (const [askedBy, owner, expected] of cases) {
    assertEquals(isOffered({ kind: "answer", owner, askedBy }, recipient), expected, JSON.stringify(askedBy));
  }
  assertEquals(isOffered({ kind: "thought", owner: null, askedBy: { branch: "fix" } }, recipient), true);
});
