// The routes under /api with which a person links their own Slack account, or unlinks it.
import { Hono } from "hono";
import * as v from "valibot";
import { Refusal } from "../../../errors.ts";
import type { Visit } from "../../auth/visit.ts";
import { bodyOf, type VisitEnv } from "../../http/requests.ts";
import type { SlackLinkStatus } from "../../protocol.ts";
import type { People } from "../people.ts";
import type { Person } from "../person.ts";
import { type LinkCodes, slackLinkOf, unlink } from "./links.ts";
import { SLASH_COMMAND } from "./settings.ts";

const LinkChange = v.strictObject({ action: v.picklist(["link", "unlink"]) });

/** `codes` is undefined on a server that has no Slack tokens. */
export function slackRoutes(people: People, codes: LinkCodes | undefined): Hono<VisitEnv> {
  const routes = new Hono<VisitEnv>();

  function personOf({ visitor }: Visit): Person {
    const person = people.withId(visitor.person?.id);
    if (person !== undefined) return person;
    throw new Refusal("Only a person can link a Slack account", { code: "forbidden" });
  }

  function statusOf(person: Person): SlackLinkStatus {
    return { isAvailable: codes !== undefined, memberId: slackLinkOf(person)?.memberId };
  }

  routes.get("/slack", (c) => c.json(statusOf(personOf(c.var.visit))));

  routes.post("/slack", async (c) => {
    const { action } = await bodyOf(c, LinkChange);
    const person = personOf(c.var.visit);
    if (action === "unlink") {
      await unlink(people, person);
      return c.json(statusOf(personOf(c.var.visit)));
    }
    if (codes === undefined) throw new Refusal("This server is not connected to Slack");
    return c.json({ ...statusOf(person), command: `${SLASH_COMMAND} link ${codes.issue(person.id)}` });
  });

  return routes;
}
