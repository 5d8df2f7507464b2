// The Overview: who is waited for, the questions of each week, and how often assumptions are overruled.
import type { VNode } from "preact";
import { assumptionsSummary, periodSummary } from "../../../lib/model/stats/sentences.ts";
import type { Stats } from "../../../lib/model/stats/stats.ts";
import { dateOf, DEFAULT_WEEKS, startOfLastWeeks } from "../../../lib/model/stats/weeks.ts";
import type { Route } from "../client/route.ts";
import { navigate, queryOf, useResponse } from "../core.ts";
import { PersonQuestions } from "./person_questions.tsx";
import { WeeklyPlots } from "./weekly_plots.tsx";

const WEEKS_ON_OFFER = [4, DEFAULT_WEEKS, 52];

function PeriodMenu({ since = "", now }: { since?: string; now: number }): VNode {
  // Each period starts on a Monday, because a part of a week would look like a quiet week.
  const labels = new Map<string, string>();
  for (const count of WEEKS_ON_OFFER) {
    labels.set(count === DEFAULT_WEEKS ? "" : dateOf(startOfLastWeeks(count, now)), `${count} weeks`);
  }
  // A link may name any other period.
  if (!labels.has(since)) labels.set(since, since);
  return (
    <div class="filters apart">
      <select
        aria-label="Period"
        value={since}
        onChange={(event) => navigate({ since: event.currentTarget.value })}
      >
        {[...labels].map(([value, label]) => <option key={value} value={value}>{label}</option>)}
      </select>
    </div>
  );
}

function Sections({ stats, now }: { stats: Stats; now: number }): VNode {
  return (
    <>
      <section>
        <h3>Waiting for an answer</h3>
        {stats.people.length === 0 && <p>No questions are open.</p>}
        {stats.people.map((person) => <PersonQuestions key={person.name} person={person} now={now} />)}
      </section>
      <section>
        <h3>By week</h3>
        <p>{periodSummary(stats)}</p>
        {stats.weeks.length > 0 && <WeeklyPlots weeks={stats.weeks} />}
        <h3>Assumptions</h3>
        <p>{assumptionsSummary(stats)}</p>
      </section>
    </>
  );
}

export function StatsPage({ route: { repo, since }, now }: { route: Route; now: number }): VNode {
  const { value: stats, error } = useResponse<Stats>(`stats${queryOf({ repo, since })}`);
  return (
    <main class="list" aria-labelledby="list-heading">
      <div class="bar">
        <h2 id="list-heading">Overview{repo && ` of ${repo}`}</h2>
        <PeriodMenu since={since} now={now} />
      </div>
      <div class="stats" tabIndex={0} role="group" aria-labelledby="list-heading">
        {error
          ? <p class="problem" role="alert">{error.message}. {error.hint}</p>
          : stats && <Sections stats={stats} now={now} />}
      </div>
    </main>
  );
}
