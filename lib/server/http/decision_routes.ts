// The routes by which a person reviews and amends decisions of every kind.
import { Hono } from "hono";
import * as v from "valibot";
import { remarksOnUnmatched } from "../../memory/files/unmatched_paths.ts";
import { openProject } from "../../project/project.ts";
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
  let unmatched: string[] = [];
  const { unpublishedBecause } = await c.var.visit.change({}, async (context) => {
    const amended = await context.questions.amend(requests, { skipRefused: true });
    results = amended.results;
    // The results have the paths in their stored form, and no refused ones.
    const paths = results.flatMap(({ action, decision }) => action === "scope" ? decision?.paths ?? [] : []);
    unmatched = await remarksOnUnmatched((await openProject(context)).checkout, paths, undefined);
    return amended;
  });
  return c.json({ results, unmatched, unpublishedBecause } satisfies AmendResponse);
});
