import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { generatedDraft } from "../../bench/records.ts";
import { askQuestions } from "../../lib/model/operations/asking.ts";
import { linkProblems } from "../../lib/model/format/check_links.ts";
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { finishItem, inboxItems, takeItem } from "../../lib/model/operations/inbox.ts";
import { archiveQuestion, newQuestion } from "../../lib/model/records/questions.ts";
import { submitReply } from "../../lib/model/operations/replying.ts";
import { addThought, newThought } from "../../lib/model/operations/thoughts.ts";
import { missingFrom } from "../../lib/plumbing/doctor/work_items.ts";
import { markWaiting } from "../../lib/model/operations/waiting.ts";
import { commandLine } from "../../lib/plumbing/reconcile/branch_layout.ts";
import { likelyDuplicates } from "../../lib/plumbing/reconcile/duplicates.ts";
import { adoptItems, handOver, takeIn } from "../../lib/plumbing/reconcile/homes.ts";
import { draft, TIME } from "../support/sandbox.ts";

const NOW = new Date(TIME);
const pick = (list, n) => list[n % (list.length || 1)];
const empty = (digit) => ({ ...NO_RECORDS, page: { title: digit, url: null, branchHash: digit.repeat(64) } });
const ask = (records, ...drafts) => {
  const questions = drafts.map((each) => newQuestion(records.page.branchHash, each, NOW));
  return askQuestions(records, { questions }, {}, TIME);
};
const reply = (records, item) =>
  submitReply(records, { item, answer: { choice: "A", note: "", time: TIME }, change: false, saw: [] }, {});
const think = (records, text) => addThought(records, newThought(records, text, TIME), {});
const recipient = { session: "s", isAlive: () => false, branchExists: () => false };
const take = (records, name) => takeItem(records, name, { recipient }, NOW).records;

/** A data branch: its commits, oldest first, are shared with the branches that merged it. */
class Branch {
  static #clock = 0;
  commits = [];

  constructor(readonly name, public records) {}

  commit(records, merged = []) {
    this.records = records;
    this.commits = [...new Set([...this.commits, ...merged]), { records, time: Branch.#clock++ }];
  }

  reconcile(source, { killed = false, giving = source.name === "main" ? "begun" : "unclaimed" } = {}) {
    const marked = handOver(source, this, giving);
    if (marked !== source.records) source.commit(marked);
    if (killed || source.commits.every((commit) => this.commits.includes(commit))) return;
    const base =
      source.commits.filter((commit) => this.commits.includes(commit)).sort((a, b) => b.time - a.time)[0];
    this.commit(takeIn(source, this, base?.records ?? NO_RECORDS).records, source.commits);
  }

  get offers() {
    return inboxItems(this.records, this.name).map(({ id }) => id);
  }
}

const branches = (...names) => names.map((name, index) => new Branch(name, empty(String(index))));

const STEPS = {
  ask: (branch, _, n) => branch.commit(ask(branch.records, draft(`${branch.name} ${n}`))),
  think: (branch, _, n) => branch.commit(think(branch.records, `Thought ${n}`)),
  reply(branch, _, n) {
    const question = pick(branch.records.questions, n);
    if (question) branch.commit(reply(branch.records, question.id));
  },
  take: (branch) => branch.commit(take(branch.records, branch.name)),
  done(branch, _, n) {
    const id = pick(branch.offers, n);
    if (id) branch.commit(finishItem(branch.records, id, TIME, branch.records.answers.get(id)));
  },
  reconcile: (branch, other) => branch.reconcile(other),
  retire: (branch, other) => branch.reconcile(other, { giving: "all" }),
  kill: (branch, other) => branch.reconcile(other, { killed: true }),
};

Deno.test("however three branches are reconciled, no item is offered twice, and in the end each is offered", () => {
  const step = fc.tuple(
    fc.constantFrom(...Object.keys(STEPS), "reconcile", "reply"),
    fc.nat(2),
    fc.nat(1),
    fc.nat(3),
  );
  const holds = (steps) => {
    const all = branches("main", "one", "two");
    const offers = () => all.flatMap((branch) => branch.offers).sort();
    for (const [name, at, skip, n] of steps) {
      STEPS[name](all[at], all[(at + 1 + skip) % 3], n);
      assertEquals(offers(), [...new Set(offers())]);
    }
    for (let round = 0; round < 2; round++) {
      for (const target of all) for (const source of all) if (source !== target) target.reconcile(source);
    }
    for (const { records } of all) {
      assertEquals([linkProblems(records), missingFrom(all[0].records, records).size], [[], 0]);
      assertEquals(offers(), inboxItems(records, undefined).map(({ id }) => id).sort());
    }
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 40, size: "max" }), holds), { seed: 7, numRuns: 300 });
});

