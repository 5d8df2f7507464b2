// What an agent's token may record, when it opens anything, and when its agents count as alive.
import { assertEquals, assertNotEquals, assertRejects, assertThrows } from "@std/assert";
import { Hono } from "hono";
import { amendmentsIn } from "../../lib/model/amendments/amendment.ts";
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { addConflict } from "../../lib/model/operations/answers.ts";
import { correctAnswer, latestRevision } from "../../lib/model/operations/corrections.ts";
import { changeOf } from "../../lib/model/operations/operations.ts";
import { claimItem } from "../../lib/model/operations/sessions.ts";
import {
  admitOperation,
  admitTaking,
  recordedOperationId,
  tokenSession,
} from "../../lib/model/operations/token_rights.ts";
import { newQuestion } from "../../lib/model/records/questions.ts";
import { findCredentials } from "../../lib/model/text/credentials.ts";
import { CALL_AGAIN_WITHIN_MS, CallingAgents, REPLACED_AFTER_MS } from "../../lib/presence/calling_agents.ts";
import { AgentGate, REQUESTS_PER_MINUTE } from "../../lib/server/team/agents/gate.ts";
import { MAX_OPEN_CALLS_PER_TOKEN, OpenCalls, whyNotValid } from "../../lib/server/team/agents/open_calls.ts";
import { Tokens } from "../../lib/server/team/agents/tokens.ts";
import { delay } from "../../lib/host/signals.ts";
import { receiveOperations } from "../../lib/server/team/agents/sent_changes.ts";
import { dequeue, enqueue } from "../../lib/storage/branch/queue.ts";
import { openClone } from "../../lib/storage/clone.ts";
import { repositoryAt } from "../../lib/storage/git/repository.ts";
import { refuseForbidden } from "../../lib/storage/server/send.ts";
import { TokenStore } from "../../lib/server/team/agents/token_store.ts";
import { png } from "../support/images.ts";
import { sandbox } from "../support/sandbox.ts";

const BRANCH_HASH = "b".repeat(64);
const NOW = new Date("2026-01-01T00:00:00Z");
const options = [{ key: "A", text: "Yes" }, { key: "B", text: "No" }];
const question = newQuestion(BRANCH_HASH, { title: "Keep carts?", body: "Why", options }, NOW);
const item = question.id;
const answer = { choice: "A", note: "", time: NOW.toISOString() };

const operation = (action, actor = {}) => ({ ...action, id: "0".repeat(16), actor, time: NOW.toISOString() });
const apply = (records, performed) => changeOf(performed).decide(records, () => {});
const tokenWith = (...alive) => ({ id: "1234", name: "cloud", isAlive: (each) => alive.includes(each) });
const adding = (name, ...records) => ({
  kind: "edit",
  delta: { before: {}, after: { [name]: { [name]: records } } },
});

const empty = { ...NO_RECORDS, page: { ...NO_RECORDS.page, branchHash: BRANCH_HASH } };
const askedByLaptop = apply(empty, operation({ kind: "ask", questions: [question] }, { session: "laptop" }));
const answered = { ...askedByLaptop, answers: new Map([[item, answer]]), pending: new Map([[item, answer]]) };

const ownEntry = { id: "DEC-20260101-0123456789ab", title: "Use cents", decided_by: "autonomous" };

function assertForbidden(work, label) {
  assertEquals(assertThrows(work, label).code, "forbidden", label);
}

Deno.test("a token never speaks for a person, or edits records", () => {
  const actions = {
    "an answer": { kind: "reply", item, answer },
    "a person's comment": { kind: "comment", item, from: "person", text: "Yes" },
    "a dismissal": { kind: "dismiss", item },
    "a thought": { kind: "think", thought: {} },
    "a standing note": { kind: "think", thought: {}, standing: true },
    "the end of a note": { kind: "end-note", item },
    "an unknown kind": { kind: "constructor" },
    "a raw edit": { kind: "edit", delta: { before: {}, after: { answers: { [item]: answer } } } },
    "a plugin's record": adding("interviews", { id: "a" }),
    "a person's entry": adding("decisions", { id: "a", decided_by: "user_requested" }),
    "a ratified entry": adding("decisions", { ...ownEntry, ratification: { outcome: "ratified" } }),
    "an entry in an answer's place": adding("decisions", { ...ownEntry, question: item }),
    "an entry with an answer's id": adding("decisions", { ...ownEntry, id: item }),
    "a ratification in other words": { kind: "ask", questions: [{ ...question, key: "ratify/1" }] },
    "a review in other words": { kind: "ask", questions: [{ ...question, key: "review/1" }] },
    "a confirmation": adding("amendments", { id: "a", decision: item, action: "keep", by: {} }),
    "the replacement of an answer": { kind: "ask", questions: [question], replaces: item },
  };
  for (const [label, action] of Object.entries(actions)) {
    assertForbidden(() => admitOperation(operation(action), tokenWith(), answered), label);
  }
});

