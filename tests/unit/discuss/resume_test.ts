import { assert, assertEquals } from "@std/assert";
import type { Context } from "../../../lib/api.ts";
import { Document } from "../../../plugins/discuss/interview/document/schema.ts";
import { discuss } from "../../../plugins/discuss/interview/run.ts";
import { area, item, Shop } from "../../support/phases.ts";
import { sandbox } from "../../support/sandbox.ts";

class Killed extends Error {}

/** A context in which the run ends right after any call that has changed a file. */
function mortal(shop: Shop): Context {
  const context = shop.context();
  const state = () => JSON.stringify(shop.folder.snapshot());
  // The service's methods reach its private members, so each is called on the original.
  const watched = <T extends object>(ability: T, names: (keyof T)[]): T =>
    new Proxy(ability, {
      get(_, name) {
        const member = ability[name];
        if (!names.includes(name as keyof T)) {
          return typeof member === "function" ? member.bind(ability) : member;
        }
        return async (...args: unknown[]) => {
          const before = state();
          const result = await member.apply(ability, args);
          if (state() !== before) throw new Killed();
          return result;
        };
      },
    });
  return {
    ...context,
    questions: watched(context.questions, ["ask", "done", "withdraw"]),
    collections: watched(context.collections, ["update"]),
    checkout: async () => watched(await context.checkout(), ["update"]),
  };
}

async function interview(shop: Shop, contextOf: (shop: Shop) => Context) {
  let kills = 0;
  const run = async (document?: object) => {
    const request = {
      phase: "carts",
      mode: {},
      again: false,
      abandon: false,
      wait: false,
      acceptUnpublished: false,
    };
    for (;; kills++) {
      try {
        const context = { ...contextOf(shop), now: () => new Date("2027-01-31") };
        return await discuss({ ...request, document }, context);
      } catch (error) {
        if (!(error instanceof Killed) || kills > 200) throw error;
      }
    }
  };
  const reply = async (
    id: string,
    key: string,
    more = {},
  ) => (await shop.run("reply", { id, key, ...more }), run());
  const first = (await run({ grayAreas: [area("A?"), area("B?")], todos: ["Later"] })).question!.id;
  await reply(first, "D");
  await run({ candidates: [item("a")] });
  let report = await reply(first, "A", { change: true });
  report = await reply(report.question!.id, "X", { note: "A year" });
  report = await run({
    for: (report.next.document as Document).for,
    decision: "A year",
    todos: ["Much later"],
  });
  const review = (changes = {}) => run({ for: (report.next.document as Document).for, ...changes });
  report = await review();
  report = await reply(report.question!.id, "A");
  await reply(report.question!.id, "B");
  report = await reply(first, "B", { change: true });
  report = await review({ remove: ["a exists"], items: [item("b")] });
  assertEquals((await reply(report.question!.id, "A")).status, "done");
  const questions = (await shop.run("list", { state: ["all"] })).map((
    { title, state }: never,
  ) => [title, state]);
  return {
    kills,
    outcome: { questions, files: shop.folder.at(".jdi").snapshot(), inbox: await shop.run("inbox") },
  };
}

Deno.test("an interview that is killed after every single write ends like one that never was", async () => {
  await using box = sandbox();
  const calm = await interview(await Shop.in(box, "calm"), (shop) => shop.context());
  const killed = await interview(await Shop.in(box, "killed"), mortal);
  assert(killed.kills > 20);
  assertEquals(killed.outcome, calm.outcome);
});
