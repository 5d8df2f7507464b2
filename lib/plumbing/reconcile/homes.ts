// Decides which data branch offers an item (a question or a thought) to agents when several branches hold it.
// That branch is the item's home, and is recorded as `home` in the item's activity.
//
// An item moves in two steps: its home hands it over (`handOver`), and then the target takes it in (`takeIn`).
// Only the home can hand an item over, so no item is ever offered on two branches.
import { inboxItems } from "../../model/operations/inbox.ts";
import { sameJson } from "../../model/format/json.ts";
import { type Merged, mergeRecords } from "../../model/merge/merge.ts";
import { questionsById } from "../../model/records/questions.ts";
import { claimKey } from "../../model/operations/sessions.ts";
import { States } from "../../model/records/states.ts";
import type { Activity, Records } from "../../model/records/types.ts";
import { releaseWaiters } from "../../model/operations/waiting.ts";

/** A data branch's name and records. */
export interface BranchRecords {
  name: string;
  records: Records;
}

/** Returns an item's home according to one branch. If none is recorded, it is that branch. */
export const homeOn = ({ name, records }: BranchRecords, id: string): string =>
  records.activity.get(id)?.home ?? name;

/** Returns the items that still need a person or an agent, whatever their home, and whether each is claimed. */
export function unfinishedItems(records: Records): Map<string, { claimed: boolean }> {
  const states = States.of(records);
  const unfinished = new Map<string, { claimed: boolean }>();
  for (const { id } of records.questions) {
    if (states.state(id) === "open") {
      unfinished.set(id, { claimed: records.claims.has(claimKey("answer", id)) });
    }
  }
  for (const { id, questionId = id, owner } of inboxItems(records, undefined)) {
    unfinished.set(questionId, { claimed: owner !== null });
  }
  return unfinished;
}

function itemIds(records: Records): Set<string> {
  return new Set([...questionsById(records).keys(), ...records.thoughts.map(({ id }) => id)]);
}

/** Sets one member of several items' activity, copying the map at most once. Undefined removes the member. */
function withMember<Member extends keyof Activity>(
  records: Records,
  member: Member,
  values: Iterable<readonly [id: string, value: Activity[Member]]>,
): Records {
  let activity: Map<string, Activity> | undefined;
  for (const [id, value] of values) {
    const { [member]: old, ...others } = records.activity.get(id) ?? {} as Activity;
    if (sameJson(old, value)) continue;
    activity ??= new Map(records.activity);
    if (value === undefined && Object.keys(others).length === 0) activity.delete(id);
    else activity.set(id, value === undefined ? others : { ...others, [member]: value });
  }
  return activity === undefined ? records : { ...records, activity };
}

/**
 * Which unfinished items the source hands over. `begun` means the unclaimed items with which the target has got
 * further than the source.
 */
export type HandOverScope = "all" | "unclaimed" | "begun";

function isHandled(records: Records, id: string): boolean {
  return records.activity.get(id)?.handledAt !== undefined;
}

/** Returns the source's records with the target as the home of the items in `scope`. */
export function handOver(source: BranchRecords, target: BranchRecords, scope: HandOverScope): Records {
  const targetItems = unfinishedItems(target.records);

  function isBegunOnTarget(id: string): boolean {
    if (targetItems.get(id)?.claimed) return true;
    if (target.records.answers.has(id) && !source.records.answers.has(id)) return true;
    return isHandled(target.records, id) && !isHandled(source.records, id);
  }

  function isInScope(id: string, claimed: boolean): boolean {
    if (scope === "all") return true;
    return !claimed && (scope === "unclaimed" || isBegunOnTarget(id));
  }

  const moved: string[] = [];
  for (const [id, { claimed }] of unfinishedItems(source.records)) {
    if (isInScope(id, claimed) && homeOn(source, id) === source.name) moved.push(id);
  }
  const marked = withMember(source.records, "home", moved.map((id) => [id, target.name]));
  // If each waiter cleared its own mark, it would add a commit to the source that the target lacks.
  return moved.reduce(releaseWaiters, marked);
}

