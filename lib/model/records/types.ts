// The records of a questionnaire: the questions of one branch, with their answers and all that goes with them.
// specs/files.md is their normative description. Format 1 is the set of files that release 0.1.0 wrote; later formats
// add files, and keep those readable.

/** The title and address of the questionnaire's page, and the hash of its branch, on which ids depend. */
export interface PageInfo {
  title: string;
  url: string | null;
  branchHash: string;
}

export interface Option {
  key: string;
  text: string;
  tag?: string;
  description?: string;
  /** A mock-up or some code that shows the option. */
  preview?: string;
}

/** What a question takes as its answer: one option, several options, or a text. */
export type Kind = "one" | "many" | "text";

/** An image that belongs to a question. Its bytes are in a file of their own (see images.ts). */
export interface Attachment {
  name: string;
  type: "image/png" | "image/jpeg" | "image/webp";
  bytes: number;
  sha256: string;
}

/** What a question holds beyond the members of format 1. format/details.ts says how it is stored. */
export interface Details {
  /** Absent for `one`. */
  kind?: Kind;
  /** The person who should answer. Others still can. */
  to?: string;
  /** The choice that the agent goes on with meanwhile. */
  assume?: string;
  /** Files, folders or globs that the decision governs, from the repository's top. */
  paths?: readonly string[];
  attachments?: readonly Attachment[];
  /** Two questions with the same key are the same question, whatever their wording. Each plugin has its own keys. */
  key?: string;
  /** Any JSON that the asking plugin wants back. */
  data?: unknown;
  /** The plugin that the key and the data belong to. */
  plugin?: string;
}

/** What a question says, before it has an id. */
export interface Draft extends Details {
  title: string;
  /** May be empty. */
  body: string;
  options: readonly Option[];
}

export interface Question extends Draft {
  id: string;
  branchHash: string;
  createdAt: string;
  /** Set on the copy of a question that takes a corrected answer. The first such copy is revision 2. */
  revision?: number;
}

/** The content of an answer, as a person gives it. */
export interface Verdict {
  /** An option's key, or empty. For `many`, keys with commas between them. */
  choice: string;
  note: string;
  /** The answer to a `text` question. */
  value?: string;
}

/** An answer as it is stored. format/format_1.ts converts it to a `Verdict` and back. */
export interface Answer {
  choice: string;
  note: string;
  time: string;
}

/** A superseded question, and the id of the question that replaced it. */
export interface HistoryEntry {
  questionId: string;
  question: Question;
  replacedBy: string;
  time: string;
}

/** An answer that came after another had been accepted. */
export interface Conflict extends Answer {
  id: string;
  questionId: string;
}

/** A message from a person to the agents that answers no question. */
export interface Thought {
  id: string;
  branchHash: string;
  text: string;
  createdAt: string;
}

/** Whether an agent's session is waiting for an answer. */
export interface Status {
  blocked: boolean;
  updatedAt: string;
}

/** Reserves an item of the inbox for one session. */
export interface Claim {
  sessionId: string;
  claimedAt: string;
  heartbeatAt?: string;
}

/** What vouches for an actor whom a server has admitted. */
export type Issuer = "invitation" | "forge" | "token";

/** Who did something: a person, or an agent and the user that it runs as. */
export interface Author {
  session?: string;
  /** The client's own name for the session, where the agent chose another. */
  clientSession?: string;
  /** The agent's client, such as "Claude Code". */
  tool?: string;
  user?: string;
  /** With `issuer`, this tells apart two users of one name. A user whom git's configuration names has neither. */
  id?: string;
  /** An `Issuer`, or one that a later release has added. */
  issuer?: string;
  /** The code branch. */
  branch?: string;
}

/** Who gave an answer. At most one member is set, and neither is for an answer that plumbing recorded. */
export interface Attribution {
  /** The person who answered. */
  answeredBy?: Author;
  /** The agent that recorded the answer from its shell. The answer is unconfirmed until a person gives it too. */
  reportedBy?: Author;
}

export interface Comment {
  id: string;
  from: "person" | "agent";
  by: Author;
  /** Markdown. */
  text: string;
  /** The person to whom it hands the question over. */
  to?: string;
  time: string;
}

/**
 * Markdown that repeats other records, by their ids. It is shown above a question's body, and is no part of the
 * question's id, so that purging such a record can take it out and leave the answer.
 */
export type Quotes = Readonly<Record<string, string>>;

/** What happened around a question, thought or conflict. */
export interface Activity extends Attribution {
  askedBy?: Author;
  /** Set where the question's texts are Markdown. Those from plumbing and release 0.1.0 are plain. */
  markdown?: true;
  /** Shared by the questions that were asked together. */
  batch?: string;
  quotes?: Quotes;
  comments?: readonly Comment[];
  /** When an agent finished acting on the item. */
  handledAt?: string;
  withdrawnAt?: string;
  /** Why the question was withdrawn. */
  withdrawalNote?: string;
  /** When a person withdrew the question and gave no reason. */
  dismissedAt?: string;
  /** The commits that carried out the answer, and the files that they changed. */
  commits?: readonly string[];
  changed?: readonly string[];
  /** Set on a thought that is a standing note. */
  standing?: true;
  /** On a thought that gives the reason for a dismissal, the id of the dismissed question. */
  dismisses?: string;
  /** The question whose answer this one corrects. */
  corrects?: string;
  /** On a question whose answer was corrected, when an agent was given that answer. */
  givenAt?: string;
  /** When each session that waits for the answer last said so. */
  waiting?: Readonly<Record<string, string>>;
  /** The only data branch on which the item can be taken. `reconcile` sets it. */
  home?: string;
}

export interface CollectionRecord {
  id: string;
  [member: string]: unknown;
}

/** A plugin's file: the member named like the file holds the records. */
export type Collection = Readonly<Record<string, unknown>>;

export interface CollectionContent<T extends { id: string } = CollectionRecord> {
  records: readonly T[];
  /** The file's other top-level members. */
  members: Readonly<Record<string, unknown>>;
}

/**
 * One version of a questionnaire. It is never changed in place, because a member that is still the same object is
 * taken to be unchanged, and its file is not written.
 */
export interface Records {
  readonly page: PageInfo;
  /** The active questions, in the order in which they were asked. */
  readonly questions: readonly Question[];
  readonly history: readonly HistoryEntry[];
  /** The accepted answers, by question id. */
  readonly answers: ReadonlyMap<string, Answer>;
  /** The accepted answers that no agent has finished acting on. */
  readonly pending: ReadonlyMap<string, Answer>;
  readonly conflicts: readonly Conflict[];
  readonly thoughts: readonly Thought[];
  /** By session id. */
  readonly status: ReadonlyMap<string, Status>;
  /** By `<kind>:<item id>`. */
  readonly claims: ReadonlyMap<string, Claim>;
  /** By the id of a question, thought or conflict. */
  readonly activity: ReadonlyMap<string, Activity>;
  /** Plugins' files, by name. */
  readonly collections: ReadonlyMap<string, Collection>;
}
