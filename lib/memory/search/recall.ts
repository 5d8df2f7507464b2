// Before a question reaches a person: what was decided earlier, and whether the asker has seen it.
import { digestFrom, type DigestLine } from "./digest.ts";
import { hashKey } from "../index/keys.ts";
import { shownKey } from "../decisions/decision.ts";
import { weightedTerms } from "./terms.ts";
import { wordingOf } from "./wording.ts";
import type { Draft } from "../../model/records/types.ts";
import type { Reading } from "../../project/find.ts";
import { agentsOf } from "../../questions/offers.ts";
import type { Caller, Project } from "../../project/project.ts";
import { updateDecisionIndex } from "../index/update.ts";

/** A question that was not recorded, so that its asker reads the earlier decisions first. */
export interface Held {
  state: "unasked";
  earlier: DigestLine[];
}

const HELD_ONCE = "held once";

export interface Holding {
  /** The new questions. */
  drafts: readonly Draft[];
  /** The asker's names; the first is the one that its hooks know. */
  sessions: readonly string[];
  /** Hold no more than once in the session. */
  once: boolean;
}

/** Undefined when the questions should go through. */
export async function hold(
  project: Project,
  reading: Reading,
  caller: Caller,
  { drafts, sessions, once }: Holding,
): Promise<Held | undefined> {
  const agents = agentsOf(project, caller);
  const [session = ""] = sessions;
  const known = agents.shownTo(session);
  const titles = drafts.map(({ title }) => `held ${hashKey(title.normalize())}`);
  if (titles.every((title) => known.has(title)) || (once && known.has(HELD_ONCE))) return undefined;
  const { index } = await updateDecisionIndex(project, reading, caller);
  const digest = digestFrom(index.likeliestFor(drafts.map(wordingOf).map(weightedTerms)));
  const unseen = [...digest.keys()].filter((decision) =>
    !known.has(shownKey(decision)) && !decision.sessions?.some((name) => sessions.includes(name))
  );
  if (unseen.length === 0) return undefined;
  // Callers that name no session share nothing but the titles. Where nothing can be noted, a hold would never end.
  const marks = session === "" ? titles : [...titles, ...unseen.map(shownKey), ...once ? [HELD_ONCE] : []];
  const noted = await known.add(marks);
  return noted.length === 0 ? undefined : { state: "unasked", earlier: [...digest.values()] };
}
