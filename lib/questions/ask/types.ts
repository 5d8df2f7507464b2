// What a caller gives to `ask`, and what it gets back.
import type { Similar } from "../../memory/search/similar.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import type { Draft, Quotes } from "../../model/records/types.ts";
import type { Publication } from "../../sync/publish.ts";

/** The options that plugins may give. */
export interface AskOptions {
  /** The asking agent's session. By default it is the caller's. */
  session?: string;
  /** The id, or the start of the id, of a question that this one supersedes. */
  replaces?: string;
  /** The same question as it was asked before it had a key. If only that one exists, it is the result. */
  formerly?: Draft;
  /** Other people's words that are stored and shown with the question. */
  quotes?: Quotes;
}

/** The options that idd's own code may give as well. */
export interface AskRequest extends AskOptions {
  /** The plugin that asks. Each plugin has keys of its own. */
  plugin?: string;
  /**
   * If there are earlier decisions that the session has not been shown, return those and record nothing. The same
   * call goes through the next time. With "once", a session is held back in this way at most once.
   */
  unlessDecided?: boolean | "once";
}

/** A question that has been asked, now or earlier. */
export interface Asked extends QuestionReport, Publication {
  /** False when the same question had been asked before. */
  created: boolean;
  /** Earlier questions that are worded much like this one. */
  similar: Similar[];
  /** The question's address in the viewer. It holds no token. */
  link?: string;
  /** Why no person will be told of this new question. It is absent if somebody will be. */
  untoldBecause?: string;
}
