// What must work in every client.
import { assert, assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { Agents } from "../../../lib/presence/agents.ts";
import { type Folder, type Sandbox, until } from "../../support/sandbox.ts";
import { type Client, type Place, PLACES } from "./clients.ts";
import { realSandbox, Session } from "./session.ts";
import { sleep } from "./terminal.ts";

/** Long enough to pass the minute at which clients cut a call. IDD_TEST_WAIT_SECONDS=600 tries ten minutes. */
export const WAIT_SECONDS = Number(Deno.env.get("IDD_TEST_WAIT_SECONDS") ?? 65);

export const question = (title: string) => ({
  title,
  body: "The form has one field.",
  options: ["On click", "On Enter"],
});

/** A person has run setup and pushed its files. The agent is in a fresh clone, where idd has never run. */
export async function freshClone(box: Sandbox, client: Client, place: Place = "top") {
  const remote = await box.remote();
  const person = await box.clone(remote, "person");
  await person.ok(["setup", "--remote", "origin", "--agent", client.name]);
  person.write("src/form.js", "");
  await person.commitAll("Connect the agent");
  await person.git("push", "--quiet", "origin", "main");
  const clone = await box.clone(remote, "clone");
  if (place === "worktree") await clone.git("worktree", "add", "--quiet", "-b", "fix", "../fix");
  const folder = { top: clone, subfolder: clone.at("src"), worktree: box.at("fix") }[place];
  if (place === "subfolder" && client.needsTop) {
    // There the project's files do not do, and doctor names the remedy.
    const { notes } = (await folder.idd(["doctor", "--json"])).json;
    assertStringIncludes(notes.find(({ code }) => code === "agent-subfolder").fix, "--user");
    await folder.ok(["setup", "--agent", client.name, "--user"]);
  }
  const session = new Session(client, folder, place === "worktree" ? [clone, folder] : [clone]);
  return { person, clone, session, agents: new Agents(`${clone.path}/.git/idd`, () => new Date()) };
}

export async function ask(session: Session, title: string) {
  const shown = await session.call("ask", question(title));
  assertMatch(shown, /Still open.*`show`/);
  return /\b[0-9a-f]{64}\b/.exec(shown)![0];
}

export async function askInShell(session: Session, title: string) {
  const shown = await session.shell(
    `idd ask --title '${title}' --body Why --option 'On click' --option 'On Enter'`,
  );
  return /\b[0-9a-f]{64}(?= +open)/.exec(shown)![0];
}

/** Codex asks this once. */
export async function reviewHooks({ terminal, client }: Session, choice: "trust" | "skip" = "trust") {
  await terminal.shows(/Trust all and continue/);
  await terminal.choose(choice === "trust" ? /› 2\./ : /› 3\./);
  await terminal.shows(client.ready);
}

export async function loadTools(session: Session) {
  if (session.client.loadTools) await session.act(session.client.loadTools);
}

/** Once the person's clone has the question. */
export async function seenBy(person: Folder, id: string) {
  await until(
    async () => (await person.ok(["sync"]), (await person.idd(["show", id])).code === 0),
    "the question",
  );
  return person.json(["show", id]);
}

async function finish(session: Session, person: Folder, id: string) {
  await session.call("inbox", { take: true, id });
  await session.call("done", { id });
  assert((await seenBy(person, id)).handledAt, "the answer was not marked as handled");
}

/** `beforeStart` does whatever else the client asks of a person, once. */
export function testUnattended(client: Client, beforeStart?: (session: Session) => Promise<void>) {
  for (const place of client.places?.unattended ?? PLACES) {
    Deno.test(`${client.title}, unattended, in the ${place}: asks, waits, takes and finishes`, async () => {
      await using box = realSandbox(client.name);
      const { person, session, agents } = await freshClone(box, client, place);
      await session.during(async () => {
        await beforeStart?.(session);
        assertStringIncludes(
          await session.startUnattended("Build the form"),
          "The idd inbox has nothing for you",
        );
        await loadTools(session);
        const first = await ask(session, "Save when?");
        const second = await askInShell(session, "Validate when?");
        const { askedBy } = await seenBy(person, first);
        const fromShell = await seenBy(person, second);
        assertEquals(fromShell.askedBy, askedBy);
        assertEquals([askedBy.tool, askedBy.branch], [client.title, place === "worktree" ? "fix" : "main"]);
        assertEquals(
          agents.list().map(({ session }) => session),
          [askedBy.session],
          "the hooks know another name",
        );

        const waiting = session.call("show", { id: first, wait: true });
        await until(() => agents.get(askedBy.session)!.state === "waiting", "the wait");
        await person.ok(["reply", first, "B", "--note", "And say so"]);
        assertStringIncludes(await waiting, "And say so");
        await finish(session, person, first);
        assertStringIncludes(await session.call("search", { words: ["save"] }), "Save when?");
        assertStringIncludes(
          await session.call("withdraw", { id: await ask(session, "Colour?") }),
          "withdrawn",
        );

        // One question stays open, and that must not keep the client from exiting.
        await ask(session, "Font?");
        await person.ok(["reply", second, "A"]);
        // `opencode run` exits as its turn ends, before a plugin hears of that.
        if (client.name === "opencode") await session.call("done", { id: first });
        else await session.endTurn();
        assertStringIncludes(await session.shown(), "Validate when? -> A: On click");
        await session.endTurn();
        await until(() => session.process!.ended, "the client's exit");
        assertEquals([(await session.process!.result).code, session.model.waiting], [0, undefined]);
        await until(() => agents.get(askedBy.session)!.state === "gone", "the agent to be gone");
      });
    });
  }
}

/** Answers in the agent's own clone, and gives what the model is then shown. */
export async function wake(session: Session, id: string, key: string) {
  await session.folder.ok(["reply", id, key]);
  const answeredAt = Date.now();
  if (session.client.cannotBeWoken) return session.prompt("Go on");
  const { shown, arrivedAt } = await session.model.turn();
  console.log(`woken after ${arrivedAt - answeredAt} ms`);
  return shown;
}

export function testInteractive(client: Client, afterOpening?: (session: Session) => Promise<void>) {
  for (const place of client.places?.interactive ?? PLACES) {
    Deno.test(`${client.title}, interactive, in the ${place}: is woken, once for each answer`, async () => {
      await using box = realSandbox(client.name);
      const { person, session, agents } = await freshClone(box, client, place);
      await session.during(async () => {
        await session.open();
        await afterOpening?.(session);
        await session.prompt("Build the form");
        await loadTools(session);
        const first = await ask(session, "Save when?");
        const second = await ask(session, "Validate when?");
        await session.call("withdraw", { id: await ask(session, "Colour?") });
        await session.endTurn();
        const state = () => agents.list()[0]!.state;
        await until(() => state() === "idle", "the agent to be idle");

        assertStringIncludes(await wake(session, first, "B"), "Save when? -> B: On Enter");
        await seenBy(person, second);
        await person.ok(["reply", second, "A"]);
        await finish(session, person, first);
        if (!client.hearsDuringTurn) {
          await session.endTurn();
          assertStringIncludes(await session.shown(), "Validate when? -> A: On click");
        }
        await session.endTurn();
        await until(() => state() === "idle", "the agent to be idle again");

        await sleep(2500);
        const shown = session.model.turns.map(({ shown }) => shown).join("\n");
        assertEquals(shown.match(/\w+ when\? ->/g), ["Save when? ->", "Validate when? ->"]);
        const screen = await session.terminal.screen();
        assertNotMatch(screen, /error|failed|blocked/i);

        Deno.kill((await session.terminal.pid())!, "SIGKILL");
        await session.cleanUp();
        await until(() => state() === "gone", "the killed agent to be gone");
      });
    });
  }
}

export async function waitsInOneRequest(client: Client) {
  await using box = realSandbox(client.name);
  const { person, session } = await freshClone(box, client);
  await session.during(async () => {
    await session.startUnattended("Build the form");
    await loadTools(session);
    const id = await ask(session, "Save when?");
    const { model } = session;
    const before = model.turns.length;
    const end = Date.now() + WAIT_SECONDS * 1000;
    while (Date.now() < end) {
      if (model.waiting) await model.reply(client.callTool("show", { id, wait: true }));
      await sleep(200);
    }
    await seenBy(person, id);
    await person.ok(["reply", id, "B"]);
    assertStringIncludes(await session.shown(), "On Enter");
    const requests = model.turns.length - before;
    console.log(`${client.title}: ${requests} request(s) for a wait of ${WAIT_SECONDS} s`);
    assert(requests <= Math.ceil(WAIT_SECONDS / 500));
  });
}
