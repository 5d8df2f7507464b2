// Real Firefox subscribes at a local push service, and is told of a question while the page is closed.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { pushService } from "../support/push_service.ts";
import { draft, sandbox, until } from "../support/sandbox.ts";
import { serveTeam } from "../support/team.ts";
import { serve } from "../support/viewer.ts";
import { startBrowser } from "./support/webdriver.ts";

Deno.test("Web Push reaches Firefox", async (t) => {
  await using box = sandbox();
  await using service = pushService();
  box.env.IDD_POLL_SECONDS = "0.5";
  const { remote, ada } = await box.team("ada");
  await using browser = await startBrowser(box, "Firefox", {
    "dom.push.connection.enabled": true,
    "dom.push.serverURL": service.origin.replace("http", "ws"),
    "dom.push.testing.allowInsecureServerURL": true,
    "permissions.default.desktop-notification": 1,
    "network.manage-offline-status": false,
    "alerts.useSystemBackend": false,
  });
  const flags = ["--port", "0", "--notice-host", service.origin];
  const statuses = async (count: number) => (await service.next(count)).map(({ status }) => status);

  async function turnOn() {
    await browser.click("button", "Notifications");
    await browser.click("label", "even when the page is closed");
    await browser.find("button", "Send a test to this device");
  }

  /** Asks two questions while no page of the viewer is open, and returns the notifications that Firefox then shows. */
  async function askWhileClosed(origin: string, titles: string[]) {
    await browser.goto("about:blank");
    await ada.ok(["ask"], { stdin: titles.map((title) => draft(title)) });
    assertEquals(await statuses(1), [201]);
    // This page runs none of the viewer's code.
    await browser.goto(`${origin}/healthz`);
    const list = async () => {
      const shown = await (await navigator.serviceWorker.getRegistration()).getNotifications();
      return shown.length > 0 && shown.map(({ title, body, data }) => ({ title, body, link: data }));
    };
    return await until(() => browser.evaluate(list), "the notification");
  }

  await t.step("from idd serve, until its token is rotated", async () => {
    await ada.ok(["ask"], { stdin: draft("Before subscribing?") });
    const viewer = await serve(ada, flags);
    await browser.goto(viewer.url);
    await until(service.hasGreeted, "Firefox to connect to the push service");
    await turnOn();
    const [shown, ...others] = await askWhileClosed(viewer.origin, ["Déjà vu?", "Again?"]);
    assertEquals({ body: shown.body, others }, { body: "Déjà vu?\nAgain?", others: [] });
    assertStringIncludes(shown.title, "2 questions");
    await browser.goto(shown.link);
    await browser.find("main h2", "Déjà vu?");

    const [id] = service.subscriptions.keys();
    const endpoint = `${service.origin}/${id}`;
    assertEquals((await viewer.call("push/status", { endpoint })).isOn, true);
    await viewer.stop();
    const rotated = await serve(ada, [...flags, "--rotate-token"]);
    assertEquals((await rotated.call("push/status", { endpoint })).isOn, false);
    await rotated.stop();
  });

  await t.step("from a team server, whose signature the service checks", async () => {
    await box.ok(["team", "add", remote.path, "--name", "acme/shop"]);
    const server = await serveTeam(box, flags);
    await browser.goto(await server.invite("Ann"));
    await browser.click("button");
    await turnOn();
    const [shown] = await askWhileClosed(new URL(server.url).origin, ["For the team?"]);
    assertEquals({ title: shown.title, body: shown.body }, {
      title: "acme/shop: a question",
      body: "For the team?",
    });
    await browser.goto(shown.link);
    await browser.find("main h2", "For the team?");

    const [viewersId, teamsId] = service.subscriptions.keys();
    service.subscriptions.set(teamsId, service.subscriptions.get(viewersId));
    await browser.click("button", "Notifications");
    await browser.click("button", "Send a test to this device");
    await browser.find("[role=alert]", "status 401");
  });
});
