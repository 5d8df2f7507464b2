// Everything that a repository's questionnaires hold, each thing once, in the order that the viewer lists it.
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { addresseeOf, threadOf } from "../../model/operations/comments.ts";
import { weight } from "../../model/records/copies.ts";
import {
  collectionListings,
  type Contributions,
  latestReport,
  type Listing,
  thoughtListings,
} from "../../model/records/documents.ts";
import { epochMs } from "../../model/records/fields.ts";
import { allQuestions } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import { groupsAskedTogether } from "../../model/records/together.ts";
import type { Question, Records } from "../../model/records/types.ts";
import type { View } from "../../storage/view.ts";
import { type AgentSource, type ListedAgent, listedAgents } from "./agent_entries.ts";

/** Some records of one questionnaire. */
export interface Holder extends AgentSource {
  /** The key of the clone that they are read from. */
  clone: string;
  /** The data branch; a plain folder has none. */
  name: string | undefined;
  /** What the remote holds, while publishing fails. */
  published?: Records;
}

/** A questionnaire. Its `records` are the live ones. */
export interface Source extends Holder {
  view: View;
  sealed: SealedPart;
}

export interface SealedPart {
  items: readonly Placed[];
  /** The sealed records that plugins' records refer to. */
  cited: Records;
}

/** All that counting, filtering and ordering need. Of a sealed item, only this is kept in memory. */
export interface Placed {
  id: string;
  view: string;
  /** Milliseconds since 1970, for the order. */
  time: number;
  blocked?: boolean;
  /** Of several copies, the heaviest is shown. */
  weight: number;
  /** What a search may name it by, in lower case. */
  names: readonly string[];
  /** Only questions and thoughts have the rest, so a filter hides nothing else. */
  clone?: string;
  dataBranch?: string;
  codeBranches?: readonly string[];
  user?: string;
  /** The person whom a question is for. */
  to?: string;
}

export type Entry =
  & Placed
  & (
    | { kind: "question"; source: Holder; question: Question }
    | { kind: "thought"; source: Holder; listing: Listing }
    | { kind: "record"; listing: Listing; holder?: Source }
    | { kind: "agent"; agent: ListedAgent }
  );

/** Questions and thoughts go by their digests. A plugin's ids are unique only within its kind. */
export function entryId({ kind, id }: Pick<Listing, "kind" | "id">): string {
  return kind === "question" || kind === "thought" ? id : `${kind}:${id}`;
}

const namesOf = (...names: (string | undefined)[]): string[] =>
  names.flatMap((name) => name?.toLowerCase() ?? []);

/** Its code branches are the one that it was asked on and, once `reconcile` has moved it, the one that it went to. */
function originOf(
  { clone, name, records, presence }: Holder,
  id: string,
): Omit<Placed, "id" | "view" | "time"> {
  const { askedBy: { branch, user, session, tool } = {}, home } = records.activity.get(id) ?? {};
  const branches = [branch ?? name?.slice(DATA_PREFIX.length), home?.slice(DATA_PREFIX.length)];
  return {
    // Of two clones, the one that the agent waits in is where an answer wakes it soonest.
    weight: weight({ name, records, id }) + (presence.waiting.has(id) ? 0.5 : 0),
    names: namesOf(session, tool, user),
    clone,
    dataBranch: name,
    codeBranches: branches.filter((each) => each !== undefined),
    user,
  };
}

function questionEntries(source: Holder): Entry[] {
  const { records, presence } = source;
  const states = States.of(records);
  const groups = groupsAskedTogether(records);
  return allQuestions(records).map((question) => {
    const { id } = question;
    const state = states.state(id);
    // With the time of their first, those that were asked together are listed in the order of their page.
    const first = groups.get(id)?.[0] ?? question;
    const time = epochMs(states.decision(id)?.time ?? first.createdAt);
    const blocked = presence.waiting.has(id);
    return {
      kind: "question",
      id,
      view: state === "open" && question.assume !== undefined && !blocked ? "assumed" : state,
      to: addresseeOf(question, threadOf(records, id)),
      time,
      blocked,
      source,
      question,
      ...originOf(source, id),
    };
  });
}

function thoughtEntries(source: Holder): Entry[] {
  return thoughtListings(source.records).map((listing) => {
    const { id } = listing;
    const time = epochMs(listing.time!);
    return { kind: "thought", id, view: "thoughts", time, source, listing, ...originOf(source, id) };
  });
}

function recordEntry(listing: Listing, holder?: Source): Entry {
  const time = epochMs(listing.time ?? "") || 0;
  const placed = {
    id: entryId(listing),
    view: `records:${listing.kind}`,
    time,
    weight: 0,
    names: namesOf(listing.id),
  };
  return { ...placed, kind: "record", listing, holder };
}

function agentEntry(agent: ListedAgent): Entry {
  const time = epochMs(agent.lastSeen);
  const blocked = agent.state === "waiting";
  const names = namesOf(agent.session, agent.name);
  return {
    kind: "agent",
    id: `session/${agent.session}`,
    view: "agents",
    time,
    blocked,
    weight: 0,
    names,
    agent,
  };
}

/** What blocks an agent comes first, then the newest. Questions asked together keep their order. */
export function byUrgency(a: Placed, b: Placed): number {
  return Number(b.blocked ?? 0) - Number(a.blocked ?? 0) || b.time - a.time;
}

export const isEntry = (placed: Placed): placed is Entry => "kind" in placed;

/** Without what would keep the item's records in memory. */
export function placeOf(entry: Entry): Placed {
  const { kind: _kind, source: _source, question: _question, listing: _listing, ...placed } = entry as
    & Placed
    & Record<"kind" | "source" | "question" | "listing", unknown>;
  return placed;
}

export function itemEntries(source: Holder): Entry[] {
  return [...questionEntries(source), ...thoughtEntries(source)];
}

/** Of what is not sealed. */
export function entriesOf(sources: readonly Source[], added: Contributions): Entry[] {
  const listingsOf = ({ records, sealed }: Source) =>
    collectionListings(
      records,
      added.describers,
      (id) => latestReport(records, id) ?? latestReport(sealed.cited, id),
    );
  return [
    ...sources.flatMap((
      source,
    ) => [...itemEntries(source), ...listingsOf(source).map((listing) => recordEntry(listing, source))]),
    ...added.listings.map((listing) => recordEntry(listing)),
    ...listedAgents(sources).map(agentEntry),
  ];
}
