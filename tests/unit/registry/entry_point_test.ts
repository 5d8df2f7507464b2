// What each kind of actor can do through the entry point, whichever command or plugin they go through.
import { assertEquals, assertRejects } from "@std/assert";
import shipped from "../../../commands/_index.ts";
import { defineCommand, Refusal, v } from "../../../lib/api.ts";
import {
  ALL_PERMISSIONS,
  LOCAL_PERSON,
  localAgent,
  READ_AND_ASK,
  READ_ONLY,
} from "../../../lib/project/actor.ts";
import { enter, invoke, runCommand } from "../../../lib/registry/invoke.ts";
import { createRegistry } from "../../../lib/registry/registry.ts";
import { png } from "../../support/images.ts";
import { draft, sandbox } from "../../support/sandbox.ts";

const registry = createRegistry(shipped);
const INVITED_ADA = { kind: "person", id: "1111111111111111", name: "ada", issuer: "invitation" };
const FORGE_ADA = { kind: "person", id: "2222222222222222", name: "ada", issuer: "forge" };
const TOKEN = { kind: "agent", id: "3333333333333333", name: "ci", issuer: "token" };

const CALLERS = {
  stranger: { via: "viewer", actor: INVITED_ADA, permissions: [] },
  reader: { via: "viewer", actor: INVITED_ADA, permissions: READ_ONLY },
  token: { via: "mcp", actor: TOKEN, permissions: READ_AND_ASK },
  localTool: { via: "mcp", actor: localAgent("Codex"), permissions: READ_AND_ASK },
  writer: { via: "viewer", actor: INVITED_ADA, permissions: ALL_PERMISSIONS },
  terminal: { via: "cli", actor: LOCAL_PERSON, permissions: ALL_PERMISSIONS },
};
const READERS = ["reader", "token", "localTool", "writer", "terminal"];
const ASKERS = ["token", "localTool", "writer", "terminal"];
const TRUSTED_ASKERS = ["localTool", "writer", "terminal"];
const ANSWERERS = ["writer", "terminal"];
const LOCALS = ["localTool", "terminal"];

function frontendOf(caller, cwd) {
  return { registry, cwd, signal: new AbortController().signal, progress() {}, ...caller };
}

/** The names of the callers for whom `attempt` is not forbidden. It may still be refused for another reason. */
async function whoMay(cwd, attempt) {
  const allowed = [];
  for (const [name, caller] of Object.entries(CALLERS)) {
    try {
      await attempt(frontendOf(caller, cwd));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "forbidden") continue;
    }
    allowed.push(name);
  }
  return allowed;
}

/** Runs `run` as a plugin's tool that claims only to read. */
function runAsPlugin(run, frontend) {
  const definition = defineCommand({
    name: "probe",
    effect: "read",
    needs: "nothing",
    mcp: true,
    input: v.strictObject({}),
    run: (_input, context) => run(context),
  });
  return runCommand({ definition, plugin: "probe" }, { input: () => ({}) }, frontend);
}

async function localProject(box) {
  const project = await box.repository("shop");
  await project.git("config", "user.name", "ada");
  await project.ok(["setup", "--local"]);
  return project;
}

Deno.test("every shipped command needs the permission for what it can do", async () => {
  await using box = sandbox();
  const recordAnswers = ["reply", "answer", "import", "agent-hook"];
  for (const { name, effect, mcp } of (await shipped.catalog()).default) {
    const command = await registry.load(name);
    // Input is read after the permission is checked, so refusing it stops the command before it does anything.
    const input = () => Promise.reject(new Refusal("no input"));
    const allowed = await whoMay(
      box.folder("empty").path,
      (frontend) => runCommand(command, { input }, frontend),
    );
    let expected = mcp ? ASKERS : TRUSTED_ASKERS;
    if (effect === "read") expected = READERS;
    if (effect === "admin") expected = ["terminal"];
    if (recordAnswers.includes(name)) expected = ANSWERERS;
    assertEquals({ name, allowed }, { name, allowed: expected });
  }
});

