// The rules for a team server's people, without a server.
import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { People } from "../../lib/server/team/people.ts";
import { ALL_REPOSITORIES, applyRightsChange, DAY_MS } from "../../lib/server/team/person.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("a change of rights touches only what it names", () => {
  const role = fc.constantFrom("read", "write");
  const ids = fc.constantFrom([ALL_REPOSITORIES], ["a"], ["a", "b"]);
  const change = fc.record({ role, repositoryIds: ids }, { requiredKeys: [] });
  const property = fc.property(role, ids, change, (oldRole, oldIds, change) => {
    const after = applyRightsChange(change, Object.fromEntries(oldIds.map((id) => [id, oldRole])));
    assertEquals({ ids: Object.keys(after), roles: new Set(Object.values(after)) }, {
      ids: change.repositoryIds ?? oldIds,
      roles: new Set([change.role ?? oldRole]),
    });
  });
  fc.assert(property, { seed: 3 });
});

Deno.test("people", async (t) => {
  await using box = sandbox();
  const people = new People(box.at("data").path);
  const changeSessions = (id, change) =>
    people.change(
      id,
      (person) => ({ ...person, sessions: person.sessions.map((each) => ({ ...each, ...change })) }),
    );

  await t.step("a guest stays a guest when invited again, also after being revoked", async () => {
    await people.invite("Bo", { role: "read", repositoryIds: ["shop"] });
    assertEquals((await people.invite(" bo ")).person.roles, { shop: "read" });
    await people.revoke("Bo");
    assertEquals((await people.invite("Bo")).person.roles, { shop: "read" });
    assertEquals((await people.invite("Ada")).person.roles, { [ALL_REPOSITORIES]: "write" });
  });

  await t.step("a form that is sent twice gets one session, and another browser gets none", async () => {
    const { code } = await people.invite("Cy");
    const [first, second] = await Promise.all([
      people.redeem(code, "page one"),
      people.redeem(code, "page one"),
    ]);
    assertEquals({ key: second.key, sessions: second.person.sessions.length }, {
      key: first.key,
      sessions: 1,
    });
    assertEquals(await people.redeem(code, "page two"), undefined);
    await changeSessions(first.person.id, { startedAt: Date.now() - DAY_MS });
    assertEquals(await people.redeem(code, "page one"), undefined);
  });

  await t.step("a session ends after 90 days without use, and each use starts them again", async () => {
    const { person, key } = await people.redeem((await people.invite("Dee")).code);
    await changeSessions(person.id, { usedAt: Date.now() - 89 * DAY_MS });
    await people.markUsed(people.findSession(key));
    assert(Date.now() - people.findSession(key).session.usedAt < DAY_MS);
    await changeSessions(person.id, { usedAt: Date.now() - 91 * DAY_MS });
    assertEquals(people.findSession(key), undefined);
  });

  await t.step("an old session from 0.2.0 still works, and its 90 days start at the upgrade", async () => {
    const { person, key } = await people.redeem((await people.invite("Eve")).code);
    await changeSessions(person.id, { startedAt: Date.now() - 200 * DAY_MS, usedAt: undefined });
    await people.migrateSessions();
    assert(Date.now() - people.findSession(key).session.usedAt < DAY_MS);
  });
});
