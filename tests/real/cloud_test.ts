// Each client in a checkout with no remote and no idd, set up only with what `idd team token --client` prints.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { until } from "../support/sandbox.ts";
import { accept, serveTeam } from "../support/team.ts";
import { startCaddy } from "./support/caddy.ts";
import { claude, type Client, codex, copilot, gemini, opencode } from "./support/clients.ts";
import { cuttableLink } from "./support/link.ts";
import { loadTools, question, WAIT_SECONDS } from "./support/scenarios.ts";
import { freePort } from "./support/servers.ts";
import { realSandbox, Session } from "./support/session.ts";
import { sleep } from "./support/terminal.ts";

interface Case {
  client: Client;
  /** What the client needs, besides the printed steps, to call the tools with nobody there to agree. */
  flags?: string[];
  throughCaddy?: boolean;
}

const CASES: Case[] = [
  { client: claude, flags: ["--allowedTools", "mcp__idd"], throughCaddy: true },
  { client: codex },
  { client: gemini },
  { client: opencode },
  { client: copilot },
];

const NOTE = "And say so";
const MAX_CALLS = 40;
const START_APART_MS = 12_000;

async function askWaitAndFinish({ client, flags = [], throughCaddy }: Case) {
  await using box = realSandbox(client.name);
  const port = freePort();
  using link = cuttableLink(port);
  let base = `http://127.0.0.1:${link.port}/`;
  if (throughCaddy) {
    const publicPort = freePort();
    await startCaddy(box, publicPort, `reverse_proxy 127.0.0.1:${link.port}`);
    base = `https://127.0.0.1:${publicPort}/`;
  }
  await box.git("init", "--quiet", "--bare", "shop.git");
  await box.ok(["team", "add", "shop.git"]);
  const serve = () => serveTeam(box, ["--port", String(port), "--public-url", base]);
  let server = await serve();
  const direct = `http://127.0.0.1:${port}/`;
  const ada = await accept((await server.invite("Ada")).replace(base, direct), direct);

  const { setup } = await box.json(["team", "token", "cloud", "--repo", "shop", "--client", client.name]);
  const [, file, configuration, token] = /^1\. Add this to (\S+):\n\n(.*)\n\n2\. .*IDD_TOKEN=(\w+)/s.exec(
    setup,
  )!;
  const checkout = box.folder("sandbox");
  await checkout.git("init", "--quiet");
  checkout.write(file, configuration);
  const unattended = (prompt: string) => [...client.unattended(prompt), ...flags];
  const session = new Session({ ...client, unattended }, checkout, [checkout]);
  session.env.IDD_TOKEN = token;
  if (throughCaddy) {
    session.env.NODE_EXTRA_CA_CERTS = `${box.path}/caddy/storage/pki/authorities/local/root.crt`;
  }

  await session.during(async () => {
    await session.startUnattended("Build the form");
    await loadTools(session);
    const asking = { ...question("Save when?"), branch: "form" };
    const asked = await session.call("ask", asking);
    assertStringIncludes(asked, "Still open");
    const id = /\b[0-9a-f]{64}\b/.exec(asked)![0];
    const item = () => ada.call(`item?id=${id}`);
    const untilWaiting = (what: string) =>
      until(async () => (await item()).waiting?.length === 1, what, 90_000);

    // The model does as the instructions say, and makes the same call again whenever one breaks off.
    const waitForAnswer = async () => {
      for (let calls = 0; calls < MAX_CALLS; calls++) {
        await session.model.reply(client.callTool("ask", { ...asking, wait: true }));
        const shown = await session.shown((WAIT_SECONDS + 300) * 1000);
        if (shown.includes(NOTE)) return;
        await sleep(1000);
      }
      throw new Error("The answer never came");
    };
    const disturbAndAnswer = async () => {
      await untilWaiting("the wait");
      server.stop();
      await server.running.result;
      server = await serve();
      await untilWaiting("the wait after the restart");
      link.cut();
      await until(async () => !(await item()).waiting?.length, "the cut to be noticed");
      await untilWaiting("the wait after the cut");
      const turnsBefore = session.model.turns.length;
      await sleep(WAIT_SECONDS * 1000);
      const turns = session.model.turns.length - turnsBefore;
      assert(turns <= WAIT_SECONDS / 280, `waiting took ${turns} requests to the model`);
      await ada.call("reply", { id, choice: "B", note: NOTE });
    };
    await Promise.all([waitForAnswer(), disturbAndAnswer()]);

    await session.call("inbox", { take: true, id });
    await session.call("done", { id });
    const { askedBy, handledAt } = (await item()).question;
    assert(handledAt, "the answer was not marked as handled");
    assertEquals({ tool: askedBy.tool, user: askedBy.user, branch: askedBy.branch }, {
      tool: client.title,
      user: "cloud",
      branch: "form",
    });
    const stored = await box.at("shop.git").git(
      "grep",
      "Save when",
      "idd-main",
      "--",
      "idd/questions.json",
    );
    assertEquals(stored.match(/Save when/g)?.length, 1, "the question was asked twice");
    await session.endTurn();
  });
}

// Most of the time is spent waiting, so the clients run side by side. They start apart, as starting is the busy part.
Deno.test("over /mcp, each client asks, waits through a restart and a cut, and finishes", async (t) => {
  await Promise.all(CASES.map(async (each, position) => {
    await sleep(position * START_APART_MS);
    await t.step({
      name: each.throughCaddy ? `${each.client.title}, through Caddy` : each.client.title,
      fn: () => askWaitAndFinish(each),
      sanitizeOps: false,
      sanitizeResources: false,
      sanitizeExit: false,
    });
  }));
});
