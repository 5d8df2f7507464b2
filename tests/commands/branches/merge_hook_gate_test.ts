import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { putIddOnPath } from "../../support/plugins.ts";
import { dataWorktree, offline } from "../../support/remotes.ts";
import { type Sandbox, sandbox } from "../../support/sandbox.ts";
import { advance, ask, codeBranch, dataBranch, fails, sh, shellTest } from "./support.ts";

const REVIEW = ".git/idd/merge-review.json";
const RECONCILE = `${advance("idd-main", "idd-feature")} git push -q origin idd-main;`;
const COMMIT = "git commit -q --no-edit";

/** A clone with the hooks, where `idd setup` never ran and the data branches were made with git. */
async function handMade(box: Sandbox, dataBranches = ["idd-main", "idd-feature"]) {
  putIddOnPath(box);
  const remote = await box.remote();
  const clone = await box.clone(remote, "clone");
  await sh(
    clone,
    `idd merge-hook install; git add .githooks; git commit -qm Hooks; ${codeBranch("feature")}
    ${dataBranches.map(dataBranch).join("")} git push -q --all origin`,
  );
  return { remote, clone };
}

shellTest("a merge waits until its source is reconciled, published and reviewed", async () => {
  await using box = sandbox();
  const { clone } = await handMade(box);
  await fails(clone, "idd merge-hook reviewed", ["no code merge is in progress"]);
  await offline(clone, () => sh(clone, "idd merge-hook pre-commit; idd merge-hook pre-merge-commit"));

  const steps = [
    "feature into main",
    "idd-feature has not been reconciled into idd-main",
    "idd reconcile feature",
  ];
  await fails(clone, "git branch twin feature; git merge --no-ff -m Ship feature", [
    ...steps,
    "idd merge-hook reviewed",
  ]);
  await fails(clone, COMMIT, steps);
  await fails(clone, "idd merge-hook reviewed", steps);
  assert(!clone.has(REVIEW));

  await fails(clone, `${advance("idd-main", "idd-feature")} idd merge-hook reviewed`, [
    "git push origin idd-main",
  ]);
  await fails(clone, `git push -q origin idd-main; ${COMMIT}`, ["no review is recorded"]);
  await clone.ok(["merge-hook", "reviewed"]);
  const [main, feature, iddMain, iddFeature] =
    (await clone.git("rev-parse", "main", "feature", "idd-main", "idd-feature")).split("\n");
  assertEquals(clone.readJson(REVIEW).pairs, [{
    source: { branch: "feature", commit: feature, dataBranch: "idd-feature", dataCommit: iddFeature },
    target: { branch: "main", commit: main, dataBranch: "idd-main", dataCommit: iddMain },
  }]);

  await offline(clone, () => fails(clone, COMMIT, ["feature into main", "cannot fetch from origin"]));
  await fails(clone, `${advance("idd-feature")} ${COMMIT}`, ["idd-feature has unpublished commits"]);
  await sh(clone, `git branch -D idd-feature idd-main; ${COMMIT}`);
  assertEquals(await clone.git("rev-parse", "HEAD^2"), feature);
});

shellTest("a review survives an abort, but no change to what it binds", async () => {
  await using box = sandbox();
  const { remote, clone } = await handMade(box);
  const review = "git merge -q --no-ff --no-commit feature; idd merge-hook reviewed; git merge --abort;";
  const blocked = (change: string, reason: string, source = "feature") =>
    fails(clone, `${change} git merge --no-ff ${source}; status=$?; git merge --abort; exit $status`, [
      reason,
    ]);
  await sh(clone, `${RECONCILE} ${review}`);
  const record = clone.read(REVIEW);

  await blocked("git branch alias feature;", "a branch has changed", "alias");
  await blocked(
    "git branch idd-other idd-main; git push -q origin idd-other; git switch -qc other;",
    "a branch has changed",
  );
  await blocked("git switch -q main; git commit -q --allow-empty -m More;", "no review is recorded");
  await blocked(`git reset -q --hard HEAD^; ${advance("feature")}`, "no review is recorded");
  await sh(remote, advance("idd-main"));
  await blocked("git branch -f feature feature^;", "a branch has changed");
  await sh(remote, `git branch -f idd-main idd-main^; ${advance("idd-feature")}`);
  await blocked("", "idd-feature has not been reconciled");
  await sh(remote, "git branch -f idd-feature idd-feature^");
  await blocked(`echo '{"pairs": [7' >${REVIEW};`, "no review is recorded");

  clone.write(REVIEW, record);
  await sh(clone, "git merge -q --no-ff origin/feature");
  assert(!clone.has(REVIEW), "post-merge removes the review");
});

shellTest("post-merge verifies the reviewed history, and a spent review is harmless", async () => {
  await using box = sandbox();
  const { remote, clone } = await handMade(box);
  await sh(
    clone,
    `${RECONCILE} git merge -q --no-ff --no-commit feature; idd merge-hook reviewed; git merge --abort`,
  );
  const record = clone.read(REVIEW);
  await fails(clone, "idd merge-hook post-merge", ["is now dropped"]);

  clone.write(REVIEW, record);
  await sh(clone, `git merge -q --no-ff --no-commit feature; ${COMMIT}`);
  await sh(remote, "git branch saved idd-main; git branch -f idd-main idd-main^");
  await fails(clone, "idd merge-hook post-merge", [
    "idd-main no longer holds the reviewed history of idd-feature",
  ]);
  await sh(remote, `git branch -f idd-main saved; ${advance("idd-main")}`);
  assertEquals((await clone.json(["merge-hook", "post-merge"])).verified, true);
  assert(!clone.has(REVIEW));

  clone.write(REVIEW, record);
  assertEquals(await sh(clone, `${codeBranch("next")} git merge -q next 2>&1`), "");
  assert(!clone.has(REVIEW));
  await sh(remote, advance("idd-feature"));
  const report =
    "the code is merged, but idd-feature has not been reconciled into idd-main. Run: idd reconcile feature";
  for (const how of ["--ff-only", "--squash"]) {
    assertStringIncludes(
      await sh(clone, `git reset -q --hard feature^; git merge -q ${how} feature 2>&1`),
      report,
    );
  }
});

