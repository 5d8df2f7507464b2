// What has become of a question that is no longer open.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { reportedByText } from "../../../lib/model/records/decision_text.ts";
import type { AnswerReport, QuestionReport } from "../../../lib/model/records/report.ts";
import type { Attribution } from "../../../lib/model/records/types.ts";
import { AnswerCard, Note, OptionList, type Verdict } from "../../question.tsx";
import { When } from "../../text.tsx";
import { nameOf, Problem } from "../parts.tsx";
import { go, linkTo } from "../client/route.ts";
import { act, type Trouble } from "../client/server.ts";
import { confirmDone, say } from "../toast.tsx";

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
  const name = nameOf(answeredBy);
  const given = name ? `${lead} by ${name}` : lead;
  return (
    <>
      {reportedBy ? `Unconfirmed: ${reportedByText(reportedBy)}` : given},{" "}
      <When time={answer.time} now={now} />
    </>
  );
}

/** The answers side by side. `onPick` offers to settle on one. */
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
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<Trouble>();
  async function confirm(): Promise<void> {
    const { choice, note, value } = answer;
    setSaving(true);
    setProblem(undefined);
    try {
      const done = await act("reply", { id, choice, note, value, saw: [] });
      if (done.accepted) confirmDone("Confirmed", done);
      else say("Somebody else gave another answer first. See Conflicts.");
      go({ id: done.id });
    } catch (trouble) {
      setProblem(trouble as Trouble);
    } finally {
      setSaving(false);
    }
  }
  return (
    <>
      <p class="callout">
        An agent recorded this answer. Confirm it if it is what you decided, or else change it.
      </p>
      <div class="actions">
        <button type="button" class="button primary" disabled={isSaving} onClick={confirm}>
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

function Reference({ id, words }: { id: string; words: { lead: string; link: string } }): VNode {
  return (
    <>
      {words.lead} <a {...linkTo({ id })}>{words.link}</a>.{" "}
    </>
  );
}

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
            Withdrawn <When time={withdrawnAt!} now={now} />, so nobody is asked to answer it.
          </>
        )}
        {corrects && <Reference id={corrects} words={REVISES[revises!]} />}
        {replacedBy && <Reference id={replacedBy} words={REVISED[revised ?? "replaced"]} />}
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
