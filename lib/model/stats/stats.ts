// Computes the overview that `idd stats` prints and the viewer draws: who is waited for, how many questions were asked
// and answered each week, and how often assumptions were overruled. The members are documented JSON output.
import { nameKey } from "../people/directory.ts";
import { epochMs } from "../records/fields.ts";
import { WEEK_MS } from "./durations.ts";
import type { OpenQuestion, QuestionFacts } from "./question_facts.ts";
import { dateOf, DEFAULT_WEEKS, startOfLastWeeks, startOfWeek } from "./weeks.ts";

/** One person's open questions. */
export interface PersonStats {
  /** It is null for the questions that are for nobody in particular. */
  name: string | null;
  /** An agent that waits for several of the questions counts once. */
  blockedAgents: number;
  /** The oldest first. */
  questions: Omit<OpenQuestion, "person">[];
}

export interface Totals {
  asked: number;
  answered: number;
  /** The median time from a question to its first answer, or null if nothing was answered. */
  medianAnswerMs: number | null;
}

/** A question counts as asked in the week of its asking, and as answered in the week of its answer. */
export interface WeekStats extends Totals {
  /** The date of its Monday, in UTC. */
  week: string;
}

export interface Stats extends Totals {
  /** The start of the period. Open questions are listed however old they are. */
  since: string;
  /** The person with the oldest open question first. */
  people: PersonStats[];
  /** From the first week of the period in which anything happened, to this week. */
  weeks: WeekStats[];
  /** What became of the assumptions that were made in the period. */
  assumptions: Record<NonNullable<QuestionFacts["assumption"]>, number>;
}

function median(values: readonly number[]): number | null {
  if (values.length === 0) return null;
  const sorted = Float64Array.from(values).sort();
  const middle = (sorted.length - 1) / 2;
  return Math.round((sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2);
}

function byPerson(open: readonly OpenQuestion[]): PersonStats[] {
  const oldestFirst = open.toSorted((a, b) => epochMs(a.createdAt) - epochMs(b.createdAt));
  const people = new Map<string | undefined, Omit<PersonStats, "blockedAgents">>();
  for (const { person, ...question } of oldestFirst) {
    // Two repositories may spell one name differently.
    const key = person && nameKey(person);
    if (!people.has(key)) people.set(key, { name: person ?? null, questions: [] });
    people.get(key)!.questions.push(question);
  }
  return [...people.values()].map(({ name, questions }) => {
    const agents = questions.flatMap(({ repo, blocks }) => blocks.map(({ session }) => `${repo} ${session}`));
    return { name, blockedAgents: new Set(agents).size, questions };
  });
}

/** The number of questions that were asked in some stretch of time, and how long each answer in it had taken. */
interface Tally {
  asked: number;
  answerTimes: number[];
}

function totalsOf(tallies: readonly Tally[]): Totals {
  const answerTimes = tallies.flatMap((tally) => tally.answerTimes);
  const asked = tallies.reduce((sum, tally) => sum + tally.asked, 0);
  return { asked, answered: answerTimes.length, medianAnswerMs: median(answerTimes) };
}

/** `since` is in milliseconds since 1970. */
export function computeStats(
  { facts, open }: { facts: readonly QuestionFacts[]; open: readonly OpenQuestion[] },
  now: Date,
  since: number = startOfLastWeeks(DEFAULT_WEEKS, now.getTime()),
): Stats {
  const thisWeek = startOfWeek(now.getTime());
  const tallies = new Map<number, Tally>();
  const tallyAt = (time: number): Tally => {
    // The times come from other machines, whose clocks may be ahead.
    const week = Math.min(startOfWeek(time), thisWeek);
    if (!tallies.has(week)) tallies.set(week, { asked: 0, answerTimes: [] });
    return tallies.get(week)!;
  };
  const assumptions = { kept: 0, overruled: 0, open: 0 };
  for (const { askedAt, answeredAt, assumption } of facts) {
    if (askedAt >= since) {
      tallyAt(askedAt).asked++;
      if (assumption !== undefined) assumptions[assumption]++;
    }
    if (answeredAt !== undefined && answeredAt >= since) {
      tallyAt(answeredAt).answerTimes.push(Math.max(0, answeredAt - askedAt));
    }
  }

  const weeks: WeekStats[] = [];
  for (let start = Math.min(...tallies.keys()); start <= thisWeek; start += WEEK_MS) {
    const tally = tallies.get(start);
    weeks.push({ week: dateOf(start), ...totalsOf(tally ? [tally] : []) });
  }
  return {
    since: new Date(since).toISOString(),
    people: byPerson(open),
    ...totalsOf([...tallies.values()]),
    weeks,
    assumptions,
  };
}
