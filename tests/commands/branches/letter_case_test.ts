// Branches whose names differ only in case. These tests need a disk that tells them apart, and check that idd's files
// would not depend on that.
import { assertEquals } from "@std/assert";
import { draft, type Folder, sandbox } from "../../support/sandbox.ts";
import { sh } from "./support.ts";

const linuxTest = Deno.build.os === "linux" ? Deno.test : Deno.test.ignore;

/** The paths in idd's folder that name a data branch with a capital letter. */
const pathsWithCapitals = (clone: Folder) =>
  sh(clone, "cd .git/idd; find . -name 'idd-*' | sed 's/%[0-9A-F][0-9A-F]//g' | grep '[A-Z]' || true");

async function askOnOwnBranch(clone: Folder, branch: string) {
  await clone.git("switch", "--quiet", "-c", branch);
  await clone.ok(["setup", "--per-branch"]);
  await clone.ok(["ask"], { stdin: draft(`On ${branch}?`) });
}

const titlesOn = async (clone: Folder, branch: string) =>
  (await clone.json(["list", "--branch", `idd-${branch}`])).map(({ title }) => title);

linuxTest("branches that differ only in case share no file and no ref", async () => {
  await using box = sandbox();
  const { remote, ada, bo } = await box.team("ada", "bo");
  await askOnOwnBranch(ada, "fix/login");
  await askOnOwnBranch(ada, "Fix/login");
  for (const clone of [ada, bo]) {
    await clone.ok(["sync"]);
    assertEquals(await titlesOn(clone, "Fix/login"), ["On Fix/login?"]);
    assertEquals(await titlesOn(clone, "fix/login"), ["On fix/login?"]);
    assertEquals(await pathsWithCapitals(clone), "");
  }

  await ada.ok(["ask"], { stdin: draft("Later?") });
  await bo.ok(["sync"]);
  assertEquals(await titlesOn(bo, "Fix/login"), ["On Fix/login?", "Later?"]);
  await remote.git("branch", "-D", "idd-Fix/login");
  assertEquals((await ada.idd(["sync", "--json"])).json.error.code, "purged");
});

linuxTest("a local questionnaire that is stored under its name from 0.2.0 is read, and renamed", async () => {
  await using box = sandbox();
  const clone = await box.repository();
  await clone.ok(["setup", "--local"]);
  await askOnOwnBranch(clone, "Fix");
  await sh(
    clone.at(".git/idd"),
    "mv repository.git/refs/local/idd-%46ix repository.git/refs/local/idd-Fix; mv snapshots/local/idd-%46ix.json snapshots/local/idd-Fix.json",
  );
  // The doctor changes nothing, so it reads the old names where they are.
  assertEquals((await clone.idd(["doctor", "--json"])).json.questionnaires, ["idd-Fix", "idd-main"]);
  await clone.ok(["ask"], { stdin: draft("Later?") });
  assertEquals(await titlesOn(clone, "Fix"), ["On Fix?", "Later?"]);
  assertEquals(await pathsWithCapitals(clone), "");
});
