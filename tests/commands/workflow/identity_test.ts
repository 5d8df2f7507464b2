import { assertEquals } from "@std/assert";
import { keptLocally } from "../../support/remotes.ts";
import { sandbox } from "../../support/sandbox.ts";

Deno.test("the author follows every change to git's configuration", async () => {
  await using box = sandbox();
  const project = await box.repository();
  await project.ok(["setup", "--local"]);
  const author = async (env = {}) => {
    const { id } = await project.json(["think", crypto.randomUUID()], { env });
    return (await keptLocally(project, "activity"))[id].askedBy.user;
  };
  assertEquals(await author(), "Tester");
  assertEquals(await author({ GIT_TRACE: `${box.path}/trace` }), "Tester");
  const gitCommands = box.read("trace").match(/(?<=built-in: git )[\w-]+/g);
  assertEquals(gitCommands, ["config", "fast-import"]);

  await project.git("config", "--global", "includeIf.onbranch:work.path", "work.config");
  await project.git("switch", "--quiet", "--create", "work");
  assertEquals(await author(), "Tester");
  box.write("home/work.config", "[user]\nname = At Work\n");
  assertEquals(await author(), "At Work");
  assertEquals(await author({ GIT_CONFIG_PARAMETERS: "'user.name=Once'" }), "Once");
  await project.git("switch", "--quiet", "main");
  assertEquals(await author(), "Tester");
});
