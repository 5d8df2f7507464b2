// The one service over a repository's questions, for commands, plugins, MCP and the server alike. Each method
// loads its code when it is called, so that no command pays for another's.
import type { QuestionInput } from "../model/operations/ask_input.ts";
import type { Contributions } from "../model/records/documents.ts";
import type { InboxItem } from "../model/operations/inbox.ts";
import type { QuestionReport, QuestionSummary } from "../model/records/report.ts";
import { remedyFor, whySetAside } from "../model/records/set_aside_report.ts";
import type { Thought } from "../model/records/types.ts";
import type { Announced } from "./announce.ts";
import type { Asked, AskOptions, UnlessDecided, Withdrawal } from "./ask.ts";
import type { CommentRequest } from "./comment.ts";
import type { Finished, TakeRequest } from "./inbox.ts";
import { sessionOf } from "./inputs.ts";
import type { Listed, ListFilter } from "./listing.ts";
import type { Held } from "../memory/search/recall.ts";
import type { ListedDecision, Subject } from "../memory/decisions/why.ts";
import type { Caller, Project } from "../project/project.ts";
import type { Publication } from "../sync/publish.ts";
import type { RefusalListener, Replied, ReplyRequest } from "./reply.ts";
import type { Attended } from "../presence/roster.ts";
import type { Hit } from "../memory/search/search.ts";
import type { Recovery, Synced } from "../sync/sync.ts";
import type { Awaited, WaitOptions } from "./wait.ts";

export interface AskingMany extends AskOptions {
  /** Wait for the answers. `onOpen` hears first of the questions that have none yet. */
  wait?: Omit<WaitOptions, "session"> & { onOpen?(open: readonly (Asked & Announced)[]): void };
}

type AskedInFull = Asked & Announced & Awaited;

export class Questionnaire {
  readonly #open: () => Promise<Project>;
  readonly #caller: Caller;
  readonly #plugin: string | undefined;

  /** `plugin` owns the keys that are asked with. */
  constructor(open: () => Promise<Project>, caller: Caller, plugin?: string) {
    this.#open = open;
    this.#caller = caller;
    this.#plugin = plugin;
  }

  #session(given: string | undefined): string | undefined {
    return sessionOf(given, this.#caller);
  }

  /** Asks, commits and publishes. Asking the same again, or with the same key, gives the earlier question. */
  async ask(question: QuestionInput, given: AskOptions = {}): Promise<Asked> {
    return (await this.askMany([question], given))[0]!;
  }

