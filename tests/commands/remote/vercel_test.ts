// Vercel deploys every push, unless the pushed branch holds its switch.
import { assertEquals } from "@std/assert";
import { dataWorktree, pushByHand } from "../../support/remotes.ts";
import { sandbox } from "../../support/sandbox.ts";

Deno.test("a data branch turns Vercel off from its next push on, and keeps a user's own settings", async () => {
  await using box = sandbox();
  const { remote, clone } = await box.team("clone");
  const settings = async () => JSON.parse(await remote.git("show", "idd-main:vercel.json"));
  const off = { git: { deploymentEnabled: false } };
  assertEquals(await settings(), off);

  await pushByHand(remote, (data) => data.remove("vercel.json"));
  await clone.ok(["think", "One"]);
  assertEquals(await settings(), off);
  await (await dataWorktree(clone)).ok(["check"]);

  await pushByHand(remote, (data) => data.write("vercel.json", { ignoreCommand: "exit 0" }));
  await clone.ok(["think", "Two"]);
  assertEquals(await settings(), { ignoreCommand: "exit 0" });
});
