import { assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { HttpRemote, status } from "../support/http_remote.ts";
import { gemini } from "./support/clients.ts";
import { freshClone, seenBy, testInteractive, testUnattended } from "./support/scenarios.ts";
import { realSandbox } from "./support/session.ts";

testUnattended(gemini);
testInteractive(gemini);

for (const [publisher, removed] of [["hook", "mcpServers"], ["MCP server", "hooks"]]) {
  Deno.test(`Gemini CLI's shell has no credential helper, so the ${publisher} publishes`, async () => {
    await using box = realSandbox("gemini");
    const { person, clone, session } = await freshClone(box, gemini);
    await using remote = new HttpRemote(box.at("remote.git"));
    remote.fault = ({ login }) => login === "ada:made-up" ? undefined : status(401);
    await clone.git("remote", "set-url", "origin", remote.url);
    await clone.git("config", "credential.helper", "!f() { echo username=ada; echo password=made-up; }; f");
    await clone.ok(["setup", "--remote", "origin"]);
    clone.write(".gemini/settings.json", {
      ...clone.readJson(".gemini/settings.json"),
      [removed]: undefined,
    });
    session.env.IDD_POLL_SECONDS = "0.5";

    await session.during(async () => {
      await session.startUnattended("Build the form");
      const shown = await session.shell(
        "idd ask --title 'Save when?' --option Now --option Later; echo exit $?",
      );
      assertMatch(shown, /not published: .* turns off git's credential helper.*exit 0/s);
      assertNotMatch(shown, /Sign in, so that/);
      assertEquals(shown.includes("What you recorded there is published"), publisher === "hook");
      const [id] = /\b[0-9a-f]{64}(?= +open)/.exec(shown)!;
      await seenBy(person, id);

      await person.ok(["reply", id, "B"]);
      // The server fetches while the command waits. A hook fetches only after a command has ended.
      if (publisher === "hook") await session.shell(`idd show ${id}`);
      assertStringIncludes(await session.shell(`idd show ${id} --wait`), "Answer: B) Later");
    });
  });
}
