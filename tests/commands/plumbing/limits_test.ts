import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { draft, sandbox } from "../../support/sandbox.ts";
import { oldPage, project, Q1, question, refused } from "./fixtures.ts";

const MIB = 1024 * 1024;
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);

Deno.test("[form.limits] an input document may fill 1 MiB, and is refused without being read to its end", async () => {
  await using box = sandbox();
  const folder = project(box);
  const text = JSON.stringify(draft());
  const endless = folder.start(["add"], { stdin: text.padEnd(MIB + 1), interactive: true });
  assertEquals({ ...await endless.result }, {
    code: 2,
    stdout: "",
    stderr: "idd: stdin is larger than the limit of 1 MiB\n",
  });
  box.write("large.json", text.padEnd(MIB + 1));
  await refused(folder, ["answer", Q1.id, "--file", "../large.json"], 2, "limit of 1 MiB");
  await refused(folder, ["add"], 2, "limit of 64 levels", { stdin: "[".repeat(MIB) });
  await folder.ok(["add"], { stdin: text.padEnd(MIB) });
});

Deno.test("[form.limits] old pages and project files", async () => {
  await using box = sandbox();
  const folder = project(box, { questions: [], notes: `{"notes":[],"deep":${nested(63)}}` });
  const sparse = (
    path: string,
    size: number,
  ) => (box.write(path, ""), Deno.truncateSync(box.at(path).path, size));
  sparse("large.html", 16 * MIB + 1);
  const large = await folder.idd(["import", "../large.html"]);
  assertEquals([large.code, large.stderr], [2, "idd: ../large.html is larger than the limit of 16 MiB\n"]);
  box.remove("large.html");
  box.write("deep.html", oldPage(nested(100_000)));
  await refused(folder, ["import", "../deep.html"], 2, "limit of 64 levels");

  assertEquals(await folder.ok(["check"]), "idd: ok");
  folder.write("idd/notes.json", `{"notes":[],"deep":${nested(64)}}`);
  folder.write("idd/thoughts.json", "");
  Deno.truncateSync(`${folder.path}/idd/thoughts.json`, 256 * MIB + 1);
  assertEquals((await folder.idd(["check"])).stdout.trimEnd().split("\n"), [
    "idd/thoughts.json: is larger than the limit of 256 MiB",
    "idd/notes.json: is nested deeper than the limit of 64 levels",
  ]);
});

Deno.test("[tmp.cache] check ignores a forged cache, and the cache may be damaged or deleted", async () => {
  await using box = sandbox();
  const folder = project(box, {
    questions: Array.from({ length: 60 }, (_, index) => question(`Number ${index}?`)),
  });
  const count = ["count", "--nosync", "--type", "u"];
  await folder.ok(["add"], { stdin: draft() });
  const good = folder.read("idd/questions.json");
  const bad = good.replace("Number 7?", "Edited 7?");
  folder.write("idd/questions.json", bad);
  await refused(folder, count, 1, "id differs");

  const fillCache = (content: unknown) => {
    for (const { name } of Deno.readDirSync(`${folder.path}/tmp/idd/cache`)) {
      folder.write(`tmp/idd/cache/${name}`, content);
    }
  };
  fillCache(bad);
  assertEquals(await folder.ok(count), "61", "the forgery is one that the cache accepts");
  const { code, stdout } = await folder.idd(["check"]);
  assertEquals(code, 1);
  assertStringIncludes(stdout, "id differs");

  folder.write("idd/questions.json", good);
  fillCache(Uint8Array.of(0xff, 0));
  await folder.ok(["add"], { stdin: draft("Damaged?") });
  folder.remove("tmp/idd/cache");
  await folder.ok(["add"], { stdin: draft("Deleted?") });
  assertEquals([await folder.ok(count), await folder.ok(["check"])], ["63", "idd: ok"]);
  assert(
    folder.read("idd/questions.json") ===
      `${JSON.stringify(folder.readJson("idd/questions.json"), null, 2)}\n`,
  );
});

Deno.test("[form.limits] a flood of problems or of tiny values is cut short, in little memory", async () => {
  await using box = sandbox();
  const folder = project(box);
  const env = { NODE_OPTIONS: "--max-old-space-size=200" };
  const empties = (count: number) => `[${"{},".repeat(count)}{}]`;
  const input = await folder.idd(["add"], {
    stdin: `{"title":"t","body":"b","options":${empties(300_000)}}`,
    env,
  });
  assertEquals(input.code, 2);
  assertStringIncludes(
    input.stderr,
    "options[0].key is missing\nthere are more problems than can be listed\n",
  );

  folder.write("idd/questions.json", empties(1_000_000));
  folder.write("idd/thoughts.json", empties(8_000_000));
  const lines = (await folder.idd(["check"], { env })).stdout.trimEnd().split("\n");
  assertEquals([lines.length, ...lines.slice(-2)], [
    1002,
    "idd/questions.json: there are more problems than can be listed",
    "idd/thoughts.json: holds more than the limit of 16 million values",
  ]);
});
