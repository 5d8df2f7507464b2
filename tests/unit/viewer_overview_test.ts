import { assertEquals } from "@std/assert";
import { updateActivity } from "../../lib/model/records/activity.ts";
import { askQuestions } from "../../lib/model/operations/asking.ts";
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { finishItem } from "../../lib/model/operations/inbox.ts";
import { newQuestion } from "../../lib/model/records/questions.ts";
import { submitReply } from "../../lib/model/operations/replying.ts";
import { claimItem } from "../../lib/model/operations/sessions.ts";
import { listOf } from "../../lib/server/views/item_list.ts";
import { Overview } from "../../lib/server/views/overview.ts";
import { View } from "../../lib/storage/view.ts";
import { holdInPlace } from "../../web/viewer/list/steady_rows.ts";
import { BRANCH_HASH, draft, TIME } from "../support/sandbox.ts";

const EMPTY = { ...NO_RECORDS, page: { title: "Shop", url: null, branchHash: BRANCH_HASH } };
const NOBODY = { waiting: new Map() };

function asked(records, titles, minute, askedBy = {}) {
  const time = `2027-01-01T00:0${minute}:00.000Z`;
  const questions = titles.map((title) => newQuestion(BRANCH_HASH, draft(title), new Date(time)));
  return askQuestions(records, { questions }, askedBy, time);
}

function overview(sources, listings = []) {
  const usual = {
    clone: "here",
    name: "idd-main",
    presence: NOBODY,
    sealed: { items: [], cited: NO_RECORDS },
  };
  const full = sources.map((source) => ({ ...usual, view: new View(source.records), ...source }));
  return new Overview(full, { describers: new Map(), listings });
}

const inbox = (overview, query) =>
  listOf([overview], [overview], { view: "open", filter: {}, limit: 50, ...query });
const titles = async (overview, query) => (await inbox(overview, query)).rows.map(({ title }) => title);

Deno.test("what blocks an agent comes first, then the newest; a batch keeps its order; the limit holds", async () => {
  const records = asked(asked(asked(EMPTY, ["Blocking"], 1), ["Old"], 2), ["One", "Two"], 3);
  const all = overview([{
    records,
    presence: { waiting: new Map([[records.questions[0].id, ["s"]]]), sessions: [] },
  }]);
  assertEquals(await titles(all), ["Blocking", "One", "Two", "Old"]);
  const { rows, total, open } = await inbox(all, { view: "open", limit: 1 });
  assertEquals([rows.length, total, open], [1, 4, 4]);
});

Deno.test("what one agent asks in one breath is listed in the order of its page, and is still news", async () => {
  const records = ["First", "Second"].reduce((records, title, second) => {
    const time = `2027-01-01T00:02:0${second}.000Z`;
    const questions = [newQuestion(BRANCH_HASH, draft(title), new Date(time))];
    return askQuestions(records, { questions }, { session: "bot" }, time);
  }, asked(EMPTY, ["Old"], 1));
  const all = overview([{ records }]);
  assertEquals(await titles(all), ["First", "Second", "Old"]);
  assertEquals(all.newest("open", 1)[0].title, "Second");
});

Deno.test("filters go by code branch and by user", async () => {
  const main = asked(asked(EMPTY, ["Plain"], 1), ["Topic"], 2, { branch: "topic", user: "Ada" });
  const all = overview([{ records: main }, { name: "idd-fix", records: asked(EMPTY, ["Fix"], 3) }]);
  const filters = [{ branch: "main" }, { branch: "topic" }, { branch: "fix" }, { branch: "idd-main" }, {
    user: "Ada",
  }];
  assertEquals(await Promise.all(filters.map((filter) => titles(all, { filter }))), [["Plain"], ["Topic"], [
    "Fix",
  ], [
    "Topic",
    "Plain",
  ], ["Topic"]]);
});

Deno.test("a reconciled question is listed once, and answered where it went", async () => {
  const before = asked(EMPTY, ["Moved"], 1);
  const { id } = before.questions[0];
  const moved = updateActivity(before, id, { home: "idd-main" });
  const all = overview([{ name: "idd-fix", records: moved }, { records: moved }]);
  assertEquals([await titles(all), all.sourceFor({ id }).name], [["Moved"], "idd-main"]);
});

Deno.test("an answer shows how far the agents are with it, and whether it is published", async () => {
  const open = asked(EMPTY, ["Q"], 1);
  const { id } = open.questions[0];
  const now = new Date();
  const answer = { choice: "A", note: "", time: TIME };
  const pending = submitReply(open, { item: id, answer, change: false, saw: [] }, {});
  const claimed = claimItem(pending, { kind: "answer", itemId: id, sessionId: "s1" }, now);
  const item = (source, wanted = id) => overview([source]).item(wanted);
  const stages = [pending, claimed, finishItem(claimed, id, TIME, answer)].map((records) =>
    item({ records })
  );
  assertEquals((await Promise.all(stages)).map(({ pickup }) => pickup.session ?? pickup.stage), [
    "pending",
    "s1",
    "handled",
  ]);
  const agents = [{ session: "s1", name: "s1", state: "working", lastSeen: TIME }];
  assertEquals((await item({ records: claimed, agents }, "session/s1")).claims, [{ id, title: "Q" }]);
  assertEquals((await item({ records: pending, published: open })).unpublished, true);
  assertEquals((await item({ records: pending, published: pending })).unpublished, false);
});

Deno.test("plugins' records have a view for each kind, and search finds them", async () => {
  const records = {
    ...EMPTY,
    collections: new Map([["ideas", { ideas: [{ id: "1", title: "Gift cards" }] }]]),
  };
  const all = overview([{ records }], [{
    kind: "decision",
    id: "1",
    title: "Use cents",
    text: "Floats drift.",
  }]);
  assertEquals((await inbox(all)).counts, { "records:ideas": 1, "records:decision": 1 });
  assertEquals(await titles(all, { search: "gift" }), ["Gift cards"]);
  assertEquals((await all.item("decision:1")).text, "Floats drift.");
});

Deno.test("held rows keep their places: a new one waits at the end, and one that left is marked", () => {
  const rows = (ids) => [...ids].map((id) => ({ id }));
  const held = (...args) =>
    holdInPlace(...args).map(({ id, gone, arrived }) => id + (gone ? "-" : arrived ? "+" : "")).join(" ");
  assertEquals(held(rows("abc"), rows("nca"), true), "a b- c n+");
  assertEquals(held(rows("abc"), rows("nab"), false), "a b c n+");
  assertEquals(held(rows("ab"), rows("abcd"), false), "a b c d");
});

Deno.test("a record's row goes on where its title ends", async () => {
  const listings = ["Carts last", "Carts last…", "Expiry"].map((title, id) => (
    { kind: "rule", id: `R-${id}`, title, text: "Carts last a week" }
  ));
  const { rows } = await inbox(overview([], listings), { view: "records:rule", limit: 3 });
  assertEquals(rows.map(({ recordId, excerpt }) => `${recordId} ${excerpt}`), [
    "R-0 a week",
    "R-1 …a week",
    "R-2 Carts last a week",
  ]);
});
