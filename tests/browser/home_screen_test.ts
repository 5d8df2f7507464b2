import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { openInbox } from "../support/inbox_page.ts";
import { notifyInPage, PHONE } from "../support/pages.ts";
import { sandbox, until } from "../support/sandbox.ts";

Deno.test("the viewer as an app on a phone", async (t) => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const options = { ...PHONE, permissions: ["notifications"] };
  const { page, viewer, problems, ask, shows } = await openInbox(box, browser, options);

  await t.step(
    "Chromium finds nothing against installing it, but the private profile of a test",
    async () => {
      const devTools = await page.context().newCDPSession(page);
      const { errors, manifest } = await devTools.send("Page.getAppManifest");
      assertEquals([errors, manifest.startUrl], [[], `${viewer.origin}/`]);
      const { installabilityErrors } = await devTools.send("Page.getInstallabilityErrors");
      assertEquals(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
      const widths = await page.evaluate((icons) =>
        Promise.all(icons.map(async ({ url }) => {
          const image = Object.assign(new Image(), { src: url });
          await image.decode();
          return `${image.width}x${image.height}`;
        })), manifest.icons);
      assertEquals(widths, manifest.icons.map(({ sizes }) => sizes));
    },
  );

  await t.step(
    "where only a service worker may notify, as on Android, one does, and a tap opens the question",
    async () => {
      await page.evaluate(() => {
        const { prototype } = ServiceWorkerRegistration;
        const { showNotification } = prototype;
        prototype.showNotification = async function (...args) {
          await showNotification.apply(this, args);
          globalThis.wasShown = true;
        };
        globalThis.Notification = new Proxy(Notification, {
          construct() {
            throw new TypeError("Illegal constructor");
          },
        });
      });
      await notifyInPage(page);
      await shows("This browser will tell you", "body");
      await ask("On the train?");
      // A listing that overlaps the showing can make Chromium forget the notification.
      await until(() => page.evaluate(() => globalThis.wasShown), "the notification to be shown");
      const worker = await until(() => page.context().serviceWorkers()[0], "the service worker");
      const body = () => worker.evaluate(async () => (await registration.getNotifications())[0]?.body);
      assertEquals(await until(body, "the notification"), "On the train?");
      await worker.evaluate(async () => {
        const [notification] = await registration.getNotifications();
        // Only the browser's own events may be kept waiting.
        const tap = Object.assign(new NotificationEvent("notificationclick", { notification }), {
          waitUntil() {},
        });
        dispatchEvent(tap);
      });
      await page.getByRole("heading", { name: "On the train?" }).waitFor();
      assertEquals(problems, []);
    },
  );
});
