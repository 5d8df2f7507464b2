// Handles what people do in Slack. A button only ever opens a dialog, and only a submitted form changes anything. The
// person's link and rights are looked up again each time.
import type { WebClient } from "@slack/web-api";
import * as v from "valibot";
import { Refusal } from "../../../errors.ts";
import { afterTime } from "../../../host/signals.ts";
import { missingFromAnswer } from "../../../model/records/options.ts";
import { refuseCredentials } from "../../../model/text/credentials.ts";
import { isAccessUnconfirmed, type Person } from "../person.ts";
import { type Control, parseControl, wordingOf } from "./blocks/controls.ts";
import {
  type Dialog,
  type Entered,
  enteredIn,
  formDialog,
  type FormState,
  noticeDialog,
  questionDialog,
  WORDS_FIELD,
} from "./blocks/dialogs.ts";
import type { Shown } from "./blocks/question.ts";
import { personLinkedTo, type SlackAccount } from "./links.ts";
import { type ServerParts, SlackVisit } from "./slack_visit.ts";
import { howToLink } from "./slash_command.ts";
import type { Envelope } from "./socket.ts";
import { NO_RIGHT_TO_ANSWER, QUESTION_GONE, refusalSentence, type Submissions } from "./submissions.ts";

/** For this long a form waits to show its outcome. Slack allows three seconds, of which the network takes some. */
const OUTCOME_WITHIN_MS = 2000;
const MAX_REMEMBERED_FORMS = 1000;

const Payload = v.object({
  type: v.picklist(["block_actions", "view_submission"]),
  team: v.object({ id: v.string() }),
  user: v.object({ id: v.string() }),
  trigger_id: v.optional(v.string(), ""),
  actions: v.optional(v.array(v.object({ value: v.optional(v.string()) })), []),
  /** The dialog that was submitted, or that holds the button. */
  view: v.optional(v.object({
    id: v.string(),
    private_metadata: v.optional(v.string()),
    state: v.optional(v.object({ values: v.record(v.string(), v.any()) })),
  })),
});
type Payload = v.InferOutput<typeof Payload>;

interface Found {
  person: Person;
  visit: SlackVisit;
  shown: Shown;
}

/** Keeps the form open with all that was typed, and shows why. */
function formError(sentence: string): object {
  return { response_action: "errors", errors: { [WORDS_FIELD]: sentence } };
}

/** Says what is wrong with a form. A credential is caught here, so that it is not written to the disk even briefly. */
function problemWith(entered: Entered): string | undefined {
  try {
    refuseCredentials(entered);
  } catch (error) {
    if (error instanceof Refusal) return refusalSentence(error);
    throw error;
  }
  if (entered.kind === "answer") return missingFromAnswer({ ...entered, choice: entered.choices.join() });
  if (entered.to === "") return "Say to whom.";
  return entered.to === undefined && entered.text === "" ? "Write your question first." : undefined;
}

export class Interactions {
  readonly #bot: WebClient;
  readonly #server: ServerParts;
  readonly #submissions: Submissions;
  /** When each form was first submitted, by its id. A comment that is sent again with the same time is one comment. */
  readonly #submittedAt = new Map<string, string>();

  constructor(bot: WebClient, server: ServerParts, submissions: Submissions) {
    this.#bot = bot;
    this.#server = server;
    this.#submissions = submissions;
  }

  async handle({ body, ack }: Envelope, workspaceId: string): Promise<void> {
    const parsed = v.safeParse(Payload, body);
    if (!parsed.success || parsed.output.team.id !== workspaceId) return await ack();
    const payload = parsed.output;
    const account = { memberId: payload.user.id, workspaceId };
    if (payload.type === "view_submission") return await ack(await this.#submit(payload, account));

    await ack();
    const control = parseControl(payload.actions[0]?.value);
    if (control === undefined) return;
    const view = await this.#dialogFor(control, account);
    if (payload.view === undefined) await this.#bot.views.open({ trigger_id: payload.trigger_id, view });
    else await this.#bot.views.update({ view_id: payload.view.id, view });
  }

  /** Returns the question that a button or form is about, or a sentence that says why it cannot be shown. */
  async #find({ repository, id }: Control, account: SlackAccount): Promise<Found | string> {
    const person = personLinkedTo(this.#server.team.people, account);
    if (person === undefined) return howToLink(account);
    if (isAccessUnconfirmed(person)) {
      return "The forge has not confirmed your access lately. Try again later.";
    }
    const visit = SlackVisit.of(this.#server, person, repository);
    if (visit === undefined) return "You have no access to this repository.";
    const shown = await visit.show(id);
    return shown === undefined ? QUESTION_GONE : { person, visit, shown };
  }

  async #dialogFor(control: Control, account: SlackAccount): Promise<Dialog> {
    const found = await this.#find(control, account);
    if (typeof found === "string") return noticeDialog(found);
    const { visit, shown } = found;
    if (wordingOf(shown.question) !== control.wording) {
      return questionDialog(shown, "This question has been reworded. It now reads:");
    }
    const { id } = shown.question;
    const people = control.opens === "handOver" ? await visit.otherPeople(id) : [];
    return formDialog(shown, { ...control, id }, people);
  }

  /** Returns Slack's acknowledgement of a form. It closes the form only once what was entered is stored. */
  async #submit({ view }: Payload, account: SlackAccount): Promise<object> {
    const deadline = Date.now() + OUTCOME_WITHIN_MS;
    const control = parseControl(view?.private_metadata);
    if (view === undefined || control === undefined) return formError("This form is out of date.");
    const found = await this.#find(control, account);
    if (typeof found === "string") return formError(found);
    const { shown } = found;
    if (!shown.mayAnswer) return formError(NO_RIGHT_TO_ANSWER);

    const isReworded = wordingOf(shown.question) !== control.wording;
    if (control.opens === "answer" && (isReworded || shown.question.state === "withdrawn")) {
      // The new dialog lies over the form, so the person can go back for what they wrote.
      const notice = `Your answer was not sent, because the question was ${
        isReworded ? "reworded" : "withdrawn"
      }.`;
      return { response_action: "push", view: questionDialog(shown, notice) };
    }
    const entered = enteredIn((view.state?.values ?? {}) as FormState, control, shown.question);
    const problem = problemWith(entered);
    if (problem !== undefined) return formError(problem);
    return await this.#record(found, entered, this.#firstSubmission(view.id), deadline);
  }

  async #record(
    { person, visit, shown }: Found,
    entered: Entered,
    at: string,
    deadline: number,
  ): Promise<object> {
    const { id } = shown.question;
    const submission = { person: person.id, repository: shown.repository, question: id, entered, at };
    let isFormOpen = true;
    const recording = this.#submissions.add(submission, () => isFormOpen);
    const outcome = await Promise.race([
      recording,
      new Promise<undefined>((resolve) => afterTime(deadline - Date.now(), () => resolve(undefined))),
    ]);
    isFormOpen = false;
    if (outcome?.kind === "refused") return formError(outcome.sentence);
    if (outcome?.kind !== "conflict") return { response_action: "clear" };
    const notice = "Another answer came first. Yours is kept beside it, as a conflict.";
    const view = questionDialog(await visit.show(id) ?? shown, notice);
    return { response_action: "update", view: { ...view, clear_on_close: true } };
  }

  #firstSubmission(formId: string): string {
    const at = this.#submittedAt.get(formId) ?? new Date().toISOString();
    this.#submittedAt.set(formId, at);
    if (this.#submittedAt.size > MAX_REMEMBERED_FORMS) {
      this.#submittedAt.delete(this.#submittedAt.keys().next().value!);
    }
    return at;
  }
}
