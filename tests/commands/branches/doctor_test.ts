import { assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "../../../lib/host/path.ts";
import type { DoctorFinding } from "../../../lib/plumbing/doctor/findings.ts";
import { putIddOnPath } from "../../support/plugins.ts";
import { dataWorktree, offline, published, pushByHand } from "../../support/remotes.ts";
import { draft, type Folder, IDD, NODE_IDD, type RunOptions, sandbox } from "../../support/sandbox.ts";
import { ask, codeBranch, fails, sh, shellTest } from "./support.ts";

/** Asserts which problems there are, and gives them. */
async function finds(folder: Folder, codes: string[], options?: RunOptions): Promise<DoctorFinding[]> {
  const { code, stdout, stderr } = await folder.idd(["doctor", "--json"], options);
  const { problems } = JSON.parse(stdout);
  assertEquals(problems?.map((problem: DoctorFinding) => problem.code), codes, stdout + stderr);
  assertEquals(code, codes.length === 0 ? 0 : 1);
  return problems;
}

const applyFix = (folder: Folder, { fix }: DoctorFinding) => sh(folder, /`([^`]+)`/.exec(fix)![1]!);

shellTest("doctor names a missing tool, repository or set-up", async () => {
  await using box = sandbox();
  const repository = await box.repository();
  await finds(box.folder("empty"), ["no-repository"]);
  await finds(await box.project(), []);
  await finds(repository, ["no-setup"]);

  await sh(box.folder("tools"), 'ln -s "$(command -v node)" node');
  const env = { PATH: join(box.path, "tools") };
  const lock = IDD === NODE_IDD && Deno.build.os === "linux" ? ["lock"] : [];
  assertEquals((await finds(repository, [...lock, "git"], { env })).at(-1)!.message, "git was not found");
  box.write("tools/git", "#!/bin/sh\necho git version 2.9.5\n", 0o755);
  assertEquals((await finds(repository, [...lock, "git"], { env })).at(-1)!.message, "git 2.9.5 is too old");

  for (const settings of ["{", "[]", '{"setup": {"remote": 7}}']) {
    repository.write(".git/idd/settings.json", settings);
    assertStringIncludes((await finds(repository, ["settings"]))[0]!.message, "settings.json");
  }
  repository.write(".git/config", "[broken");
  assertStringIncludes((await finds(repository, ["git"]))[0]!.message, "bad config line");
});

/** Every file, git's and idd's own included. */
const everything = (folder: Folder) => sh(folder, "find . -type f -exec cksum {} + | sort");

shellTest("doctor names what is wrong in a clone, repairs nothing, and its fixes work", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const { remote, clone } = await box.team("clone");
  assertEquals(await clone.ok(["doctor"]), "No problems found in idd-main (published to origin).");
  const id = await ask(clone, "Which port?");
  await pushByHand(remote, (data) => {
    data.write("idd/claims.json", {
      [`answer:${id}`]: { sessionId: "gone", claimedAt: "2020-01-01T00:00:00Z" },
    });
  });
  const data = await dataWorktree(clone);
  await offline(clone, async () => {
    await clone.ok(["think", "Offline"]);
    await finds(clone, ["unreachable", "unpublished", "unpublished"]);
  });
  await data.ok(["add"], { stdin: draft() });
  data.write("notes.txt", "");
  clone.write(`.idd/outbox/1-a.json`, {});
  clone.write(".git/idd/queue/1-b.json.misfit", {});
  await clone.git("branch", "idd-code");
  const before = await everything(box);
  const codes = [
    "foreign-branch",
    "uncommitted",
    "stray-files",
    "unpublished",
    "abandoned-claim",
    "outbox",
    "misfit",
  ];
  const problems = await finds(clone, codes);
  assertEquals(await everything(box), before);

  await sh(clone, `git branch -m idd-code code; rm -r .idd .git/idd/queue/*.misfit '${data.path}/notes.txt'`);
  for (const index of [1, 3, 4, 3]) await applyFix(clone, problems[index]!);
  await finds(clone, []);
  data.write("idd/answers.json", "<<<<<<<");
  await fails(clone, "idd doctor", ["problem: ", "idd/answers.json", "\n  fix: "]);
});

shellTest("doctor leaves a clone of release 0.1.0 as it is", async () => {
  await using box = sandbox();
  const { remote } = await box.team("first");
  const clone = await box.clone(remote, "clone");
  clone.write(".git/idd/settings.json", { setup: { remote: "origin", defaultBranch: "main" } });
  await clone.git("worktree", "add", "--quiet", ".idd/idd-main", "idd-main");
  await offline(clone, () => finds(clone, ["unreachable"]));
  const before = await everything(clone);
  assertEquals((await clone.json(["doctor"])).notes.map(({ code }: DoctorFinding) => code), ["upgrade"]);
  assertEquals(await everything(clone), before);
});

shellTest("a displaced version is named by doctor, and can be restored or discarded", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const { remote, clone } = await box.team("clone");
  const data = await dataWorktree(clone);
  const notes = (text: string) => ({ topic: text, notes: [{ id: "1", text }, { id: "2", text }] });
  await pushByHand(remote, (theirs) => theirs.write("idd/notes.json", notes("Theirs")));
  data.write("idd/notes.json", notes("Ours"));
  await data.ok(["sync"]);
  const listing = await applyFix(clone, (await finds(clone, ["displaced"]))[0]!);
  assertStringIncludes(listing, '  current:   "Theirs"\n  displaced: "Ours"');

  const [first, second, topic] = listing.match(/^\w+/gm)!;
  await fails(clone, "idd displaced --restore none", ["no displaced version"], 2);
  await sh(
    clone,
    `idd displaced --restore ${first}; idd displaced --discard ${second}; idd displaced --restore ${topic}`,
  );
  assertEquals(await published(remote, "notes"), {
    topic: "Ours",
    notes: [{ id: "1", text: "Ours" }, { id: "2", text: "Theirs" }],
  });
  await finds(clone, []);
});

shellTest("doctor sees a damaged or purged remote without fetching into the clone", async () => {
  await using box = sandbox();
  const { remote, clone } = await box.team("clone");
  await clone.git("remote", "set-url", "origin", "../remote.git");
  await box.git("clone", "--quiet", "--depth", "1", `file://${remote.path}`, "shallow");
  assertStringIncludes((await finds(box.at("shallow"), ["no-setup"]))[0]!.message, "a questionnaire to join");
  const other = await box.clone(remote, "other", "--branch", "idd-main");
  const refs = await clone.git("for-each-ref");
  await sh(other, "echo '{}' >idd/questions.json; git commit -qam Damage; git push -q");
  assertStringIncludes((await finds(clone, ["invalid-branch"]))[0]!.message, "origin/idd-main");
  await sh(other, "git reset -q --hard HEAD^; git commit -q --amend -m Purge; git push -qf");
  assertStringIncludes((await finds(clone, ["purged"]))[0]!.fix, "--adopt-remote");
  await remote.git("branch", "-D", "idd-main");
  assertStringIncludes((await finds(clone, ["purged"]))[0]!.message, "deleted");
  assertEquals(await clone.git("for-each-ref"), refs);
});

shellTest(
  "doctor names missing hooks, and a questionnaire that a fast-forward or a squash left behind",
  async () => {
    await using box = sandbox();
    putIddOnPath(box);
    const clone = await box.repository();
    await sh(clone, "git switch -qc feature; idd setup --local --per-branch");
    await ask(clone, "Which port?");
    await applyFix(clone, (await finds(clone, ["hooks"]))[0]!);
    await sh(clone, "echo work >code; git add code; git commit -qm Work; git switch -q main");
    await finds(clone, []);

    await sh(clone, "git merge -q feature");
    await finds(clone, ["unreconciled"]);
    await sh(clone, `git reset -q --hard HEAD^; ${codeBranch("other")} git merge -q other`);
    await finds(clone, []);
    await sh(clone, "git merge -q --squash feature; git commit -qm Squash");
    await finds(clone, ["unreconciled"]);
    await sh(clone, "git branch -D feature");
    await applyFix(clone, (await finds(clone, ["unreconciled"]))[0]!);

    await clone.git("config", "core.hooksPath", ".husky");
    assertStringIncludes((await finds(clone, ["hooks"]))[0]!.message, "core.hooksPath is .husky");
  },
);
