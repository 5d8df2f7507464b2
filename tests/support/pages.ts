// What the browser tests share.
import { assertEquals } from "@std/assert";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export const HOSTILE = `</script><img src=x onerror="alert(1)"> <!-- "q" 'q' \\n &amp; $& 設定 한글 👩‍👩‍👧`;

/** A page in a browser profile of its own. `problems` collects its errors and what its policy blocked. */
export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const problems: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (line) => /Content Security Policy/i.test(line.text()) && problems.push(line.text()));
  page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  await page.goto(url);
  return { page, problems, requests };
}

/** "Submit" stands for that button whatever it goes on to say. Any other name is exact. */
export function pressButton(page: Page, name: string) {
  return page.getByRole("button", { name: name === "Submit" ? /^Submit/ : name, exact: true }).click();
}

export async function assertAccessible(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assertEquals(serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`), []);
}

/** Nothing that is meant to scroll down scrolls sideways. */
export async function assertFitsWidth(page: Page) {
  const wide = await page.evaluate(() =>
    [...document.querySelectorAll("html, main, article, .rows, .reading")]
      .filter((element) => element.scrollWidth > Math.min(element.clientWidth, screen.width))
      .map((element) => element.className || element.tagName)
  );
  assertEquals(wide, []);
}

/** Allows notifications, and collects their texts. */
export async function catchNotifications(page: Page) {
  await page.evaluate(() => {
    globalThis.notified = [];
    globalThis.Notification = class {
      static permission = "granted";
      static requestPermission = () => "granted";
      constructor(_, { body }) {
        notified.push(body);
      }
    };
  });
}

/** Has the open page show notifications itself. */
export async function notifyInPage(page: Page) {
  await pressButton(page, "Notifications");
  await page.getByRole("checkbox", { name: "In this browser" }).click();
  await page.getByRole("checkbox", { name: "In this browser", checked: true }).waitFor();
  await pressButton(page, "Close");
}

/** The texts that have been caught, once there is one. */
export async function notifications(page: Page) {
  return (await page.waitForFunction(() => notified.length > 0 && notified)).jsonValue();
}
