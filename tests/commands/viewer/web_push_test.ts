import { assertEquals, assertStringIncludes } from "@std/assert";
import { pushService } from "../../support/push_service.ts";
import { draft, sandbox, until } from "../../support/sandbox.ts";
import { serveTeam } from "../../support/team.ts";

Deno.test("a team server's Web Push", async (t) => {
  await using box = sandbox();
  await using service = pushService();
  box.env.IDD_POLL_SECONDS = "0.5";
  const { remote, ada } = await box.team("ada");
  await box.ok(["team", "add", remote.path]);
  const server = await serveTeam(box, ["--port", "0", "--notice-host", service.origin]);
  const [lima, silva] = await Promise.all([server.admit("Ana Lima"), server.admit("Ana Silva")]);
  const { publicKey } = await lima.call("push/status", {});
  const limas = await service.subscribe("lima", publicKey);
  const ask = (title: string, ...flags: string[]) => ada.json(["ask", ...flags], { stdin: draft(title) });
  const next = async (count: number) => (await service.next(count)).sort((a, b) => a.id.localeCompare(b.id));

  await t.step("takes a subscription only at an allowed host, and with valid keys", async () => {
    const elsewhere = await lima.call("push/on", { ...limas, endpoint: "http://127.0.0.1:1/lima" });
    assertEquals(elsewhere.error.code, "host-not-allowed");
    const damaged = await lima.call("push/on", { ...limas, keys: { ...limas.keys, p256dh: "AAAA" } });
    assertStringIncludes(damaged.error.message, "keys");
    assertEquals((await lima.call("push/on", limas)).isOn, true);
    await silva.call("push/on", await service.subscribe("silva", publicKey));
  });

  await t.step("goes to the person under whose For me the question is", async () => {
    await lima.call("people", { name: "Ana Silva", aliases: ["legal"] });
    await ask("Licence?", "--to", "Legal");
    assertEquals(await next(1), [{ id: "silva", status: 201 }]);
    const { id } = await ask("Whose?", "--to", "Cy");
    assertEquals(await next(2), [{ id: "lima", status: 201 }, { id: "silva", status: 201 }]);
    const forMe = async (person) => (await person.call("inbox?to=me")).rows.map(({ title }) => title);
    assertEquals({ lima: await forMe(lima), silva: await forMe(silva) }, { lima: [], silva: ["Licence?"] });
    assertEquals((await lima.call(`item?id=${id}`)).people, ["Ana Lima", "Ana Silva"]);

    await lima.call("reply", { id, choice: "A", note: "" });
    await silva.call("reply", { id, choice: "B", note: "" });
    assertEquals(await next(2), [{ id: "lima", status: 201 }, { id: "silva", status: 201 }], "the conflict");
  });

  await t.step("ends with the sign-in, and when the service says so", async () => {
    await silva.call("sign-out", {});
    service.subscriptions.delete("lima");
    await ask("Anyone?");
    await until(async () => !(await lima.call("push/status", { endpoint: limas.endpoint })).isOn, "its end");
    assertEquals(await next(1), [{ id: "lima", status: 410 }]);
  });
});
