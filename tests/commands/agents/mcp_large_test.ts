import { assertEquals } from "@std/assert";
import { newQuestion } from "../../../lib/model/records/questions.ts";
import { connect } from "../../support/mcp.ts";
import { BRANCH_HASH, draft, sandbox } from "../../support/sandbox.ts";

Deno.test("a result too large for the client is an error, and the connection lives on", async () => {
  await using box = sandbox();
  const project = await box.project();
  const long = (number: number) =>
    newQuestion(BRANCH_HASH, draft(`${number}${"語".repeat(200_000)}`), new Date(0));
  project.write("idd/questions.json", Array.from({ length: 10 }, (_, number) => long(number)));
  await using server = await connect(project);
  const list = (input = {}) => server.client.callTool({ name: "list", arguments: input });
  assertEquals((await list()).structuredContent.error.code, "too-large");
  assertEquals((await list({ limit: 1 })).isError, false);
});
