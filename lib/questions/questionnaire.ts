// The object that plugins get as `context.questions`, and through which the viewer reads and changes questions. Its
// methods are public API. Each one only passes the project and the caller on to the function that does the work.
// idd's own commands import those functions directly, so that each loads no more code than it uses.
// The methods that only read questions are inherited from read_only_questions.ts.
import { amendedDecisions } from "../memory/amendments/amended_list.ts";
import { amendedDecision } from "../memory/amendments/decision_book.ts";
import { decisionsByFolder, type PlacedDecision } from "../memory/decisions/by_folder.ts";
import type { Decision } from "../memory/decisions/decision.ts";
import type { Finding } from "../memory/review/finding.ts";
import { closestDecisions } from "../memory/search/closest.ts";
import { review } from "../memory/review/review.ts";
import { amendDecisions, type AmendOptions, type AmendResults } from "./decisions/amend.ts";
import type { AmendRequest } from "./decisions/effects.ts";
import { decidedOn } from "./read/decided_on.ts";
import { type ListedDecision, why, type WhySubject } from "../memory/decisions/why.ts";
import type { HeldAsk } from "./ask/hold.ts";
import { type Hit, search } from "../memory/search/search.ts";
import type { QuestionInput } from "../model/operations/ask_input.ts";
import type { InboxItem } from "../model/operations/inbox.ts";
import type { Contributions } from "../model/records/documents.ts";
import type { QuestionReport } from "../model/records/report.ts";
import type { Thought } from "../model/records/types.ts";
import type { Publication } from "../sync/publish.ts";
import type { Recovery, Synced } from "../sync/sync_once.ts";
import { ask } from "./ask/ask.ts";
import { askAndWait, type AskWaitOptions } from "./ask/ask_and_wait.ts";
import type { Asked, AskOptions, AskRequest } from "./ask/types.ts";
import { imageOfQuestion } from "./attachments.ts";
import { comment, type CommentRequest } from "./comment.ts";
import { type DoneResult, markDone } from "./inbox/done.ts";
import { readInbox } from "./inbox/inbox.ts";
import { take, type TakeRequest, waitForInbox } from "./inbox/take.ts";
import { type RefusalListener, type Replied, reply, type ReplyRequest, replyToAll } from "./reply.ts";
import { think } from "./think.ts";
import {
  triage,
  type TriageAction,
  type Triaged,
  type TriageListener,
  type TriageRequest,
} from "./triage.ts";
import { ReadOnlyQuestions } from "./read_only_questions.ts";
import { syncNow } from "./sync_now.ts";
import { type Awaited, waitForAnswer, type WaitOptions } from "./wait.ts";
import { withdraw, type Withdrawal, type Withdrawn } from "./withdraw.ts";

export interface AskManyOptions extends AskOptions {
  /** Wait for the answers. */
  wait?: AskWaitOptions;
}

type UnlessDecided = Pick<AskRequest, "unlessDecided">;

export class Questionnaire extends ReadOnlyQuestions {
  /** Asks a question and publishes it. Asking the same again, or with the same key, returns the earlier question. */
  async ask(question: QuestionInput, options: AskOptions = {}): Promise<Asked> {
    const [asked] = await this.askMany([question], options);
    return asked!;
  }

  /**
   * Asks several questions in one commit, and people are shown them together. With `unlessDecided`, the result may be
   * a `HeldAsk` instead, which lists earlier decisions that may settle them. Nothing is recorded then, and the same
   * call goes through the next time.
   */
  askMany(
    questions: readonly QuestionInput[],
    options: AskManyOptions & Required<UnlessDecided>,
  ): Promise<(Asked & Awaited)[] | HeldAsk>;
  askMany(questions: readonly QuestionInput[], options?: AskManyOptions): Promise<(Asked & Awaited)[]>;
  async askMany(
    questions: readonly QuestionInput[],
    { wait, ...options }: AskManyOptions & UnlessDecided = {},
  ): Promise<(Asked & Awaited)[] | HeldAsk> {
    const request = { ...options, plugin: this.plugin };
    if (wait === undefined) return ask(await this.openProject(), this.caller, questions, request);
    return askAndWait(await this.openProject(), this.caller, questions, request, wait);
  }

  /** Searches every questionnaire of the repository, and the records that plugins have `added`. Uses no network. */
  async search(query: string, limit: number, added: Contributions): Promise<Hit[]> {
    return search(await this.openProject(), added, query, limit);
  }

  /** Lists the decisions in force for some files, or all of them, the newest first. Uses no network. */
  async why(subject: WhySubject = {}): Promise<ListedDecision[]> {
    return why(await this.openProject(), this.caller, subject);
  }

