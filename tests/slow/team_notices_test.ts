import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { REMIND_AFTER_MS } from "../../lib/server/notifications/triggers.ts";
import { noticeService } from "../support/notices.ts";
import { draft, sandbox, until } from "../support/sandbox.ts";
import { serveTeam } from "../support/team.ts";

Deno.test("a team server sends each person's notices", async (t) => {
  await using box = sandbox();
  await using service = noticeService();
  box.env.IDD_POLL_SECONDS = "0.5";
  const { remote, ada } = await box.team("ada");
  const other = await box.remote("other.git");
  await box.ok(["team", "add", remote.path, "--name", "acme/shop"]);
  await box.ok(["team", "add", other.path]);
  const start = (port: string) => serveTeam(box, ["--port", port, "--notice-host", service.origin]);
  let server = await start("0");
  const ann = await server.admit("Ann");
  const bo = await server.admit("Bo");
  const cy = await server.admit("Cy", "--repo", "other");
  const ask = async (title: string, ...flags: string[]) =>
    (await ada.json(["ask", ...flags], { stdin: draft(title) })).id;
  /** The next so many, and any that came unexpected before them. */
  const next = async (count: number) => {
    await service.received(count);
    return service.attempts.splice(0).filter(({ status }) => status === 200)
      .map(({ path, title, body }) => `${path} ${title}: ${body.split("\n")[0]}`).sort();
  };

  await t.step(
    "an address is refused unless the operator allows its host, and is never shown again",
    async () => {
      for (
        const address of ["http://127.0.0.1:1/t", `${service.origin}/`, `http://a:1/2@${service.host}/t`, "t"]
      ) {
        assertEquals((await ann.call("notices", { address })).error.message.length > 0, true);
      }
      assertEquals((await ann.call("notices")).host, undefined);
      for (const [person, topic] of [[ann, "ann"], [bo, "bo"], [cy, "cy"]]) {
        const settings = await person.call("notices", {
          address: `http://me:s3cret@${service.host}/${topic}`,
        });
        assertEquals([settings.host, /s3cret/.test(JSON.stringify(settings))], [service.host, false]);
      }
      await bo.call("notices/test", {});
      assertEquals(await next(1), ["/bo idd: a test: Your notifications will arrive here."]);
    },
  );

  await t.step("any clone's question reaches all who may read it, with a link that works", async () => {
    const id = await ask("For all?");
    const [{ click }] = await service.received(1);
    assertEquals(click, `${server.url}?repo=acme%2Fshop&id=${id.slice(0, 16)}`);
    assertEquals((await ann.call(`item${new URL(click).search}`)).id, id);
    assertEquals(await next(2), [
      "/ann acme/shop: a question: For all?",
      "/bo acme/shop: a question: For all?",
    ]);
  });

  await t.step(
    "an addressee alone is told, an assumption tells nobody, and a handover tells the next",
    async () => {
      await ask("Assumed?", "--assume", "A");
      const id = await ask("Yours?", "--to", "bo");
      assertEquals(await next(1), ["/bo acme/shop: a question: For bo: Yours?"]);
      await ada.ok(["comment", id, "Ann knows", "--to", "Ann"]);
      assertEquals(await next(1), ["/ann acme/shop: handed over: For Ann: Yours?"]);
    },
  );

  await t.step(
    "an addressee who may not read it is not told, and those who want every question are",
    async () => {
      await bo.call("notices", { onlyMine: true });
      await ask("Secret?", "--to", "Cy");
      assertEquals(await next(1), ["/ann acme/shop: a question: For Cy: Secret?"]);
    },
  );

  await t.step("a refused notice outlasts a kill, and a blocked agent brings one reminder", async () => {
    service.replies.push({ status: 429, headers: { "retry-after": "3" } });
    ada.start(["ask", "--wait"], { stdin: draft("Blocking?") });
    await until(() => server.running.stderr.includes("a notification to Ann failed"), "the log");
    const restart = async (change = () => {}) => {
      await server.running.kill();
      change();
      server = await start(new URL(server.url).port);
    };
    await restart();
    assertEquals(await next(1), ["/ann acme/shop: a question: Blocking?"]);
    const data = box.at("home/.local/share/idd/team");
    const path = `repositories/${data.readJson("repositories.json").repositories[0].id}.git/idd/told.json`;
    await restart(() =>
      data.write(path, data.read(path).replace(/(?<="seenAt": )\d+/g, (at) => at - REMIND_AFTER_MS))
    );
    assertEquals(await next(1), ["/ann acme/shop: an agent is still waiting: Blocking?"]);
    await restart();
    await ask("Last?");
    assertEquals(await next(1), ["/ann acme/shop: a question: Last?"]);
  });

  await t.step("a failure is shown to its person, and the log has no secret and no question", async () => {
    service.replies.push({ status: 403 });
    await ask("Refused?");
    assertStringIncludes(await until(async () => (await ann.call("notices")).failure), "status 403");
    assertEquals((await bo.call("notices")).failure, undefined);
    assert(!/s3cret|\/ann|Refused/.test(server.running.stderr));
  });
});
