// What a release stored must open, whole, in every later one. The fixtures are never edited.
import { assert, assertEquals, assertObjectMatch } from "@std/assert";
import { copy } from "@std/fs/copy";
import { join } from "../../lib/host/path.ts";
import { published } from "../support/remotes.ts";
import { draft, Folder, ROOT, sandbox } from "../support/sandbox.ts";

const STORED = join(ROOT, "tests", "fixtures", "stored");

for (const { name: version } of Deno.readDirSync(STORED)) {
  Deno.test(`a clone as ${version} left it reads the same, and keeps every record through new work`, async () => {
    await using box = sandbox();
    const fixture = new Folder(box, join(STORED, version));
    const remote = await box.remote();
    const clone = await box.clone(remote, "clone");
    await clone.git("worktree", "add", "--quiet", "--detach", ".idd/idd-main");
    const data = clone.at(".idd/idd-main");
    await data.git("switch", "--quiet", "--orphan", "idd-main");
    await copy(join(fixture.path, "idd"), join(data.path, "idd"));
    await data.commitAll();
    if (fixture.has("queue")) {
      await data.git("push", "--quiet", "origin", "idd-main");
      await clone.git("worktree", "remove", data.path);
      await clone.git("branch", "-D", "idd-main");
      await clone.ok(["setup"]);
      await copy(join(fixture.path, "queue"), join(clone.path, ".git/idd/queue"), { overwrite: true });
    }
    clone.write(".git/idd/settings.json", fixture.read("settings.json"));
    assertEquals(await clone.ok(["check"]), "idd: ok");
    for (const { argv, result } of fixture.readJson("expected.json")) {
      assertObjectMatch({ result: await clone.json(argv) }, { result });
    }

    await clone.ok(["sync"]);
    const other = await box.clone(remote, "other");
    await other.ok(["setup"]);
    await other.ok(["think", "From elsewhere"]);
    await clone.ok(["ask"], { stdin: draft("New") });
    const sealed = await Promise.all(
      (await remote.git("ls-tree", "--name-only", "idd-main:idd", "sealed/")).match(/\S+(?=\.json)/g)
        ?.map((name) => published(remote, name)) ?? [],
    );
    for (const [path, text] of Object.entries(fixture.at("idd").snapshot())) {
      // The queue goes on to change these, and images are no JSON.
      if (fixture.has("queue") && /^(pending|claims)\.|\.png$/.test(path)) continue;
      const stored = JSON.parse(text);
      const name = path.replace(".json", "");
      const now = await published(remote, name);
      const layers = [...sealed.map((file) => file[name]), now];
      if (typeof stored === "string") assertEquals(now, stored);
      else if (!Array.isArray(stored)) assertObjectMatch(Object.assign({}, ...layers), stored);
      else for (const record of stored) assert(JSON.stringify(layers).includes(JSON.stringify(record)), path);
    }
  });
}
