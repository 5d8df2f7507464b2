// The route under /api from which the page draws its Overview. It reads no sealed record, because the keys that the
// server keeps for its lists already hold each question's facts.
import { Hono } from "hono";
import { describeOpenQuestion, type OpenQuestion } from "../../model/stats/question_facts.ts";
import { parseSince } from "../../model/stats/since.ts";
import { computeStats } from "../../model/stats/stats.ts";
import type { AccountsIn, Overview } from "../views/overview.ts";
import type { VisitEnv } from "./requests.ts";

function openQuestionsIn(overview: Overview, accountsIn: AccountsIn): OpenQuestion[] {
  const directory = overview.directory(accountsIn);
  return [...overview.live("open"), ...overview.live("assumed")].flatMap((entry) =>
    entry.kind === "question" ? describeOpenQuestion(entry.source, entry.question, directory) : []
  );
}

export const statsRoutes: Hono<VisitEnv> = new Hono<VisitEnv>();

statsRoutes.get("/stats", async (c) => {
  const { visit } = c.var;
  const now = new Date();
  const since = c.req.query("since");
  const start = since ? parseSince(since, now) : undefined;
  const repositories = await visit.chosen();
  const accountsIn = await visit.accounts();
  const overviews = await Promise.all(repositories.map((repository) => repository.overview()));

  const sections = overviews.flatMap((overview) => overview.sections);
  const facts = sections.flatMap(({ items }) => items.flatMap((item) => item.facts ?? []));
  const open = overviews.flatMap((overview, index) => {
    const repo = repositories[index]!.name || undefined;
    return openQuestionsIn(overview, accountsIn).map((question) => ({ ...question, repo }));
  });
  return c.json(computeStats({ facts, open }, now, start));
});
