// What the command line, MCP and the viewer say about a change that the remote has refused.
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

const NOUNS: Record<string, string> = {
  ask: "question",
  reply: "answer",
  comment: "comment",
  think: "thought",
  withdraw: "withdrawal",
  dismiss: "withdrawal",
};

export function nounOf({ kind }: SetAsideReport): string {
  return NOUNS[kind] ?? "change";
}

/** A lower-case clause, as errors and remarks are. */
export function whySetAside(report: SetAsideReport): string {
  return `the remote refused the ${nounOf(report)}, so it is set aside: ${report.reason.replace(/\.$/, "")}`;
}

export function remedyFor({ id, kind }: SetAsideReport): string {
  const retry = `If the remote accepts it now, run \`idd refused --retry ${id}\`.`;
  if (kind === "ask") return `Ask a corrected question with \`--replaces\`, or withdraw this one. ${retry}`;
  if (kind === "reply") return `Answer again without what was refused. ${retry}`;
  return `Drop it with \`idd refused --discard ${id}\`, and send a corrected one. ${retry}`;
}

/** The refused changes that concern one item, without their text. Undefined if there are none. */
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
