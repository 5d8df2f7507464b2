// The JSON that the viewer's server sends to its page. specs/viewer.md describes the routes.
//
// An item is anything that the page lists: a question, a person's thought, an agent, or a plugin's record. A view is one
// of the page's lists, such as the open questions.
import type { Decision } from "../memory/decisions/decision.ts";
import type { Finding } from "../memory/review/finding.ts";
import type { AmendResult } from "../questions/decisions/amend.ts";
import type { ListedPerson } from "../model/people/people.ts";
import type { SetAsideReport } from "../model/records/set_aside_report.ts";
import type { QuestionReport } from "../model/records/report.ts";
import type { State } from "../model/records/states.ts";
import type { Author, Comment } from "../model/records/types.ts";
import type { AgentReport } from "../presence/roster.ts";

/** The header in which the page sends its key with each request. */
export const KEY_HEADER = "x-idd-key";

/** The data that is embedded in the page when it is served. */
export interface PageConfig {
  /** The viewer's id. It keeps apart what two projects store in the browser, should they ever share an address. */
  viewer: string;
  /** The key that the page sends in `KEY_HEADER` from now on. It is given only on signing in. */
  key?: string;
  /** The forge that people can sign in through. */
  forge?: string;
}

/** Narrows a list to the items that match every member that is given. */
export interface Filter {
  /** A code branch. */
  branch?: string;
  /** The git user whose agents asked. */
  user?: string;
  /** The person whom a question is for. */
  to?: string;
}

/** How far the agents have got with an answer or a thought: nobody has taken it, one has, or it is done. */
export type Pickup = { stage: "pending" } | { stage: "claimed"; session: string; agent?: AgentReport } | {
  stage: "handled";
};

/** An item as a list shows it. */
export interface Row {
  /** The id by which `api/item` finds the item. */
  id: string;
  /** The repository, on a server that can have several. */
  repo?: string;
  kind: string;
  /** The view that lists it: a question's state, `assumed`, `thoughts`, `agents`, or `records:<kind>`. */
  view: string;
  title: string;
  excerpt: string;
  time?: string;
  askedBy?: Author;
  state?: State;
  /** The person whom an open question is for. */
  to?: string;
  /** The key of the option that the agent assumes until a person answers. */
  assumed?: string;
  /** Who wrote the last comment in an open question's thread. */
  lastWord?: Comment["from"];
  /** The ids of the earlier wordings of a question, for which a person may still have a draft. */
  replaces?: string[];
  /** The id by which a plugin's record is cited. */
  recordId?: string;
  /** The status of a plugin's record, in the plugin's own words, or that of a standing note. */
  status?: string;
  /** In a list of decisions: who made this one. */
  decidedBy?: string;
  /** In a list of decisions: whether an agent proposes to end or narrow this one. */
  hasProposal?: boolean;
  /** In a `why:` search: set if the decision does not govern the files, and is only related to them. */
  isRelated?: boolean;
  /** Whether an agent is waiting for this question, or this agent is waiting. */
  blocked?: boolean;
  /** The agent that this row is, or the one that waits for or asked this open question. */
  agent?: AgentReport;
  pickup?: Pickup;
  /** True for a standing note that has not been withdrawn. */
  standing?: boolean;
  /** True while publishing fails, for an item whose latest change only this clone has. */
  unpublished?: boolean;
}

/** A decision as a list shows it. `id` is that of its item, and `status` is absent if a person decided it. */
export type DecisionRow = Pick<
  Row,
  "id" | "title" | "excerpt" | "time" | "status" | "decidedBy" | "hasProposal"
>;

/** A decision that needs a look, in the response of `api/review-list`. */
export interface ReviewRow extends DecisionRow, Pick<ItemDetail, "repo" | "isReadOnly"> {
  /** What `api/amend` takes as `id` and `saw`. */
  decisionId: string;
  saw: readonly string[];
  /** Why it needs a look, in sentences. */
  reasons: string[];
}

/** A decision that is close to an open question, in the response of `api/earlier`. */
export interface EarlierDecision extends DecisionRow {
  /** The chosen option in words, or the text of a ledger entry. */
  answer?: string;
  /** The whole decision with its id, as a note that answers the question. */
  citation: string;
}

/** The decision that an item is. */
export interface DecisionDetail extends Decision {
  /** What `api/amend` takes as `saw`. */
  saw: readonly string[];
  /** What each decision that is proposed in its place says, by id. */
  successors: Record<string, string>;
}

/** A folder, and how many decisions in force have files in it. */
export interface FolderCount {
  name: string;
  count: number;
}

/** A link to another item. */
export interface Reference {
  id: string;
  title: string;
}

/** A question that needs a person, and of which the browser may show a notification. */
export interface NewQuestion extends Reference {
  repo?: string;
  to?: string;
  /** Set if the question is for somebody else, so that the visitor is not notified of it. */
  isForOther?: true;
  /** The comment that has put the question before people again. */
  comment?: string;
  /** When it came to need a person, in milliseconds since 1970. */
  time: number;
}