Deno.test("a token cannot replace answers that are in conflict", () => {
  const disputed = addConflict(answered, item, { ...answer, choice: "B" }, {});
  const replacing = operation({ kind: "ask", questions: [question], replaces: item });
  assertForbidden(() => admitOperation(replacing, tokenWith(), disputed));
});

Deno.test("only a replacement awaits its successor, and only one that no person can have confirmed yet", () => {
  const awaits = (action, successor) => {
    const records = { ...answered, collections: new Map([["decisions", { decisions: [successor] }]]) };
    const proposal = { id: "a", decision: item, action, successor: successor.id, awaitsSuccessor: true };
    const sent = operation(adding("amendments", { ...proposal, by: {}, time: answer.time, saw: [] }));
    return amendmentsIn(apply(records, admitOperation(sent, tokenWith(), records)))[0].awaitsSuccessor;
  };
  assertEquals({
    unconfirmed: awaits("replace", ownEntry),
    ratified: awaits("replace", { ...ownEntry, ratification: { question: item, outcome: "ratified" } }),
    restoration: awaits("restore", ownEntry),
  }, { unconfirmed: true, ratified: undefined, restoration: undefined });
});

Deno.test("a token cannot end another's claim by finishing an earlier revision, or claim in the future", () => {
  const revised = correctAnswer(answered, question, answer, {});
  const claim = { kind: "answer", itemId: latestRevision(revised, item) };
  const taken = claimItem(revised, { ...claim, sessionId: "desktop" }, NOW);
  const finishing = operation({ kind: "done", item, saw: answer });
  assertForbidden(() => admitOperation(finishing, tokenWith("desktop"), taken));
  const postdated = claimItem(revised, { ...claim, sessionId: "cloud:a" }, new Date("2999-01-01"));
  assertThrows(() => admitTaking(revised, postdated, tokenWith()), Error, "in the future");
});

Deno.test("a token cannot put other bytes under an image's path", async () => {
  const store = new TokenStore({}, "idd-main", tokenWith(), {});
  store.read = () => ({ including: () => empty });
  const images = { [`idd/attachments/${"a".repeat(64)}.png`]: png().toBase64() };
  const asking = operation({ kind: "ask", questions: [question], images });
  await assertRejects(() => store.record([asking]), Error, "not named after its content");
});

Deno.test("a checkout accepts only a session's name that the server records whole", () => {
  const askingAs = (session) => operation({ kind: "ask", questions: [question] }, { session });
  const longest = "s".repeat(95);
  const name = "t".repeat(32);
  refuseForbidden(askingAs(longest));
  assertEquals(tokenSession({ name }, longest), `${name}:${longest}`);
  assertThrows(() => refuseForbidden(askingAs(`${longest}s`)), Error, "at most 95 characters");
});

Deno.test("an operation that leaves the server's queue for no commit is not reported as published", async () => {
  await using box = sandbox();
  const repository = repositoryAt((await box.repository("server")).path);
  const clone = { ...openClone(repository), dataRepository: repository };
  const token = tokenWith();
  const sent = operation({ kind: "ask", questions: [question] });
  const id = recordedOperationId(token, sent.id);
  enqueue(clone, "idd-main", { ...sent, id });
  const store = { clone, name: "idd-main", publish: () => Promise.resolve(dequeue(clone, [id])) };
  const outcome = await receiveOperations({ token }, store, [sent], { signal: new AbortController().signal });
  assertEquals(outcome, { published: [], refused: {} });
});

Deno.test("the server sets the actor, the sessions and the ids", () => {
  const claimed = { session: "laptop", user: "Ada", id: "ada", issuer: "forge", branch: "carts" };
  const sent = operation({ kind: "ask", questions: [{ ...question, id: "f".repeat(64) }] }, claimed);
  const admitted = admitOperation(sent, tokenWith(), empty);
  const actor = { session: "cloud:laptop", user: "cloud", id: "1234", issuer: "token", branch: "carts" };
  assertEquals({ actor: admitted.actor, id: admitted.questions[0].id }, { actor, id: item });
  assertNotEquals(admitted.id, sent.id);
  const wait = operation({ kind: "wait", session: "laptop", ids: [], stopped: [item] });
  assertEquals(admitOperation(wait, tokenWith(), empty).session, "cloud:laptop");
  const longest = tokenSession(tokenWith(), "s".repeat(128));
  assertEquals({ fits: longest.length <= 128, again: tokenSession(tokenWith(), longest) }, {
    fits: true,
    again: longest,
  });
});

Deno.test("a token's amendment is an agent's, and narrows a decision only as a proposal", () => {
  const common = { decision: item, from: "person", by: { user: "Ada" }, time: answer.time, saw: [] };
  const sent = operation(adding(
    "amendments",
    { ...common, id: "a", action: "scope", paths: ["a.ts"], widens: true },
    { ...common, id: "b", action: "replace", successor: item, proposed: true, awaitsSuccessor: true },
  ));
  const records = apply(answered, admitOperation(sent, tokenWith(), answered));
  const stored = amendmentsIn(records).map(({ from, by, proposed, widens, awaitsSuccessor }) => (
    { from, user: by.user, proposed, takesEffect: Boolean(widens || awaitsSuccessor) }
  ));
  assertEquals(stored, Array(2).fill({ from: "agent", user: "cloud", proposed: true, takesEffect: false }));
  assertEquals(admitOperation(sent, tokenWith(), records), undefined, "it was added twice");
});

