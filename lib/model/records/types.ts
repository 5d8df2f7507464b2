// The stored records. specs/files.md is their normative description.

export interface Page {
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

/** One option, several, or a text. */
export type Kind = "one" | "many" | "text";

export interface Attachment {
  name: string;
  type: "image/png" | "image/jpeg" | "image/webp";
  bytes: number;
  sha256: string;
}

/** What a question holds beyond the source's members. */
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
  /** One key is one question, whatever its wording. Each plugin has its own keys. */
  key?: string;
  /** Any JSON that the asking plugin wants back. */
  data?: unknown;
  /** The plugin that the key and the data belong to. */
  plugin?: string;
}

/** What a question says. */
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
  /** From 2, on the copy that takes a corrected answer. */
  revision?: number;
}

/** What a person answers. */
export interface Verdict {
  /** An option's key, or empty. For `many`, keys with commas between them. */
  choice: string;
  note: string;
  /** The answer to a `text` question. */
  value?: string;
}

/** An answer as it is stored. source_form.ts turns it into a verdict and back. */
export interface Answer {
  choice: string;
  note: string;
  time: string;
}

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

export interface Thought {
  id: string;
  branchHash: string;
  text: string;
  createdAt: string;
}

export interface Status {
  blocked: boolean;
  updatedAt: string;
}

export interface Claim {
  sessionId: string;
  claimedAt: string;
  heartbeatAt?: string;
}

/** What vouches for an actor whom a server has admitted. */
export type Issuer = "invitation" | "forge" | "token";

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
  handledAt?: string;
  withdrawnAt?: string;
  /** Why the question was withdrawn. */
  withdrawalNote?: string;
  /** When a person withdrew the question and gave no reason. */
  dismissedAt?: string;
  /** The commits that carried out the answer, and the files that they changed. */
  commits?: readonly string[];
  changed?: readonly string[];
  /** Of a thought: that it is a standing note. */
  standing?: true;
  /** Of a thought: the question whose dismissal it tells of. */
  dismisses?: string;
  /** The question whose answer this one corrects. */
  corrects?: string;
  /** Of a corrected answer: when an agent was given it. */
  givenAt?: string;
  /** When each session that waits for the answer last said so. */
  waiting?: Readonly<Record<string, string>>;
  /** After `reconcile`: the one data branch on which the item can be taken. */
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

/** A questionnaire. Never changed in place: files to write are found by identity. */
export interface Records {
  readonly page: Page;
  readonly questions: readonly Question[];
  readonly history: readonly HistoryEntry[];
  readonly answers: ReadonlyMap<string, Answer>;
  readonly pending: ReadonlyMap<string, Answer>;
  readonly conflicts: readonly Conflict[];
  readonly thoughts: readonly Thought[];
  readonly status: ReadonlyMap<string, Status>;
  readonly claims: ReadonlyMap<string, Claim>;
  readonly activity: ReadonlyMap<string, Activity>;
  readonly collections: ReadonlyMap<string, Collection>;
}
