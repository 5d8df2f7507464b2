// An amendment records one thing that somebody did to a decision after it was made, such as retiring it.
//
// Decisions are stored in many places: live and sealed questions, plugins' collections, and files in the checkout. So
// an amendment never edits its decision. It is added to one list, `idd/amendments.json`, and names the decision by id.
// That list is stored like a plugin's collection, and only ever grows, so merging two copies of it cannot conflict.
// lifecycle.ts works out what a decision's amendments add up to.
import type { Author, Records } from "../records/types.ts";

export const AMENDMENTS = "amendments";

/**
 * - `scope`: sets the files that the decision governs.
 * - `retire`, `replace`: end it. A replacement names a successor.
 * - `restore`: puts it back in force.
 * - `change`: gives it new words.
 * - `dispute`: objects to it, and leaves it in force.
 * - `keep`: says that it is still right. This also confirms it.
 * - `decline`: turns down or takes back proposals, and does nothing else.
 * - `ask`: puts it to a person as a question. The answer counts as a further amendment.
 */
export type AmendmentAction =
  | "scope"
  | "retire"
  | "replace"
  | "restore"
  | "change"
  | "dispute"
  | "keep"
  | "decline"
  | "ask";

/** What an amendment does, apart from who made it and when. */
export interface Effect {
  action: AmendmentAction;
  /** Set when it waits for a person to agree. */
  proposed?: true;
  /** The ids of the proposals that it accepts, declines or takes the place of. */
  settles?: readonly string[];
  note?: string;
  /** For `scope`. */
  paths?: readonly string[];
  /** For an agent's `scope`: it adds files, and the decision keeps those that its text names. */
  widens?: true;
  /** For `change`. */
  text?: string;
  /** For `replace`: the id of the decision or open question that takes over. */
  successor?: string;
  /** For a proposed `replace`: a person has yet to decide the successor, and agrees to the replacement by doing so. */
  awaitsSuccessor?: true;
  /** For `keep`: a hash of the words that the person saw. The confirmation lapses if they change. */
  confirms?: string;
  /** For `keep`: a hash of each finding of `idd review` that the person saw. */
  evidence?: readonly string[];
  /** For `ask`: the question's id, and what each of its options does. */
  question?: string;
  outcomes?: Readonly<Record<string, Effect>>;
}

export interface Amendment extends Effect {
  id: string;
  /** The id of the decision. */
  decision: string;
  /** The question that the decision was made from. Purging that question purges this amendment too. */
  source?: string;
  from: "person" | "agent";
  by: Author;
  time: string;
  /** The ids of the decision's amendments that the author knew of. Clocks cannot tell that. */
  saw: readonly string[];
}

export function amendmentsIn({ collections }: Pick<Records, "collections">): readonly Amendment[] {
  return collections.get(AMENDMENTS)?.[AMENDMENTS] as Amendment[] | undefined ?? [];
}

/** The key of each question of `idd review --ask` starts with this. */
export const REVIEW_KEY_PREFIX = "review/";
