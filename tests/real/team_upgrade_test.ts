// A team server's folder, as release 0.2.0 left it, opens whole.
import { assertEquals } from "@std/assert";
import { sandbox, TIME } from "../support/sandbox.ts";
import { accept, serveTeam } from "../support/team.ts";
import { releasedIdd } from "./support/releases.ts";

Deno.test("a team server keeps 0.2.0's people, sign-ins, invitations, settings and records", async () => {
  await using box = sandbox();
  const old = { program: releasedIdd("0.2.0") };
  const invite = async (...args) => (await box.json(["team", "invite", ...args], old)).url;
  await box.git("init", "--quiet", "--bare", "shop.git");
  await box.ok(["team", "add", "shop.git"], old);
  const before = await serveTeam(box, ["--port", "0", "--notice-host", "http://127.0.0.1:9"], old);
  const ada = await accept(await invite("Ada"), before.url);
  const bo = await accept(await invite("Bo", "--repo", "shop", "--read-only"), before.url);
  const unusedLink = await invite("Cy");
  await ada.call("think", { text: "Stored by 0.2.0", at: TIME });
  await bo.call("notices", { address: "http://127.0.0.1:9/bo", onlyMine: true });
  const { people } = await box.json(["team", "list"], old);
  await before.stop();
  await before.running.result;

  const after = await serveTeam(box, ["--port", new URL(before.url).port]);
  assertEquals((await box.json(["team", "list"])).people, people);
  assertEquals((await bo.call("inbox?view=thoughts")).rows.map(({ title }) => title), ["Stored by 0.2.0"]);
  const { host, onlyMine } = await bo.call("notices");
  assertEquals({ host, onlyMine }, { host: "127.0.0.1:9", onlyMine: true });
  assertEquals((await (await accept(unusedLink, after.url)).call("inbox")).person, "Cy");
});
