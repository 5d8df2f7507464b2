// Chooses which of some files' decisions to show an agent, and records that it has seen them.
//
// A hook shows those that the agent has not seen among each file's first three, and counts the rest. The agent can ask
// for the rest, so they are not pressed on it at its next step.
import { carriedOutKey, mentionedKey, shownKey } from "../../memory/decisions/decision.ts";
import { decisionsForEdit } from "../../memory/files/edit_decisions.ts";
import { filterMatches } from "../../memory/files/edit_filter.ts";
import type { GoverningDecision } from "../../memory/files/governing.ts";
import type { ShownRecord } from "../../presence/shown.ts";
import { fileDecisionsText } from "./file_decisions_text.ts";
import type { CheckoutPaths, Occasion } from "./file_occasions.ts";
import type { Hook } from "./hooks.ts";

const MAX_SHOWN = 3;
/** Recorded once the agent has been told what to do with decisions. */
const ADVICE_KEY = "advice on decisions";

/** Returns the first three decisions of each file. `decisions` are ranked, the best first. */
function leadingDecisions(decisions: readonly GoverningDecision[]): Set<GoverningDecision> {
  const leading = new Set<GoverningDecision>();
  const countByPath = new Map<string, number>();
  for (const decision of decisions) {
    for (const path of decision.governs) {
      const count = countByPath.get(path) ?? 0;
      if (count < MAX_SHOWN) leading.add(decision);
      countByPath.set(path, count + 1);
    }
  }
  return leading;
}

/**
 * Returns the text for the agent, or undefined if it has seen the files' decisions. If `shown` cannot be written,
 * nothing is returned, because otherwise every step would repeat it.
 */
export async function takeUnseenDecisions(
  { session, subagent, caller }: Hook,
  shown: ShownRecord,
  { checkout, paths }: CheckoutPaths,
  occasion: Occasion,
): Promise<string | undefined> {
  const decisions = await decisionsForEdit(checkout, caller, paths);
  // An agent knows what it has asked or decided itself, until its context is compacted.
  const knowsItsOwn = subagent === undefined && !shown.wasReset();
  const unseen = decisions.filter((decision) =>
    !shown.has(shownKey(decision)) && !shown.has(carriedOutKey(decision.id)) &&
    !(knowsItsOwn && decision.sessions?.includes(session))
  );
  const leading = leadingDecisions(decisions);
  const due = unseen.filter((decision) => leading.has(decision));
  // A decision that ranks lower, such as one that has just been made, must not go without even a count.
  const unmentioned = unseen.filter((decision) => !shown.has(mentionedKey(decision)));
  const chosen = due.length > 0 ? due.slice(0, MAX_SHOWN) : unmentioned.slice(0, 1);

  // Each file that has nothing more to show gets a stamp, by which the next hook knows that without a lookup.
  const unfinishedPaths = new Set(due.slice(MAX_SHOWN).flatMap(({ governs }) => governs));
  const finished = filterMatches(checkout, paths.filter((path) => !unfinishedPaths.has(path)));
  const stamps = finished.flatMap(({ stamp }) => stamp ?? []);

  const adviceKeys = chosen.length > 0 ? [ADVICE_KEY] : [];
  const newKeys = await shown.add([
    ...chosen.map(shownKey),
    ...unmentioned.map(mentionedKey),
    ...stamps,
    ...adviceKeys,
  ]);
  // An agent can read several files at once, and another hook may have been first to show a decision.
  const taken = chosen.filter((decision) => newKeys.includes(shownKey(decision)));
  if (taken.length === 0) return undefined;
  return fileDecisionsText(taken, {
    otherCount: unseen.length - chosen.length,
    occasion,
    isFirst: newKeys.includes(ADVICE_KEY),
  });
}
