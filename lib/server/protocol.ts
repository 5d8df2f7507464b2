// What the viewer's server and its page say to each other. specs/viewer.md describes the routes.
import type { SetAsideReport } from "../model/records/set_aside_report.ts";
import type { QuestionReport } from "../model/records/report.ts";
import type { State } from "../model/records/states.ts";
import type { Author, Comment } from "../model/records/types.ts";
import type { AgentReport } from "../presence/roster.ts";

export const KEY_HEADER = "x-idd-key";

/** What the page is served with. */
export interface PageConfig {
  /** Keeps apart what two projects store, should they ever share an address. */
  viewer: string;
  /** Only on signing in: what the page sends in `KEY_HEADER` from then on. */
  key?: string;
  /** The forge that people can sign in through. */
  forge?: string;
}

export interface Filter {
  /** A code branch. */
  branch?: string;
  /** The git user whose agents asked. */
  user?: string;
  /** The person whom a question is for. */
  to?: string;
}

/** How far the agents are with an answer or a thought. */
export type Pickup = { stage: "pending" } | { stage: "claimed"; session: string; agent?: AgentReport } | {
  stage: "handled";
};

export interface Row {
  /** What `api/item` takes. */
  id: string;
  /** The repository, on a server that can have several. */
  repo?: string;
  kind: string;
  /** A question's state, `assumed`, `thoughts`, `agents`, or `records:<kind>`. */
  view: string;
  title: string;
  excerpt: string;
  time?: string;
  askedBy?: Author;
  state?: State;
  /** Of an open question: whom it is for, what the agent assumes, and who has the last word in its thread. */
  to?: string;
  assumed?: string;
  lastWord?: Comment["from"];
  /** The ids of the earlier wordings of a question, for which a person may still have a draft. */
  replaces?: string[];
  /** What a plugin's record is cited by. */
  recordId?: string;
  /** In a plugin's own words. */
  status?: string;
  blocked?: boolean;
  /** The agent that this row is, or the one that waits for or asked this open question. */
  agent?: AgentReport;
  pickup?: Pickup;
  /** Of a standing note that has not been withdrawn. */
  standing?: boolean;
  /** Recorded in this clone, while publishing fails. */
  unpublished?: boolean;
}

export interface Reference {
  id: string;
  title: string;
}

export interface NewQuestion extends Reference {
  repo?: string;
  /** The comment that has put the question before people again. */
  comment?: string;
  /** Milliseconds since 1970. */
  time: number;
}

export interface RecordPage {
  facts: [label: string, text: string][];
  sections: readonly { heading?: string; text: string }[];
  /** `name` is what a record is cited by. Without `id`, the viewer does not hold it. */
  links: { label: string; name?: string; id?: string; title?: string }[];
  /** By key, the rulings that a person may give. */
  choices?: Readonly<Record<string, string>>;
}

export type ShownQuestion = QuestionReport & Pick<Row, "replaces">;

export interface ItemDetail extends Row {
  page?: RecordPage;
  isReadOnly?: true;
  question?: ShownQuestion;
  /** It and those that were asked together with it, in order. */
  together?: ShownQuestion[];
  /** Those that the request named in `keep` and that are not among `together`. */
  kept?: ShownQuestion[];
  /** Names to which an open question could be handed over. */
  people?: string[];
  /** The names of the agents that are blocked on a question. */
  waiting?: string[];
  /** The whole text of a thought or of a plugin's record. */
  text?: string;
  /** What an agent waits for, and what it has claimed. */
  awaits?: Reference[];
  claims?: Reference[];
}

export interface ListedRepository {
  name: string;
  open: number;
  /** Whether the list is about it. */
  isChosen: boolean;
  isReadOnly?: true;
}

/** A change that the remote refused. */
export interface SetAsideRow extends SetAsideReport {
  /** Its repository, on a server that can have several. */
  repo?: string;
  /** Whether the visitor may retry or discard it. */
  mayResolve: boolean;
}

export interface ListResponse {
  title: string;
  /** Who has signed in to a team's server. */
  person?: string;
  /** Tells that person from a namesake. The page keeps their drafts under it. */
  personId?: string;
  /** All that they may see, on a server that can have several. */
  repositories?: ListedRepository[];
  /** As owner/name, when the remote's address says so. */
  repository?: string;
  remote?: string;
  /** Why publishing fails, if it does. */
  unpublishedBecause?: string;
  setAside?: SetAsideRow[];
  /** Why some questionnaire cannot be read. */
  problems: string[];
  /** By view, within the filter. */
  counts: Record<string, number>;
  /** Open questions, whatever the filter. */
  open: number;
  /** The newest of those, for notifications. */
  newest: NewQuestion[];
  /** The same two for questions in conflict. */
  conflicts: number;
  newestConflicts: NewQuestion[];
  branches: string[];
  users: string[];
  /** Whether any question is for someone in particular. */
  hasAddressees: boolean;
  rows: Row[];
  /** How many rows there are without the limit. */
  total: number;
  /** A search has more matches than `total`. */
  isCutOff?: boolean;
}

/** The reply to an action. */
export interface ActionResult {
  id: string;
  /** False when another answer came first. */
  accepted?: boolean;
  unpublishedBecause?: string;
}

/** What became of one reply in a batch. */
export interface ReplyResult {
  /** The question's id, as the reply gave it. */
  id: string;
  /** The id under which the answer is found. A change makes a new revision of the question. */
  currentId?: string;
  accepted?: boolean;
  /** Why the reply was not recorded, as a sentence. */
  refusal?: string;
}

export interface BatchResult extends ActionResult {
  /** In the order of the replies. */
  results: ReplyResult[];
}

/** A person's own. Only the host of their address is shown again. */
export interface NotificationSettings {
  host?: string;
  onlyMine: boolean;
  /** Why their latest notification failed. */
  failure?: string;
  allowedHosts: string[];
}
