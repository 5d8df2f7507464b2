// Turns a repository's records into the items that the viewer lists: questions, thoughts, plugins' records and
// agents. An `ItemKey` is the little that is needed to count, filter and sort an item. An `Entry` adds the records
// from which its row is made. Sealed records (settled ones that have moved out of the live files) can number many
// thousands, so only their keys are kept in memory.
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { addresseeOf, threadOf } from "../../model/operations/comments.ts";
import type { ListedPerson } from "../../model/people/people.ts";
import { copyWeight } from "../../model/records/copies.ts";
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
import { factsOf, type QuestionFacts } from "../../model/stats/question_facts.ts";
import type { View } from "../../storage/view.ts";
import { type AgentSource, type ListedAgent, listedAgents } from "./agent_entries.ts";

/** Some or all of the records of one questionnaire, and where they come from. */
export interface RecordSource extends AgentSource {
  /** The key of the clone that they are read from. */
  clone: string;
  /** The data branch. It is undefined for a plain folder. */
  name: string | undefined;
  /** The records that the remote holds. It is set only while publishing fails. */
  published?: Records;
}

/** A whole questionnaire. Its `records` are the live ones, and `view` can read the sealed ones. */
export interface Source extends RecordSource {
  view: View;
  sealed: SealedPart;
  /** Set on the questionnaire that holds the list of people. */
  people?: readonly ListedPerson[];
}

export function peopleOf(sources: readonly Source[]): readonly ListedPerson[] {
  return sources.find(({ people }) => people !== undefined)?.people ?? [];
}

/** What is kept in memory of a questionnaire's sealed records. */
export interface SealedPart {
  items: readonly ItemKey[];
  /** The sealed records that plugins' records refer to. */
  cited: Records;
}

/** What counting, filtering and sorting need to know about an item. */
export interface ItemKey {
  id: string;
  /** The view of the page that lists it, such as "open" or "thoughts". */
  view: string;
  /** The time by which it is sorted, in milliseconds since 1970. */
  time: number;
  /** Whether an agent is waiting for this question, or this agent is waiting. */
  blocked?: boolean;
  /** If several branches or clones hold the item, the copy with the highest weight is shown. */
  weight: number;
  /** The names by which a search finds it, such as its agent's, in lower case. */
  names: readonly string[];
  /** This and the members below are set only for questions and thoughts, so filters hide no other items. */
  clone?: string;
  dataBranch?: string;
  codeBranches?: readonly string[];
  user?: string;
  /** The person whom a question is for. */
  to?: string;
  /** What the statistics count of a question. */
  facts?: QuestionFacts;
}

/** An item with the records from which its row and its page are made. */
export type Entry =
  & ItemKey
  & (
    | { kind: "question"; source: RecordSource; question: Question }
    | { kind: "thought"; source: RecordSource; listing: Listing }
    | { kind: "record"; listing: Listing; holder?: Source }
    | { kind: "agent"; agent: ListedAgent }
  );

/** Returns an item's id in the viewer. A plugin's ids are unique only within their kind, so they get it as a prefix. */
export function entryId({ kind, id }: Pick<Listing, "kind" | "id">): string {
  return kind === "question" || kind === "thought" ? id : `${kind}:${id}`;
}

const namesOf = (...names: (string | undefined)[]): string[] =>
  names.flatMap((name) => name?.toLowerCase() ?? []);

/**
 * Returns where a question or thought comes from. Its code branches are the one on which it was asked and, if
 * `idd reconcile` has moved it, the one to which it went.
 */
function originOf(
  { clone, name, records, presence }: RecordSource,
  id: string,
): Omit<ItemKey, "id" | "view" | "time"> {
  const { askedBy: { branch, user, session, tool } = {}, home } = records.activity.get(id) ?? {};
  const branches = [branch ?? name?.slice(DATA_PREFIX.length), home?.slice(DATA_PREFIX.length)];
  return {
    // If two clones hold it, prefer the one in which the agent waits, because an answer there wakes it soonest.
    weight: copyWeight({ name, records, id }) + (presence.waiting.has(id) ? 0.5 : 0),
    names: namesOf(session, tool, user),
    clone,
    dataBranch: name,
    codeBranches: branches.filter((each) => each !== undefined),
    user,
  };
}

function questionEntries(source: RecordSource): Entry[] {
  const { records, presence } = source;
  const states = States.of(records);
  const groups = groupsAskedTogether(records);
  return allQuestions(records).map((question) => {
    const { id } = question;
    const state = states.state(id);
    // Questions that were asked together all take the first one's time, so that sorting keeps their order.
    const first = groups.get(id)?.[0] ?? question;
    const time = epochMs(states.decision(id)?.time ?? first.createdAt);
    const blocked = presence.waiting.has(id);
    return {
      kind: "question",
      id,
      view: state === "open" && question.assume !== undefined && !blocked ? "assumed" : state,
      to: addresseeOf(question, threadOf(records, id)),
      facts: factsOf(records, question),
      time,
      blocked,
      source,
      question,
      ...originOf(source, id),
    };
  });
}

function thoughtEntries(source: RecordSource): Entry[] {
  return thoughtListings(source.records).map((listing) => {
    const { id } = listing;
    const time = epochMs(listing.time!);
    return { kind: "thought", id, view: "thoughts", time, source, listing, ...originOf(source, id) };
  });
}

function recordEntry(listing: Listing, holder?: Source): Entry {
  const time = epochMs(listing.time ?? "") || 0;
  const itemKey = {
    id: entryId(listing),
    view: `records:${listing.kind}`,
    time,
    weight: 0,
    names: namesOf(listing.id),
  };
  return { ...itemKey, kind: "record", listing, holder };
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

/** Sorts items that block an agent first, and then the newest first. */
export function byUrgency(a: ItemKey, b: ItemKey): number {
  return Number(b.blocked ?? 0) - Number(a.blocked ?? 0) || b.time - a.time;
}

export const isEntry = (itemKey: ItemKey): itemKey is Entry => "kind" in itemKey;

/** Strips an entry of its records, so that keeping the result does not keep them in memory. */
export function toItemKey(entry: Entry): ItemKey {
  const { kind: _kind, source: _source, question: _question, listing: _listing, ...itemKey } = entry as
    & ItemKey
    & Record<"kind" | "source" | "question" | "listing", unknown>;
  return itemKey;
}

/** Returns the entries of the questions and thoughts among some records. */
export function itemEntries(source: RecordSource): Entry[] {
  return [...questionEntries(source), ...thoughtEntries(source)];
}

/** Returns the entries of everything that is not sealed. `added` is what plugins contribute. */
export function entriesOf(sources: readonly Source[], added: Contributions): Entry[] {
  const listingsOf = ({ records, sealed }: Source) =>
    collectionListings(
      records,
      added.describers,
      (id) => latestReport(records, id) ?? latestReport(sealed.cited, id),
    );
  const entriesOfSource = (source: Source) => [
    ...itemEntries(source),
    ...listingsOf(source).map((listing) => recordEntry(listing, source)),
  ];
  return [
    ...sources.flatMap(entriesOfSource),
    ...added.listings.map((listing) => recordEntry(listing)),
    ...listedAgents(sources).map(agentEntry),
  ];
}