Deno.test("what another's agent holds is out of reach for as long as it lives", () => {
  const taken = claimItem(answered, { kind: "answer", itemId: item, sessionId: "cloud:a" }, NOW);
  const attempts = {
    withdraw: (token) => admitOperation(operation({ kind: "withdraw", item }), token, askedByLaptop),
    replace: (token) =>
      admitOperation(operation({ kind: "ask", questions: [question], replaces: item }), token, askedByLaptop),
    finish: (token) => admitOperation(operation({ kind: "done", item }), token, answered),
    take: (token) => admitTaking(answered, taken, token),
  };
  for (const [label, attempt] of Object.entries(attempts)) {
    assertForbidden(() => attempt(tokenWith("laptop")), label);
    attempt(tokenWith());
  }
  assertForbidden(() => admitTaking(askedByLaptop, taken, tokenWith()), "an answer beside the claim");
});

Deno.test("a token is a credential, and its expiry ends its open calls", async () => {
  await using box = sandbox();
  const tokens = new Tokens(box.at("data").path);
  const team = { tokens, repositories: { list: () => [{ id: "shop" }] } };
  const { token, secret } = await tokens.issue("cloud", "shop", 1e-6);
  assertEquals(findCredentials(`Bearer ${secret}`).map(({ kind }) => kind), ["an idd agent's token"]);
  const ended = await assertRejects(() => new OpenCalls(team).run(token, (signal) => delay(60_000, signal)));
  assertEquals(ended.code, "bad-token");

  const { token: renewed } = await tokens.issue("cloud", "shop", 1);
  assertEquals(whyNotValid(team, renewed), undefined);
  assertEquals(whyNotValid(team, { ...renewed, repositoryId: "removed" }).code, "bad-token");
  assertEquals((await assertRejects(() => tokens.issue("CLOUD", "shop", 1))).code, "taken");
  assertEquals((await assertRejects(() => tokens.issue("cloud:a", "shop", 1))).code, "invalid-input");
});

Deno.test("each token has its own limits of size, rate and open calls", async () => {
  const tokens = {
    withSecret: (id) => ({ id, repositoryId: "shop", expiresAt: Infinity }),
    markUsed: () => Promise.resolve(),
    list: () => [tokens.withSecret("patient")],
  };
  const team = { tokens, repositories: { list: () => [{ id: "shop", name: "shop" }] } };
  const hub = { repositories: () => [{ name: "shop", clones: [{ prepareForRequest() {} }] }] };
  const gate = new AgentGate(team, hub, () => {});
  const app = new Hono()
    .post("/", gate.admit(10), (c) => c.json({}))
    .post("/wait", gate.admit(), (c) => {
      c.var.agent.run((signal) => delay(60_000, signal)).catch(() => {});
      return c.json({});
    });
  const send = async (token, path = "/", body = "") => {
    const response = await app.request(path, {
      method: "POST",
      body,
      headers: { authorization: `Bearer ${token}` },
    });
    return (await response.json()).error?.code ?? "admitted";
  };
  const outcomesOf = async (count, ...request) => {
    const outcomes = await Promise.all(Array.from({ length: count }, () => send(...request)));
    return { first: [...new Set(outcomes)], next: await send(...request) };
  };
  const full = { first: ["admitted"], next: "too-many" };
  assertEquals(await send("large", "/", "x".repeat(11)), "too-large");
  assertEquals(await outcomesOf(REQUESTS_PER_MINUTE, "fast"), full);
  assertEquals(await outcomesOf(MAX_OPEN_CALLS_PER_TOKEN, "patient", "/wait"), full);
  assertEquals(await send("other"), "admitted");
  await gate.stop();
});

Deno.test("an agent is gone after a cut connection, or when the next one starts on its branch", () => {
  let now = NOW.getTime();
  const calling = new CallingAgents(() => {}, () => now);
  const states = () => Object.fromEntries(calling.agents().map(({ session, state }) => [session, state]));
  calling.noteCall({ session: "cut", branch: "prices" })(true);
  calling.noteCall({ session: "silent", branch: "carts" })(false);
  calling.noteCall({ session: "elsewhere", branch: "prices" })(false);
  calling.noteCall({ session: "blocked", branch: "carts" });
  calling.noteWait("blocked");
  calling.noteArrival("carts");
  assertEquals(states(), { cut: "working", silent: "working", elsewhere: "working", blocked: "waiting" });
  now += Math.max(CALL_AGAIN_WITHIN_MS, REPLACED_AFTER_MS);
  calling.noteArrival("carts");
  assertEquals(states(), { cut: "gone", silent: "gone", elsewhere: "working", blocked: "waiting" });
  calling.noteCall({ session: "cut" })(false);
  assertEquals({ state: states().cut, branch: calling.get("cut").branch }, {
    state: "working",
    branch: "prices",
  });
});
