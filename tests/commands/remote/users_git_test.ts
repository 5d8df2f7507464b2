// idd and the user's own git, side by side.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { published } from "../../support/remotes.ts";
import { sandbox } from "../../support/sandbox.ts";
import { ask, sh, shellTest } from "../branches/support.ts";

shellTest("a renamed remote stays the same remote, whatever takes its name", async () => {
  await using box = sandbox();
  const { remote, clone } = await box.team("clone");
  const fork = await box.remote("fork.git");
  await sh(clone, `git remote rename origin upstream; git remote add origin '${fork.path}'`);
  await ask(clone, "Which port?");
  assertEquals(await clone.ok(["doctor"]), "No problems found in idd-main (published to upstream).");

  await clone.git("remote", "remove", "upstream");
  assertStringIncludes((await clone.idd(["think", "Private"])).stderr, "no longer has the remote upstream");
  assertEquals((await published(remote, "questions")).length, 1);
  assertEquals(await fork.git("branch", "--format=%(refname:short)"), "main");
});

shellTest(
  "the remote is reached with the clone's configuration, and only data branches are fetched",
  async () => {
    await using box = sandbox();
    const { remote, clone } = await box.team("clone");
    box.write("work.config", `[url "${remote.path}"]\ninsteadOf = work:shop\n`);
    await sh(
      clone,
      `git config --global includeIf.onbranch:main.path '${box.path}/work.config'
    git config --global fetch.pruneTags true; git remote set-url origin work:shop; git tag v1; git push -q origin v1`,
    );
    await ask(clone, "Which port?");
    assertEquals((await published(remote, "questions")).length, 1);
    const refs = await clone.at(".git/idd/repository.git").git("for-each-ref", "--format=%(refname)");
    assertEquals(refs.split("\n").filter((ref) => !/^refs\/(remote|accepted|scratch)\//.test(ref)), []);
  },
);

shellTest("no push of the user's publishes a local questionnaire", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  const clone = await box.clone(remote, "clone");
  await clone.ok(["setup", "--local"]);
  await ask(clone, "A private plan?");
  await sh(clone, "git add -A; git commit -q --allow-empty -m All; git push -q --all; git push -q --mirror");
  const objects = await remote.git("cat-file", "--batch-all-objects", "--batch");
  assertEquals(objects.includes("private plan"), false);
});

shellTest(
  "syncing leaves the user's refs, objects and FETCH_HEAD alone, so no pull can meet it",
  async () => {
    await using box = sandbox();
    const { one, two } = await box.team("one", "two");
    await one.git("pull", "--quiet");
    const usersGit = () => sh(one, "find .git -path .git/idd -prune -o -type f -exec cksum {} + | sort");
    const before = await usersGit();
    await one.ok(["reply", await ask(two, "Which port?"), "A"]);
    await one.ok(["sync"]);
    assertEquals(await usersGit(), before);
  },
);
