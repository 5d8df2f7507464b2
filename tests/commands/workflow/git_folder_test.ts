// lib/storage/paths.ts is the one list of what idd keeps in a clone's git folder.
import { assertEquals } from "@std/assert";
import { GIT_FOLDER_ENTRIES } from "../../../lib/storage/paths.ts";
import { draft, ROOT, sandbox } from "../../support/sandbox.ts";

Deno.test("the table in specs/storage.md says the same of the git folder as paths.ts", () => {
  const spec = Deno.readTextFileSync(`${ROOT}/specs/storage.md`);
  const [table] = /^\| Path .*\n(\|.*\n)+/m.exec(spec)!;
  const documented = table.trimEnd().split("\n").slice(2).map((row) => {
    const [path, holds, ifDeleted] = row.split("|").slice(1).map((cell) => cell.trim());
    return [path.replaceAll("`", ""), { holds, ifDeleted }];
  });
  assertEquals(Object.fromEntries(documented), GIT_FOLDER_ENTRIES);
});

Deno.test("a clone that has been used holds nothing that paths.ts does not name", async () => {
  await using box = sandbox();
  const { clone } = await box.team("clone");
  const env = { IDD_SESSION: "ada" };
  const [answered, purged] = await clone.json(["ask"], { stdin: [draft("Kept?"), draft("Purged?")], env });
  await clone.ok(["reply", answered.id, "A"]);
  await clone.ok(["purge", purged.id, "--yes"]);
  await clone.ok(["show", answered.id, "--wait"], { env });
  await clone.ok(["search", "kept"]);
  await clone.ok(["agent-hook", "stop"], { stdin: { session_id: "ada" } });

  const present = [...Deno.readDirSync(`${clone.path}/.git/idd`)].map(({ name }) => name);
  const isNamed = (name) => name in GIT_FOLDER_ENTRIES || `${name}/` in GIT_FOLDER_ENTRIES;
  assertEquals({ unnamed: present.filter((name) => !isNamed(name)) }, { unnamed: [] });
});
