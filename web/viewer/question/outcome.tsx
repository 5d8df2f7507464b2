// Shows what became of a question that is no longer open: its answers, who gave them, and what replaced it.
import type { VNode } from "preact";
import { reportedByText } from "../../../lib/model/records/decision_text.ts";
import type { AnswerReport, QuestionReport } from "../../../lib/model/records/report.ts";
import type { Attribution, Verdict } from "../../../lib/model/records/types.ts";
import { AnswerCard, Note, OptionList } from "../../recorded_answer.tsx";
import { Timestamp } from "../../text.tsx";
import { authorName } from "../author_name.ts";
import { postAction } from "../client/requests.ts";
import { linkTo, navigate } from "../client/route.ts";
import { useAction } from "../client/use_action.ts";
import { Problem } from "../components/problem.tsx";
import { showSavedToast, showToast } from "../components/toast.tsx";

interface OutcomeProps {
  question: QuestionReport;
  now: number;
}

interface BylineProps {
  lead: string;
  answer: AnswerReport;
  author: Attribution;
  now: number;
}

function Byline({ lead, answer, author, now }: BylineProps): VNode {
  const { answeredBy, reportedBy } = author;
  const name = authorName(answeredBy);
  const given = name ? `${lead} by ${name}` : lead;
  return (
    <>
      {reportedBy ? `Unconfirmed: ${reportedByText(reportedBy)}` : given},{" "}
      <Timestamp time={answer.time} now={now} />
    </>
  );
}

/** Shows a question's answers side by side. With `onPick`, each has a button that settles the conflict on it. */
export function Answers(
  { question, now, onPick }: OutcomeProps & { onPick?(verdict: Verdict): void },
): VNode {
  const { answer, answeredBy, reportedBy, conflicts = [] } = question;
  const sides = [
    ...answer ? [{ ...answer, id: "", answeredBy, reportedBy, lead: "Answered first" }] : [],
    ...conflicts.map((conflict) => ({ ...conflict, lead: "Answered later" })),
  ];
  return (
    <div class="answers">
      {sides.map((side) => (
        <AnswerCard
          key={side.id}
          answer={side}
          markdown={question.markdown}
          heading={<Byline lead={side.lead} answer={side} author={side} now={now} />}
        >
          {onPick && (
            <button
              type="button"
              class="button"
              onClick={() => onPick(side)}
            >
              Settle on this…
            </button>
          )}
        </AnswerCard>
      ))}
    </div>
  );
}

/** Lets a person make an answer that an agent reported their own, with its note. */
function ConfirmReport({ id, answer }: { id: string; answer: AnswerReport }): VNode {
  const { isSaving, problem, run } = useAction();
  async function confirm(): Promise<void> {
    const { choice, note, value } = answer;
    const done = await postAction("reply", { id, choice, note, value, saw: [] });
    if (done.accepted) showSavedToast("Confirmed", done);
    else showToast("Somebody else gave another answer first. See Conflicts.");
    navigate({ id: done.id });
  }
  return (
    <>
      <p class="callout">
        An agent recorded this answer. Confirm it if it is what you decided, or else change it.
      </p>
      <div class="actions">
        <button type="button" class="button primary" disabled={isSaving} onClick={() => run(confirm)}>
          Confirm this answer
        </button>
      </div>
      <Problem problem={problem} />
    </>
  );
}

/** The words before the link from a revision to the question that it replaced, and the link's own. */
const REVISES = {
  settled: { lead: "This settles", link: "a conflict" },
  confirmed: { lead: "This confirms", link: "an earlier answer" },
  corrected: { lead: "This corrects", link: "an earlier answer" },
};

/** The same for the link from a replaced question to the one in force. */
const REVISED = {
  settled: { lead: "The conflict is settled: see", link: "the settlement" },
  confirmed: { lead: "A person has confirmed it: see", link: "the confirmation" },
  corrected: { lead: "It was corrected: see", link: "the correction" },
  replaced: { lead: "It is no longer in force: see", link: "the question that replaced it" },
};

function RevisionLink({ id, words }: { id: string; words: { lead: string; link: string } }): VNode {
  return (
    <>
      {words.lead} <a {...linkTo({ id })}>{words.link}</a>.{" "}
    </>
  );
}

/** Shows a question's options with the chosen one marked, followed by its history. */
export function Outcome({ question, now, isReadOnly }: OutcomeProps & { isReadOnly?: boolean }): VNode {
  const { id, state, answer, formerAnswer, replacedBy, withdrawnAt, corrects, revises, revised } = question;
  // A settlement or a confirmation that gave the same answer again has left it in force.
  const isKept = revised !== undefined && formerAnswer === undefined;
  const isFormer = state === "superseded" && !isKept;
  const shown = isFormer ? formerAnswer : answer;
  const author = isKept ? question.replacementAuthor! : question;
  return (
    <>
      <OptionList question={question} answer={shown} isFormer={isFormer} />
      {shown && <Note text={shown.note} />}
      {state === "withdrawn" && <Note text={question.withdrawalNote ?? ""} />}
      <p class="history">
        {shown && (
          <>
            <Byline lead="Answered" answer={shown} author={author} now={now} />.{" "}
          </>
        )}
        {state === "withdrawn" && (
          <>
            Withdrawn <Timestamp time={withdrawnAt!} now={now} />, so nobody is asked to answer it.
          </>
        )}
        {corrects && <RevisionLink id={corrects} words={REVISES[revises!]} />}
        {replacedBy && <RevisionLink id={replacedBy} words={REVISED[revised ?? "replaced"]} />}
      </p>
      {state === "answered" && question.reportedBy && !isReadOnly && (
        <ConfirmReport key={id} id={id} answer={answer!} />
      )}
      {isFormer && answer && (
        <div class="answers">
          <AnswerCard
            heading={
              <>
                <span>The answer in force</span>
                {" · "}
                <Byline lead="Answered" answer={answer} author={question.replacementAuthor!} now={now} />
              </>
            }
            answer={answer}
            markdown={question.markdown}
          />
        </div>
      )}
    </>
  );
}
