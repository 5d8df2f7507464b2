// Tells the channels that can change a message what has become of the questions that they were sent.
import { questionsById } from "../../../model/records/questions.ts";
import type { QuestionReport } from "../../../model/records/report.ts";
import type { Records } from "../../../model/records/types.ts";
import type { Channel, DeliveryFailure } from "../../../notify/channel.ts";
import { linkTo } from "../../../project/links.ts";
import { openClone } from "../../../storage/clone.ts";
import type { Task } from "../../../storage/task.ts";
import type { Hub } from "../../repositories/hub.ts";
import type { ServedRepository } from "../../repositories/served_repository.ts";
import { isAccessUnconfirmed } from "../person.ts";
import type { HostedRepository } from "../repositories.ts";
import type { Team } from "../team.ts";
import { type ChannelServices, openChannel } from "./channels.ts";
import { type SentMessage, SentMessages, versionOf } from "./sent_messages.ts";

/** A question, with the questionnaire that holds it. */
export interface FoundQuestion {
  id: string;
  records: Records;
}

export interface UpdaterOptions extends ChannelServices {
  team: Team;
  hub: Hub;
  task: Task;
  serverUrl(): string | undefined;
  now(): number;
}

export class MessageUpdater {
  readonly #options: UpdaterOptions;
  readonly #sentMessages: SentMessages;
  /** The repositories that have changed since their messages were brought up to date, by name. */
  readonly #changed = new Map<string, ServedRepository>();
  #isUpdating = false;

  constructor(options: UpdaterOptions) {
    this.#options = options;
    this.#sentMessages = new SentMessages(options.team.folder, options.now);
  }

  noteChange(served: ServedRepository): void {
    this.#changed.set(served.name, served);
  }

  /** Wraps a channel, so that the receipts of what it sends are stored. */
  keepingReceipts(
    channel: Channel,
    destination: Pick<SentMessage, "to" | "channel" | "repository">,
    found: readonly FoundQuestion[],
  ): Channel {
    return {
      send: async (notification, task) => {
        const sent: SentMessage[] = [];
        const failure = await channel.send(notification, task, (id, receipt) => {
          const { records } = found.find((each) => each.id === id)!;
          const { createdAt, branchHash } = questionsById(records).get(id)!;
          const question = { id, createdAt, branchHash };
          sent.push({
            ...destination,
            question,
            receipt,
            version: versionOf(records, id),
            sentAt: this.#options.now(),
          });
        });
        await this.#sentMessages.add(sent);
        // A question may have changed while its message was on the way.
        const served = await this.#options.hub.repositories();
        for (const each of served.filter(({ name }) => name === notification.project)) {
          this.noteChange(each);
        }
        return failure;
      },
    };
  }

  /** Brings the messages about the changed repositories up to date, unless that is under way. */
  async updateChanged(): Promise<void> {
    if (this.#isUpdating || this.#changed.size === 0) return;
    const changed = [...this.#changed.values()];
    this.#changed.clear();
    if (this.#sentMessages.isEmpty()) return;
    this.#isUpdating = true;
    try {
      for (const served of changed) await this.#updateMessagesOf(served);
    } finally {
      this.#isUpdating = false;
    }
  }

  async #updateMessagesOf(served: ServedRepository): Promise<void> {
    const { repositories } = this.#options.team;
    const repository = repositories.list().find(({ name }) => name === served.name);
    if (repository === undefined) return;
    const isDone = await this.#sentMessages.refresh(
      repository.id,
      await served.overview(),
      openClone(repositories.copyOf(repository)),
      (message, question) => this.#updateMessage(repository, message, question),
    );
    if (!isDone) this.#changed.set(served.name, served);
  }

  async #updateMessage(
    repository: HostedRepository,
    message: SentMessage,
    question: QuestionReport | undefined,
  ): Promise<DeliveryFailure | undefined> {
    const { team } = this.#options;
    const person = team.people.withId(message.to);
    const mayRead = person !== undefined && team.accessOf(person).some(({ id }) => id === repository.id);
    if (question !== undefined && person !== undefined && isAccessUnconfirmed(person)) {
      // After the server has been down, the forge has yet to confirm their access.
      return { reason: "their access is not confirmed", retryAfterMs: 0 };
    }
    // Somebody who has lost their access is told nothing new, but a purge still deletes their message.
    if (question !== undefined && !mayRead) return undefined;
    const channel = openChannel(message.channel, this.#options);
    if (!("send" in channel)) return { ...channel, retryAfterMs: 0 };
    const link = linkTo(
      this.#options.serverUrl(),
      question?.replacedBy ?? message.question.id,
      repository.name,
    );
    return await channel.update?.(
      message.receipt,
      { project: repository.name, question, link },
      this.#options.task,
    );
  }
}
