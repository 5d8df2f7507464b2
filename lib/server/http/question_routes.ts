// The routes under /api by which a person answers, comments, withdraws a question and adds a thought. Each reaches the
// records only through the request's `Visit`, which checks the visitor's permission.
import { Hono } from "hono";
import * as v from "valibot";
import { MAX_QUESTIONS_PER_ASK } from "../../model/operations/ask_input.ts";
import { Digest, Time } from "../../model/records/fields.ts";
import { recordBatch } from "./batch.ts";
import { bodyOf, type VisitEnv } from "./requests.ts";

/** An answer that the page was showing. A change overturns only the answers that its author saw. */
const SeenAnswerBody = v.object({
  choice: v.string(),
  note: v.string(),
  value: v.optional(v.string()),
  time: v.string(),
});
const ReplyBody = v.strictObject({
  id: Digest,
  choice: v.string(),
  note: v.string(),
  value: v.optional(v.string()),
  change: v.optional(v.boolean()),
  saw: v.optional(v.array(SeenAnswerBody)),
});
const RepliesBody = v.strictObject({
  replies: v.pipe(v.array(ReplyBody), v.minLength(1), v.maxLength(MAX_QUESTIONS_PER_ASK)),
});
const CommentBody = v.strictObject({
  id: Digest,
  text: v.string(),
  to: v.optional(v.string()),
  at: v.optional(Time),
});
const WithdrawalBody = v.strictObject({ id: Digest, note: v.optional(v.string()) });
const TriageBody = v.strictObject({
  ids: v.pipe(v.array(Digest), v.minLength(1), v.maxLength(MAX_QUESTIONS_PER_ASK)),
  action: v.variant("kind", [
    v.strictObject({
      kind: v.literal("handOver"),
      to: v.string(),
      text: v.optional(v.string(), ""),
      at: v.optional(Time),
    }),
    v.strictObject({ kind: v.literal("withdraw"), note: v.optional(v.string()) }),
  ]),
});
const ThoughtBody = v.strictObject({
  text: v.string(),
  branch: v.optional(v.string()),
  at: v.optional(Time),
  standing: v.optional(v.boolean()),
});

export const questionRoutes: Hono<VisitEnv> = new Hono<VisitEnv>();

questionRoutes.post("/reply", async (c) => {
  const reply = await bodyOf(c, ReplyBody);
  return c.json(await c.var.visit.change({ id: reply.id }, ({ questions }) => questions.reply(reply)));
});

questionRoutes.post("/replies", async (c) => {
  const { replies } = await bodyOf(c, RepliesBody);
  const result = await recordBatch(
    c.var.visit,
    replies,
    (questions, group, onRefusal) => questions.replyToAll(group, onRefusal),
  );
  return c.json(result);
});

questionRoutes.post("/triage", async (c) => {
  const { ids, action } = await bodyOf(c, TriageBody);
  const requests = ids.map((id) => ({ id }));
  const result = await recordBatch(
    c.var.visit,
    requests,
    (questions, group, onRefusal) => questions.triage(group, action, onRefusal),
  );
  return c.json(result);
});

questionRoutes.post("/comment", async (c) => {
  const comment = { ...await bodyOf(c, CommentBody), byPerson: true };
  return c.json(await c.var.visit.change({ id: comment.id }, ({ questions }) => questions.comment(comment)));
});

questionRoutes.post("/withdraw", async (c) => {
  const { id, note } = await bodyOf(c, WithdrawalBody);
  const withdrawal = { note: note?.trim() || undefined, byPerson: true };
  return c.json(await c.var.visit.change({ id }, ({ questions }) => questions.withdraw(id, withdrawal)));
});

questionRoutes.post("/think", async (c) => {
  const { text, branch, at, standing } = await bodyOf(c, ThoughtBody);
  const result = await c.var.visit.change(
    { branch },
    ({ questions }) => questions.think(text, at, { standing }),
  );
  return c.json(result);
});

questionRoutes.post("/sync", async (c) => {
  await c.var.visit.retrySync();
  return c.json({});
});
