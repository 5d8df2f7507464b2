/**
 * An operation is an immutable record of one thing that somebody did. It was checked against what its author's clone
 * held, and may be applied to any later version of the questionnaire: it is never refused there, and applying it
 * twice changes nothing.
 */
import { Failure } from "../../errors.ts";
import { updateActivity } from "../records/activity.ts";
import { type Asking, askQuestions, withdrawQuestion } from "./asking.ts";
import { linkProblems } from "../format/check_links.ts";
import { addComment, type Commenting } from "./comments.ts";
import { applyDelta, type Delta, idsInDelta } from "../merge/delta.ts";
import { isCollectionName } from "../format/files.ts";
import { questionDigest, shortId } from "../records/ids.ts";
import type { Images } from "../records/images.ts";
import { type Commit, finishItem, recordCommit } from "./inbox.ts";
import { DISPLACED } from "../merge/merge_collections.ts";
import { addThought, dismissQuestion, type Reply, submitReply } from "./replying.ts";
import { withdrawNote } from "./standing_notes.ts";
import type { Answer, Author, Records, Thought } from "../records/types.ts";
import { markWaiting, type Waiting } from "./waiting.ts";

/** What a commit takes along beside the records. */
export interface Carried {
  /** A commit that becomes its second parent. */
  parent?: string;
  /** By path, files that are no records: git's mode and object, or null to remove one. */
  files?: Readonly<Record<string, { mode: string; object: string } | null>>;
}

export type Action =
  | { kind: "ask"; images?: Images } & Asking
  | { kind: "comment" } & Commenting
  | { kind: "reply" } & Reply
  | { kind: "wait" } & Waiting
  | { kind: "think"; thought: Thought; standing?: true }
  | { kind: "end-note"; item: string }
  | { kind: "withdraw"; item: string; note?: string }
  | { kind: "dismiss"; item: string; note?: string }
  /** `saw` is the answer that was acted on. */
  | { kind: "done"; item: string; saw?: Answer; commit?: Commit }
  /** What has no operation of its own: a plugin's update, plumbing, or the difference between two commits. */
  | { kind: "edit"; delta: Delta } & Carried;

export type Operation = Action & { id: string; actor: Author; time: string };

const KINDS: Record<Action["kind"], true> = {
  "ask": true,
  "comment": true,
  "reply": true,
  "wait": true,
  "think": true,
  "end-note": true,
  "withdraw": true,
  "dismiss": true,
  "done": true,
  "edit": true,
};

/** Two versions of idd can share a clone, and the newer one may queue kinds that this one cannot apply. */
export function isKnownKind(kind: unknown): boolean {
  return typeof kind === "string" && Object.hasOwn(KINDS, kind);
}

/** Which files to read: the specified ones, those and plugins' collections, or a few by name. */
export type Scope = "core" | "all" | readonly string[];

/** A rule for the next version of a questionnaire. It may be run again after a lost race, so it only computes. */
export interface Change extends Carried {
  /** For the commit: a few words and ids. Users' text stays out, as a forge would act on "fixes #1" in it. */
  subject: string;
  /** The ids and digests of what it needs among the sealed records. */
  about?: readonly string[] | "all";
  scope?: Scope;
  /** Of the questions that it adds. */
  images?: Images;
  /** Gives the same object when nothing is to change. `remark` takes what a person should know. */
  decide(records: Records, remark: (text: string) => void): Records;
}

function fitting(records: Records): Records {
  const problems = linkProblems(records);
  if (problems.length > 0) throw new Failure(problems, { code: "misfit" });
  return records;
}

export function changeOf(operation: Operation): Change {
  const { actor, time } = operation;
  const change = (about: readonly string[], decide: Change["decide"]): Change => (
    { subject: `${operation.kind} ${shortId(about[0] ?? "")}`.trim(), about, decide }
  );
  switch (operation.kind) {
    case "ask": {
      const { questions, replaces, images } = operation;
      const keyed = questions.filter(({ key }) => key !== undefined);
      const about = [
        ...questions.map(({ id }) => id),
        ...keyed.map(questionDigest),
        ...replaces ? [replaces] : [],
      ];
      return { ...change(about, (records) => askQuestions(records, operation, actor, time)), images };
    }
    case "comment":
      return change([operation.item], (records) => addComment(records, operation, actor, time));
    case "reply":
      return change([operation.item], (records) => submitReply(records, operation, actor));
    case "wait":
      return change(
        [...operation.ids, ...operation.stopped],
        (records) => markWaiting(records, operation, time),
      );
    case "think": {
      const { thought, standing } = operation;
      return change([thought.id], (records) => {
        const added = addThought(records, thought, actor);
        return standing ? updateActivity(added, thought.id, { standing }) : added;
      });
    }
    case "end-note":
      return change([operation.item], (records) => withdrawNote(records, operation.item, time));
    case "withdraw":
      return change(
        [operation.item],
        (records) => withdrawQuestion(records, operation.item, time, operation.note),
      );
    case "dismiss":
      return change(
        [operation.item],
        (records) => dismissQuestion(records, operation.item, operation.note, actor, time),
      );
    case "done": {
      const { item, saw, commit } = operation;
      return change([item], (records) => recordCommit(finishItem(records, item, time, saw), item, commit));
    }
    case "edit": {
      const { delta, parent, files } = operation;
      const names = Object.keys(delta.after);
      const collections = names.filter(isCollectionName);
      return {
        ...change(idsInDelta(delta), (records, remark) => fitting(applyDelta(records, delta, remark))),
        subject: `edit ${names.join(", ")}`,
        scope: collections.length === 0 ? "core" : [...collections, DISPLACED],
        parent,
        files,
      };
    }
  }
}
