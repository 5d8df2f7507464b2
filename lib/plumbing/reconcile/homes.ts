/**
 * Once two questionnaires hold the same item, its `home` says which of them offers it to agents. Only the branch
 * that is an item's home can give it away, and it does so before the other takes it: so an item never has two.
 */
import { inboxItems } from "../../model/operations/inbox.ts";
import { sameJson } from "../../model/format/json.ts";
import { type Merged, mergeRecords } from "../../model/merge/merge.ts";
import { questionsById } from "../../model/records/questions.ts";
import { claimKey } from "../../model/operations/sessions.ts";
import { States } from "../../model/records/states.ts";
import type { Activity, Records } from "../../model/records/types.ts";
import { releaseWaiters } from "../../model/operations/waiting.ts";

export interface Named {
  /** The data branch. */
  name: string;
  records: Records;
}

export const homeOn = ({ name, records }: Named, id: string): string =>
  records.activity.get(id)?.home ?? name;

/** The questions and thoughts that still need someone, wherever their home is, and whether each is claimed. */
export function liveItems(records: Records): Map<string, { claimed: boolean }> {
  const states = States.of(records);
  const live = new Map<string, { claimed: boolean }>();
  for (const { id } of records.questions) {
    if (states.state(id) === "open") live.set(id, { claimed: records.claims.has(claimKey("answer", id)) });
  }
  for (const { id, questionId = id, owner } of inboxItems(records, undefined)) {
    live.set(questionId, { claimed: owner !== null });
  }
  return live;
}

function itemIds(records: Records): Set<string> {
  return new Set([...questionsById(records).keys(), ...records.thoughts.map(({ id }) => id)]);
}

/** Sets one member of many items' activity with one copy of the map. Undefined removes it. */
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

/** Which live items a source gives away. `begun`: the unclaimed ones that the target has got further with. */
export type Giving = "all" | "unclaimed" | "begun";

/** The first step, on the source: makes the target the home of its live items. */
export function handOver(source: Named, target: Named, giving: Giving): Records {
  const there = liveItems(target.records);
  const isAheadOn = (id: string) =>
    [
      (side: Records) => side.answers.has(id),
      (side: Records) => side.activity.get(id)?.handledAt !== undefined,
    ].some((has) => has(target.records) && !has(source.records));
  const moved = new Set<string>();
  for (const [id, { claimed }] of liveItems(source.records)) {
    const isBegun = there.get(id)?.claimed || isAheadOn(id);
    const moves = giving === "all" || (!claimed && (giving === "unclaimed" || isBegun));
    if (moves && homeOn(source, id) === source.name) moved.add(id);
  }
  const marked = withMember(source.records, "home", [...moved].map((id) => [id, target.name]));
  // Were waiters left to clear their own marks, each would add a commit that the target lacks.
  return [...moved].reduce(releaseWaiters, marked);
}

/** The target's claims, less those on what the source has finished, and with those on what it has just given away. */
function claimsAfter(source: Named, target: Named, base: Records, merged: Records): Records["claims"] {
  const claimed = (key: string) => key.slice(key.indexOf(":") + 1);
  const isHandled = (records: Records, key: string) =>
    records.activity.get(claimed(key))?.handledAt !== undefined;
  const arrives = (key: string) => {
    const id = source.records.conflicts.find(({ id }) => id === claimed(key))?.questionId ?? claimed(key);
    return homeOn(source, id) === target.name && base.activity.get(id)?.home !== target.name;
  };
  const { claims } = target.records;
  const kept = [...claims].filter(([key]) => !isHandled(merged, key) || isHandled(target.records, key));
  const added = [...source.records.claims].filter(([key]) =>
    arrives(key) && !claims.has(key) && !isHandled(merged, key)
  );
  return kept.length === claims.size && added.length === 0 ? claims : new Map([...kept, ...added]);
}

/** The second step: the target with the source's records, but none of its status, waiters or page. */
export function takeIn(source: Named, target: Named, base: Records): Merged {
  const { records: merged, notes } = mergeRecords({ base, local: source.records, published: target.records });
  const { page, status, activity } = target.records;
  const claims = claimsAfter(source, target, base, merged);
  const held = itemIds(target.records);
  const live = liveItems(merged);
  const offered = liveItems(source.records);
  const homeOf = (id: string): string | undefined => {
    const theirs = homeOn(source, id);
    const ours = held.has(id) ? homeOn(target, id) : undefined;
    const before = base.activity.get(id)?.home;
    if (theirs === source.name) return live.has(id) && offered.has(id) ? theirs : undefined;
    if (ours === undefined) return theirs;
    // The source has passed the item on. That counts if the target has not moved it since, or still names the source.
    const isNews = theirs !== before && ours !== target.name && (ours === before || ours === source.name);
    return isNews ? theirs : ours;
  };
  let records = withMember(
    { ...merged, page, claims, status },
    "home",
    [...itemIds(source.records)].map((id) => [id, homeOf(id)]),
  );
  records = withMember(
    records,
    "waiting",
    [...merged.activity.keys()].map((id) => [id, activity.get(id)?.waiting]),
  );
  return { records, notes };
}

/** The live items of a questionnaire whose home is on the branch `home`. */
export function itemsAt(holder: Named, home: string): string[] {
  return [...liveItems(holder.records).keys()].filter((id) => homeOn(holder, id) === home);
}

/** By item, the questionnaire that holds it and is its home. */
export function homesAmong(questionnaires: readonly Named[]): Map<string, string> {
  return new Map(
    questionnaires.flatMap((holder) =>
      [...itemIds(holder.records)].filter((id) => homeOn(holder, id) === holder.name).map((id) =>
        [id, holder.name] as const
      )
    ),
  );
}

/** Takes over what a branch that no longer exists had kept, unless it gave that to one of the `others` first. */
export function adoptItems(target: Named, gone: string, others: readonly Named[]): Records {
  const heirs = homesAmong(others);
  return withMember(
    target.records,
    "home",
    itemsAt(target, gone).map((id) => [id, heirs.get(id) ?? target.name]),
  );
}
