// A person types and chooses at random while the page reloads, saves fail and the questions change under them.
// Every stored answer must be the option last chosen on purpose, with the text typed for it.
import { assert, assertEquals } from "@std/assert";
import { seededRandom } from "../../bench/random.ts";
import { launchBrowser } from "../support/browser.ts";
import { openInbox } from "../support/inbox_page.ts";
import { draft, sandbox } from "../support/sandbox.ts";

const SEED = Number(Deno.env.get("IDD_TEST_SEED") ?? 1);
const STEPS = Number(Deno.env.get("IDD_TEST_STEPS") ?? 150);
/** Between them they hold every option's key, digits, and the marks that other programs take for shortcuts. */
const PHRASES = ["can we ask legal first?", "b x a", "Keep it", "1 or 2", "j/k #e @r", "go on", "no, X"];
const KEYS = ["A", "B", "X"];

/** What the person believes that they have entered for one question, and what should be stored for it. */
class Expected {
  state = "open";
  choice = "";
  /** The note, or a text question's answer. */
  text = "";
  /** By choice, the notes that were written for it before another was chosen. */
  notes = {};
  answer = undefined;
  replacement = undefined;

  constructor(readonly id: string, readonly kind: string) {}

  choose(key: string) {
    const before = this.choice.split(",").filter(Boolean);
    const isToggle = this.kind === "many" && (key !== "X" || before.includes("X"));
    const after = isToggle ? ["A", "B"].filter((each) => before.includes(each) !== (each === key)) : [key];
    if (this.text !== "" && before.some((each) => !after.includes(each))) {
      (this.notes[this.choice] ??= []).push(this.text);
      this.text = "";
    }
    this.choice = after.join();
    this.text ||= this.notes[this.choice]?.pop() ?? "";
  }

  get entered() {
    const text = this.text.trim();
    return this.kind === "text" ? { choice: "", note: "", value: text } : { choice: this.choice, note: text };
  }
}

function comparable(answer) {
  if (answer === undefined) return undefined;
  const { choice, note, value } = answer;
  return { choice, note: note.trim(), ...value !== undefined && { value } };
}