Deno.test("a plugin can do no more than its caller may", async () => {
  await using box = sandbox();
  // With no questionnaire here, whatever is permitted is refused next, and nothing is written.
  const { path } = box.folder("empty");
  const id = "abcd";
  const stop = () => Promise.reject(new Refusal("nothing to write"));
  const attempts = {
    "list": { expected: READERS, run: ({ questions }) => questions.list() },
    "sync": { expected: READERS, run: ({ questions }) => questions.sync() },
    "ask": { expected: ASKERS, run: ({ questions }) => questions.ask(draft("Why?")) },
    "ask many": { expected: ASKERS, run: ({ questions }) => questions.askMany([draft("Why?")]) },
    "wait": { expected: ASKERS, run: ({ questions }) => questions.wait(id) },
    "wait for the inbox": { expected: ASKERS, run: ({ questions }) => questions.waitForInbox({}) },
    "take": { expected: ASKERS, run: ({ questions }) => questions.take({ id }) },
    "finish": { expected: ASKERS, run: ({ questions }) => questions.done(id) },
    "comment": { expected: ASKERS, run: ({ questions }) => questions.comment({ id, text: "Hm" }) },
    "withdraw": { expected: ASKERS, run: ({ questions }) => questions.withdraw(id) },
    "change a collection": { expected: ASKERS, run: ({ collections }) => collections.update(stop) },
    "think": { expected: TRUSTED_ASKERS, run: ({ questions }) => questions.think("Hm") },
    "reply": { expected: ANSWERERS, run: ({ questions }) => questions.reply({ id, choice: "A" }) },
    "reply to many": { expected: ANSWERERS, run: ({ questions }) => questions.replyToAll([]) },
    "triage": {
      expected: ANSWERERS,
      run: ({ questions }) => questions.triage([], { kind: "withdraw" }, stop),
    },
    "run reply": { expected: ANSWERERS, run: ({ invoke }) => invoke("reply", { id, key: "A" }) },
    "recover": { expected: ANSWERERS, run: ({ questions }) => questions.sync("adopt-remote") },
    "comment as a person": {
      expected: ANSWERERS,
      run: ({ questions }) => questions.comment({ id, text: "Hm", byPerson: true }),
    },
    "withdraw as a person": {
      expected: ANSWERERS,
      run: ({ questions }) => questions.withdraw(id, { byPerson: true }),
    },
    "change a setting": { expected: LOCALS, run: ({ settings }) => settings.update(() => ({})) },
    "write a file": { expected: LOCALS, run: async ({ checkout }) => (await checkout()).update(stop) },
    "run a program": { expected: LOCALS, run: ({ run }) => run("git", ["--version"]) },
    "use another folder": { expected: LOCALS, run: ({ invoke }) => invoke("list", {}, { cwd: "." }) },
    "run an admin command": { expected: ["terminal"], run: ({ invoke }) => invoke("config") },
  };
  for (const [attempt, { expected, run }] of Object.entries(attempts)) {
    const allowed = await whoMay(path, (frontend) => runAsPlugin(run, frontend));
    assertEquals({ attempt, allowed }, { attempt, allowed: expected });
  }
});

Deno.test("records name their actor, and never the machine's user or files for a remote one", async (t) => {
  await using box = sandbox();
  const project = await localProject(box);
  const contextOf = (caller) => enter(frontendOf(caller, project.path), "read");
  const token = contextOf(CALLERS.token);

  await t.step("a token asks under its own name", async () => {
    const { askedBy } = await token.questions.ask(draft("Which region?"));
    assertEquals(askedBy, { user: "ci", id: TOKEN.id, issuer: "token", branch: "main" });
  });

  await t.step("a token sees no file, and attaches only bytes that came with its call", async () => {
    project.write("chart.png", png());
    const seen = {
      file: token.files.kind("chart.png"),
      names: (await token.checkout()).list("."),
      path: token.env("PATH"),
    };
    assertEquals(seen, { file: undefined, names: [], path: undefined });
    const withChart = { ...draft("This chart?"), attachments: ["chart.png"] };
    await assertRejects(() => token.questions.ask(withChart), Refusal, "was not sent with the question");
    const sent = contextOf({ ...CALLERS.token, readAttachment: () => png() });
    assertEquals((await sent.questions.ask(withChart)).attachments[0].name, "chart.png");
  });

  await t.step("an agent's answer is a report, whichever way it is given", async () => {
    const { id } = await token.questions.ask(draft("Which port?"));
    const agent = contextOf({ ...CALLERS.terminal, actor: localAgent("Codex") });
    const { answeredBy, reportedBy } = await agent.questions.reply({ id, choice: "A" });
    assertEquals({ answeredBy, reportedBy }, { answeredBy: undefined, reportedBy: { tool: "Codex" } });
  });

  await t.step("three people called ada are three authors", async () => {
    const { id } = await token.questions.ask(draft("Which colour?"));
    const at = "2027-01-31T09:30:00.000Z";
    for (const actor of [LOCAL_PERSON, INVITED_ADA, FORGE_ADA, FORGE_ADA]) {
      await contextOf({ ...CALLERS.writer, actor }).questions.comment({
        id,
        text: "Why?",
        at,
        byPerson: true,
      });
    }
    const { result } = await invoke("show", { id }, frontendOf(CALLERS.reader, project.path));
    assertEquals(result.comments.map(({ by }) => by), [
      { user: "ada" },
      { user: "ada", id: INVITED_ADA.id, issuer: "invitation" },
      { user: "ada", id: FORGE_ADA.id, issuer: "forge" },
    ]);
  });

  await t.step("a change of mind takes back one's own conflicting answer, and not a namesake's", async () => {
    const { id } = await token.questions.ask(draft("Which font?"));
    const reply = (actor, request) =>
      contextOf({ ...CALLERS.writer, actor }).questions.reply({ id, ...request });
    const notesOf = ({ conflicts }) => conflicts.map(({ note }) => note);
    await reply(LOCAL_PERSON, { choice: "A" });
    const { conflicts: saw } = await reply(INVITED_ADA, { choice: "B", note: "invited" });
    const byNamesake = await reply(FORGE_ADA, { choice: "B", note: "forge", change: true, saw });
    assertEquals(notesOf(byNamesake), ["invited", "forge"]);
    const byHerself = await reply(INVITED_ADA, { choice: "B", note: "again", change: true, saw });
    assertEquals(notesOf(byHerself), ["forge", "again"]);
  });
});
