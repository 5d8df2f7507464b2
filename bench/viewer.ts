// The viewer as a person meets it: in Chromium, on a clone with a local remote.
import type { Browser, Page } from "playwright-core";
import { textOf } from "../lib/storage/git/run.ts";
import { host } from "../lib/host/mod.ts";
import { delay } from "../lib/host/signals.ts";
import { readEvents } from "../lib/sync/event_stream.ts";
import type { ActionResult, ListResponse } from "../lib/server/protocol.ts";
import { launchBrowser } from "../tests/support/browser.ts";

import { ENVIRONMENT, execute, inScratchFolder, percentile, type Row } from "./measure.ts";
import { generatedDraft, SEARCH_WORDS } from "./records.ts";
import { Site } from "./site.ts";

const ROUNDS = 20;
const REQUESTS = 5;
const STREAMS = 200;
const PEOPLE = 20;

interface Served {
  site: Site;
  url: URL;
  startedAt: number;
  /** Runs idd beside the viewer, and gives its output. */
  run(...args: string[]): Promise<string>;
}

function withViewer(
  idd: readonly string[],
  size: number,
  measure: (served: Served) => Promise<Row[]>,
): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const site = new Site(folder, idd, size);
    const stop = new AbortController();
    const env = { ...Object.fromEntries(host.envNames().map((name) => [name, undefined])), ...ENVIRONMENT };
    const start = (args: string[], onOutput?: (piece: Uint8Array) => void) =>
      host.run(idd[0]!, [...idd.slice(1), ...args], { cwd: site.cwd, env, signal: stop.signal, onOutput });
    const printed = Promise.withResolvers<Uint8Array>();
    const startedAt = Date.now();
    const viewer = start(["serve", "--port", "0", "--json"], printed.resolve).catch(printed.reject);
    try {
      const url = new URL(JSON.parse(textOf(await printed.promise)).url);
      return await measure({
        site,
        url,
        startedAt,
        run: async (...args) => textOf((await start(args)).stdout),
      });
    } finally {
      stop.abort();
      await viewer;
    }
  });
}

/** When the frame that holds the text is due. */
function shownAt(page: Page, selector: string, text: string): Promise<number> {
  return page.evaluate(([selector, text]) =>
    new Promise<number>((resolve) => {
      const look = () => {
        if (![...document.querySelectorAll(selector!)].some((element) => element.textContent === text)) {
          return;
        }
        observer.disconnect();
        requestAnimationFrame(() => resolve(Date.now()));
      };
      const observer = new MutationObserver(look);
      observer.observe(document.body, { childList: true, subtree: true, characterData: true });
      look();
    }), [selector, text]);
}

async function loop(browser: Browser, { site, url, run }: Served, size: number): Promise<Row[]> {
  const page = await browser.newPage();
  await page.goto(url.href);
  const fromStart: number[] = [];
  const fromRecord: number[] = [];
  const woke: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const { title } = generatedDraft(size + round);
    const shown = shownAt(page, ".row-title", title);
    const startedAt = Date.now();
    const waiter = run("ask", "--wait", "--json", "--file", site.nextDraft());
    await shown;
    await page.locator(".row", { hasText: title }).getByText("Agent waiting").click();
    await shownAt(page, ".title", title);
    await page.getByRole("radio").first().check();
    // A person takes longer to decide than the waiter takes to publish its mark.
    await delay(500);
    const [clickedAt, wokeAt] = await Promise.all([
      page.getByRole("button", { name: "Submit" }).evaluate((
        button: HTMLElement,
      ) => (button.click(), Date.now())),
      waiter.then(() => Date.now()),
    ]);
    const { createdAt, answer } = JSON.parse(await waiter);
    if (answer?.choice !== "A") throw new Error(`The waiter did not get its answer: ${await waiter}`);
    fromStart.push(await shown - startedAt);
    fromRecord.push(await shown - Date.parse(createdAt));
    woke.push(wokeAt - clickedAt);
    await page.locator(".title", { hasText: title }).waitFor({ state: "detached" });
  }
  await page.close();
  const p95 = (name: string, times: number[]) => ({
    name: `${name}, p95, ${size} questions`,
    value: percentile(times, 0.95),
    unit: "ms",
  });
  return [
    p95("Question recorded to on screen", fromRecord),
    p95("`ask` started to on screen", fromStart),
    p95("Submit to the waiter's exit", woke),
  ];
}

/** Opened as soon as the viewer prints its link, so nothing is warm. */
async function largeInbox(browser: Browser, { url }: Served): Promise<Row[]> {
  const page = await browser.newPage();
  await page.goto(url.href);
  const usable = await page.waitForFunction(() =>
    document.querySelector("input[type=radio]") && performance.now()
  );
  const rows = [{
    name: "First question answerable, 10,000 questions",
    value: await usable.jsonValue() as number,
    unit: "ms",
  }];
  const size = await page.evaluate(() =>
    (performance.getEntriesByType("navigation")[0] as PerformanceResourceTiming).encodedBodySize
  );
  rows.push({ name: "The page, gzipped", value: size / 1000, unit: "kB" });
  for (const [name, selector] of [["a note", "textarea"], ["a search", "input[type=search]"]] as const) {
    const times = await page.evaluateHandle(() => {
      const times: number[] = [];
      addEventListener(
        "keydown",
        ({ timeStamp }) =>
          requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp))),
      );
      return times;
    });
    await page.locator(selector).pressSequentially(generatedDraft(1).title.slice(0, 50), { delay: 130 });
    rows.push({
      name: `Key to paint in ${name}, p95, 10,000 questions`,
      value: percentile(await times.jsonValue(), 0.95),
      unit: "ms",
    });
  }
  await page.close();
  return rows;
}

