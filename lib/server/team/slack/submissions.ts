// The forms that people have submitted in Slack, and that are not recorded yet. Slack wants a reply within three seconds
// and never sends a form again, while git can take longer. So each form is first stored in a file of its own, which
// outlives a crash, and is deleted once the form is recorded or refused.
import { Refusal } from "../../../errors.ts";
import { host } from "../../../host/mod.ts";
import { join } from "../../../host/path.ts";
import { delay } from "../../../host/signals.ts";
import { digestOf } from "../../../model/records/ids.ts";
import { maskCredentials } from "../../../model/text/credentials.ts";
import { readJsonIfIntact, writeState } from "../../../storage/files.ts";
import { isAccessUnconfirmed } from "../person.ts";
import type { Entered } from "./blocks/dialogs.ts";
import type { DirectMessages } from "./direct_messages.ts";
import { slackLinkOf } from "./links.ts";
import { type ServerParts, SlackVisit } from "./slack_visit.ts";

const RETRY_EVERY_MS = 15_000;

export interface Submission {
  /** The ids of the person, the repository and the question. */
  person: string;
  repository: string;
  question: string;
  entered: Entered;
  /** When it was first submitted. */
  at: string;
}

/** `conflict` is recorded too, but another answer came first. `postponed` is still stored, and will be tried again. */
export type Outcome =
  | { kind: "recorded" | "conflict" | "postponed" }
  | { kind: "refused"; code: string; sentence: string };

export const NO_RIGHT_TO_ANSWER = "You may not answer in this repository.";
export const QUESTION_GONE = "This question is no longer there. It may have been removed.";

/** The hints of these refusals are for the command line. */
const SENTENCES: Record<string, string> = {
  "forbidden": NO_RIGHT_TO_ANSWER,
  "unknown-id": QUESTION_GONE,
  "superseded": "The question has been reworded.",
  "withdrawn": "The question has been withdrawn.",
};

export function refusalSentence({ code, message }: Pick<Refusal, "code" | "message">): string {
  return SENTENCES[code] ?? maskCredentials(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`);
}

export interface SubmissionsOptions {
  server: ServerParts;
  messages: DirectMessages;
  onError(error: unknown): void;
}

export class Submissions {
  readonly #options: SubmissionsOptions;
  readonly #folder: string;
  /** The attempts that are under way, by the path of their file. */
  readonly #attempts = new Map<string, Promise<Outcome>>();

  constructor(options: SubmissionsOptions) {
    this.#options = options;
    this.#folder = join(options.server.team.folder, "slack-forms");
  }

  /**
   * Stores a submission before it returns, and starts recording it. If it is refused, `showRefusal` is asked to tell
   * the person. If that returns false, they get a message.
   */
  add(submission: Submission, showRefusal: () => boolean): Promise<Outcome> {
    // The names sort by time, so that one person's forms are recorded in their order after a restart.
    const name = `${Date.parse(submission.at)}-${digestOf(JSON.stringify(submission)).slice(0, 16)}.json`;
    const path = join(this.#folder, name);
    writeState(path, submission, { durable: true, mode: 0o600 });
    return this.#attempt(path, submission, showRefusal);
  }

  /** Records what an earlier run left, or what was postponed, until the signal aborts. */
  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.#attemptStored().catch(this.#options.onError);
      await delay(RETRY_EVERY_MS, signal).catch(() => {});
    }
    await Promise.all(this.#attempts.values());
  }

  async #attemptStored(): Promise<void> {
    for (const name of host.listFolder(this.#folder).filter((each) => each.endsWith(".json")).sort()) {
      const path = join(this.#folder, name);
      const submission = readJsonIfIntact<Submission>(path);
      if (submission !== undefined) await this.#attempt(path, submission, () => false);
    }
  }

  #attempt(path: string, submission: Submission, showRefusal: () => boolean): Promise<Outcome> {
    const attempt = this.#attempts.get(path) ?? this.#settle(path, submission, showRefusal)
      .catch((error): Outcome => {
        this.#options.onError(error);
        return { kind: "postponed" };
      })
      .finally(() => this.#attempts.delete(path));
    this.#attempts.set(path, attempt);
    return attempt;
  }

  async #settle(path: string, submission: Submission, showRefusal: () => boolean): Promise<Outcome> {
    const outcome = await this.#record(submission);
    if (outcome.kind === "postponed") return outcome;
    const isUntold = outcome.kind === "refused" && !showRefusal() && !await this.#tell(submission, outcome);
    if (!isUntold) host.remove(path);
    return outcome;
  }

  async #record({ person: personId, repository, question, entered, at }: Submission): Promise<Outcome> {
    const { server } = this.#options;
    const person = server.team.people.withId(personId);
    // After the server has been down, the forge has yet to confirm the person's rights.
    if (person !== undefined && isAccessUnconfirmed(person)) return { kind: "postponed" };
    const visit = person && SlackVisit.of(server, person, repository);
    if (visit === undefined) return { kind: "refused", code: "forbidden", sentence: NO_RIGHT_TO_ANSWER };
    try {
      return { kind: await visit.record(question, entered, at) ? "recorded" : "conflict" };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "unknown-id" && await visit.hasProblems()) return { kind: "postponed" };
      return { kind: "refused", code: error.code, sentence: refusalSentence(error) };
    }
  }

  /** Tells a person whose form has closed that it was refused, and gives their words back. False means try again. */
  async #tell(
    submission: Submission,
    { code, sentence }: { code: string; sentence: string },
  ): Promise<boolean> {
    const { server, messages } = this.#options;
    const { entered } = submission;
    const person = server.team.people.withId(submission.person);
    const link = person && slackLinkOf(person);
    const visit = person && SlackVisit.of(server, person, submission.repository);
    if (link === undefined || visit === undefined) return true;

    const written = entered.kind === "answer" ? [entered.value, entered.note] : [entered.text];
    // What was written about a purged question should not outlive it.
    const words = code === "unknown-id" ? "" : written.filter(Boolean).join("\n");
    const text = `Your ${entered.kind} in ${visit.repository.name} was not recorded. ${sentence}`;
    const whole = words === "" ? text : `${text}\nYou wrote:\n${words}`;
    const failure = await messages.tell(link, whole, visit.linkTo(submission.question));
    return failure?.retryAfterMs === undefined;
  }
}
