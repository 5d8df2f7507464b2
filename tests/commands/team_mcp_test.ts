// Agents that have only a token, and reach the team server's /mcp with the official client.
import { assert, assertEquals, assertMatch, assertRejects, assertStringIncludes } from "@std/assert";
import { connectAgent } from "../support/agent_tokens.ts";
import { sandbox, until } from "../support/sandbox.ts";
import { serveTeam, TEAM_DATA } from "../support/team.ts";

const question = (title) => ({ title, body: "Why", options: ["Yes", "No"], unlessDecided: false });

Deno.test("agents with a token, over MCP", async (t) => {
  await using box = sandbox();
  await box.git("init", "--quiet", "--bare", "shop.git");
  await box.ok(["team", "add", "shop.git"]);
  let server = await serveTeam(box);
  const { token } = await box.json(["team", "token", "cloud", "--repo", "shop"]);
  const ada = await server.admit("Ada");
  await using first = await connectAgent(server.url, token);
  await using second = await connectAgent(server.url, token, { name: "claude-code", isModern: true });
  const answer = (id, note = "") => ada.call("reply", { id, choice: "A", note });
  const isWaitedFor = async (id) => (await ada.call(`item?id=${id}`)).waiting?.length > 0;

  await t.step("the tools name no file, and refuse one", async () => {
    const { tools } = await first.client.listTools();
    const members = tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties));
    assertEquals(members.filter((name) => ["cwd", "attachments", "commit", "diff"].includes(name)), []);
    assertEquals(tools.filter(({ name }) => /discuss|ideate|reply/.test(name)), []);
    box.write("own.png", "");
    const attachments = [box.at("own.png").path];
    const inputs = [
      { ...question("A?"), cwd: box.path },
      { ...question("A?"), attachments },
      { questions: { title: "A?", body: "Why", options: ["Yes", "No"], attachments } },
      { ...question("A?"), paths: ["../own.png"] },
      { ...question("A?"), branch: "two words" },
    ];
    for (const input of inputs) {
      const { error } = await first.call("ask", input);
      assertEquals(error?.code, "invalid-input", JSON.stringify(input));
    }
  });

  let mine;
  let theirs;
  await t.step("a call that is sent again changes nothing", async () => {
    mine = await first.call("ask", { ...question("Keep carts?"), branch: "carts" });
    const { session, id: _, ...asker } = mine.askedBy;
    assertMatch(session, /^cloud:/);
    assertEquals(asker, { tool: "OpenCode", user: "cloud", issuer: "token", branch: "carts" });
    assertStringIncludes(mine.link, `${server.url}?repo=shop&id=`);
    theirs = await second.call("ask", { ...question("Round prices?"), branch: "carts" });
    const again = await second.call("ask", { ...question("Round prices?"), branch: "carts" });
    assertEquals({ id: again.id, notes: again.notes }, { id: theirs.id, notes: theirs.notes });
    assertStringIncludes(theirs.notes[0], theirs.askedBy.session);

    await second.call("comment", { id: theirs.id, text: "To cents" });
    assertEquals((await second.call("comment", { id: theirs.id, text: "To cents" })).comments.length, 1);
    const entry = { title: "Use cents", rationale: "Floats round", paths: ["src/money.ts"] };
    const added = await first.call("decision_add", entry);
    assertEquals((await first.call("decision_add", entry)).id, added.id);
    const { result: [decision, ...others] } = await first.call("why", { paths: ["src/money.ts"] });
    assertEquals({ state: decision.state, others }, { state: "unconfirmed", others: [] });
  });

  await t.step("a wait is shown, ends at a restart, and goes on afterwards", async () => {
    const interrupted = first.call("show", { id: mine.id, wait: true });
    await until(() => isWaitedFor(mine.id), "the wait");
    server.stop();
    assertEquals((await interrupted).error.code, "stopping");
    await server.running.result;
    server = await serveTeam(box, ["--port", new URL(server.url).port]);
    const waiting = first.call("ask", { ...question("Keep carts?"), wait: true });
    await until(() => isWaitedFor(mine.id), "the second wait");
    await answer(mine.id, "For a week");
    const { id, created, answer: { note } } = await waiting;
    assertEquals({ id, created, note }, { id: mine.id, created: false, note: "For a week" });
  });

  await t.step("two agents on one token keep their own answers", async () => {
    const own = { take: true, session: theirs.askedBy.session, branch: "carts" };
    assertEquals((await second.call("inbox", own)).error.code, "nothing-to-take");
    await answer(theirs.id);
    assertEquals((await second.call("inbox", own)).id, theirs.id);
    assertEquals((await second.call("inbox", own)).id, theirs.id, "a second item was taken");
    assert((await second.call("done", { id: theirs.id })).handledAt);
  });

  await t.step("another token cannot finish a live agent's answer, but inherits a gone one's", async () => {
    const other = await box.json(["team", "token", "other", "--repo", "shop"]);
    await using next = await connectAgent(server.url, other.token);
    assertEquals((await next.call("done", { id: mine.id })).error.code, "forbidden");
    assertEquals((await next.call("inbox", { take: true, id: mine.id })).error.code, "forbidden");
    await first.transport.terminateSession();
    assertEquals((await next.call("inbox", { take: true, branch: "prices" })).error.code, "nothing-to-take");
    const { notes } = await next.call("show", { id: mine.id, branch: "carts" });
    assertStringIncludes(notes[0], "earlier agent");
    assertEquals((await next.call("inbox")).result[0].leftFor, undefined);

    // This client names no session, and must not be taken for the agent that asked.
    await second.call("show", { id: mine.id });
    assertEquals((await second.call("inbox", { take: true, branch: "carts" })).id, mine.id);
    assert((await second.call("done", { id: mine.id })).handledAt);
  });

  await t.step("a person's decision stays in force, whatever a token asks for", async () => {
    const replacement = await second.call("ask", { ...question("Round up?"), replaces: theirs.id });
    assertEquals(replacement.state, "open", JSON.stringify(replacement));
    await second.call("retire", { id: theirs.id, note: "Prices are whole now" });
    const { result } = await second.call("why");
    const { proposals } = result.find(({ id }) => id === theirs.id);
    assertEquals(proposals.map(({ action }) => action).sort(), ["replace", "retire"]);
  });

  await t.step("revoking ends the token's open calls, and only its hash was stored", async () => {
    const { tokens } = await box.json(["team", "list"]);
    assert(Date.parse(tokens[0].usedAt) > 0);
    assertEquals(box.at(TEAM_DATA).read("tokens.json").includes(token.slice(-20)), false);
    const { id } = await second.call("ask", question("Ship it?"));
    const waiting = second.call("show", { id, wait: true });
    await until(() => isWaitedFor(id), "the wait");
    await box.ok(["team", "revoke", "cloud"]);
    assertEquals((await waiting).error.code, "bad-token");
    assertEquals(await isWaitedFor(id), false);
    await assertRejects(() => second.call("inbox"));
    assertEquals(server.running.stderr.includes("bug"), false, server.running.stderr);
  });
});