Deno.test(`a random session stores only what the person meant (seed ${SEED})`, async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { page, project, viewer, problems, visit } = await openInbox(box, browser);
  const random = seededRandom(SEED);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const questions = new Map<string, Expected>();
  const open = () => [...questions.values()].filter(({ state }) => state === "open");
  const article = ({ id }) => page.locator(`article:has(#title-${id})`);
  const log = [];
  let current: Expected;
  let time = Date.now();

  async function ask(kinds: string[], ...flags: string[]) {
    const stdin = kinds.map((kind, index) => {
      const title = `Question ${questions.size + index}?`;
      return kind === "text" ? { title, kind } : { ...draft(title), kind };
    });
    const asked = await project.json(["ask", ...flags], { stdin: stdin.length === 1 ? stdin[0] : stdin });
    const added = [asked].flat().map(({ id }, index) => new Expected(id, kinds[index]));
    for (const question of added) questions.set(question.id, question);
    return added;
  }
  const askSome = () =>
    ask(Array.from({ length: pick([1, 3, 3]) }, () => pick(["one", "one", "many", "text"])));

  async function onScreen() {
    const ids = await page.locator("article .title").evaluateAll((all) => all.map(({ id }) => id.slice(6)));
    return ids.map((id) => questions.get(id));
  }
  const isOnScreen = (question) => article(question).and(page.locator(".current")).waitFor();
  /** Mostly a question that the person can see, since that is where an event can do harm. */
  async function victim() {
    const visible = (await onScreen()).filter(({ state }) => state === "open");
    return pick(random() < 0.8 && visible.length > 0 ? visible : open());
  }
  /** Events arrive while the person types. Only Submit waits for the page to have heard of them. */
  async function catchUp() {
    for (const question of await onScreen()) {
      if (question.state === "open") continue;
      await article(question).locator(".callout, .settled").first().waitFor();
    }
  }
  async function goElsewhere() {
    current = pick(open());
    await page.locator(`.row[href*="${current.id}"]`).click();
    await isOnScreen(current);
  }

  async function submit(outcome: "saved" | "failed" | "reply lost") {
    await catchUp();
    const sent = (await onScreen()).filter(({ state, choice, text }) => state === "open" && (choice || text));
    if (sent.length === 0 || sent.some(({ choice, text }) => choice === "X" && text === "")) return false;
    if (outcome !== "saved") {
      await page.route("**/api/replies*", async (route) => {
        if (outcome === "reply lost") await viewer.call("replies", route.request().postDataJSON());
        await route.abort();
      }, { times: 1 });
    }
    // The page ignores a Submit that follows another at once.
    await page.clock.setFixedTime(time += 10_000);
    const request = page.waitForRequest("**/api/replies*");
    await page.keyboard.press("Control+Enter");
    await (await request).response();
    await page.getByRole("button", { name: "Saving…" }).waitFor({ state: "detached" });
    if (outcome === "failed") return;
    for (const question of sent) Object.assign(question, { state: "answered", answer: question.entered });
    if (outcome === "reply lost") await article(sent[0]).getByText("Your answer is on record").waitFor();
    if (open().length < 3) await askSome();
    await goElsewhere();
  }

  async function type(lead = "") {
    const text = `${current.text === "" ? "" : lead}${pick(PHRASES)} ${log.length}.`;
    await page.keyboard.type(text);
    current.text += text;
  }

  /** An action gives false where it does not apply. */
  const actions = {
    type: () => type(),
    async click() {
      if (current.kind === "text") return false;
      const key = pick(KEYS);
      await article(current).locator(`input[value=${key}]`).click();
      current.choose(key);
    },
    async arrow() {
      if (current.kind !== "one" || current.choice === "") return false;
      // A note that was written before any choice travels with the arrows. This one is written for the choice.
      await type();
      await article(current).locator(":checked").focus();
      await page.keyboard.press("ArrowDown");
      current.choose(KEYS[(KEYS.indexOf(current.choice) + 1) % KEYS.length]);
    },
    async clickOutside() {
      await page.locator("h1").click();
      await type(" ");
    },
    async reload() {
      // With nothing entered, a question that is no longer open comes back without its form.
      if (current.state !== "open" && current.text === "") return false;
      await page.reload();
      await isOnScreen(current);
      await type(" ");
    },
    goElsewhere,
    submit: () => submit("saved"),
    failToSave: () => submit("failed"),
    loseReply: () => submit("reply lost"),
    askSome,
    async reword() {
      const question = await victim();
      [question.replacement] = await ask([question.kind], "--replaces", question.id);
      question.state = "superseded";
    },
    async followRewording() {
      const { replacement, text } = current;
      if (replacement?.state !== "open" || replacement.text !== "" || replacement.choice !== "") return false;
      await article(current).getByRole("button", { name: "the new question" }).click();
      current = replacement;
      current.text = text;
      await isOnScreen(current);
    },
    async withdraw() {
      const question = await victim();
      await viewer.call("withdraw", { id: question.id });
      question.state = "withdrawn";
    },
    async answerAsSomeoneElse() {
      const question = await victim();
      const answer = question.kind === "text"
        ? { choice: "", note: "", value: "Theirs" }
        : { choice: "B", note: "Theirs" };
      await viewer.call("reply", { id: question.id, ...answer });
      Object.assign(question, { state: "answered", answer });
    },
  };
  const often = ["type", "type", "click", "click", "click", "arrow", "submit", "submit", "followRewording"];
  const names = [...Object.keys(actions), ...often];

  [current] = await ask(["one", "text", "one"]);
  await visit(current.id);
  const done = new Set();
  while (log.length < STEPS) {
    if (open().length < 3) await askSome();
    const name = pick(names);
    log.push(`${name} on ${current.id.slice(0, 8)}`);
    const result = await actions[name]().catch((cause) => {
      throw new Error(`Failed after: ${log.slice(-12).join(", ")}`, { cause });
    });
    if (result === false) log.pop();
    else done.add(name);
  }

  for (const { id, state, answer } of questions.values()) {
    const { question } = await viewer.call(`item?id=${id}`);
    const ownAnswer = question.state === "superseded" ? question.formerAnswer : question.answer;
    assertEquals({ id, state: question.state, answer: comparable(ownAnswer) }, { id, state, answer });
  }
  assert(done.has("submit"), "the session submitted something");
  if (SEED === 1) assertEquals(Object.keys(actions).filter((name) => !done.has(name)), []);
  assertEquals(problems, []);
});
