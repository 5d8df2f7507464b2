// tests/real has the same shell in the real Gemini CLI, with a credential helper.
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { draft, sandbox } from "../../support/sandbox.ts";

const GEMINI_SHELL = {
  GEMINI_CLI: "1",
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "core.sshCommand",
  GIT_CONFIG_VALUE_0: "",
};

Deno.test("the hook publishes what a shell without git's SSH command could not, and says how that went", async () => {
  await using box = sandbox();
  const { ada, bo, remote } = await box.team("ada", "bo");
  box.env.GIT_ALLOW_PROTOCOL = "file:ssh";
  await ada.git("remote", "set-url", "origin", `127.0.0.1:${remote.path}`);
  await ada.git("config", "ssh.variant", "simple");
  // In place of ssh, this runs the remote's command here.
  await ada.git("config", "core.sshCommand", 'f() { sh -c "$2"; }; f');
  const askInShell = (title: string) =>
    ada.idd(["ask", "--json"], { stdin: draft(title), env: GEMINI_SHELL });
  const runHook = () =>
    ada.ok(["agent-hook", "tool-done", "--client", "gemini"], { stdin: { session_id: "s" } });

  const { code, json } = await askInShell("Save?");
  assertEquals({ code, published: json.published }, { code: 0, published: false });
  assertStringIncludes(json.unpublishedBecause, "from Gemini CLI's shell");
  assertStringIncludes(await runHook(), "is published");
  assertEquals(await runHook(), "");
  await bo.ok(["sync"]);
  assertEquals((await bo.json(["show", json.id])).title, "Save?");

  await ada.git("config", "core.sshCommand", "f() { echo 'Permission denied (publickey).' >&2; }; f");
  await askInShell("Load?");
  assertMatch(await runHook(), /could not sync.*Permission denied.*Sign in/);
});
