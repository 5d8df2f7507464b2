import { assertSnapshot } from "@std/testing/snapshot";
import { draft, sandbox } from "../support/sandbox.ts";

// After a change of wording, run this file with `-- --update` and read the difference.
Deno.test("the everyday loop, as a person reads it", async (test) => {
  await using box = sandbox();
  const project = await box.project();
  const id = (await project.json(["ask", "--session", "agent-1"], { stdin: draft() })).id.slice(0, 6);
  const transcript = [];
  for (
    const line of [
      `show ${id}`,
      `reply ${id} x`,
      `reply ${id} b`,
      `reply ${id} a --note Safer`,
      "inbox",
      `reply ${id} a --change`,
      "list --state all",
      `done ${id}`,
      "search enter",
      "list --markdown",
      "lsit",
    ]
  ) {
    const { code, stdout, stderr } = await project.idd(line.split(" "));
    transcript.push(`$ idd ${line}\n${stdout}${stderr}${code === 0 ? "" : `(exit ${code})\n`}`);
  }
  const steady = transcript.join("\n").replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "<time>").replace(
    /^\w{10}(?= {2}conflict {2}unclaimed)/m,
    "<id>",
  );
  await assertSnapshot(test, steady, { serializer: String });
});
