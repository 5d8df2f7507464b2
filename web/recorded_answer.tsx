// Shows answers that are on record, in the viewer and in the page that `idd build` writes.
import type { ComponentChildren, VNode } from "preact";
import { keysOf } from "../lib/model/format/format_1.ts";
import type { AnswerReport } from "../lib/model/records/report.ts";
import type { Verdict } from "../lib/model/records/types.ts";
import { ShortMarkdown } from "./markdown.tsx";
import { type DisplayedQuestion, OptionText, Preview } from "./question_text.tsx";
import { InlineText } from "./text.tsx";

interface OptionListProps {
  question: DisplayedQuestion;
  answer?: Verdict;
  /** Whether the answer is no longer in force. */
  isFormer?: boolean;
}

/** The options of a question that takes no answer now, or the text that it was given. */
export function OptionList({ question, answer, isFormer }: OptionListProps): VNode {
  const chosen = keysOf(question, answer?.choice ?? "");
  const chosenClass = isFormer ? "option" : "option chosen";
  const mark = (word: string) => <span class="mark">{isFormer ? "Earlier answer" : word}</span>;
  return (
    <ul class="options settled">
      {answer?.value !== undefined && (
        <li class={chosenClass}>
          <span class="wording" dir="auto">{answer.value}</span>
          {mark("Answer")}
        </li>
      )}
      {question.options.map((option) => (
        <li key={option.key}>
          <div class={chosen.includes(option.key) ? chosenClass : "option"}>
            <OptionText question={question} option={option} />
            {chosen.includes(option.key) && mark("Chosen")}
          </div>
          <Preview option={option} />
        </li>
      ))}
    </ul>
  );
}

export function Note({ text }: { text: string }): VNode | null {
  return text === "" ? null : (
    <blockquote class="note" dir="auto">
      <InlineText text={text} />
    </blockquote>
  );
}

interface CardProps {
  heading: ComponentChildren;
  answer: Omit<AnswerReport, "time">;
  markdown: boolean | undefined;
  children?: ComponentChildren;
}

/** Shows one answer with its note, for places where several are compared. */
export function AnswerCard({ heading, answer, markdown, children }: CardProps): VNode {
  const Wording = markdown && answer.value === undefined ? ShortMarkdown : InlineText;
  return (
    <div class="answer-card">
      <p class="quiet">{heading}</p>
      {answer.text !== "" && (
        <div class="verdict">
          {answer.choice !== "" && <span class="key">{answer.choice}</span>}
          <span class="wording">
            <span class="text" dir="auto">
              <Wording text={answer.text} />
            </span>
          </span>
        </div>
      )}
      <Note text={answer.note} />
      {children}
    </div>
  );
}
