// Shows a visitor the changes that are set aside, and lets them retry or discard their own. A change is set aside when
// the remote refuses to take it, for example because a scanner there has found a secret in it.
import { Hono } from "hono";
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { isSameActor } from "../../model/records/activity.ts";
import type { SetAsideReport } from "../../model/records/set_aside_report.ts";
import { resolveSetAside } from "../../questions/set_aside.ts";
import { type QuestionnaireLocation, reportPublication, unknownItem, type Visit } from "../auth/visit.ts";
import type { SetAsideRow } from "../protocol.ts";
import type { ServedRepository } from "../repositories/served_repository.ts";
import { bodyOf, type VisitEnv } from "./requests.ts";

const Resolution = v.strictObject({ id: v.string(), action: v.picklist(["retry", "discard"]) });

/** A refused text may hold a secret, so on a team server only its author sees it and the remote's reason. */
function rowFor(visit: Visit, repository: ServedRepository, report: SetAsideReport): SetAsideRow {
  const { person } = visit.visitor;
  const repo = repository.name || undefined;
  const isOwn = person === undefined || isSameActor(report.by, person);
  if (isOwn) return { ...report, repo, mayResolve: !visit.isReadOnly(repository) };
  return { ...report, repo, text: undefined, reason: "", mayResolve: false };
}

/** Lists what is set aside in these repositories, as the visitor may see it. */
export function setAsideIn(
  visit: Visit,
  repositories: readonly ServedRepository[],
): { row: SetAsideRow; location: QuestionnaireLocation }[] {
  const locations = repositories.flatMap((repository) =>
    repository.clones.map((clone) => ({ repository, clone }))
  );
  return locations.flatMap((location) => {
    const reports = location.clone.contents.sources.flatMap(({ view }) => view.setAside);
    return reports.map((report) => ({ row: rowFor(visit, location.repository, report), location }));
  });
}

export const setAsideRoutes: Hono<VisitEnv> = new Hono<VisitEnv>();

setAsideRoutes.post("/refused", async (c) => {
  const { visit } = c.var;
  const { id, action } = await bodyOf(c, Resolution);
  const found = setAsideIn(visit, await visit.chosen()).find(({ row }) => row.id === id);
  if (found === undefined) throw unknownItem();
  if (!found.row.mayResolve) {
    throw new Refusal("Only its author can retry or discard this, with write access", { code: "forbidden" });
  }
  const publication = await visit.enter(
    found.location,
    "answer",
    (context) => resolveSetAside(context.project!.store, context, id, action),
  );
  return c.json({ id, unpublishedBecause: await reportPublication(found.location.clone, publication) });
});
