// The page that `idd build` writes: every question, and for each open one its answer document.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { isBlank, missingFromAnswer } from "../../lib/model/records/options.ts";
import { toFormat1Verdict } from "../../lib/model/format/format_1.ts";
import type { AnswerForm } from "../answer_form.ts";
import { Images } from "../images.tsx";
import { mount, pageData } from "../mount.ts";
import {
  AnswerCard,
  AnswerFields,
  Body,
  NO_VERDICT,
  Note,
  OptionList,
  StateBadge,
  verdictOn,
} from "../question.tsx";
import { recallDraft, rememberDraft, useDraft, useRemembered } from "../storage.ts";
import { Line, When } from "../text.tsx";
import { redirectTyping } from "../typing.ts";
import type { BuiltPage, BuiltQuestion } from "../../lib/server/views/built_page_data.ts";
import { AnswerDocument, AnswererName } from "./answer_document.tsx";

/** A long page is drawn in parts, so that its start can be used at once. */
const PART_SIZE = 100;
/** Where the id of the question that last had the focus is kept, so that typing goes on there after a reload. */
const CURRENT_KEY = "current question";

function Answering({ question }: { question: BuiltQuestion }): VNode {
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
          Answered <When time={answer.time} />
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
      onFocusIn={() => rememberDraft(CURRENT_KEY, id)}
    >
      <p class="facts">
        <StateBadge state={state} />
        <span>
          Question {number} · <When time={createdAt} />
        </span>
        <a href={`#${id}`}>{id.slice(0, 8)}</a>
      </p>
      <h2 class="title" id={`title-${id}`} dir="auto">
        <Line text={title} />
      </h2>
      <Body question={question} />
      <Images
        images={question.attachments}
        load={({ sha256 }) => Promise.resolve(question.images?.[sha256])}
      />
      {state === "open" && !hasBlank ? <Answering question={question} /> : <Recorded question={question} />}
    </article>
  );
}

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
  return open.every((question, index) => question === questions[index])
    ? null
    : (
      <nav aria-label="Open questions">
        <p class="quiet">Open questions</p>
        <ul>
          {open.map(({ id, title }) => (
            <li key={id}>
              <a href={`#${id}`} dir="auto">
                <Line text={title} />
              </a>
            </li>
          ))}
        </ul>
      </nav>
    );
}

function Page({ title, questions }: BuiltPage): VNode {
  const open = questions.filter(({ state }) => state === "open").length;
  const [name = "", setName] = useRemembered<string>("answerer name");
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

addEventListener("keydown", (event) => {
  const current = document.getElementById(recallDraft<string>(CURRENT_KEY) ?? "") ?? document;
  redirectTyping(event, current.querySelector("[data-typing]") as HTMLTextAreaElement | null);
});
mount(<Page {...pageData<BuiltPage>()} />);