  /**
   * Asks several questions in one commit. People are shown them together. With `unlessDecided`, they may all be held
   * instead: nothing is recorded, and the same call goes through the next time.
   */
  askMany(
    questions: readonly QuestionInput[],
    options: AskingMany & Required<UnlessDecided>,
  ): Promise<AskedInFull[] | Held>;
  askMany(questions: readonly QuestionInput[], options?: AskingMany): Promise<AskedInFull[]>;
  async askMany(
    questions: readonly QuestionInput[],
    { wait, ...given }: AskingMany & UnlessDecided = {},
  ): Promise<AskedInFull[] | Held> {
    const [project, { draftsFrom }, { ask }, { announce }] = await Promise.all([
      this.#open(),
      import("./drafts.ts"),
      import("./ask.ts"),
      import("./announce.ts"),
    ]);
    const caller = this.#caller;
    const session = this.#session(given.session);
    const { drafts, images } = await draftsFrom(questions, project, caller);
    const owned = drafts.map((draft) => ({ ...draft, plugin: this.#plugin }));
    const waits = wait !== undefined && wait.timeoutSeconds !== 0;
    const marker = waits ? new (await import("../presence/wait.ts")).Wait(project, session) : undefined;
    try {
      const recorded = await ask(
        project,
        caller,
        owned,
        { ...given, session, images },
        marker && ((open) => marker.mark(open)),
      );
      if (!Array.isArray(recorded)) return recorded;
      const asked = await announce(project, caller, recorded);
      // Nobody elsewhere will see a question that the remote refuses.
      if (wait === undefined || asked[0]!.refused) return asked;
      wait.onOpen?.(asked.filter(({ state }) => state === "open"));
      const { waitFor } = await import("./wait.ts");
      const awaited = await waitFor(project, caller, asked.map(({ id }) => id), { ...wait, session }, marker);
      return awaited.map((report, index) => {
        const { published, unpublishedBecause, created, similar, link, untoldBecause } = asked[index]!;
        return { published, unpublishedBecause, created, similar, link, untoldBecause, ...report };
      });
    } finally {
      await marker?.end();
    }
  }

  /** By id or the start of one, on any branch, with no network. Undefined if there is none. */
  async get(id: string): Promise<(QuestionReport & Attended) | undefined> {
    const [project, { lookUp, reportOn }, { observeClone, Roster }] = await Promise.all([
      this.#open(),
      import("../project/find.ts"),
      import("../presence/roster.ts"),
    ]);
    const found = await lookUp(project, id);
    if (found === undefined) return undefined;
    const report = reportOn(project, found);
    return {
      ...report,
      ...new Roster(found.records, observeClone(found.store, this.#caller.now()), this.#caller.now())
        .attending(report),
    };
  }

  /** As `get`, but gives the question that has taken its place, if one has. */
  async latest(id: string): Promise<QuestionReport | undefined> {
    return (await import("./listing.ts")).latestOf(await this.#open(), id);
  }

  /** As `latest`, for many whole ids at once. Those that are unknown are left out. */
  async latestOfAll(ids: readonly string[]): Promise<Map<string, QuestionReport>> {
    return (await import("./listing.ts")).latestOfAll(await this.#open(), ids);
  }

  /** The plugin's question with this key, or the one that has taken its place. */
  async byKey(key: string): Promise<QuestionReport | undefined> {
    return (await import("./listing.ts")).withKey(await this.#open(), key, this.#plugin);
  }

  /** This questionnaire's questions, with no network. Only a list of open or conflicting ones is cheap at any size. */
  async list(filter?: ListFilter): Promise<Listed[]> {
    return (await import("./listing.ts")).listQuestions(await this.#open(), filter);
  }

  /** In every questionnaire of the repository, and in what plugins add. Uses no network. */
  async search(query: string, limit: number, added: Contributions): Promise<Hit[]> {
    return (await import("../memory/search/search.ts")).search(await this.#open(), added, query, limit);
  }

  /** What stands for some files, or in all, the newest first. Uses no network. */
  async why(subject: Subject = {}): Promise<ListedDecision[]> {
    return (await import("../memory/decisions/why.ts")).why(await this.#open(), this.#caller, subject);
  }

  /** What stands of all that was asked or decided on a code branch, by default the checkout's. The oldest first. */
  async decidedOn(branch?: string): Promise<ListedDecision[]> {
    return (await import("../memory/decisions/why.ts")).decidedOn(await this.#open(), this.#caller, branch);
  }

  /** Takes in what other clones have published, unless that was done `maxAgeSeconds` ago. Where it cannot, it says so. */
  async refresh({ maxAgeSeconds = 0 } = {}): Promise<void> {
    const failure = await (await this.#open()).catchUp(this.#caller, maxAgeSeconds * 1000);
    if (failure !== undefined) this.#caller.progress(`this may be out of date: ${failure.message}`);
  }

  /** As `refresh`, and publishes what this clone holds. It fails where it cannot. `yes` lets a recovery drop records. */
  async sync(recovery?: Recovery, { yes = false } = {}): Promise<Synced> {
    const remedy = recovery && { way: recovery, isConfirmed: yes };
    const project = await this.#open();
    const synced = await (await import("../sync/sync.ts")).sync(project, this.#caller, remedy);
    for (const report of (await project.store.read()).setAside) {
      this.#caller.progress(`${whySetAside(report)}. ${remedyFor(report)}`);
    }
    return synced;
  }

  /** Until the question is no longer open, following replacements; or, still open, until the timeout. */
  async wait(id: string, options: WaitOptions = {}): Promise<Awaited> {
    const [project, { find }, { waitFor }] = await Promise.all([
      this.#open(),
      import("../project/find.ts"),
      import("./wait.ts"),
    ]);
    // An answer that this clone holds may have been corrected or disputed since.
    await project.catchUp(this.#caller);
    const ids = [(await find(project, id)).id];
    return (await waitFor(project, this.#caller, ids, {
      ...options,
      session: this.#session(options.session),
    }))[0]!;
  }

  async withdraw(
    id: string,
    why?: Withdrawal,
  ): Promise<QuestionSummary & Partial<QuestionReport> & Publication> {
    return (await import("./ask.ts")).withdraw(await this.#open(), this.#caller, id, why);
  }

  /** Adds to a question's thread. It decides nothing. */
  async comment(request: CommentRequest): Promise<QuestionReport & Publication> {
    const session = request.byPerson ? undefined : this.#session(request.session);
    return (await import("./comment.ts")).comment(await this.#open(), this.#caller, { ...request, session });
  }

  /** Records a person's answer. */
  async reply(request: ReplyRequest): Promise<Replied> {
    return (await import("./reply.ts")).reply(await this.#open(), this.#caller, request);
  }

  /** Records several answers in one commit, or none if one is refused. */
  async replyToAll(requests: readonly ReplyRequest[], onRefusal?: RefusalListener): Promise<Replied[]> {
    return (await import("./reply.ts")).replyToAll(await this.#open(), this.#caller, requests, onRefusal);
  }

  /** The bytes of one of a question's `attachments`, with no network. */
  async image(id: string, sha256: string): Promise<Uint8Array | undefined> {
    return (await import("./attachments.ts")).imageOfQuestion(await this.#open(), id, sha256);
  }

  /** Records a person's thought. Given a time `at`, the same text is one thought however often it is sent. */
  async think(text: string, at?: string, { standing = false } = {}): Promise<Thought & Publication> {
    return (await import("./reply.ts")).think(await this.#open(), this.#caller, text, at, standing);
  }

  /** The items that no agent has handled, with no network. */
  async inbox(given?: string): Promise<InboxItem[]> {
    const [project, { listInbox, told }] = await Promise.all([this.#open(), import("./inbox.ts")]);
    const session = this.#session(given);
    return told(project, this.#caller, session, await listInbox(project, this.#caller, session));
  }

  /** Until an item is offered to the session. Undefined at the timeout. */
  async waitForInbox({ session: given, timeoutSeconds }: WaitOptions): Promise<InboxItem[] | undefined> {
    const [project, { told, waitForItems }, { deadlineOf }] = await Promise.all([
      this.#open(),
      import("./inbox.ts"),
      import("../sync/watch.ts"),
    ]);
    const caller = this.#caller;
    const session = this.#session(given);
    return told(
      project,
      caller,
      session,
      await waitForItems(project, caller, deadlineOf(caller, timeoutSeconds), session),
    );
  }

  /** Claims an item. Of agents that race for it, one gets it; so this fails offline. */
  async take(request: TakeRequest, wait?: Pick<WaitOptions, "timeoutSeconds">): Promise<InboxItem> {
    const [{ take }, { deadlineOf }] = await Promise.all([import("./inbox.ts"), import("../sync/watch.ts")]);
    return take(
      await this.#open(),
      this.#caller,
      request,
      wait && deadlineOf(this.#caller, wait.timeoutSeconds),
    );
  }

  /** Says that an answer, a thought or a conflict has been acted on, which takes it out of the agents' inbox. */
  async done(id: string, session?: string, commit?: string): Promise<Finished> {
    return (await import("./inbox.ts")).finish(
      await this.#open(),
      this.#caller,
      id,
      this.#session(session),
      commit,
    );
  }
}
