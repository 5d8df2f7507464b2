import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { HOOKS } from "../../../templates/hooks.ts";
import { putIddOnPath } from "../../support/plugins.ts";
import { IDD, NODE_IDD, sandbox } from "../../support/sandbox.ts";
import { codeBranch, dataBranch, fails, sh, shellTest } from "./support.ts";

const REFUSING = "#!/bin/sh\necho theirs ran >&2\nexit 1\n";
const COMMIT = "git commit -q --allow-empty -m Next";

shellTest(
  "install is repeatable, and check fails for each thing that would keep a hook from running",
  async () => {
    await using box = sandbox();
    putIddOnPath(box);
    const repository = await box.repository();
    await fails(repository, "idd merge-hook check", ["core.hooksPath is not set"]);

    await repository.ok(["merge-hook", "install"]);
    const installed = repository.snapshot();
    assertEquals(await repository.git("config", "core.hooksPath"), ".githooks");
    for (const hook of HOOKS) {
      assertStringIncludes(installed[`.githooks/${hook}`]!, `npm exec -- idd-merge-hook ${hook}`);
    }
    assertEquals((await repository.json(["merge-hook", "install"])).written, []);
    await repository.ok(["merge-hook", "check"]);

    await sh(repository, "cd .githooks; chmod -x post-merge; rm pre-merge-commit");
    repository.write(
      ".githooks/pre-commit",
      installed[".githooks/pre-commit"]!.replace(/.*npm exec.*\n/, ""),
    );
    await fails(repository, "idd merge-hook check", [
      "post-merge is not executable",
      "pre-merge-commit is missing",
      "changed",
    ]);
    repository.write(
      ".githooks/post-merge",
      `\ufeff${installed[".githooks/post-merge"]!.replaceAll("\n", "\r\n")}`,
      0o755,
    );
    await fails(repository, "idd merge-hook check", ["CRLF"]);
    await sh(repository, "mkdir sub; cd sub; idd merge-hook install; idd merge-hook check");
    assertEquals(repository.snapshot(), installed);

    await fails(repository, "git config core.hooksPath other; idd merge-hook check", [
      "core.hooksPath is other",
    ]);
  },
);

shellTest("hooks that were there before still run, or install refuses and changes nothing", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const repository = await box.repository();
  const refuses = async (script: string, texts: string[]) => {
    const before = [repository.snapshot(), repository.read(".git/config")];
    const output = await fails(repository, "idd merge-hook install", [
      ...texts,
      "idd merge-hook pre-commit",
    ], 2);
    assertEquals([repository.snapshot(), repository.read(".git/config")], before);
    await fails(repository, COMMIT, ["theirs ran"]);
    await sh(repository, script);
    return output;
  };

  repository.write(".git/hooks/commit-msg", REFUSING, 0o755);
  await refuses("rm .git/hooks/commit-msg", ["would switch off commit-msg"]);

  box.write("home/hooks/pre-commit", REFUSING, 0o755);
  await repository.git("config", "--global", "core.hooksPath", "~/hooks");
  await refuses("git config --global --unset core.hooksPath", ["home/hooks/pre-commit"]);

  repository.write(".husky/_/h", "");
  for (const hook of HOOKS) {
    repository.write(
      `.husky/_/${hook}`,
      `#!/bin/sh\nsh -e .husky/${hook} "$@"\n`,
      0o755,
    );
  }
  repository.write(".husky/pre-commit", REFUSING);
  await repository.git("config", "core.hooksPath", ".husky/_");
  const advice = await refuses(": >.husky/pre-commit", ["core.hooksPath is already .husky/_"]);
  for (const [, path, lines] of advice.matchAll(/^In (.+):\n\n([^]+?gate: end)/gm)) {
    Deno.writeTextFileSync(
      path!,
      lines!,
    );
  }
  await sh(repository, `idd merge-hook check; ${codeBranch("feature")} ${dataBranch("idd-feature")}`);
  await fails(repository, "git merge --no-ff feature", ["idd reconcile feature"]);

  await sh(repository, "git merge --abort; git config --unset core.hooksPath");
  repository.write(".githooks/post-merge", "#!/usr/bin/env python3\n", 0o755);
  await fails(repository, "idd merge-hook install", ["cannot add its lines"], 2);
  assert(!repository.has(".githooks/pre-commit"));
  repository.remove(".githooks/post-merge");
  repository.write(".githooks/pre-commit", REFUSING, 0o755);
  await fails(repository, `idd merge-hook install && ${COMMIT}`, ["theirs ran"]);
});

shellTest("an ordinary commit starts only Concord's gate, and a merge never downloads", async () => {
  await using box = sandbox();
  putIddOnPath(box);
  const repository = await box.repository();
  box.write("bin/npm", `#!/bin/sh\necho "npm $* yes=$npm_config_yes" >>'${box.path}/calls'\n`, 0o755);
  box.write("bin/concord", `#!/bin/sh\necho "concord $*" >>'${box.path}/calls'\ntest ! -f drift\n`, 0o755);
  repository.write("concord.json", {});
  repository.write(".git/hooks/pre-commit", "#!/bin/sh\nexec concord spec-map --gate\n", 0o755);
  await repository.ok(["merge-hook", "install"]);

  await sh(repository, `${COMMIT}; touch drift`);
  await fails(repository, COMMIT, []);
  await sh(repository, `rm concord.json; ${COMMIT}; ${["a", "b", "c"].map(codeBranch).join("")}`);
  assertEquals(box.read("calls"), "concord spec-map --gate\n".repeat(2));

  box.write("calls", "");
  await sh(repository, "git merge -q --no-ff a");
  repository.write("node_modules/.bin/idd-merge-hook", "", 0o755);
  await sh(repository, "git merge -q --no-ff b; rm -r node_modules");
  assertEquals(box.read("calls").split("\n"), [
    "merge-hook pre-merge-commit",
    "merge-hook post-merge 0",
    "npm exec -- idd-merge-hook pre-merge-commit yes=false",
    "npm exec -- idd-merge-hook post-merge 0 yes=false",
    "",
  ]);
  await fails(repository, `PATH=$(git --exec-path) git merge --no-ff c`, ["put idd on PATH"]);
});

Deno.test(
  "the package's own bin guards a merge through npm exec",
  { ignore: Deno.build.os === "windows" || IDD !== NODE_IDD },
  async () => {
    await using box = sandbox();
    const repository = await box.repository();
    const bin = Deno.realPathSync(NODE_IDD).replace(/idd\.cjs$/, "idd-merge-hook.cjs");
    repository.write("package.json", {});
    repository.write("node_modules/.bin/idd-merge-hook", `#!/bin/sh\nexec node '${bin}' "$@"\n`, 0o755);
    await sh(
      repository,
      `node_modules/.bin/idd-merge-hook install; ${codeBranch("feature")} ${dataBranch("idd-feature")}`,
    );
    await fails(repository, "git merge --no-ff -m Ship feature", [
      "the merge of feature into main must wait",
    ]);
  },
);
