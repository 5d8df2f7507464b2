// The routes by which a person reviews and amends decisions of every kind.
import { Hono } from "hono";
import * as v from "valibot";
import { AMEND_ACTIONS } from "../../questions/decisions/effects.ts";
import type { AmendResponse, DecisionsResponse, ReviewResponse } from "../protocol.ts";
import { bodyOf, type VisitEnv } from "./requests.ts";

const MAX_REQUESTS = 1000;

const AmendRequest = v.strictObject({
  id: v.string(),
  action: v.picklist(AMEND_ACTIONS),
  note: v.optional(v.string()),
  paths: v.optional(v.array(v.string())),
  text: v.optional(v.string()),
  proposal: v.optional(v.string()),
  saw: v.optional(v.array(v.string())),
});
const AmendBody = v.strictObject({
  requests: v.pipe(v.array(AmendRequest), v.minLength(1), v.maxLength(MAX_REQUESTS)),
});

export const decisionRoutes: Hono<VisitEnv> = new Hono<VisitEnv>();

decisionRoutes.get("/review", async (c) => {
  const findings = await c.var.visit.read({}, ({ questions }) => questions.review());
  return c.json({ findings } satisfies ReviewResponse);
});

decisionRoutes.get("/amended", async (c) => {
  const decisions = await c.var.visit.read({}, ({ questions }) => questions.amended());
  return c.json({ decisions } satisfies DecisionsResponse);
});

decisionRoutes.post("/amend", async (c) => {
  const { requests } = await bodyOf(c, AmendBody);
  let results: AmendResponse["results"] = [];
  const { unpublishedBecause } = await c.var.visit.change({}, async ({ questions }) => {
    const amended = await questions.amend(requests, { skipRefused: true });
    results = amended.results;
    return amended;
  });
  return c.json({ results, unpublishedBecause } satisfies AmendResponse);
});
