// What the command line, MCP and the viewer say about an operation that is set aside, which means that the remote
// refused it and it waits unpublished in the queue. operations/set_aside.ts has the rules.
import type { Author } from "./types.ts";

/** A refused operation as commands and the viewer show it. */
export interface SetAsideReport {
  /** The operation's id and kind. */
  id: string;
  kind: string;
  /** The questions, thoughts and plugins' records that it is about. */
  items: string[];
  /** The titles, answer or comment that it holds. Left out for anybody who should not act on it or read it. */
  text?: string;
  by: Author;
  time: string;
  reason: string;
  /** How many later changes wait with it. */
  dependents: number;
}

/** What an agent is told when its question cannot reach anybody through idd. */
export const ASK_ELSEWHERE = "Ask the person in your chat or pull request instead.";

/** Says that a question has not left its clone, because the remote refuses every push. `subject` names the question. */
export function strandedText(subject: string): string {
  return `${subject} has reached nobody, because the remote refuses this clone's changes. ${ASK_ELSEWHERE}`;
}

const NOUNS: Record<string, string> = {
  ask: "question",
  reply: "answer",
  comment: "comment",
  think: "thought",
  withdraw: "withdrawal",
  dismiss: "withdrawal",
};

/** Returns what people call the thing that was refused, such as "answer". */
export function nounOf({ kind }: SetAsideReport): string {
  return NOUNS[kind] ?? "change";
}

/** Says what happened, as a lower-case clause for an error or a remark. */
export function whySetAside(report: SetAsideReport): string {
  return `the remote refused the ${nounOf(report)}, so it is set aside: ${report.reason.replace(/\.$/, "")}`;
}

/** Says what the user can do next. */
export function remedyFor({ id, kind }: SetAsideReport): string {
  const retry = `If the remote accepts it now, run \`idd refused --retry ${id}\`.`;
  if (kind === "ask") return `Ask a corrected question with \`--replaces\`, or withdraw this one. ${retry}`;
  if (kind === "reply") return `Answer again without what was refused. ${retry}`;
  return `Drop it with \`idd refused --discard ${id}\`, and send a corrected one. ${retry}`;
}

/** Returns the refused changes that concern one item, without their text, or undefined if there are none. */
export function setAsideFor(
  reports: readonly SetAsideReport[] | undefined,
  item: string,
): SetAsideReport[] | undefined {
  const found = reports?.filter(({ items }) => items.includes(item)) ?? [];
  return found.length === 0 ? undefined : found.map((report) => ({ ...report, text: undefined }));
}

/** Whether the question itself is set aside, so that nobody in another clone can see it. */
export function isQuestionSetAside(
  { id, setAside }: { id: string; setAside?: readonly SetAsideReport[] },
): boolean {
  return setAside?.some(({ kind, items }) => kind === "ask" && items.includes(id)) ?? false;
}
