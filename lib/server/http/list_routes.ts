// The routes under /api that the page reads: its list, one item, and a question's image.
import { Hono } from "hono";
import { Refusal } from "../../errors.ts";
import { parseWhySearch } from "../../memory/decisions/query.ts";
import { MAX_QUESTIONS_PER_ASK } from "../../model/operations/ask_input.ts";
import { toBase64 } from "../../model/records/images.ts";
import { unknownItem, type Visit } from "../auth/visit.ts";
import type { FolderCount, ListResponse, NewQuestion } from "../protocol.ts";
import type { ServedRepository } from "../repositories/served_repository.ts";
import { headingOver, listOf, type Query } from "../views/item_list.ts";
import type { Match } from "../views/search.ts";
import { decisionsAbout, decisionsInFolder, endedDecisions, withDecision } from "./decision_views.ts";
import type { VisitEnv } from "./requests.ts";
import { setAsideIn } from "./set_aside_routes.ts";

const DEFAULT_ROWS = 50;
const MAX_ROWS = 20_000;

/** `folder` and `isEnded` say which decisions the Decisions view lists. */
type ListQuery = Query & { folder: string; isEnded: boolean };

/** Returns the decisions that a query asks for, or undefined if it asks for anything else. */
async function decisionsFor(
  visit: Visit,
  chosen: readonly ServedRepository[],
  { view, search, folder, isEnded }: ListQuery,
): Promise<{ matches: Match[]; folders?: FolderCount[] } | undefined> {
  const subject = parseWhySearch(search);
  if (subject !== undefined) return { matches: await decisionsAbout(visit, chosen, subject) };
  if (search || view !== "decisions") return undefined;
  if (isEnded) return { matches: await endedDecisions(visit, chosen) };
  return await decisionsInFolder(visit, chosen, folder);
}

/** Marks the questions that are for somebody else, of which the visitor's browser shows no notification. */
async function markedForOthers(
  visit: Visit,
  questions: NewQuestion[],
  repositories: readonly ServedRepository[],
): Promise<NewQuestion[]> {
  if (questions.every(({ to }) => to === undefined)) return questions;
  const visitor = await visit.visitorName();
  const accountsIn = await visit.accounts();
  return Promise.all(questions.map(async (question) => {
    const overview = await repositories.find(({ name }) => name === (question.repo ?? ""))!.overview();
    return overview.directory(accountsIn).isForOther(question.to, visitor)
      ? { ...question, isForOther: true }
      : question;
  }));
}

/** Builds all that the page shows outside an item: the rows, the counts, the heading and the repositories. */
async function listResponse(visit: Visit, query: ListQuery): Promise<ListResponse> {
  const visible = await visit.visible();
  const chosen = visit.chosenAmong(visible);
  const overviews = await Promise.all(visible.map((repository) => repository.overview()));
  const overviewOf = (repository: ServedRepository) => overviews[visible.indexOf(repository)]!;

  const decisions = await decisionsFor(visit, chosen, query);
  const list = await listOf(chosen.map(overviewOf), overviews, { ...query, given: decisions?.matches });
  list.newest = await markedForOthers(visit, list.newest, visible);
  if (decisions?.folders) list.folders = decisions.folders;
  const setAside = setAsideIn(visit, visible).map(({ row }) => row);
  if (setAside.length > 0) list.setAside = setAside;
  if (visit.isSingleRepository) return { ...visible[0]!.heading, ...list };

  const repositories = visible.map((repository) => ({
    name: repository.name,
    open: overviewOf(repository).count("open"),
    isChosen: chosen.includes(repository),
    isReadOnly: visit.isReadOnly(repository),
  }));
  const heading = headingOver(chosen);
  const { person, problem } = visit.visitor;
  if (problem !== undefined) heading.problems.push(problem);
  return { ...heading, ...list, person: person?.name, personId: person?.id, repositories };
}

export const listRoutes: Hono<VisitEnv> = new Hono<VisitEnv>();

listRoutes.get("/inbox", async (c) => {
  const { visit } = c.var;
  const { view = "open", branch, user, to, through, search = "", limit = String(DEFAULT_ROWS) } = c.req
    .query();
  if (!/^\d+$/.test(limit)) throw new Refusal("limit must be a whole number", { code: "invalid-input" });
  const addressee = to === "me" ? await visit.visitorName() : to || undefined;
  const query = {
    view,
    filter: { branch, user, to: addressee },
    accountsIn: addressee === undefined ? undefined : await visit.accounts(),
    through,
    search: search.trim(),
    folder: c.req.query("folder") ?? "",
    isEnded: Boolean(c.req.query("ended")),
    limit: Math.min(Number(limit), MAX_ROWS),
  };
  return c.json(await listResponse(visit, query));
});

listRoutes.get("/item", async (c) => {
  const { visit } = c.var;
  const found = await visit.item(c.req.query("id") ?? "");
  if (found === undefined) throw unknownItem();
  const item = await withDecision(visit, found);

  // `keep` lists the questions that the page shows with this one. It goes on showing any that have left the group,
  // for example by being reworded.
  const shownIds = (c.req.query("keep")?.split(",") ?? []).slice(0, MAX_QUESTIONS_PER_ASK);
  const groupIds = [item.id, ...(item.together ?? []).map(({ id }) => id)];
  const keptIds = shownIds.filter((id) => !groupIds.includes(id));
  if (keptIds.length === 0) return c.json(item);
  const keptItems = await Promise.all(keptIds.map((id) => visit.item(id)));
  return c.json({ ...item, kept: keptItems.flatMap((kept) => kept?.question ?? []) });
});

// An image is sent as JSON, because an `img` element could not send the page's key with its request.
listRoutes.get("/image", async (c) => {
  const { id = "", sha256 = "" } = c.req.query();
  const bytes = await c.var.visit.read({ id }, ({ questions }) => questions.image(id, sha256));
  if (bytes === undefined) throw unknownItem();
  return c.json({ base64: toBase64(bytes) });
});
