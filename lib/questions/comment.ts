// Adds a comment to a question's thread. With comments a person asks back or hands the question over to somebody
// else, and an agent explains. A comment decides nothing, so the question stays open.
import * as v from "valibot";
import { Refusal } from "../errors.ts";
import { problemsOf } from "../model/format/problems.ts";
import { CommentText, Person } from "../model/records/draft.ts";
import type { QuestionReport } from "../model/records/report.ts";
import { States } from "../model/records/states.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { authorOf, personOf } from "../project/authors.ts";
import { find, findAnywhere, reportOn } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { newOperation } from "../storage/branch/queue.ts";
import { type Publication, publish } from "../sync/publish.ts";
import { notifyOfComment } from "./announce.ts";
import { sessionOf } from "./inputs.ts";

export interface CommentRequest {
  /** The question's id, or the start of it. */
  id: string;
  /** Markdown. It may be empty when the question is handed over. */
  text: string;
  /** Hands the question over to this person. */
  to?: string;
  /** The comment is a person's. By default it is an agent's. */
  byPerson?: boolean;
  /** The commenting agent's session. By default it is the caller's. */
  session?: string;
  /** When it was written. Given a time, the same text is one comment however often it is sent. */
  at?: string;
}

const Wording = v.object({ text: CommentText, to: v.optional(Person) });

/** Returns the trimmed text and addressee, or refuses them. */
export function checkedWording(request: Pick<CommentRequest, "text" | "to">): v.InferOutput<typeof Wording> {
  const wording = { text: request.text.trim(), to: request.to?.trim() };
  const problems = problemsOf(Wording, wording);
  if (wording.text === "" && wording.to === undefined) problems.push("a comment needs some text");
  if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
  refuseCredentials(wording);
  return wording;
}

/** Records and publishes the comment. Returns the question, or its replacement if it has one. */
export async function comment(
  project: Project,
  caller: Caller,
  request: CommentRequest,
): Promise<QuestionReport & Publication> {
  const { byPerson, at } = request;
  const wording = checkedWording(request);
  const { id, store } = await findAnywhere(project, caller, request.id);
  // The branch that a person has checked out has nothing to do with the question, so it is not recorded.
  const author = byPerson
    ? await personOf({ store, codeBranch: undefined }, caller)
    : await authorOf(project, caller, sessionOf(request.session, caller));
  const action = { kind: "comment", item: id, from: byPerson ? "person" : "agent", ...wording } as const;
  const time = at === undefined ? caller.now() : new Date(at);
  await store.record([newOperation(action, author, time)]);
  const publication = await publish(store, caller);

  const found = await find(project, id);
  const report = reportOn(project, { ...found, id: States.of(found.records).latest(found.id) });
  if (publication.setAside === undefined) await notifyOfComment(project, caller, [report], action);
  return { ...report, ...publication };
}
