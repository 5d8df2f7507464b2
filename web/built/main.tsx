// The page that `idd build` writes: every question, and for each open one its answer document.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { toFormat1Verdict } from "../../lib/model/format/format_1.ts";
import { isBlank, missingFromAnswer } from "../../lib/model/records/options.ts";
import type { BuiltPage, BuiltQuestion } from "../../lib/server/views/built_page_data.ts";
import { AnswerFields } from "../answer_fields.tsx";
import { type AnswerForm, NO_VERDICT, verdictOn } from "../answer_form.ts";
import { AnswerDocument, AnswererName } from "./answer_document.tsx";
import { Images } from "../images.tsx";
import { mount, pageData } from "../mount.ts";
import { Body, StateBadge } from "../question_text.tsx";
import { AnswerCard, Note, OptionList } from "../recorded_answer.tsx";
import { loadDraft, saveDraft, useDraft, useStored } from "../storage.ts";
import { InlineText, Timestamp } from "../text.tsx";
import { redirectTyping } from "../typing.ts";

/** A long page is drawn in parts, so that its start can be used at once. */
const PART_SIZE = 100;
/** Where the id of the question that last had the focus is kept, so that typing goes on there after a reload. */
const CURRENT_KEY = "current question";

function AnswerSection({ question }: { question: BuiltQuestion }): VNode {
  const { id } = question;
  const [draft = NO_VERDICT, setDraft] = useDraft<AnswerForm>(`draft ${id}`);
  const verdict = verdictOn(question, draft);
  const missing = missingFromAnswer(verdict);
  return (
    <>
      <AnswerFields question={question} form={draft} onChange={setDraft} />
      <p class="missing" role="status">{!isBlank(verdict) && missing}</p>
      {missing === undefined && (
        <AnswerDocument
          questionId={id}
          {...toFormat1Verdict(question, { ...verdict, value: verdict.value || undefined })}
        />
      )}
    </>
  );
}

function Recorded({ question }: { question: BuiltQuestion }): VNode {
  const { id, answer, conflicts, hasBlank } = question;
  return (
    <>
      <OptionList question={question} answer={answer} />
      {answer && <Note text={answer.note} />}
      {answer && (
        <p class="recorded quiet">
          Answered <Timestamp time={answer.time} />
        </p>
      )}
      {hasBlank && (
        <p class="recorded quiet">
          A blank answer is on record. To give a real one, run <code>idd reply {id.slice(0, 8)}</code>
        </p>
      )}
      {conflicts && (
        <div class="answers">
          {conflicts.map((conflict) => (
            <AnswerCard
              key={conflict.id}
              heading="Conflicting answer"
              answer={conflict}
              markdown={question.markdown}
            />
          ))}
        </div>
      )}
    </>
  );
}

function Question({ question, number }: { question: BuiltQuestion; number: number }): VNode {
  const { id, state, title, createdAt, hasBlank } = question;
  return (
    <article
      id={id}
      aria-labelledby={`title-${id}`}
      tabIndex={-1}
      onFocusIn={() => saveDraft(CURRENT_KEY, id)}
    >
      <p class="facts">
        <StateBadge state={state} />
        <span>
          Question {number} · <Timestamp time={createdAt} />
        </span>
        <a href={`#${id}`}>{id.slice(0, 8)}</a>
      </p>
      <h2 class="title" id={`title-${id}`} dir="auto">
        <InlineText text={title} />
      </h2>
      <Body question={question} />
      <Images
        images={question.attachments}
        load={({ sha256 }) => Promise.resolve(question.images?.[sha256])}
      />
      {state === "open" && !hasBlank
        ? <AnswerSection question={question} />
        : <Recorded question={question} />}
    </article>
  );
}

/** Renders the questions of one part, and after the browser has painted them, the next part. */
function Part({ questions, start }: { questions: BuiltQuestion[]; start: number }): VNode {
  const end = start + PART_SIZE;
  const [showsNextPart, setShowsNextPart] = useState(false);
  useEffect(() => {
    setShowsNextPart(end < questions.length);
    // The browser looked for the link's question before this part was there.
    const linked = questions.slice(start, end).find(({ id }) => location.hash === `#${id}`);
    if (start > 0 && linked) document.getElementById(linked.id)!.scrollIntoView();
  }, []);
  const part = useMemo(() => (
    <div class={start > 0 ? "later" : undefined}>
      {questions.slice(start, end).map((question, index) => (
        <Question key={question.id} question={question} number={start + index + 1} />
      ))}
    </div>
  ), []);
  return <>{part}{showsNextPart && <Part questions={questions} start={end} />}</>;
}

/** Where open questions are mixed with settled ones, the page starts with links to them. */
function OpenQuestions({ questions }: { questions: BuiltQuestion[] }): VNode | null {
  const open = questions.filter(({ state }) => state === "open");
  const openComeFirst = open.every((question, index) => question === questions[index]);
  if (openComeFirst) return null;
  return (
    <nav aria-label="Open questions">
      <p class="quiet">Open questions</p>
      <ul>
        {open.map(({ id, title }) => (
          <li key={id}>
            <a href={`#${id}`} dir="auto">
              <InlineText text={title} />
            </a>
          </li>
        ))}
      </ul>
    </nav>
  );
}

function Page({ title, questions }: BuiltPage): VNode {
  const open = questions.filter(({ state }) => state === "open").length;
  const [name = "", setName] = useStored<string>("answerer name");
  return (
    <main>
      <header>
        <h1 dir="auto">{title}</h1>
        {questions.length > 0 && (
          <p class="quiet">
            {questions.length} {questions.length === 1 ? "question" : "questions"}, {open} open
          </p>
        )}
      </header>
      <OpenQuestions questions={questions} />
      {questions.length > 0
        ? (
          <AnswererName.Provider value={{ name, setName }}>
            <Part questions={questions} start={0} />
          </AnswererName.Provider>
        )
        : (
          <div class="empty">
            <h2>No questions yet</h2>
            <p>
              Once an agent has asked one, run <code>idd build</code> again.
            </p>
          </div>
        )}
    </main>
  );
}

addEventListener("keydown", (event: KeyboardEvent) => {
  const current = document.getElementById(loadDraft<string>(CURRENT_KEY) ?? "") ?? document;
  redirectTyping(event, current.querySelector("[data-typing]") as HTMLTextAreaElement | null);
});
mount(<Page {...pageData<BuiltPage>()} />);
