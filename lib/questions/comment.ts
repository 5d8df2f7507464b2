// Asking back, explaining and handing over.
import * as v from "valibot";
import { Refusal } from "../errors.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { CommentText, Person } from "../model/records/draft.ts";
import { problemsOf } from "../model/format/problems.ts";
import type { QuestionReport } from "../model/records/report.ts";
import { States } from "../model/records/states.ts";
import { newOperation } from "../storage/branch/queue.ts";
import { tellOfComment } from "./announce.ts";
import { sessionOf } from "./inputs.ts";
import { find, findAnywhere, reportOn } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { type Publication, publish } from "../sync/publish.ts";
import { authorOf, personOf } from "../project/authors.ts";

export interface CommentRequest {
  /** The question's id, or the start of it. */
  id: string;
  /** Markdown. It may be empty when the question is handed over. */
  text: string;
  /** Hands the question over to this person. */
  to?: string;
  /** By default it is an agent's. */
  byPerson?: boolean;
  session?: string;
  /** Given a time, the same text is one comment however often it is sent. */
  at?: string;
}

const Wording = v.object({ text: CommentText, to: v.optional(Person) });

export async function comment(
  project: Project,
  caller: Caller,
  { id, byPerson, session, at, ...given }: CommentRequest,
): Promise<QuestionReport & Publication> {
  const wording = { text: given.text.trim(), to: given.to?.trim() };
  const problems = problemsOf(Wording, wording);
  if (wording.text === "" && wording.to === undefined) problems.push("a comment needs some text");
  if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
  refuseCredentials(wording);
  const { id: item, store } = await findAnywhere(project, caller, id);
  const author = byPerson
    ? await personOf({ store, codeBranch: undefined }, caller)
    : await authorOf(project, caller, sessionOf(session, caller));
  const action = { kind: "comment", item, from: byPerson ? "person" : "agent", ...wording } as const;
  await store.record([newOperation(action, author, at === undefined ? caller.now() : new Date(at))]);
  const publication = await publish(store, caller);
  const found = await find(project, item);
  const report = reportOn(project, { ...found, id: States.of(found.records).latest(found.id) });
  if (publication.setAside === undefined) await tellOfComment(project, caller, report, action);
  return { ...report, ...publication };
}