Deno.test("a claimed item stays until it is released, and no claim, status or waiter is imported", () => {
  const [main, feature] = branches("main", "feature");
  const asked = ask(feature.records, draft("Claimed?"), draft("Awaited?"));
  const [claimed, awaited] = asked.questions.map(({ id }) => id);
  feature.commit(
    take(
      reply(markWaiting(asked, { session: "w", ids: [claimed, awaited], stopped: [] }, TIME), claimed),
      "feature",
    ),
  );
  main.reconcile(feature);
  const { claims, status, activity, page } = main.records;
  assertEquals([claims.size, status.size, page.title], [0, 0, "0"]);
  assertEquals([...activity.values()].map(({ home, waiting }) => [home, waiting]), [["feature", undefined], [
    "main",
    undefined,
  ]]);

  feature.commit({ ...feature.records, claims: new Map() });
  main.reconcile(feature);
  assertEquals([main.offers, feature.offers], [[claimed], []]);
});

Deno.test("a claim moves with its item, even when a retirement is cut short, and ends when the item is done", () => {
  const [main, feature] = branches("main", "feature");
  feature.commit(take(think(feature.records, "Idea"), "feature"));
  const [id] = feature.offers;
  const owners = () => inboxItems(main.records, "main").map(({ owner }) => owner);
  main.reconcile(feature);
  main.reconcile(feature, { giving: "all", killed: true });
  main.reconcile(feature);
  assertEquals([owners(), feature.offers], [["s"], []]);

  feature.commit(finishItem(feature.records, id, TIME));
  main.reconcile(feature);
  assertEquals([owners(), main.records.claims.size], [[], 0]);
});

Deno.test("the default branch keeps its items, except one that a branch forked from it has claimed", () => {
  const [main, feature] = branches("main", "feature");
  main.commit(think(think(main.records, "First"), "Second"));
  const [first, second] = main.offers;
  feature.commit(take(main.records, "feature"), main.commits);
  feature.reconcile(main);
  assertEquals([main.offers, feature.offers], [[second], [first]]);
});

Deno.test("an item whose home was deleted is adopted, unless it had been passed on", () => {
  const [main, one, two] = branches("main", "one", "two");
  one.commit(think(one.records, "Idea"));
  two.reconcile(one);
  main.reconcile(two);
  const offered = (others) => inboxItems(adoptItems(one, "two", others), "one").length;
  assertEquals([offered([main]), offered([])], [0, 1]);
});

Deno.test("of two duplicates the answered one is kept, and every pair can be archived in turn", () => {
  const database = (title) => ({ ...draft(title), body: "Orders need a database." });
  const other = {
    title: "Logo colour?",
    body: "For print.",
    options: [{ key: "A", text: "Red" }, { key: "B", text: "Teal" }],
  };
  const [main, feature] = branches("main", "feature");
  main.commit(ask(main.records, draft(), database("Which database do orders go in?")));
  const asked = ask(
    feature.records,
    draft(),
    database("Which database holds orders?"),
    database("Orders: which database?"),
    other,
  );
  feature.commit(reply(asked, asked.questions[0].id));
  main.reconcile(feature);

  const duplicates = likelyDuplicates(main.records, feature.records);

  assertEquals(
    duplicates.map(({ match, archive, keep }) => [match, archive.title, archive.state, keep.state]),
    [
      ["same", draft().title, "open", "answered"],
      ["similar", "Which database holds orders?", "open", "open"],
      ["similar", "Orders: which database?", "open", "open"],
    ],
  );
  const tidied = duplicates.reduce(
    (records, { archive, keep }) => archiveQuestion(records, archive.id, keep.id, NOW),
    main.records,
  );
  assertEquals(likelyDuplicates(tidied, feature.records), []);
});

Deno.test("a reworded question is found among thousands", () => {
  const generated = (digit, from) =>
    Array.from({ length: 1500 }, (_, n) => newQuestion(digit.repeat(64), generatedDraft(from + n), NOW));
  const ours = generated("0", 0);
  const theirs = generated("1", 1500);
  theirs.push(
    newQuestion("1".repeat(64), {
      ...ours[3],
      title: `Again: ${ours[3].title}`,
      body: `${ours[3].body} Why?`,
    }, NOW),
  );
  const found = likelyDuplicates({ ...NO_RECORDS, questions: [...ours, ...theirs] }, {
    ...NO_RECORDS,
    questions: theirs,
  });
  assert(found.some(({ archive, keep }) => archive.id === theirs.at(-1).id && keep.id === ours[3].id));
  assert(found.length < 15, `${found.length} pairs among unrelated questions`);
});

Deno.test("a branch's name stays one word in a line to paste", () => {
  assertEquals(commandLine("idd", "reconcile", "a;$(b)'c"), `idd reconcile 'a;$(b)'\\''c'`);
});
