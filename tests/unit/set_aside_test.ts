// Which queued operations wait with one that the remote refused, and which correct it.
import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { newQuestion } from "../../lib/model/records/questions.ts";
import { divideQueue, withCorrections } from "../../lib/model/operations/set_aside.ts";
import { BRANCH_HASH, draft, TIME } from "../support/sandbox.ts";

const question = (title, more = {}) => newQuestion(BRANCH_HASH, { ...draft(title), ...more }, new Date(TIME));
const entry = (id, action, user = "Ana") => ({ operation: { ...action, id, actor: { user }, time: TIME } });
const refused = (queued, adds = []) => ({ ...queued, refusal: { remote: "origin", reason: "no", adds } });
const ask = (...questions) => ({ kind: "ask", questions });
const comment = (item) => ({ kind: "comment", item, from: "person", text: "Why?" });
const answer = (choice) => ({ choice, note: "", time: TIME });
const reply = (item, choice, saw = []) => ({
  kind: "reply",
  item,
  answer: answer(choice),
  change: false,
  saw,
});
const idsOf = (entries) => entries.map(({ operation }) => operation.id);

function divided(queue) {
  const { ready, setAside } = divideQueue(withCorrections(queue));
  return {
    ready: idsOf(ready),
    setAside: idsOf(setAside.flatMap((each) => [each.refused, ...each.dependents])),
  };
}

const one = question("One?");
const two = question("Two?");

Deno.test("only the operations that name a refused one's records wait with it", () => {
  assertEquals(
    divided([
      refused(entry("ask", ask(one))),
      entry("other ask", ask(two)),
      entry("comment", comment(one.id)),
      entry("other comment", comment(two.id)),
    ]),
    { ready: ["other ask", "other comment"], setAside: ["ask", "comment"] },
  );
  assertEquals(
    divided([
      refused(entry("reply", reply(one.id, "A")), ["revision"]),
      entry("done", { kind: "done", item: one.id, saw: answer("A") }),
      entry("comment on the revision", comment("revision")),
      entry("comment", comment(one.id)),
      entry("Bo's reply", reply(one.id, "B"), "Bo"),
    ]),
    { ready: ["comment", "Bo's reply"], setAside: ["reply", "done", "comment on the revision"] },
  );
});

Deno.test("a later edit of a refused plugin record waits, and an edit of another record does not", () => {
  const side = (...ids) => ({ notes: { notes: ids.map((id) => ({ id })) } });
  const edit = (before, after) => ({ kind: "edit", delta: { before, after } });
  assertEquals(
    divided([
      refused(entry("add", edit(side(), side("N1")))),
      entry("add another", edit(side(), side("N2"))),
      entry("change", edit(side("N1"), side("N1"))),
    ]),
    { ready: ["add another"], setAside: ["add", "change"] },
  );
});

Deno.test("withdrawing one refused question gives the others of its batch another try", () => {
  const [rest] = withCorrections([
    refused(entry("ask", ask(one, two))),
    entry("withdraw", { kind: "withdraw", item: one.id }),
  ]);
  assertEquals({ questions: rest.operation.questions, refusal: rest.refusal }, {
    questions: [two],
    refusal: undefined,
  });
});

Deno.test("answering again, or asking with the same key, corrects what was refused", () => {
  assertEquals(
    divided([refused(entry("reply", reply(one.id, "A"))), entry("again", reply(one.id, "B", [answer("A")]))]),
    { ready: ["again"], setAside: [] },
  );
  const keyed = (title) => ask(question(title, { key: "k" }));
  assertEquals(
    divided([refused(entry("ask", keyed("Secret?"))), entry("again", keyed("Clean?"))]),
    { ready: ["again"], setAside: [] },
  );
});

Deno.test("the correction of a refused replacement replaces the published question", () => {
  const corrected = withCorrections([
    refused(entry("ask", { ...ask(one), replaces: "published" })),
    entry("correction", { ...ask(two), replaces: one.id }),
  ]);
  assertEquals(
    corrected.map(({ operation: { id, replaces } }) => ({ id, replaces })),
    [{ id: "correction", replaces: "published" }],
  );
});

Deno.test("no operation is lost or doubled, and none that is ready names a question that is set aside", () => {
  const questions = ["A?", "B?", "C?", "D?"].map((title) => question(title));
  const comments = fc.array(fc.record({ at: fc.nat(3), isRefused: fc.boolean() }));
  const property = fc.property(fc.subarray(questions), comments, (refusedQuestions, steps) => {
    const asks = questions.map((each) => {
      const queued = entry(each.title, ask(each));
      return refusedQuestions.includes(each) ? refused(queued) : queued;
    });
    const later = steps.map(({ at, isRefused }, index) => {
      const queued = entry(`comment ${index}`, comment(questions[at].id));
      return isRefused ? refused(queued) : queued;
    });
    const queue = [...asks, ...later];
    const free = queue.filter(({ operation, refusal }) =>
      !refusal && !refusedQuestions.some(({ id }) => id === operation.item)
    );
    const { ready, setAside } = divided(queue);
    assertEquals(ready, idsOf(free));
    assertEquals([...ready, ...setAside].sort(), idsOf(queue).sort());
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

Deno.test("a refused answer is replaced by its author's next one, and not by a namesake's", () => {
  const replyBy = (id, actor) => ({ operation: { ...reply(one.id, "A"), id, actor, time: TIME } });
  const invited = { user: "Ana", id: "1111", issuer: "invitation" };
  const setAsideAfter = (actor) =>
    divided([refused(replyBy("first", invited)), replyBy("second", actor)]).setAside;
  assertEquals({
    herself: setAsideAfter(invited),
    fromForge: setAsideAfter({ user: "Ana", id: "2222", issuer: "forge" }),
    fromGit: setAsideAfter({ user: "Ana" }),
  }, { herself: [], fromForge: ["first"], fromGit: ["first"] });
});
