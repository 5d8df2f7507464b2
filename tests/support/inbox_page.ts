// A viewer on a repository of its own, open in a browser.
import type { Browser, BrowserContextOptions } from "playwright-core";
import { openPage, pressButton } from "./pages.ts";
import { draft, type Sandbox } from "./sandbox.ts";
import { serve } from "./viewer.ts";

export async function openInbox(box: Sandbox, browser: Browser, options?: BrowserContextOptions) {
  const project = await box.repository();
  await project.ok(["setup", "--local"]);
  const viewer = await serve(project);
  const opened = await openPage(browser, viewer.url, options);
  const { page } = opened;
  const shows = (text: string | RegExp, within = "main") =>
    page.locator(within).getByText(text).first().waitFor();
  const ask = async (title: string, more = {}, ...flags: string[]): Promise<string> =>
    (await project.json(["ask", ...flags], { stdin: { ...draft(title), ...more } })).id;
  return {
    ...{ ...opened, project, viewer, shows, ask },
    note: page.getByRole("textbox", { name: "Note" }),
    press: (name: string) => pressButton(page, name),
    posts: () => opened.requests.filter((request) => request.startsWith("POST")).length,
    chosen: () =>
      page.locator("input:checked").evaluateAll((inputs) => inputs.map(({ value }) => value).join()),
    async visit(id: string, tab = page) {
      await tab.goto(`${viewer.origin}/?id=${id}`);
      await tab.locator(`#title-${id}`).waitFor();
    },
    async answerTo(id: string) {
      const { answer } = await project.json(["show", id]);
      return answer && { choice: answer.choice, note: answer.note };
    },
    /** Holds the next request to a route until the test says what becomes of it. */
    async hold(path: string) {
      const held = Promise.withResolvers();
      await page.route(`**/api/${path}`, held.resolve, { times: 1 });
      return { route: held.promise };
    },
  };
}
