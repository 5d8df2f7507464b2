// Holds back new questions once, so that the asker reads the earlier decisions before a person is troubled.
//
// The asker gets the digest, which lists the decisions that are likeliest to settle its questions. The session notes
// what it was shown and which titles were held, so asking the same again goes through.
import { type IndexedDecision, mentionedKey, shownKey } from "../../memory/decisions/decision.ts";
import { hashKey } from "../../memory/index/keys.ts";
import { updateDecisionIndex } from "../../memory/index/update.ts";
import { type Digest, digestFrom } from "../../memory/search/digest.ts";
import { queryTerms } from "../../memory/search/terms.ts";
import { wordingOf } from "../../memory/search/wording.ts";
import type { Draft } from "../../model/records/types.ts";
import type { QuestionnaireReader } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { agentsOf } from "../offers.ts";

/** The result of an `ask` that was held. Nothing was recorded. */
export interface HeldAsk extends Digest {
  state: "unasked";
}

export interface HoldRequest {
  /** The new questions. */
  drafts: readonly Draft[];
  /** The names of the asker's session. The first is the one that its hooks know. */
  sessions: readonly string[];
  /** Hold no more than once in the session. */
  once: boolean;
}

/** This is noted for a session that must not be held again. */
const HELD_ONCE = "held once";

/** Returns the digest if it has a decision that is new to the asker, and undefined if the questions may go through. */
export async function hold(
  project: Project,
  reader: QuestionnaireReader,
  caller: Caller,
  { drafts, sessions, once }: HoldRequest,
): Promise<HeldAsk | undefined> {
  const [session = ""] = sessions;
  const shown = agentsOf(project, caller).inContextOf(session);
  const titleKeys = drafts.map(({ title }) => `held ${hashKey(title.normalize())}`);
  if (titleKeys.every((key) => shown.has(key))) return undefined;
  if (once && shown.has(HELD_ONCE)) return undefined;

  const { index } = await updateDecisionIndex(project, reader, caller);
  const { digest, listed } = digestFrom(index.likeliestFor(drafts.map(wordingOf).map(queryTerms)));
  // A decision of which the asker has seen only the title is new to it when it comes whole.
  const keyOf = (decision: IndexedDecision) =>
    listed.indexOf(decision) < digest.earlier.length ? shownKey(decision) : mentionedKey(decision);
  const unseen = listed.filter((decision) => {
    // An agent knows what it has asked itself, until its context is compacted.
    const isKnownAsOwn = !shown.wasReset() && decision.sessions?.some((name) => sessions.includes(name));
    return !isKnownAsOwn && !shown.has(shownKey(decision)) && !shown.has(keyOf(decision));
  });
  if (unseen.length === 0) return undefined;

  const keys = [...titleKeys];
  // All callers without a session share one record, so it must not say that any of them has seen a decision.
  if (session !== "") {
    keys.push(...unseen.map(keyOf));
    if (once) keys.push(HELD_ONCE);
  }
  const added = await shown.add(keys);
  // Where nothing can be noted, as in a sandbox, the same question would be held for ever.
  if (added.length === 0) return undefined;
  return { state: "unasked", ...digest };
}
