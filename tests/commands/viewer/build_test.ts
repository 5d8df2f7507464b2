import { assertEquals, assertStringIncludes } from "@std/assert";
import { draft, sandbox } from "../../support/sandbox.ts";

Deno.test("build writes the page and prints its path, or prints the check's problems and writes nothing", async () => {
  await using box = sandbox();
  const project = await box.project();
  await project.ok(["add"], { stdin: draft() });
  const before = project.snapshot();

  assertEquals(await project.ok(["build"]), "tmp/idd/page.html");
  assertStringIncludes(project.read("tmp/idd/page.html"), "<title>Open questions</title>");
  assertEquals(project.snapshot(), before);

  project.remove("tmp/idd/page.html");
  project.write("idd/questions.json", project.read("idd/questions.json").replace("On click", "On tap"));
  const built = await project.idd(["build"]);
  const checked = await project.idd(["check"]);
  assertStringIncludes(checked.stdout, "idd/questions.json: ");
  assertEquals([built.code, built.stdout, built.stderr], [1, "", checked.stdout]);
  assertEquals((await project.idd(["build", "--json"])).json.error.code, "invalid-files");
  assertEquals(project.has("tmp/idd/page.html"), false);
});
