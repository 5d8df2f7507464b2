import { assert, assertEquals } from "@std/assert";
import {
  answerDocument,
  BINARY_IDD,
  BRANCH_HASH,
  draft,
  NODE_IDD,
  sandbox,
  until,
} from "../../support/sandbox.ts";
import { answer, project, Q1, question } from "./fixtures.ts";

const mixed = (index: number) => index % 2 === 0 ? NODE_IDD : BINARY_IDD;

Deno.test("[lock.racing] [lock.readers] 64 adds and answers, Node and binary, lose nothing", async () => {
  await using box = sandbox();
  const numbered = (word: string) => Array.from({ length: 32 }, (_, index) => question(`${word} ${index}?`));
  const asked = numbered("Old");
  const added = numbered("New");
  const folder = project(box, { questions: asked, answers: {} });
  const run = async (args: string[], stdin: unknown, index: number) => {
    for (;;) {
      const { code, stderr } = await folder.idd(args, { stdin, program: mixed(index) });
      // On a very busy machine a run may give up its wait. Had it written anything, its repeat would be refused.
      if (!stderr.includes("held by another run")) return assertEquals(code, 0, stderr);
    }
  };
  let reads = 0;
  const reader = setInterval(() => reads += folder.readJson("idd/questions.json").length && 1, 5);
  await Promise.all([
    ...asked.flatMap(({ id }, index) => [
      run(["answer", id], answerDocument("B", id), index),
      run(["add"], draft(added[index]!.title), index + 1),
    ]),
    ...[0, 1].flatMap((
      index,
    ) => [run(["check"], undefined, index), run(["count", "--nosync"], undefined, index)]),
  ]).finally(() => clearInterval(reader));

  assert(reads > 0);
  const questions = folder.readJson("idd/questions.json");
  const ids = (list: { id: string }[]) => list.map(({ id }) => id).sort();
  assertEquals([questions.slice(0, 32), ids(questions.slice(32))], [asked, ids(added)]);
  const answers = Object.fromEntries(asked.map(({ id }) => [id, answer("B", id)]));
  assertEquals([folder.readJson("idd/answers.json"), folder.readJson("idd/pending.json")], [
    answers,
    answers,
  ]);
  assertEquals(await folder.ok(["check"]), "idd: ok");
});

Deno.test("[lock.racing] of runs that clash, exactly one succeeds, and its record is the one stored", async () => {
  await using box = sandbox();
  const folder = project(box);
  const fresh = box.folder("fresh");
  const winner = async (start: (name: string, program: string) => Promise<{ code: number }>) => {
    const codes = await Promise.all(
      [0, 1, 2, 3].map(async (index) => (await start(`r${index}`, mixed(index))).code),
    );
    assertEquals(codes.toSorted(), [0, 2, 2, 2]);
    return `r${codes.indexOf(0)}`;
  };
  await winner((_, program) => folder.idd(["add"], { stdin: draft(), program }));
  assertEquals(folder.readJson("idd/questions.json").length, 3);
  const note = await winner((name, program) =>
    folder.idd(["answer", Q1.id], { stdin: answerDocument("A", name), program })
  );
  assertEquals(folder.readJson("idd/answers.json")[Q1.id].note, note);
  const owner = await winner((name, program) => folder.idd(["claim", "answer", Q1.id, name], { program }));
  assertEquals(folder.readJson("idd/claims.json")[`answer:${Q1.id}`].sessionId, owner);
  const title = await winner((name, program) => fresh.idd(["init", name, BRANCH_HASH], { program }));
  assertEquals(fresh.readJson("idd/page.json").title, title);
});

Deno.test("[lock.released] a lock file that names a live process blocks nobody", async () => {
  await using box = sandbox();
  const folder = project(box);
  folder.write("tmp/idd/lock", `${Deno.pid}\n`);
  assertEquals(await folder.ok(["add"], { stdin: draft() }), question(draft().title).id);
});

Deno.test("[lock.racing] an open viewer holds no lock", async () => {
  await using box = sandbox();
  const folder = project(box);
  const server = folder.start(["serve", "--json", "--no-open", "--port", "0"]);
  await until(() => server.stdout.endsWith("\n"), "the viewer");
  const { origin, searchParams } = new URL(JSON.parse(server.stdout).url);
  const events = await fetch(`${origin}/events`, {
    headers: { authorization: `Bearer ${searchParams.get("token")}` },
  });
  assertEquals([events.status, await folder.ok(["add"], { stdin: draft() })], [
    200,
    question(draft().title).id,
  ]);
  await events.body!.cancel();
});
