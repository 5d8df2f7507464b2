// The routes under /api for questions. Each reaches the records through the request's `Visit` alone.
import { Hono } from "hono";
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { MAX_QUESTIONS_PER_ASK } from "../../model/operations/ask_input.ts";
import { Digest, Time } from "../../model/records/fields.ts";
import { toBase64 } from "../../model/records/images.ts";
import { bodyOf, type Visited } from "./http.ts";
import { replyInBatch } from "./reply_batch.ts";
import { unknownItem } from "../auth/visit.ts";

const USUAL_ROWS = 50;
const MOST_ROWS = 20_000;

const SeenAnswer = v.object({
  choice: v.string(),
  note: v.string(),
  value: v.optional(v.string()),
  time: v.string(),
});
const Reply = v.strictObject({
  id: Digest,
  choice: v.string(),
  note: v.string(),
  value: v.optional(v.string()),
  change: v.optional(v.boolean()),
  saw: v.optional(v.array(SeenAnswer)),
});
const Replies = v.strictObject({
  replies: v.pipe(v.array(Reply), v.minLength(1), v.maxLength(MAX_QUESTIONS_PER_ASK)),
});
const Comment = v.strictObject({
  id: Digest,
  text: v.string(),
  to: v.optional(v.string()),
  at: v.optional(Time),
});
const Withdrawal = v.strictObject({ id: Digest, note: v.optional(v.string()) });
const SetAsideRequest = v.strictObject({ id: v.string(), action: v.picklist(["retry", "discard"]) });
const Thought = v.strictObject({
  text: v.string(),
  branch: v.optional(v.string()),
  at: v.optional(Time),
  standing: v.optional(v.boolean()),
});

export const questionRoutes: Hono<Visited> = new Hono<Visited>();

questionRoutes.get("/inbox", async (c) => {
  const { view = "open", branch, user, to, through, search = "", limit = String(USUAL_ROWS) } = c.req.query();
  if (!/^\d+$/.test(limit)) throw new Refusal("limit must be a whole number", { code: "invalid-input" });
  const filter = { branch, user, to: to === "me" ? await c.var.visit.name() : to || undefined };
  const query = { view, filter, through, search: search.trim() };
  return c.json(await c.var.visit.inbox({ ...query, limit: Math.min(Number(limit), MOST_ROWS) }));
});

questionRoutes.get("/item", async (c) => {
  const item = await c.var.visit.item(c.req.query("id") ?? "");
  if (item === undefined) throw unknownItem();
  // The page goes on showing a question that has left its group, for example by being reworded.
  const keptIds = (c.req.query("keep")?.split(",") ?? []).slice(0, MAX_QUESTIONS_PER_ASK)
    .filter((id) => id !== item.id && !item.together?.some((question) => question.id === id));
  if (keptIds.length === 0) return c.json(item);
  const keptItems = await Promise.all(keptIds.map((id) => c.var.visit.item(id)));
  return c.json({ ...item, kept: keptItems.flatMap((kept) => kept?.question ?? []) });
});

questionRoutes.post("/reply", async (c) => {
  const reply = await bodyOf(c, Reply);
  return c.json(await c.var.visit.change({ id: reply.id }, ({ questions }) => questions.reply(reply)));
});

questionRoutes.post("/replies", async (c) => {
  const { replies } = await bodyOf(c, Replies);
  return c.json(await replyInBatch(c.var.visit, replies));
});

questionRoutes.post("/comment", async (c) => {
  const comment = { ...await bodyOf(c, Comment), byPerson: true };
  return c.json(await c.var.visit.change({ id: comment.id }, ({ questions }) => questions.comment(comment)));
});

// As JSON, because an `img` could not send the page's key.
questionRoutes.get("/image", async (c) => {
  const { id = "", sha256 = "" } = c.req.query();
  const bytes = await c.var.visit.read({ id }, ({ questions }) => questions.image(id, sha256));
  if (bytes === undefined) throw unknownItem();
  return c.json({ base64: toBase64(bytes) });
});

questionRoutes.post("/withdraw", async (c) => {
  const { id, note } = await bodyOf(c, Withdrawal);
  const why = { note: note?.trim() || undefined, byPerson: true };
  return c.json(await c.var.visit.change({ id }, ({ questions }) => questions.withdraw(id, why)));
});

questionRoutes.post("/think", async (c) => {
  const { text, branch, at, standing } = await bodyOf(c, Thought);
  return c.json(
    await c.var.visit.change({ branch }, ({ questions }) => questions.think(text, at, { standing })),
  );
});

questionRoutes.post("/refused", async (c) => {
  const { id, action } = await bodyOf(c, SetAsideRequest);
  return c.json(await c.var.visit.resolveSetAside(id, action));
});

questionRoutes.post("/sync", async (c) => {
  await c.var.visit.retry();
  return c.json({});
});