  /** Like `why` for the whole project, with the folders in which each decision has files. Uses no network. */
  async decisionsByFolder(): Promise<PlacedDecision[]> {
    return decisionsByFolder(await this.openProject(), this.caller);
  }

  /** Returns the decision with this whole id as it is now, even if it is retired. Uses no network. */
  async decision(id: string): Promise<Decision | undefined> {
    return amendedDecision(await this.openProject(), this.caller, id);
  }

  /** Lists the few decisions that may already settle the question with this whole id. Uses no network. */
  async closestDecisions(id: string): Promise<Decision[]> {
    return closestDecisions(await this.openProject(), this.caller, id);
  }

  /** Lists what was asked or decided on a code branch, by default the checkout's, the oldest first. */
  async decidedOn(branch?: string): Promise<ListedDecision[]> {
    return decidedOn(await this.openProject(), this.caller, branch);
  }

  /** Lists the decisions that have been scoped, retired or otherwise amended, as they are now. Uses no network. */
  async amended(): Promise<Decision[]> {
    return amendedDecisions(await this.openProject(), this.caller);
  }

  /** Lists the decisions that need a person's look, once for each reason. Uses no network. */
  async review(): Promise<Finding[]> {
    return review(await this.openProject(), this.caller);
  }

  /** Scopes, retires or otherwise amends decisions, in one commit. An agent's request may become a proposal. */
  async amend(requests: readonly AmendRequest[], options?: AmendOptions): Promise<AmendResults> {
    return amendDecisions(await this.openProject(), this.caller, requests, options);
  }

  /**
   * Fetches and publishes, and fails if it cannot. If the remote's branch was rewritten or deleted, `recovery` says
   * whether to restore or accept that, and `yes` allows it to drop records.
   */
  async sync(recovery?: Recovery, options?: { yes?: boolean }): Promise<Synced> {
    return syncNow(await this.openProject(), this.caller, recovery, options);
  }

  /** Waits until the question, or its replacement, is no longer open. After a timeout, its state is still "open". */
  async wait(id: string, options: WaitOptions = {}): Promise<Awaited> {
    return waitForAnswer(await this.openProject(), this.caller, id, options);
  }

  /** Withdraws an open question or a standing note. */
  async withdraw(id: string, withdrawal?: Withdrawal): Promise<Withdrawn> {
    return withdraw(await this.openProject(), this.caller, id, withdrawal);
  }

  /** Adds a comment to a question's thread. A comment decides nothing. */
  async comment(request: CommentRequest): Promise<QuestionReport & Publication> {
    return comment(await this.openProject(), this.caller, request);
  }

  /** Records a person's answer. */
  async reply(request: ReplyRequest): Promise<Replied> {
    return reply(await this.openProject(), this.caller, request);
  }

  /** Records several answers in one commit. If one is refused, none is recorded, unless `onRefusal` is given. */
  async replyToAll(requests: readonly ReplyRequest[], onRefusal?: RefusalListener): Promise<Replied[]> {
    return replyToAll(await this.openProject(), this.caller, requests, onRefusal);
  }

  /** Hands over or withdraws several open questions in one commit, as a person. A refused one holds back no other. */
  async triage(
    requests: readonly TriageRequest[],
    action: TriageAction,
    onRefusal: TriageListener,
  ): Promise<Triaged[]> {
    return triage(await this.openProject(), this.caller, requests, action, onRefusal);
  }

  /** Reads the bytes of one of a question's `attachments`. Uses no network. */
  async image(id: string, sha256: string): Promise<Uint8Array | undefined> {
    return imageOfQuestion(await this.openProject(), id, sha256);
  }

  /** Records a person's thought. Given a time `at`, the same text is one thought however often it is sent. */
  async think(text: string, at?: string, { standing = false } = {}): Promise<Thought & Publication> {
    return think(await this.openProject(), this.caller, text, at, standing);
  }

  /** Lists the items that no agent has handled. Uses no network. */
  async inbox(session?: string): Promise<InboxItem[]> {
    return readInbox(await this.openProject(), this.caller, session);
  }

  /** Waits until the inbox has an item for the session. Returns undefined after a timeout. */
  async waitForInbox(options: WaitOptions): Promise<InboxItem[] | undefined> {
    return waitForInbox(await this.openProject(), this.caller, options);
  }

  /** Claims an item of the inbox. Only one of several racing agents may get it, so this fails offline. */
  async take(request: TakeRequest, wait?: Pick<WaitOptions, "timeoutSeconds">): Promise<InboxItem> {
    return take(await this.openProject(), this.caller, request, wait);
  }

  /** Says that an answer, a thought or a conflict has been acted on, which takes it out of the inbox. */
  async done(id: string, session?: string, commit?: string): Promise<DoneResult> {
    return markDone(await this.openProject(), this.caller, id, session, commit);
  }
}
