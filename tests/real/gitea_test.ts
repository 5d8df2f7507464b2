import { assertEquals, assertStringIncludes } from "@std/assert";
import { draft, type Folder, type Sandbox } from "../support/sandbox.ts";
import { Gitea } from "./support/gitea.ts";
import { realSandbox } from "./support/session.ts";

const ask = (clone: Folder, title?: string) => clone.idd(["ask", "--json"], { stdin: draft(title) });

async function isRefused(clone: Folder, args: string[], remedy: string) {
  const { code, json } = await clone.idd([...args, "--json"]);
  assertEquals([code, json.published, json.refused], [1, false, true]);
  assertStringIncludes(json.unpublishedBecause, remedy);
}

Deno.test("with a real Gitea as the remote", async (t) => {
  await using gitea = await Gitea.start();
  const ada = await gitea.user("ada");
  const bo = await gitea.user("bo");

  const shop = async (box: Sandbox, name: string, permission: "read" | "write") => {
    const repository = await gitea.repository(ada, name);
    await gitea.permit(repository, bo, permission);
    const owner = await gitea.clone(box, repository, ada);
    const other = await gitea.clone(box, repository, bo);
    await owner.ok(["setup", "--remote", "origin"]);
    await other.ok(["setup"]);
    return { repository, owner, other };
  };

  await t.step(
    "a read-only user's answer is refused and kept, and goes out once they may write",
    async () => {
      await using box = realSandbox();
      const { repository, owner, other } = await shop(box, "read-only", "read");
      const { id } = (await ask(owner)).json;
      await isRefused(other, ["reply", id, "B"], "write access to origin");
      await gitea.permit(repository, bo, "none");
      await isRefused(other, ["think", "Still there?"], "write access to origin");
      assertEquals((await owner.json(["show", id])).state, "open");

      await gitea.permit(repository, bo, "write");
      await other.ok(["sync"]);
      assertEquals((await owner.json(["show", id])).answer.choice, "B");

      await other.git("config", "--unset", "credential.helper");
      await isRefused(other, ["think", "Signed out"], "Sign in");
    },
  );

  await t.step("a branch that requires signatures gets them from the user's key", async () => {
    await using box = realSandbox();
    const { repository, owner, other } = await shop(box, "signed", "write");
    await gitea.protect(repository, "idd-*", { require_signed_commits: true });
    await isRefused(owner, ["think", "Unsigned"], "git commit -S");

    await box.spawn(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key"]).result;
    await gitea.addSigningKey(ada, box, "key");
    await owner.git("config", "gpg.format", "ssh");
    await owner.git("config", "user.signingkey", `${box.path}/key`);
    assertEquals((await ask(owner)).json.published, true);
    const { commit } = await gitea.api(ada, "GET", `/repos/${repository.fullName}/branches/idd-main`);
    assertEquals(commit.verification.verified, true);
    assertEquals((await other.json(["inbox"])).map(({ text }) => text), ["Unsigned"]);
  });

  await t.step("clones that publish at once lose nothing, and a retired branch is deleted", async () => {
    await using box = realSandbox();
    const { owner, other } = await shop(box, "busy", "write");
    await owner.git("switch", "--quiet", "-c", "feature");
    await owner.ok(["setup", "--per-branch"]);
    await other.git("switch", "--quiet", "-c", "feature");
    const asked = await Promise.all(
      [owner, other, owner, other].map((clone, n) => ask(clone, `Number ${n}?`)),
    );
    assertEquals(asked.map(({ json }) => json.unpublishedBecause), Array(4).fill(undefined));

    await owner.ok(["reconcile", "feature", "--into", "main", "--retire"]);
    assertEquals(await owner.git("ls-remote", "origin", "idd-feature"), "");
    await other.ok(["sync"]);
    assertEquals((await other.json(["list"])).length, 4);
  });
});
