// What a release stored must open, whole, in every later one. The fixtures are never edited.
import { assert, assertEquals, assertObjectMatch } from "@std/assert";
import { copy } from "@std/fs/copy";
import { join } from "../../lib/host/path.ts";
import { draft, Folder, ROOT, sandbox } from "../support/sandbox.ts";

const STORED = join(ROOT, "tests", "fixtures", "stored");

for (const { name: version } of Deno.readDirSync(STORED)) {
  Deno.test(`a clone as ${version} left it reads the same, and keeps every record through new work`, async () => {
    await using box = sandbox();
    const fixture = new Folder(box, join(STORED, version));
    const { clone, other } = await box.team("clone", "other");
    await copy(join(fixture.path, "idd"), join(clone.data().path, "idd"), { overwrite: true });
    await clone.data().commitAll();
    clone.write(".git/idd/settings.json", fixture.read("settings.json"));
    assertEquals(await clone.ok(["check"]), "idd: ok");
    for (const { argv, result } of fixture.readJson("expected.json")) {
      assertObjectMatch({ result: await clone.json(argv) }, { result });
    }

    await other.ok(["think", "From elsewhere"]);
    await clone.ok(["ask"], { stdin: draft("New") });
    await other.ok(["sync"]);
    for (const [path, text] of Object.entries(fixture.at("idd").snapshot())) {
      const stored = JSON.parse(text), now = other.data().readJson(`idd/${path}`);
      if (!Array.isArray(stored)) assertObjectMatch(now, stored);
      else for (const record of stored) assert(JSON.stringify(now).includes(JSON.stringify(record)), path);
    }
  });
}
