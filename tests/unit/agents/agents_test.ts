import { assertEquals } from "@std/assert";
import { isOffered } from "../../../lib/model/operations/offers.ts";
import { Agents } from "../../../lib/presence/agents.ts";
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
  const stopWaiting = agents.startWaiting("s", ["q"]);
  assertEquals([state(), agents.get("s")!.waitingFor], ["waiting", ["q"]]);
  stopWaiting();
  agents.see("s", { state: "idle" });
  assertEquals([state(), agents.list().map(({ tool, branch }) => [tool, branch])], ["idle", [[
    "Codex",
    "fix",
  ]]]);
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
  const results = await Promise.all([1, 2, 3].map(() => agents.markShown("s", ["a", "b"])));
  assertEquals([results.flat(), await agents.markShown("other", ["a"])], [["a", "b"], ["a"]]);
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
