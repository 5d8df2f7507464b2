// One person's open questions in the Overview, the oldest first, each with the agents that it blocks.
import type { VNode } from "preact";
import { personName, personSummary, questionRemarks } from "../../../lib/model/stats/sentences.ts";
import type { PersonStats } from "../../../lib/model/stats/stats.ts";
import { Button, InlineText, linkTo, Timestamp, useState } from "../core.ts";

/** Beyond this many, only the questions that block an agent are shown at first. */
const SHOWN_AT_FIRST = 5;

export function PersonQuestions({ person, now }: { person: PersonStats; now: number }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const { questions } = person;
  const shownAtFirst = questions.filter(({ blocks }, index) => index < SHOWN_AT_FIRST || blocks.length > 0);
  return (
    <div>
      <h4>
        <bdi>{personName(person)}</bdi> <span class="quiet">{personSummary(person)}</span>
      </h4>
      <ol>
        {(showsAll ? questions : shownAtFirst).map((question) => {
          const { id, repo, title, createdAt, assumed, blocks } = question;
          const view = assumed !== undefined && blocks.length === 0 ? "assumed" : "open";
          const remarks = [repo, ...questionRemarks(person, question)].filter(Boolean);
          return (
            <li key={`${repo} ${id}`}>
              <a {...linkTo({ view, id, in: repo })}>
                <span dir="auto">
                  <InlineText text={title} />
                </span>
                <Timestamp time={createdAt} now={now} brief />
                <small>
                  {blocks.map(({ session, name }) => <b key={session}>Blocks {name}</b>)}
                  {remarks.join(" · ")}
                </small>
              </a>
            </li>
          );
        })}
      </ol>
      {shownAtFirst.length < questions.length && (
        <Button onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${questions.length}`}
        </Button>
      )}
    </div>
  );
}