/** The period takes in every generated question. The time includes loading the Overview's script. */
async function overview(browser: Browser, { url }: Served): Promise<Row[]> {
  const times: number[] = [];
  for (let run = 0; run < REQUESTS; run++) {
    const page = await browser.newPage();
    await page.goto(url.href);
    await page.goto(`${url.origin}/?since=2023-01-01`);
    await page.locator("input[type=radio]").first().waitFor();
    const shown = shownAt(page, ".stats h3", "By week");
    const clickedAt = await page.locator("[data-view=stats]").evaluate((link: HTMLElement) => {
      const now = Date.now();
      link.click();
      return now;
    });
    times.push(await shown - clickedAt);
    await page.close();
  }
  return [{ name: "The Overview, click to on screen", value: percentile(times, 0.5), unit: "ms" }];
}

export async function overviewRows(idd: readonly string[]): Promise<Row[]> {
  await using browser = await launchBrowser();
  return await withViewer(idd, 10_000, (served) => overview(browser, served));
}

function headersFor(url: URL): Record<string, string> {
  return { authorization: `Bearer ${url.searchParams.get("token")}`, "content-type": "application/json" };
}

async function call<Result>(url: URL, path: string, body?: object): Promise<Result> {
  const sending = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`${url.origin}/api/${path}`, { headers: headersFor(url), ...sending });
  if (!response.ok) throw new Error(`The viewer refused ${path}: ${await response.text()}`);
  return await response.json();
}

async function crowd({ site, url }: Served): Promise<Row[]> {
  const headers = headersFor(url);
  const stop = new AbortController();
  const heardAt = new Array<number>(STREAMS).fill(0);
  await Promise.all(heardAt.map(async (_, index) => {
    const { body } = await fetch(`${url.origin}/events`, { headers, signal: stop.signal });
    (async () => {
      for await (const { type } of readEvents(body!)) if (type === "invalidate") heardAt[index] = Date.now();
    })().catch(() => {});
  }));
  // Half answer a question each, and half the same one.
  const disputed = site.nextOpen();
  const startedAt = Date.now();
  const notes = await Promise.all(Array.from({ length: PEOPLE }, async (_, person) => {
    const reply = {
      id: person % 2 === 0 ? disputed : site.nextOpen(),
      choice: "B",
      note: `Person ${person}.`,
    };
    await call(url, "reply", reply);
    return reply.note;
  }));
  const took = Date.now() - startedAt;
  await delay(1000);
  stop.abort();
  const stored = execute(
    ["git", "show", "idd-main:idd/answers.json", "idd-main:idd/conflicts.json"],
    site.remote,
  );
  const lastAnswerAt = Math.max(
    ...[...stored.matchAll(/"note": "Person.*\s+"time": "(.+)"/g)].map(([, time]) => Date.parse(time!)),
  );
  return [
    { name: `${PEOPLE} answers at once, ${STREAMS} streams open`, value: took, unit: "ms" },
    {
      name: "Of those, answers missing from the remote",
      value: notes.filter((note) => !stored.includes(note)).length,
      unit: "answers",
    },
    {
      name: "Streams that missed the last one",
      value: heardAt.filter((time) => time < lastAnswerAt).length,
      unit: "streams",
    },
  ];
}

export async function viewerRows(idd: readonly string[]): Promise<Row[]> {
  await using browser = await launchBrowser();
  return [
    ...await withViewer(
      idd,
      100,
      async (served) => [...await loop(browser, served, 100), ...await crowd(served)],
    ),
    ...await withViewer(idd, 10_000, (served) => largeInbox(browser, served)),
  ];
}

/** The same few steps at any size, to show how their cost grows. */
export async function viewerAtSize(idd: readonly string[], size: number): Promise<Row[]> {
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  return await withViewer(idd, size, async ({ site, url, startedAt }) => {
    await page.goto(url.href);
    const usable = await page.waitForFunction(() =>
      document.querySelector("input[type=radio]") && Date.now()
    );
    const value = await usable.jsonValue() as number - startedAt;
    const rows = [{ name: "`serve` started to first question answerable", value, unit: "ms" }];
    await page.close();

    const time = async (name: string, runs: number, succeeds: () => Promise<boolean>) => {
      const times: number[] = [];
      for (let run = 0; run < runs; run++) {
        const start = performance.now();
        if (!await succeeds()) throw new Error(`Wrong result: ${name}`);
        times.push(performance.now() - start);
      }
      rows.push({ name, value: percentile(times, 0.5), unit: "ms" });
    };
    let { open } = await call<ListResponse>(url, "inbox");
    const lists = async () => (await call<ListResponse>(url, "inbox")).open === open;
    const finds = async () =>
      (await call<ListResponse>(url, `inbox?search=${SEARCH_WORDS.join("+")}`)).total > 0;
    await time("The inbox", REQUESTS, lists);
    await time("The first search", 1, finds);
    await time("A later search", REQUESTS, finds);
    await time("A reply, published, and the inbox after it", REQUESTS, async () => {
      const done = await call<ActionResult>(url, "reply", { id: site.nextOpen(), choice: "B", note: "" });
      open--;
      return done.unpublishedBecause === undefined && await lists();
    });
    return rows;
  });
}
