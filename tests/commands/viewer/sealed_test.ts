import { assert, assertEquals } from "@std/assert";
import { sandbox } from "../../support/sandbox.ts";
import { pushSettled } from "../../support/settled.ts";
import { serve } from "../../support/viewer.ts";

Deno.test("the viewer shows sealed questions as it showed them live, and can correct one", async () => {
  await using box = sandbox();
  const { person, remote } = await box.team("person");
  const [oldest] = await pushSettled(remote, 260);
  const { id } = oldest;
  await person.ok(["sync"]);
  const { call } = await serve(person);
  const queries = [
    "view=answered",
    `view=answered&through=${id}`,
    "search=word0x",
    `search=${id.slice(0, 8)}`,
  ];
  const shown = async () => {
    const lists = await Promise.all(queries.map((query) => call(`inbox?${query}`)));
    return [
      ...lists.map(({ rows, total }) => ({ rows, total })),
      (await call(`item?id=${id.slice(0, 8)}`)).question,
    ];
  };
  const live = await shown();
  assertEquals(live.slice(0, -1).map(({ rows }) => rows.length), [50, 260, 1, 1]);
  await call("think", { text: "This commit seals" });
  assert((await remote.git("ls-tree", "-r", "idd-main")).includes("idd/sealed/"));
  assertEquals(await shown(), live);

  const saw = [live.at(-1).answer];
  const corrected = await call("reply", { id, choice: "B", note: "", change: true, saw });
  const { counts, rows } = await call("inbox?search=word0x");
  assertEquals([counts.answered, counts.superseded], [260, 1]);
  assertEquals(rows.map((row) => [row.id, row.state]), [[corrected.id, "answered"], [id, "superseded"]]);
});
