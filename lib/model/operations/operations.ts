// Every kind of operation, and the change that each makes to a questionnaire's records.
//
// An operation is an immutable record of one thing that somebody did, such as asking or answering. It is checked when
// it is made, against what its author's clone holds, and then waits in a queue to be published. By then the
// questionnaire may have changed, so an operation must apply to any later version without being refused, and applying
// it twice must change nothing.
//
// To add a kind of operation:
//
// 1. Write its rule in a file of this folder, as a pure function from records to records. standing_notes.ts is a small
//    example.
// 2. Add its members to `Action` below. The compiler then asks for its entry in `CHANGES`.
// 3. Call the member that names its question or thought `item`. Purges and refused pushes then deal with it as they do
//    with the other kinds. If it creates records or holds users' text, see purging.ts and set_aside.ts too.
// 4. If an agent in a sandbox may perform it, allow it in lib/storage/branch/outbox_check.ts.
// 5. Queue it from a function in lib/questions, as inbox/standing_notes.ts there does.
import { Failure } from "../../errors.ts";
import { AMENDMENTS } from "../amendments/amendment.ts";
import { type Asking, askQuestions, withdrawQuestion } from "./asking.ts";
import { linkProblems } from "../format/check_links.ts";
import { addComment, type Commenting } from "./comments.ts";
import { applyDelta, type Delta, idsInDelta } from "../merge/delta.ts";
import { isCollectionName } from "../format/files.ts";
import { questionDigest, shortId } from "../records/ids.ts";
import type { Images } from "../records/images.ts";
import { type CodeCommit, finishItem, recordCommit } from "./inbox.ts";
import { DISPLACED } from "../merge/merge_collections.ts";
import { type Reply, submitReply } from "./replying.ts";
import { addThought, dismissQuestion } from "./thoughts.ts";
import { addStandingNote, withdrawNote } from "./standing_notes.ts";
import type { Answer, Author, Records, Thought } from "../records/types.ts";
import { markWaiting, type WaitMarks } from "./waiting.ts";

/** What a commit holds besides the records. */
export interface Carried {
  /** A commit that becomes its second parent. */
  parent?: string;
  /** Files that hold no records, by path. Each has git's mode and object id, or is null if it is to be removed. */
  files?: Readonly<Record<string, { mode: string; object: string } | null>>;
}

/** What an operation does. These members are stored in the queue, so their names must not change. */
export type Action =
  | { kind: "ask"; images?: Images } & Asking
  | { kind: "comment" } & Commenting
  | { kind: "reply" } & Reply
  | { kind: "wait" } & WaitMarks
  | { kind: "think"; thought: Thought; standing?: true }
  | { kind: "end-note"; item: string }
  | { kind: "withdraw"; item: string; note?: string }
  | { kind: "dismiss"; item: string; note?: string }
  /** `saw` is the answer that was acted on. */
  | { kind: "done"; item: string; saw?: Answer; commit?: CodeCommit }
  /** Any change that has no kind of its own: a plugin's update, plumbing, or the difference between two commits. */
  | { kind: "edit"; delta: Delta } & Carried;

/** An action, with its own id, who performed it and when. */
export type Operation = Action & { id: string; actor: Author; time: string };

/** The files that a change needs: the core files, those and all collections of plugins, or a few by name. */
export type FileScope = "core" | "all" | readonly string[];

/** How to get the next version of a questionnaire. It is run again after a lost race, so it has no side effects. */
export interface Change extends Carried {
  /** The commit's subject. It never holds users' text, because a forge would act on "fixes #1" in it. */
  subject: string;
  /** The ids and digests of the records that it needs, which are fetched from the sealed files if they are there. */
  about?: readonly string[] | "all";
  scope?: FileScope;
  /** The images of the questions that it adds. */
  images?: Images;
  /** Returns the new records, or the same object if nothing changes. `remark` passes a message on to the user. */
  decide(records: Records, remark: (text: string) => void): Records;
}

type OperationOf<Kind> = Extract<Operation, { kind: Kind }>;

/** The part of a change that differs by kind. The subject is the kind and the first id, unless one is given. */
type KindChange = Omit<Change, "subject" | "about"> & { subject?: string; about: readonly string[] };

/** The change that each kind of operation makes. */
const CHANGES: { [Kind in Action["kind"]]: (operation: OperationOf<Kind>) => KindChange } = {
  "ask": (operation) => ({
    about: idsNamedByAsk(operation),
    scope: operation.unlessAnswered && [AMENDMENTS],
    images: operation.images,
    decide: (records) => askQuestions(records, operation, operation.actor, operation.time),
  }),
  "comment": (operation) => ({
    about: [operation.item],
    decide: (records) => addComment(records, operation, operation.actor, operation.time),
  }),
  "reply": (operation) => ({
    about: [operation.item],
    decide: (records) => submitReply(records, operation, operation.actor),
  }),
  "wait": (operation) => ({
    about: [...operation.ids, ...operation.stopped],
    decide: (records) => markWaiting(records, operation, operation.time),
  }),
  "think": ({ thought, standing, actor }) => ({
    about: [thought.id],
    decide: (records) =>
      standing ? addStandingNote(records, thought, actor) : addThought(records, thought, actor),
  }),
  "end-note": ({ item, time }) => ({
    about: [item],
    decide: (records) => withdrawNote(records, item, time),
  }),
  "withdraw": ({ item, note, time }) => ({
    about: [item],
    decide: (records) => withdrawQuestion(records, item, time, note),
  }),
  "dismiss": ({ item, note, actor, time }) => ({
    about: [item],
    decide: (records) => dismissQuestion(records, item, note, actor, time),
  }),
  "done": ({ item, saw, commit, time }) => ({
    about: [item],
    decide: (records) => recordCommit(finishItem(records, item, time, saw), item, commit),
  }),
  "edit": changeOfEdit,
};

/** A question with a key is also looked up by its digest, because another wording of it may be sealed. */
function idsNamedByAsk({ questions, replaces }: Asking): string[] {
  const ids = questions.map(({ id }) => id);
  const keyDigests = questions.filter(({ key }) => key !== undefined).map(questionDigest);
  return replaces ? [...ids, ...keyDigests, replaces] : [...ids, ...keyDigests];
}

/** An edit is the one kind that can fail to apply, because it may refer to records that are gone by then. */
function changeOfEdit({ delta, parent, files }: OperationOf<"edit">): KindChange {
  const names = Object.keys(delta.after);
  const collections = names.filter(isCollectionName);
  return {
    subject: `edit ${names.join(", ")}`,
    about: idsInDelta(delta),
    scope: collections.length === 0 ? "core" : [...collections, DISPLACED],
    parent,
    files,
    decide(records, remark) {
      const edited = applyDelta(records, delta, remark);
      const problems = linkProblems(edited);
      if (problems.length > 0) throw new Failure(problems, { code: "misfit" });
      return edited;
    },
  };
}

/** Two versions of idd can share a clone, and the newer one may queue kinds that this one cannot apply. */
export function isKnownKind(kind: unknown): boolean {
  return typeof kind === "string" && Object.hasOwn(CHANGES, kind);
}

/** Returns the change that an operation makes. Its kind must be known. */
export function changeOf(operation: Operation): Change {
  const changeOfKind = CHANGES[operation.kind] as (operation: Operation) => KindChange;
  const change = changeOfKind(operation);
  return { subject: `${operation.kind} ${shortId(change.about[0] ?? "")}`.trim(), ...change };
}
