// The text of `idd stats`.
import { epochMs } from "../model/records/fields.ts";
import { shortId } from "../model/records/ids.ts";
import { durationText } from "../model/stats/durations.ts";
import {
  assumptionsSummary,
  medianText,
  periodSummary,
  personName,
  personSummary,
  questionRemarks,
} from "../model/stats/sentences.ts";
import type { PersonStats, Stats, WeekStats } from "../model/stats/stats.ts";
import { oneLine } from "../model/text/text.ts";

const BAR_WIDTH = 16;

function personLines(person: PersonStats, now: Date): string[] {
  const questionLines = person.questions.map((question) => {
    const { id, title, createdAt, blocks } = question;
    const age = durationText(now.getTime() - epochMs(createdAt));
    const remarks = [...blocks.map(({ name }) => `blocks ${name}`), ...questionRemarks(person, question)];
    const text = remarks.length === 0 ? title : `${title} (${remarks.join("; ")})`;
    return `  ${shortId(id)}  ${age.padStart(8)}  ${oneLine(text)}`;
  });
  return [`${oneLine(personName(person))}: ${personSummary(person)}`, ...questionLines];
}

/** Any value above zero gets at least one block. */
function bar(value: number, largest: number): string {
  return "█".repeat(value === 0 ? 0 : Math.ceil(BAR_WIDTH * value / largest));
}

function weekLines(weeks: readonly WeekStats[]): string[] {
  if (weeks.length === 0) return [];
  const mostAsked = Math.max(...weeks.map(({ asked }) => asked));
  const slowest = Math.max(...weeks.map(({ medianAnswerMs }) => medianAnswerMs ?? 0));
  const rows = weeks.map((week) => [
    week.week,
    String(week.asked).padStart(5),
    bar(week.asked, mostAsked).padEnd(BAR_WIDTH),
    String(week.answered).padStart(8),
    medianText(week).padStart(11),
    bar(week.medianAnswerMs ?? 0, slowest),
  ]);
  const headings = ["Week of   ", "Asked", " ".repeat(BAR_WIDTH), "Answered", "Median time"];
  return [headings, ...rows].map((cells) => `  ${cells.join("  ")}`.trimEnd());
}

export function statsText(stats: Stats, now: Date): string {
  const people = stats.people.flatMap((person) => personLines(person, now));
  return [
    people.join("\n") || "No questions are open.",
    [periodSummary(stats), ...weekLines(stats.weeks)].join("\n"),
    assumptionsSummary(stats),
  ].join("\n\n");
}
