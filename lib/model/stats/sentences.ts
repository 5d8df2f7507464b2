// The statistics in words, which the terminal and the page share.
import { counted } from "../text/text.ts";
import { durationText } from "./durations.ts";
import type { PersonStats, Stats, Totals } from "./stats.ts";

export function personName({ name }: PersonStats): string {
  return name ?? "For anybody";
}

export function personSummary({ questions, blockedAgents }: PersonStats): string {
  const open = counted(questions.length, "open question");
  return blockedAgents === 0 ? open : `${open}, blocking ${counted(blockedAgents, "agent")}`;
}

/** Returns what is special about an open question, apart from the agents that it blocks. */
export function questionRemarks(
  { name }: PersonStats,
  { to, assumed, askedBack }: PersonStats["questions"][number],
): string[] {
  const remarks: string[] = [];
  if (name === null && to !== undefined) remarks.push(`“${to}” matches nobody`);
  if (assumed !== undefined) remarks.push(`assuming ${assumed}`);
  if (askedBack) remarks.push("asked back");
  return remarks;
}

export function medianText({ medianAnswerMs }: Totals): string {
  return medianAnswerMs === null ? "–" : durationText(medianAnswerMs);
}

export function periodSummary(stats: Stats): string {
  const { since, asked, answered } = stats;
  const counts = `Since ${since.slice(0, 10)}: ${counted(asked, "question")} asked, ${answered} answered.`;
  return answered === 0 ? counts : `${counts} Median time to answer: ${medianText(stats)}.`;
}

export function assumptionsSummary({ assumptions: { kept, overruled, open } }: Stats): string {
  const answered = kept + overruled;
  if (answered + open === 0) return "No assumptions were made.";
  if (answered === 0) return `${counted(open, "assumption")} made, and none answered yet.`;
  const percent = Math.round(100 * overruled / answered);
  const share = `${overruled} of ${counted(answered, "answered assumption")} overruled (${percent}%).`;
  return open === 0 ? share : `${share} ${open} more not answered yet.`;
}
