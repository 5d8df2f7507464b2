// A team server runs the calls of agents that reach it with a token, and hundreds of them may wait at once. It keeps
// its copy in sync, knows who is alive and notifies people already, so such a call leaves all of that to the server.

/** What a team server does for a project that it has opened for an agent. */
export interface Hosting {
  /** Returns the address of a question in the server's page. */
  linkTo(id: string): string | undefined;
  isAgentAlive(session: string): boolean;
  /** Shows the session as waiting, until the returned function is called. */
  noteWait(session: string): () => void;
  /**
   * Calls `look` whenever the records or the agents may have changed, and at the deadline, until the signal aborts.
   * With `questionIds`, it may leave out changes that do not concern those questions.
   */
  watch(look: () => Promise<void>, options: WatchOptions): Promise<void>;
}

export interface WatchOptions {
  questionIds?: readonly string[];
  /** In milliseconds since 1970. */
  deadline: number;
  signal: AbortSignal;
}
