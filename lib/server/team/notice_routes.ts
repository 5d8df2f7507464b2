// The routes with which a person says where their notices go. The address is a secret, and is never sent back.
import { Hono } from "hono";
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { WEBHOOK_FORMATS } from "../../notify/channels/webhook_format.ts";
import { bodyOf, type Visited } from "../http.ts";
import type { NoticeSettings } from "../protocol.ts";
import type { Visit } from "../visit.ts";
import type { Notifier, NotifierParts } from "./notifier.ts";
import type { Person } from "./people.ts";
import { RateLimit } from "./rate_limit.ts";

const LONGEST_ADDRESS = 2000;

const Choice = v.strictObject({
  /** Null turns notices off. Without it, the address stays. */
  address: v.optional(v.nullable(v.pipe(v.string(), v.maxLength(LONGEST_ADDRESS)))),
  format: v.optional(v.picklist(WEBHOOK_FORMATS)),
  onlyMine: v.optional(v.boolean()),
});

export function noticeRoutes(notifier: Notifier, { team, hosts }: NotifierParts): Hono<Visited> {
  const tests = new RateLimit();
  const personOf = ({ visitor }: Visit): Person => {
    const person = team.people.list().find(({ id }) => id === visitor.person?.id);
    if (person !== undefined) return person;
    throw new Refusal("Only a person has notices", { code: "forbidden" });
  };
  const settingsOf = ({ id, notices }: Person): NoticeSettings => ({
    host: notices && new URL(notices.address).host,
    onlyMine: notices?.onlyMine ?? false,
    failure: notifier.failures.get(id),
    allowedHosts: hosts.origins.map((origin) => new URL(origin).host),
  });

  return new Hono<Visited>()
    .get("/notices", (c) => c.json(settingsOf(personOf(c.var.visit))))
    .post("/notices", async (c) => {
      const { address, format, onlyMine } = await bodyOf(c, Choice);
      const { id } = personOf(c.var.visit);
      const given = typeof address === "string"
        ? { address: hosts.checked(address).href, format }
        : undefined;
      await team.people.change(id, (person) => {
        const place = address === null ? undefined : given ?? person.notices;
        return { ...person, notices: place && { ...place, onlyMine: onlyMine ?? person.notices?.onlyMine } };
      });
      if (address !== undefined) notifier.failures.delete(id);
      return c.json(settingsOf(personOf(c.var.visit)));
    })
    .post("/notices/test", async (c) => {
      const person = personOf(c.var.visit);
      if (person.notices === undefined) {
        throw new Refusal("You have set no address", { code: "invalid-input" });
      }
      if (tests.secondsFor(person.id) > 0) {
        throw new Refusal("That was many tests", { code: "too-many", hint: "Try again in a minute." });
      }
      tests.count(person.id);
      notifier.failures.set(person.id, (await notifier.sendTest(person))?.reason);
      return c.json(settingsOf(person));
    });
}
