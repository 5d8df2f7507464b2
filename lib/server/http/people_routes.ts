// The routes under /api with which the page shows and changes a repository's list of people.
import { Hono } from "hono";
import * as v from "valibot";
import { addPerson, removePerson } from "../../questions/people/change_people.ts";
import { callerOf } from "../../registry/context.ts";
import type { Visit } from "../auth/visit.ts";
import type { PeopleResponse } from "../protocol.ts";
import { peopleOf } from "../views/entries.ts";
import { bodyOf, type VisitEnv } from "./requests.ts";

const Addition = v.strictObject({
  name: v.string(),
  about: v.optional(v.string()),
  aliases: v.optional(v.array(v.string())),
});
const Removal = v.strictObject({ name: v.string() });

async function peopleResponse(visit: Visit): Promise<PeopleResponse> {
  const { repository } = await visit.locate({});
  const overview = await repository.overview();
  const people = peopleOf(overview.sources);
  const { names } = overview.directory(await visit.accounts());
  return { people, unlisted: names.slice(people.length).sort(), isReadOnly: visit.isReadOnly(repository) };
}

export const peopleRoutes: Hono<VisitEnv> = new Hono<VisitEnv>();

peopleRoutes.get("/people", async (c) => c.json(await peopleResponse(c.var.visit)));

peopleRoutes.post("/people", async (c) => {
  const person = await bodyOf(c, Addition);
  return c.json(
    await c.var.visit.change({}, (context) => addPerson(context.project!, callerOf(context), person)),
  );
});

peopleRoutes.post("/people/remove", async (c) => {
  const { name } = await bodyOf(c, Removal);
  return c.json(
    await c.var.visit.change({}, (context) => removePerson(context.project!, callerOf(context), name)),
  );
});
