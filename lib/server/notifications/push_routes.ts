// The routes under /api with which a browser turns Web Push on and off, and tries it. A browser names its subscription
// by its endpoint, which is never sent back.
import { Hono } from "hono";
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import type { StoredPush } from "../../notify/stored_channel.ts";
import type { Visitor } from "../auth/gate.ts";
import { bodyOf, type VisitEnv } from "../http/requests.ts";
import type { PushStatus } from "../protocol.ts";
import { RateLimit } from "../team/rate_limit.ts";
import { type PushSender, subscriptionId } from "./push_sender.ts";

const TESTS_PER_MINUTE = 20;

const Endpoint = v.pipe(v.string(), v.maxLength(2000));
const Key = v.pipe(v.string(), v.maxLength(200));
const NewSubscription = v.object({ endpoint: Endpoint, keys: v.object({ p256dh: Key, auth: Key }) });
const Named = v.strictObject({ endpoint: v.optional(Endpoint) });

/** Where a kind of server keeps its visitors' subscriptions. */
export interface Subscriptions {
  find(visitor: Visitor, id: string): StoredPush | undefined;
  add(visitor: Visitor, subscription: StoredPush): Promise<void>;
  remove(visitor: Visitor, id: string): Promise<void>;
  /** Sends a test at once. `lastFailure` then has the outcome. */
  sendTest(visitor: Visitor, subscription: StoredPush): Promise<void>;
  lastFailure(visitor: Visitor, id: string): string | undefined;
}

export function pushRoutes(sender: PushSender, subscriptions: Subscriptions): Hono<VisitEnv> {
  const tests = new RateLimit(TESTS_PER_MINUTE);
  const routes = new Hono<VisitEnv>();

  async function statusOf(visitor: Visitor, endpoint = ""): Promise<PushStatus> {
    const id = subscriptionId(endpoint);
    return {
      publicKey: (await sender.keys()).publicKey,
      isOn: subscriptions.find(visitor, id) !== undefined,
      failure: subscriptions.lastFailure(visitor, id),
    };
  }

  // This only reads, but an endpoint must not be in a URL, where a proxy would log it.
  routes.post("/push/status", async (c) => {
    const { endpoint } = await bodyOf(c, Named);
    return c.json(await statusOf(c.var.visit.visitor, endpoint));
  });

  routes.post("/push/on", async (c) => {
    const { visitor } = c.var.visit;
    const subscription = await bodyOf(c, NewSubscription);
    await subscriptions.add(visitor, await sender.accept(subscription, visitor.signInId!));
    return c.json(await statusOf(visitor, subscription.endpoint));
  });

  routes.post("/push/off", async (c) => {
    const { visitor } = c.var.visit;
    const { endpoint = "" } = await bodyOf(c, Named);
    await subscriptions.remove(visitor, subscriptionId(endpoint));
    return c.json(await statusOf(visitor));
  });

  routes.post("/push/test", async (c) => {
    const { visitor } = c.var.visit;
    const { endpoint = "" } = await bodyOf(c, Named);
    const subscription = subscriptions.find(visitor, subscriptionId(endpoint));
    if (subscription === undefined) {
      throw new Refusal("This browser is not subscribed", { code: "invalid-input" });
    }
    const tester = visitor.person?.id ?? "";
    if (tests.secondsToWait(tester) > 0) {
      throw new Refusal("You have sent too many tests", { code: "too-many", hint: "Try again in a minute." });
    }
    tests.count(tester);
    await subscriptions.sendTest(visitor, subscription);
    return c.json(await statusOf(visitor, endpoint));
  });

  return routes;
}