/** The details of a plugin's record, such as a ledger entry. */
export interface RecordPage {
  facts: [label: string, text: string][];
  sections: readonly { heading?: string; text: string }[];
  /** Whether line breaks within a paragraph of the sections mean nothing. */
  isWrapped?: boolean;
  /** Links to other records. `name` is how one is cited, and `id` is missing if the viewer does not hold it. */
  links: { label: string; name?: string; id?: string; title?: string }[];
  /** The item that each relative link in the sections leads to, by the link's target. */
  linkedItems: Record<string, string>;
  /** The rulings that a person may give on the record, by their keys. */
  choices?: Readonly<Record<string, string>>;
}

/** A question in full, as its form shows it. */
export type ShownQuestion = QuestionReport & Pick<Row, "replaces">;

/** The response of `api/item`: an item with all that its own pane shows. */
export interface ItemDetail extends Row {
  page?: RecordPage;
  decision?: DecisionDetail;
  /** Set if the visitor may not change anything in the item's repository. */
  isReadOnly?: true;
  question?: ShownQuestion;
  /** This question and those that were asked together with it, in order. */
  together?: ShownQuestion[];
  /** The questions that the request named in `keep`, unless they are among `together`. */
  kept?: ShownQuestion[];
  /** The people to whom an open question could be handed over. */
  people?: string[];
  /** The names of the agents that are blocked on a question. */
  waiting?: string[];
  /** The whole text of a thought or of a plugin's record. */
  text?: string;
  /** The questions that an agent is waiting for. */
  awaits?: Reference[];
  /** The answers and thoughts that an agent has taken, and not finished. */
  claims?: Reference[];
}

/** A repository in the page's chooser. */
export interface ListedRepository {
  name: string;
  /** How many open questions it has. */
  open: number;
  /** Whether the list includes its items. */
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

/** The response of `api/inbox`: the rows of one view, and all that the page shows around them. */
export interface ListResponse {
  title: string;
  /** The name of the person who has signed in to a team server. */
  person?: string;
  /** That person's id. The page keeps their drafts under it, since two people can have one name. */
  personId?: string;
  /** All the repositories that the visitor may see, on a server that can have several. */
  repositories?: ListedRepository[];
  /** The repository as `owner/name`, if the remote's address has that form. */
  repository?: string;
  remote?: string;
  /** Why publishing fails, if it does. */
  unpublishedBecause?: string;
  setAside?: SetAsideRow[];
  /** A message for each questionnaire that cannot be read. */
  problems: string[];
  /** How many items each view has, after the filter. */
  counts: Record<string, number>;
  /** How many questions are open, whatever the filter. */
  open: number;
  /** The newest open questions, for the browser's notifications. */
  newest: NewQuestion[];
  /** How many questions have conflicting answers, whatever the filter. */
  conflicts: number;
  newestConflicts: NewQuestion[];
  /** The code branches that the filter offers. */
  branches: string[];
  /** The git users that the filter offers. */
  users: string[];
  /** Whether any question is for someone in particular. */
  hasAddressees: boolean;
  /** In the Decisions view: the folders inside the one that is shown. */
  folders?: FolderCount[];
  rows: Row[];
  /** How many rows there would be without the request's limit. */
  total: number;
  /** True if a search has more matches than `total`. */
  isCutOff?: boolean;
}

/** The response to a request that changes something, such as an answer or a comment. */
export interface ActionResult {
  id: string;
  /** False when another answer came first. */
  accepted?: boolean;
  unpublishedBecause?: string;
}

/** What became of one question in a batch. */
export interface ReplyResult {
  /** The question's id, as the request gave it. */
  id: string;
  /** The id under which the answer is found. A change makes a new revision of the question. */
  currentId?: string;
  accepted?: boolean;
  /** Why nothing was recorded, as a sentence. */
  refusal?: string;
}

/** The response to a request about several questions, such as their replies. */
export interface BatchResult extends ActionResult {
  /** There is one for each question, in the same order. */
  results: ReplyResult[];
}

/** The response of `api/people`. */
export interface PeopleResponse {
  people: readonly ListedPerson[];
  /** The names of those who can open the repository on this server, and are not on the list. */
  unlisted: readonly string[];
  isReadOnly?: true;
}

/** Whether one browser gets Web Push. */
export interface PushStatus {
  /** The server's VAPID key, with which the browser subscribes. */
  publicKey: string;
  isOn: boolean;
  /** Why the latest push to it failed. */
  failure?: string;
}

/** A person's notification settings on a team server. */
export interface NotificationSettings {
  /** The host of their address. The rest of the address is a secret, and is never sent back. */
  host?: string;
  /** Whether they are notified only of questions that are for them. */
  onlyMine: boolean;
  /** Why their latest notification failed. */
  failure?: string;
  /** The hosts to which this server may send notifications. */
  allowedHosts: string[];
}

/** The result of `GET /api/review`. A decision has one finding for each reason. */
export interface ReviewResponse {
  findings: Finding[];
}

/** The result of `GET /api/amended`. It includes the decisions that were retired, which have `ended`. */
export interface DecisionsResponse {
  decisions: Decision[];
}

/** The result of `POST /api/amend`, with one result for each request. */
export interface AmendResponse {
  results: AmendResult[];
  /** A sentence for each given path that matches nothing in the checkout. */
  unmatched: string[];
  unpublishedBecause?: string;
}

/** Whether a person's Slack account is linked to them on a team server. */
export interface SlackLinkStatus {
  /** Whether the server has Slack's tokens. */
  isAvailable: boolean;
  memberId?: string;
  /** What to send in Slack in order to link an account. It is given only when it is asked for. */
  command?: string;
}
