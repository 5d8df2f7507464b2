// The routes under /api with which a person sets and tests where their notifications go. The address is a secret, so
// only its host is ever sent back.
import { Hono } from "hono";
import * as v from "valibot";
import { Refusal } from "../../../errors.ts";
import {
  type StoredWebhook,
  WEBHOOK_ID,
  withChannel,
  withoutChannel,
} from "../../../notify/stored_channel.ts";
import { WEBHOOK_FORMATS } from "../../../project/clone_settings.ts";
import { bodyOf, type VisitEnv } from "../../http/requests.ts";
import type { NotificationSettings } from "../../protocol.ts";
import type { Visit } from "../../auth/visit.ts";
import type { Person } from "../person.ts";
import { RateLimit } from "../rate_limit.ts";
import type { Team } from "../team.ts";
import type { AllowedHosts } from "../../notifications/allowed_hosts.ts";
import type { Notifier } from "./notifier.ts";
import { personBehind } from "./push_subscriptions.ts";

const MAX_ADDRESS_LENGTH = 2000;
const TESTS_PER_MINUTE = 20;

const SettingsChange = v.strictObject({
  /** Null turns notifications off. If it is left out, the address stays as it is. */
  address: v.optional(v.nullable(v.pipe(v.string(), v.maxLength(MAX_ADDRESS_LENGTH)))),
  format: v.optional(v.picklist(WEBHOOK_FORMATS)),
  onlyMine: v.optional(v.boolean()),
});

export function notificationRoutes(
  team: Team,
  notifier: Notifier,
  allowedHosts: AllowedHosts,
): Hono<VisitEnv> {
  const tests = new RateLimit(TESTS_PER_MINUTE);
  const routes = new Hono<VisitEnv>();

  const personOf = ({ visitor }: Visit): Person => personBehind(team, visitor);

  function settingsOf({ id, channels, onlyMine = false }: Person): NotificationSettings {
    const webhook = channels?.find((channel) => channel.kind === "webhook");
    return {
      host: webhook && new URL(webhook.address).host,
      onlyMine,
      failure: notifier.lastFailure(id, WEBHOOK_ID),
      allowedHosts: allowedHosts.origins.map((origin) => new URL(origin).host),
    };
  }

  routes.get("/notices", (c) => c.json(settingsOf(personOf(c.var.visit))));

  routes.post("/notices", async (c) => {
    const { address, format, onlyMine } = await bodyOf(c, SettingsChange);
    const { id } = personOf(c.var.visit);
    const webhook: StoredWebhook | undefined = typeof address === "string"
      ? { kind: "webhook", id: WEBHOOK_ID, address: allowedHosts.parseAddress(address).href, format }
      : undefined;
    await team.people.change(id, (person) => {
      let { channels } = person;
      if (webhook !== undefined) channels = withChannel(channels, webhook);
      if (address === null) channels = withoutChannel(channels, WEBHOOK_ID);
      return { ...person, channels, onlyMine: onlyMine ?? person.onlyMine };
    });
    if (address !== undefined) notifier.forgetFailure(id, WEBHOOK_ID);
    return c.json(settingsOf(personOf(c.var.visit)));
  });

  routes.post("/notices/test", async (c) => {
    const person = personOf(c.var.visit);
    // Each browser tries its own subscription.
    const channels = (person.channels ?? []).filter(({ kind }) => kind !== "push");
    if (channels.length === 0) throw new Refusal("You have set no address", { code: "invalid-input" });
    if (tests.secondsToWait(person.id) > 0) {
      throw new Refusal("You have sent too many tests", { code: "too-many", hint: "Try again in a minute." });
    }
    tests.count(person.id);
    await Promise.all(channels.map((channel) => notifier.sendTest(person.id, channel)));
    return c.json(settingsOf(person));
  });

  return routes;
}