shellTest(
  "the source is found after a pull, a conflict or an octopus, and from a linked worktree",
  async () => {
    await using box = sandbox();
    const { remote, clone } = await handMade(box);
    const step = ["idd reconcile feature"];
    await sh(remote, advance("main"));
    await sh(clone, "git commit -q --allow-empty -m Ours; git pull -q --no-rebase");
    await fails(clone, "git pull --no-rebase origin feature", step);
    await fails(clone, `git merge --abort; ${codeBranch("plain")} git merge --no-ff plain feature`, [
      "idd reconcile feature",
    ]);

    await sh(clone, "git merge --abort; git worktree add -q --detach ../linked; git switch -q plain");
    const linked = box.at("linked");
    await sh(linked, "git switch -q main; echo ours >code-feature; git add -A; git commit -qm Ours");
    await fails(linked, "git merge -m Ship feature", ["CONFLICT"]);
    await fails(linked, `echo both >code-feature; ${COMMIT} -a`, step);
    await sh(linked, `idd reconcile feature; idd merge-hook reviewed; ${COMMIT} -a`);
    assertEquals(await linked.git("show", "HEAD:code-feature"), "both");
    assertEquals(await linked.git("status", "--porcelain"), "");
  },
);

shellTest(
  "there is a way through when one side has no data branch, and no gate when neither has",
  async () => {
    await using box = sandbox();
    const { clone } = await handMade(box, ["idd-feature"]);
    await sh(clone, `${codeBranch("plain")} git merge -q --no-ff plain`);

    await fails(clone, "git merge --no-ff feature", ["idd reconcile feature"]);
    assertStringIncludes(await clone.ok(["reconcile", "feature"]), "Created the questionnaire idd-main");
    await sh(clone, `idd merge-hook reviewed; ${COMMIT}; ${codeBranch("shared")}`);

    await fails(clone, "git merge --no-ff shared", ["there is nothing to reconcile", "1. Record the review"]);
    await sh(clone, `idd merge-hook reviewed; ${COMMIT}`);

    await sh(clone, `idd setup; git switch -q shared; git merge -q --no-ff --no-commit main`);
    assertEquals((await clone.json(["reconcile", "main"])).outcome, "shared");
    await sh(clone, `idd merge-hook reviewed; ${COMMIT}; ${dataBranch("idd-more")}`);

    const data = await dataWorktree(clone);
    await sh(data, "git merge -q --no-commit -s ours --allow-unrelated-histories idd-more");
    assertEquals(await offline(clone, () => data.json(["merge-hook", "pre-commit"])), { passed: "no-merge" });
  },
);

shellTest("post-merge fails when these two branches were reviewed at other commits", async () => {
  await using box = sandbox();
  const { clone } = await handMade(box);
  const review = "git merge -q --no-ff --no-commit feature; idd merge-hook reviewed;";
  const unguarded = (how: string) =>
    `git -c core.hooksPath=none merge -q ${how} feature; idd merge-hook post-merge`;
  await sh(clone, RECONCILE);
  for (
    const meanwhile of [
      `git merge --abort; ${advance("feature")}`,
      "git merge --abort; git commit -q --allow-empty -m More;",
      `${COMMIT}; ${advance("feature")}`,
    ]
  ) {
    await sh(clone, `${advance("feature")} ${review} ${meanwhile}`);
    await fails(clone, unguarded("--no-ff"), ["feature into main at other commits"]);
    assert(!clone.has(REVIEW));
  }
  await sh(
    clone,
    `${advance("feature")} ${review} ${COMMIT}; git branch -f feature main; ${advance("feature")} ${
      unguarded("--ff-only")
    }`,
  );
});

shellTest(
  "after setup, the gate counts what is queued as unpublished, and passes a retired source",
  async () => {
    await using box = sandbox();
    const { clone } = await handMade(box, []);
    await sh(clone, "git switch -q feature; idd setup --remote origin --per-branch");
    const id = await ask(clone, "Port?");
    await sh(clone, "idd reconcile feature --into main; git switch -q main");
    await offline(clone, () => clone.ok(["reply", id, "A"]));
    await fails(clone, "git merge --no-ff feature", [
      "idd-main has unpublished changes",
      "idd sync --branch idd-main",
    ]);
    await sh(clone, `idd reconcile feature --retire; idd merge-hook reviewed; ${COMMIT}`);
  },
);

shellTest("the gate judges hand-made data branches by ancestry, whatever they hold", async () => {
  await using box = sandbox();
  const { clone } = await handMade(box, []);
  await sh(clone, "git push -q origin main:idd-main feature:idd-feature");
  await fails(clone, "git merge --no-ff feature", ["idd-feature has not been reconciled into idd-main"]);
  await sh(clone, `git push -q origin feature:idd-main; idd merge-hook reviewed; ${COMMIT}`);
});