/** Returns the id in a claim's key, which is `<kind>:<id>`. */
const claimedId = (key: string): string => key.slice(key.indexOf(":") + 1);

/**
 * Returns the target's claims after the merge. Claims on items that the source has finished are dropped, and the
 * source's claims on items that it has just handed over are added.
 */
function claimsAfter(
  source: BranchRecords,
  target: BranchRecords,
  base: Records,
  merged: Records,
): Records["claims"] {
  function isJustHandedOver(id: string): boolean {
    // A conflict has the home of its question.
    const itemId = source.records.conflicts.find((conflict) => conflict.id === id)?.questionId ?? id;
    return homeOn(source, itemId) === target.name && base.activity.get(itemId)?.home !== target.name;
  }

  const { claims } = target.records;
  const kept = [...claims].filter(([key]) =>
    !isHandled(merged, claimedId(key)) || isHandled(target.records, claimedId(key))
  );
  const added = [...source.records.claims].filter(([key]) =>
    isJustHandedOver(claimedId(key)) && !claims.has(key) && !isHandled(merged, claimedId(key))
  );
  const isUnchanged = kept.length === claims.size && added.length === 0;
  return isUnchanged ? claims : new Map([...kept, ...added]);
}

/**
 * Merges the source's records into the target's, given those of their common ancestor `base`. The target keeps
 * its own page, agents' status and waiters.
 */
export function takeIn(source: BranchRecords, target: BranchRecords, base: Records): Merged {
  const { records: merged, notes } = mergeRecords({ base, local: source.records, published: target.records });
  const { page, status, activity } = target.records;
  const claims = claimsAfter(source, target, base, merged);
  const targetIds = itemIds(target.records);
  const unfinishedAfterMerge = unfinishedItems(merged);
  const unfinishedOnSource = unfinishedItems(source.records);

  function homeAfterMerge(id: string): string | undefined {
    const sourceSays = homeOn(source, id);
    if (sourceSays === source.name) {
      return unfinishedAfterMerge.has(id) && unfinishedOnSource.has(id) ? source.name : undefined;
    }
    if (!targetIds.has(id)) return sourceSays;
    // The source has handed the item on. That counts if the target has not moved it since, or still names the source.
    const targetSays = homeOn(target, id);
    const baseSays = base.activity.get(id)?.home;
    const targetIsOutdated = targetSays !== target.name &&
      (targetSays === baseSays || targetSays === source.name);
    return sourceSays !== baseSays && targetIsOutdated ? sourceSays : targetSays;
  }

  const homes = [...itemIds(source.records)].map((id) => [id, homeAfterMerge(id)] as const);
  const waiters = [...merged.activity.keys()].map((id) => [id, activity.get(id)?.waiting] as const);
  const withHomes = withMember({ ...merged, page, claims, status }, "home", homes);
  return { records: withMember(withHomes, "waiting", waiters), notes };
}

/** Returns the ids of the unfinished items of `holder` whose home is the branch `home`. */
export function itemsAt(holder: BranchRecords, home: string): string[] {
  return [...unfinishedItems(holder.records).keys()].filter((id) => homeOn(holder, id) === home);
}

/** Maps each item's id to the one among `branches` that holds the item and is its home. */
export function homesAmong(branches: readonly BranchRecords[]): Map<string, string> {
  const homes = new Map<string, string>();
  for (const branch of branches) {
    for (const id of itemIds(branch.records)) {
      if (homeOn(branch, id) === branch.name) homes.set(id, branch.name);
    }
  }
  return homes;
}

/**
 * Makes the target the home of the items whose home was a deleted branch. An item that the deleted branch had
 * already handed to one of the `others` is pointed there instead.
 */
export function adoptItems(
  target: BranchRecords,
  deletedBranch: string,
  others: readonly BranchRecords[],
): Records {
  const otherHomes = homesAmong(others);
  const homes = itemsAt(target, deletedBranch).map((id) => [id, otherHomes.get(id) ?? target.name] as const);
  return withMember(target.records, "home", homes);
}
