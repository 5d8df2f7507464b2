// The Overview's two bar plots, which have a bar for each week, and the table that has the same numbers as text.
import type { VNode } from "preact";
import { durationText } from "../../../lib/model/stats/durations.ts";
import { medianText } from "../../../lib/model/stats/sentences.ts";
import type { WeekStats } from "../../../lib/model/stats/stats.ts";

/** Each week is one unit wide, and its bar takes this much of that. */
const BAR_WIDTH = 0.8;
const PLOT_HEIGHT = 100;

interface PlotProps {
  title: string;
  weeks: readonly WeekStats[];
  /** Returns null for a week that has no value. */
  measure(week: WeekStats): number | null;
  format(value: number): string;
}

function Plot({ title, weeks, measure, format }: PlotProps): VNode | null {
  const bars = weeks.flatMap((week, index) => {
    const value = measure(week);
    return value === null ? [] : { week: week.week, index, value };
  });
  if (bars.length === 0) return null;
  const highest = bars.reduce((best, bar) => bar.value > best.value ? bar : best);
  return (
    <figure>
      <figcaption>
        {title} <span class="quiet">highest: {format(highest.value)}</span>
      </figcaption>
      <svg
        role="img"
        aria-label={`${title}, highest in the week of ${highest.week}. The table below has every week.`}
        viewBox={`0 0 ${weeks.length} ${PLOT_HEIGHT}`}
        preserveAspectRatio="none"
      >
        {bars.map(({ week, index, value }) => {
          // A small value must still look different from none.
          const height = Math.max(2, PLOT_HEIGHT * value / (highest.value || 1));
          const x = index + (1 - BAR_WIDTH) / 2;
          return (
            <rect key={week} x={x} y={PLOT_HEIGHT - height} width={BAR_WIDTH} height={height}>
              <title>Week of {week}: {format(value)}</title>
            </rect>
          );
        })}
      </svg>
      <small aria-hidden="true">
        <span>{weeks[0]!.week}</span>
        <span>This week</span>
      </small>
    </figure>
  );
}

export function WeeklyPlots({ weeks }: { weeks: readonly WeekStats[] }): VNode {
  return (
    <>
      <Plot title="Questions asked" weeks={weeks} measure={({ asked }) => asked || null} format={String} />
      <Plot
        title="Median time to answer"
        weeks={weeks}
        measure={({ medianAnswerMs }) => medianAnswerMs}
        format={durationText}
      />
      <details class="raw">
        <summary>Show as a table</summary>
        <table>
          <thead>
            <tr>
              {["Week of", "Asked", "Answered", "Median time"].map((heading) => (
                <th key={heading} scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {weeks.map((week) => (
              <tr key={week.week}>
                <th scope="row">{week.week}</th>
                <td>{week.asked}</td>
                <td>{week.answered}</td>
                <td>{medianText(week)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </>
  );
}
