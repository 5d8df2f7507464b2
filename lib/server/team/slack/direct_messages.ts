// The notification channel that writes to a person in Slack, and keeps what it wrote up to date.
import type { WebClient } from "@slack/web-api";
import type { Channel, DeliveryFailure, KeepReceipt, Receipt } from "../../../notify/channel.ts";
import { type Notification, textOf } from "../../../notify/notification.ts";
import type { StoredSlack } from "../../../notify/stored_channel.ts";
import { MAX_QUESTIONS_PER_MESSAGE, type Message, messageOf, previewText } from "./blocks/message.ts";
import { addressSpan, paragraph, richText, span } from "./blocks/text.ts";
import { failureOf, slackCode } from "./client.ts";
import { personLinkedTo } from "./links.ts";
import { type ServerParts, SlackVisit } from "./slack_visit.ts";

/** Without these, Slack would look for names and addresses in a message's text, and fetch a preview of each link. */
const UNPARSED = { parse: "none", link_names: false } as const;
const NO_PREVIEWS = { mrkdwn: false, unfurl_links: false, unfurl_media: false };

/** What a message is built from. It is kept in each receipt, so that the message can be built again. */
type Recipe = {
  person: string;
  repository: string;
  heading: string;
  /** The questions' ids, with commas between them. */
  questions: string;
  moreCount: string;
};

/** `channel` and `ts` are how Slack names a message. A message has one receipt for each of its questions. */
type SlackReceipt = Recipe & { channel: string; ts: string; question: string };

export class DirectMessages {
  readonly #bot: WebClient;
  readonly #server: ServerParts;
  /** When several questions of one message change together, each asks for the same update. */
  #lastUpdate: string | undefined;

  constructor(bot: WebClient, server: ServerParts) {
    this.#bot = bot;
    this.#server = server;
  }

  channelTo(link: StoredSlack): Channel {
    return {
      send: (notification, _task, keep) => this.#send(link, notification, keep),
      update: (receipt, { question }) => this.#update(link, receipt, question === undefined),
    };
  }

  /** Writes a message that is never updated, and so must hold no question's text. */
  async tell({ memberId }: StoredSlack, text: string, link = ""): Promise<DeliveryFailure | undefined> {
    const blocks = richText(paragraph(span(text)), paragraph(addressSpan(link)));
    const posted = await this.#post(memberId, { text: previewText(text.split("\n", 1)[0]!), blocks });
    return "reason" in posted ? posted : undefined;
  }

  async #post(
    memberId: string,
    message: Message,
  ): Promise<{ channel: string; ts: string } | DeliveryFailure> {
    try {
      const options = { channel: memberId, ...message, ...UNPARSED, ...NO_PREVIEWS };
      const { channel, ts } = await this.#bot.chat.postMessage(options);
      return { channel: channel!, ts: ts! };
    } catch (error) {
      const { reason, retryAfterMs, isUncertain } = failureOf(error);
      // If Slack answers now, the message may have arrived, and nobody should get it twice.
      const mayHaveArrived = isUncertain && await this.#bot.api.test().then(() => true, () => false);
      return { reason, retryAfterMs: mayHaveArrived ? undefined : retryAfterMs };
    }
  }

  /** Returns undefined if there is nothing that this Slack account may be shown. */
  async #build(link: StoredSlack, recipe: Recipe, purgedId?: string): Promise<Message | undefined> {
    const person = personLinkedTo(this.#server.team.people, link);
    const visit = person?.id === recipe.person && SlackVisit.of(this.#server, person, recipe.repository);
    if (!visit) return undefined;
    const ids = recipe.questions.split(",").filter((id) => id !== purgedId);
    const found = await Promise.all(ids.map((id) => visit.show(id)));
    const questions = found.filter((shown) => shown !== undefined);
    if (questions.length === 0) return undefined;
    return messageOf({ heading: recipe.heading, questions, moreCount: Number(recipe.moreCount) });
  }

  async #send(
    link: StoredSlack,
    notification: Notification,
    keep: KeepReceipt | undefined,
  ): Promise<DeliveryFailure | undefined> {
    const { heading, titles } = textOf(notification);
    // Only a test is sent with nothing to keep its receipt, and it is about no real question.
    if (keep === undefined) return await this.tell(link, [heading, ...titles].join("\n"), notification.link);

    const { people, repositories } = this.#server.team;
    const ids = notification.questions.slice(0, MAX_QUESTIONS_PER_MESSAGE).map(({ id }) => id);
    const recipe = {
      person: personLinkedTo(people, link)?.id ?? "",
      repository: repositories.list().find(({ name }) => name === notification.project)?.id ?? "",
      heading,
      questions: ids.join(),
      moreCount: String(notification.questions.length - ids.length),
    };
    const message = await this.#build(link, recipe);
    if (message === undefined) return undefined;
    const posted = await this.#post(link.memberId, message);
    if ("reason" in posted) return posted;
    for (const question of ids) keep(question, { ...recipe, ...posted, question } satisfies SlackReceipt);
    return undefined;
  }

  /** A message is deleted when none of its questions is left, or when its reader may no longer see them. */
  async #update(
    link: StoredSlack,
    receipt: Receipt,
    isPurged: boolean,
  ): Promise<DeliveryFailure | undefined> {
    const { channel, ts, question, ...recipe } = receipt as SlackReceipt;
    const message = await this.#build(link, recipe, isPurged ? question : undefined);
    const update = JSON.stringify({ channel, ts, message });
    if (update === this.#lastUpdate) return undefined;
    try {
      if (message === undefined) await this.#bot.chat.delete({ channel, ts });
      else await this.#bot.chat.update({ channel, ts, ...message, ...UNPARSED });
    } catch (error) {
      if (slackCode(error) !== "message_not_found") return failureOf(error);
    }
    this.#lastUpdate = update;
    return undefined;
  }
}
