// What a team server shows of agents, given its records and its clones' reports. The clock is the test's own.
import { assertEquals } from "@std/assert";
import {
  RECONNECT_GRACE_MS,
  REPORT_EXPIRES_MS,
  ReportedAgents,
} from "../../../lib/presence/reported_agents.ts";
import { Roster } from "../../../lib/presence/roster.ts";
import { withSharedAgents } from "../../../lib/server/views/agent_entries.ts";
import { draft, sandbox } from "../../support/sandbox.ts";
import { markWaiting } from "../../../lib/model/operations/waiting.ts";
import { openProject } from "../../../lib/project/project.ts";

const START = Date.parse("2026-03-01T12:00:00Z");
const MINUTE = 60_000;
const WAITING = [{ session: "s", state: "waiting" }];
const WORKING = [{ session: "s", state: "working" }];

Deno.test("a team server's view of a waiting agent", async (t) => {
  await using box = sandbox();
  const project = await box.project("shop");
  const { id } = await project.json(["ask", "--session", "s"], { stdin: draft() });
  const { store } = await openProject({ cwd: project.path, branch: undefined });
  const { live: asked } = await store.read();

  /** A server whose records have held the agent's mark since START. */
  function startServer() {
    let now = START;
    const markNow = () =>
      markWaiting(asked, { session: "s", ids: [id], stopped: [] }, new Date(now).toISOString());
    let records = markNow();
    const reported = new ReportedAgents(() => {}, () => now);
    const roster = () => new Roster(records, reported.observations(), new Date(now));
    return {
      reported,
      pass: (ms: number) => now += ms,
      markAgain: () => records = markNow(),
      unmark: () => records = asked,
      source: () => ({ records, presence: roster().presence, agents: roster().list() }),
      shows() {
        const [{ state, isWatched, lastSeen }] = roster().list();
        const isBlocked = roster().presence.waiting.has(id);
        return { state, isWatched, isBlocked, heardAfterMs: Date.parse(lastSeen) - START };
      },
    };
  }

  await t.step("without reports, the mark is a lease and has the time when it was made", () => {
    const { pass, shows } = startServer();
    pass(44 * MINUTE);
    assertEquals(shows(), { state: "waiting", isWatched: false, isBlocked: true, heardAfterMs: 0 });
    pass(MINUTE);
    assertEquals(shows(), { state: "gone", isWatched: false, isBlocked: false, heardAfterMs: 0 });
  });

  await t.step("it is gone once its stream has stayed closed, and back when the stream is", () => {
    const { reported, pass, shows } = startServer();
    const close = reported.noteStream("p");
    reported.receive("p", WAITING);
    pass(10_000);
    close();
    pass(RECONNECT_GRACE_MS - 1);
    assertEquals(shows(), { state: "waiting", isWatched: true, isBlocked: true, heardAfterMs: 10_000 });
    pass(1);
    assertEquals(shows(), { state: "gone", isWatched: false, isBlocked: false, heardAfterMs: 10_000 });
    reported.noteStream("p");
    assertEquals(shows().state, "waiting");
  });

  await t.step("a machine that vanishes leaves its stream open, and is gone when its report expires", () => {
    const { reported, pass, shows } = startServer();
    const close = reported.noteStream("p");
    reported.receive("p", WAITING);
    pass(REPORT_EXPIRES_MS);
    close();
    assertEquals(shows(), { state: "gone", isWatched: false, isBlocked: false, heardAfterMs: 0 });
  });

  await t.step("a later mark from a process that cannot report counts as a lease again", () => {
    const { reported, pass, markAgain, shows } = startServer();
    reported.receive("p", [...WAITING, ...WORKING]);
    pass(10 * MINUTE);
    markAgain();
    assertEquals(shows(), { state: "waiting", isWatched: false, isBlocked: true, heardAfterMs: 10 * MINUTE });
  });

  await t.step(
    "a client may outlive its wait and its stream, but a wait does not count without its client",
    () => {
      const { reported, pass, shows } = startServer();
      const closeClient = reported.noteStream("client");
      reported.receive("client", WORKING);
      reported.receive("wait", WAITING);
      reported.receive("wait", []);
      closeClient();
      pass(RECONNECT_GRACE_MS);
      assertEquals(shows(), { state: "working", isWatched: true, isBlocked: false, heardAfterMs: 0 });
      reported.receive("wait", WAITING);
      reported.receive("client", []);
      assertEquals(shows(), { state: "gone", isWatched: true, isBlocked: false, heardAfterMs: 0 });
    },
  );

  await t.step("a live client does not vouch for a wait that has not been reported", () => {
    const { reported, shows } = startServer();
    reported.receive("client", WORKING);
    assertEquals(shows(), { state: "waiting", isWatched: false, isBlocked: true, heardAfterMs: 0 });
  });

  await t.step("a reported session that has asked nothing is not listed", () => {
    const { reported, unmark, source } = startServer();
    unmark();
    reported.receive("p", [...WORKING, { session: "stranger", state: "idle" }]);
    assertEquals(source().agents.map(({ session }) => session), ["s"]);
  });

  await t.step("a source that has seen the agent die overrules one that has only the lease", () => {
    const witness = startServer();
    witness.reported.receive("p", WAITING);
    witness.reported.receive("p", []);
    const [corrected] = withSharedAgents([startServer().source(), witness.source()]);
    assertEquals({ state: corrected.agents[0].state, blocked: corrected.presence.waiting.size }, {
      state: "gone",
      blocked: 0,
    });
  });
});
