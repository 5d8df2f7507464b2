import { assert, assertEquals, assertNotEquals } from "@std/assert";
import { sandbox, TIME } from "../../support/sandbox.ts";
import {
  answer,
  archived,
  clones,
  conflict,
  project,
  Q1,
  Q2,
  Q3,
  question,
  refused,
  thought,
  writeFiles,
} from "./fixtures.ts";

Deno.test("[count.lines] [count.states] [count.type] each question is counted once", async () => {
  await using box = sandbox();
  const cases = [
    { accepted: answer("A"), rejected: [["B"], ["X", "No"]] },
    { accepted: answer("A"), rejected: [["A", "But"]] },
    { rejected: [["A"]] },
    {},
    { accepted: answer("") },
    { accepted: answer("A") },
    { accepted: answer("B") },
    { accepted: answer("", "A note") },
    { accepted: answer("A", "Same", "2027-01-01T00:00:00Z"), rejected: [["A", "Same"]] },
  ].map((each, index) => ({ ...each, asked: question(`Case ${index}?`) }));
  const folder = project(box, {
    questions: [...cases.map(({ asked }) => asked), Q1],
    history: [archived(Q2, Q1)],
    activity: { [Q1.id]: { withdrawnAt: TIME } },
    thoughts: [thought("Not counted")],
    answers: Object.fromEntries(cases.map(({ asked, accepted }) => [asked.id, accepted])),
    conflicts: cases.flatMap(({ asked, rejected = [] }) =>
      rejected.map(([key, note]) => conflict(asked.id, key!, note))
    )
      .concat(conflict(Q2.id, "A")),
  });
  assertEquals(
    await folder.ok(["count", "--nosync"]),
    "conflicts: 3\nunanswered: 2\nanswered: 4\nsuperseded: 1",
  );
  for (
    const [name, count] of Object.entries({ conflicts: "3", unanswered: "2", answered: "4", superseded: "1" })
  ) {
    assertEquals(await folder.ok(["count", "--nosync", "--type", name]), count);
    assertEquals(await folder.ok(["count", "--type", name[0]!, "--nosync"]), count);
  }
  assertEquals(await project(box).ok(["count", "--nosync", "--type", "a"]), "0");
  for (
    const flags of ["--type", "--type suspended", "--type a --type a", "--nosync --nosync", "--all", "u"]
  ) {
    await refused(folder, ["count", ...flags.split(" ")], 2, "usage: idd count");
  }
});

Deno.test("[thoughts.lists] thoughts come in the file's order", async () => {
  await using box = sandbox();
  const thoughts = [thought("Later,\nbut first", "2028-01-01T00:00:00Z"), thought("<b>Second</b>")];
  const folder = project(box, { thoughts });
  const before = folder.snapshot();
  const expected = thoughts.map(({ id, createdAt, text }) => `${id} ${createdAt}\n${text}`).join("\n\n");
  assertEquals(await folder.ok(["thoughts", "--nosync"]), expected);
  assertEquals(folder.snapshot(), before);
  for (const files of [{}, { thoughts: [] }]) {
    assertEquals(await project(box, files).ok(["thoughts", "--nosync"]), "idd: no thoughts");
  }
});

Deno.test("[thoughts.append] the same text twice is two thoughts", async () => {
  await using box = sandbox();
  const folder = project(box);
  await folder.ok(["think", "Again"]);
  const [first] = folder.readJson("idd/thoughts.json");
  await folder.ok(["think", "Again"]);
  const thoughts = folder.readJson("idd/thoughts.json");
  assertEquals(thoughts, [first, thought("Again", thoughts[1].createdAt)]);
  assertNotEquals(thoughts[1].createdAt, first.createdAt);
});

Deno.test("[sync.default] [sync.nosync] [all.no-commit] count and thoughts fast-forward unless told not to", async () => {
  await using box = sandbox();
  const { here, remote, publish } = await clones(box, "idd-fix/a");
  await publish({ questions: [Q1, Q2, Q3] });
  assertEquals(await here.ok(["count", "--type", "u", "--nosync"]), "2");
  here.write("tmp/idd/page.html", "Not dirt");
  assertEquals(await here.ok(["count", "--type", "u"]), "3");
  await publish({ thoughts: [thought("Fetched")] });
  assertEquals(await here.ok(["thoughts", "--nosync"]), "idd: no thoughts");
  assert((await here.ok(["thoughts"])).endsWith("\nFetched"));
  const tip = await remote.git("rev-parse", "HEAD");
  assertEquals([await here.git("rev-parse", "HEAD"), await here.git("status", "--porcelain")], [tip, ""]);

  writeFiles(here, { answers: { [Q1.id]: answer() } });
  assertEquals(await here.ok(["count", "--type", "a", "--nosync"]), "1");
  await here.commitAll("Ahead");
  assertEquals(await here.ok(["count", "--type", "a"]), "1");
  assertEquals(await remote.git("rev-parse", "HEAD"), tip);
});

Deno.test("[sync.nosync] --nosync runs no git", { ignore: Deno.build.os === "windows" }, async () => {
  await using box = sandbox();
  const { here } = await clones(box);
  box.write("bin/git", `#!/bin/sh\necho >"${box.path}/ran"\nexit 1\n`, 0o755);
  const env = { PATH: `${box.path}/bin:${box.env.PATH}` };
  for (const command of ["count", "thoughts"]) await here.ok([command, "--nosync"], { env });
  assert(!box.has("ran"));
  await here.idd(["count"], { env });
  assert(box.has("ran"));
});

Deno.test("[sync.fails] dirt, divergence, a lost remote and another branch", async () => {
  await using box = sandbox();
  const { here, remote, publish } = await clones(box);
  const bothFail = async (says: RegExp) => {
    for (const command of ["count", "thoughts"]) await refused(here, [command], 1, says);
  };
  await publish({ questions: [Q1, Q2, Q3] });
  writeFiles(here, { status: {} });
  await bothFail(/dirty.*idd\/status.json[^]*idd sync/);
  await here.commitAll("Diverge");
  await bothFail(/cannot be fast-forwarded/);
  await remote.git("update-ref", "-d", "refs/heads/idd-main");
  await bothFail(/cannot fetch from origin/);
  await here.git("switch", "--quiet", "--create", "main");
  await bothFail(/idd-<branch>/);
});

Deno.test("[all.order] files are checked after syncing, so a repair arrives and damage is seen", async () => {
  await using box = sandbox();
  const { here, publish } = await clones(box);
  await publish({ answers: "{" });
  const { code, stdout, stderr } = await here.idd(["count"]);
  assertEquals([code, stdout, stderr.startsWith("idd/answers.json: is not JSON")], [1, "", true]);
  await publish({ answers: { [Q1.id]: answer() } });
  assertEquals(await here.ok(["count", "--type", "a"]), "1");
});

Deno.test("[collection.displaced] a record that loses a merge is kept", async () => {
  await using box = sandbox();
  const { here, publish } = await clones(box);
  const notes = (text: string) => ({ notes: { notes: [{ id: "N-1", text }] } });
  await publish(notes("Published"));
  await writeFiles(here, notes("Mine")).commitAll("Note");
  await here.ok(["sync"]);
  const [{ id: _, ...kept }] = here.readJson("idd/displaced.json").displaced;
  assertEquals(kept, { collection: "notes", record: "N-1", value: { id: "N-1", text: "Mine" } });
  assertEquals(here.readJson("idd/notes.json"), notes("Published").notes);
  assertEquals(await here.ok(["check"]), "idd: ok");
});
