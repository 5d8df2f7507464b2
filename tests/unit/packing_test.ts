import { assert, assertEquals } from "@std/assert";
import { seededRandom } from "../../bench/random.ts";
import { packNowAndThen } from "../../lib/git/packing.ts";
import { repositoryAt } from "../../lib/git/repository.ts";
import { sandbox, until } from "../support/sandbox.ts";

Deno.test("versions of a large file on a data branch are packed as differences, and the user's objects stay loose", async () => {
  await using box = sandbox();
  const folder = await box.repository();
  const usersCommit = await folder.git("rev-parse", "main");
  await folder.git("switch", "--quiet", "--orphan", "idd-main");
  const random = seededRandom(1), content = new Uint8Array(2_000_000).map(() => random() * 256);
  for (let version = 0; version < 10; version++) {
    folder.write("large", content.with(version, 0));
    await folder.commitAll();
  }
  const count = async (name: string) =>
    Number(new RegExp(`^${name}: (\\d+)`, "m").exec(await folder.git("count-objects", "-v"))[1]);
  assert(await count("size") > 16 * 1024);

  await packNowAndThen({ repository: repositoryAt(folder.path) }, "0");
  await until(async () => await count("count") === 3, "only the user's three objects to be loose");
  assert(await count("size-pack") < 3 * 1024);
  assert(folder.has(`.git/objects/${usersCommit.slice(0, 2)}/${usersCommit.slice(2)}`));
  assertEquals(await folder.git("fsck", "--no-dangling"), "");
});
