// Puts amendments into words. The page's script may include this file, so it imports nothing that needs a runtime.
import { clipped, oneLine } from "../text/text.ts";
import type { Amendment } from "./amendment.ts";

/** An amendment as results and the page show it. */
export interface AmendmentReport
  extends Pick<Amendment, "id" | "action" | "time" | "note" | "paths" | "text" | "successor"> {
  /** A person's name, or an agent's client. */
  by: string;
}

/** What has become of a decision since it was made. Members that do not apply are absent. */
export interface Amended {
  /** The retirement or replacement because of which it is no longer in force. */
  ended?: AmendmentReport;
  /** A person's new words for it. */
  reworded?: AmendmentReport;
  /** Set when `idd scope` has said exactly which files it governs. */
  scoped?: true;
  /** The person who confirmed an agent's decision. */
  confirmedBy?: string;
  /** People's objections. It stays in force meanwhile. */
  disputes?: readonly AmendmentReport[];
  /** What agents propose to do with it. None of it counts until a person agrees. */
  proposals?: readonly AmendmentReport[];
  /** The ids of all its amendments. A page sends them back as `saw`. */
  amendments?: readonly string[];
}

const MAX_PATHS_NAMED = 5;

export function authorName({ from, by }: Pick<Amendment, "from" | "by">): string {
  return from === "person" ? by.user ?? "a person" : by.tool ?? "an agent";
}

export function reportAmendment(amendment: Amendment): AmendmentReport {
  const { id, action, time, note, paths, text, successor } = amendment;
  return { id, action, by: authorName(amendment), time, note, paths, text, successor };
}

/** Shortens a question's id as `shortId` does, whose file needs the runtime. */
function successorName({ successor = "" }: AmendmentReport): string {
  return /^[0-9a-f]{64}$/.test(successor) ? successor.slice(0, 10) : successor;
}

function withNote(sentence: string, { note }: AmendmentReport): string {
  return oneLine(note ? `${sentence}: ${note}` : sentence);
}

/** Such as "retire it". */
export function actionPhrase(report: AmendmentReport): string {
  const { action, paths = [], text } = report;
  if (action === "replace") return `replace it with ${successorName(report)}`;
  if (action === "change") return `change it to "${text}"`;
  if (action !== "scope") return `${action} it`;
  const others = paths.length > MAX_PATHS_NAMED ? ` and ${paths.length - MAX_PATHS_NAMED} more` : "";
  return `limit it to ${paths.slice(0, MAX_PATHS_NAMED).join(", ")}${others}`;
}

/** Such as "Claude Code proposes to retire it: the cache is gone". */
export function proposalText(proposal: AmendmentReport): string {
  return withNote(`${proposal.by} proposes to ${actionPhrase(proposal)}`, proposal);
}

/** Such as "Ana disputes it: too slow", or "Ana would retire it". */
export function disputeText(dispute: AmendmentReport): string {
  const objection = dispute.action === "dispute" ? "disputes it" : `would ${actionPhrase(dispute)}`;
  return withNote(`${dispute.by} ${objection}`, dispute);
}

/** Such as "Retired by Ana on 2027-01-31: the cache is gone". */
export function endingText(ending: AmendmentReport): string {
  const date = ending.time.slice(0, "yyyy-mm-dd".length);
  if (ending.action === "replace") return withNote(`Replaced by ${successorName(ending)}`, ending);
  return withNote(`Retired by ${ending.by} on ${date}`, ending);
}

/** Returns a line for each dispute and proposal. An agent's words may be cut to `room`, but a person's never are. */
export function openMatterLines({ disputes = [], proposals = [] }: Amended, room = 300): string[] {
  return [
    ...disputes.map((dispute) => `Disputed: ${disputeText(dispute)}`),
    ...proposals.map((proposal) => `Proposed, not agreed: ${clipped(proposalText(proposal), room)}`),
  ];
}

/** Says in a few words what is proposed, for a list with little room. It is empty if nothing is. */
export function openMatterSummary({ proposals = [] }: Amended): string {
  const verbs = new Set(proposals.map(({ action }) => action === "scope" ? "narrow" : action));
  return verbs.size === 0 ? "" : `a proposal to ${[...verbs].join(" or ")} it is not agreed`;
}

/** Returns the lines that are shown below a decision's own record. */
export function amendedLines(amended: Amended): string[] {
  const { ended, reworded, confirmedBy } = amended;
  const lines: string[] = [];
  if (ended) lines.push(`No longer in force. ${endingText(ended)}`);
  if (reworded) lines.push(withNote(`Changed by ${reworded.by} to "${reworded.text}"`, reworded));
  else if (confirmedBy) lines.push(oneLine(`Confirmed by ${confirmedBy}`));
  return [...lines, ...openMatterLines(amended, Infinity)];
}
