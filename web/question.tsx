// The parts of a question that the built page and the viewer share.
import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { hasFence } from "../lib/model/markdown/plain.ts";
import { X_OPTION } from "../lib/model/records/options.ts";
import type { AnswerReport, QuestionReport } from "../lib/model/records/report.ts";
import { keysOf } from "../lib/model/format/format_1.ts";
import type { State } from "../lib/model/records/states.ts";
import type { Option, Verdict } from "../lib/model/records/types.ts";
import { type AnswerForm, takeNoteBack, withChoice, withValue } from "./answer_form.ts";
import { CodeBlock } from "./code.tsx";
import { Markdown, ShortMarkdown } from "./markdown.tsx";
import { Line, Prose } from "./text.tsx";
import { focusAtEnd } from "./typing.ts";

export type { Verdict };

/** What these parts need to know of a question. */
export type Shown = Pick<QuestionReport, "id" | "body" | "markdown" | "kind" | "options" | "assume">;

export const NO_VERDICT: Verdict = { choice: "", note: "" };

/** The verdict as it would be recorded. */
export function verdictOn({ kind }: Pick<Shown, "kind">, { choice, note, value = "" }: Verdict): Verdict {
  return kind === "text" && choice === "" ? { choice, note, value: value.trim() } : { choice, note };
}

const STATE_NAMES: Record<State, string> = {
  open: "Open",
  answered: "Answered",
  conflict: "Conflict",
  superseded: "Superseded",
  withdrawn: "Withdrawn",
};

export function StateBadge({ state }: { state: State }): VNode {
  return <span class={`badge ${state}`}>{STATE_NAMES[state]}</span>;
}

export function Body({ question: { body, markdown } }: { question: Shown }): VNode | null {
  return body === "" ? null : markdown ? <Markdown text={body} /> : <Prose text={body} />;
}

function OptionText({ question, option }: { question: Shown; option: Option }): VNode {
  const Words = question.markdown ? ShortMarkdown : Line;
  const isAssumed = keysOf(question, question.assume ?? "").includes(option.key);
  const tag = [isAssumed && "Assumed by the agent", option.tag].filter(Boolean).join(" · ");
  return (
    <>
      <span class="key">{option.key}</span>
      <span class="wording">
        <span class="text" dir="auto">
          <Words text={option.text} />
        </span>
        {option.description && (
          <span class="description" dir="auto">
            <Words text={option.description} />
          </span>
        )}
        {tag && <span class="tag" dir="auto">{tag}</span>}
      </span>
    </>
  );
}

function Preview({ option: { preview } }: { option: Option }): VNode | null {
  return preview === undefined ? null : (
    <div class="preview">
      {hasFence(preview) ? <Markdown text={preview} /> : <CodeBlock code={preview} label="" />}
    </div>
  );
}

/** X goes with no other option. */
function toggled(question: Shown, choice: string, key: string): string {
  const chosen = keysOf(question, choice);
  if (question.kind !== "many") return key;
  if (key === X_OPTION.key) return chosen.includes(key) ? "" : key;
  return question.options.map((option) => option.key)
    .filter((each) => each !== X_OPTION.key && chosen.includes(each) !== (each === key)).join(",");
}

interface FieldsProps {
  question: Shown;
  form: AnswerForm;
  onChange(form: AnswerForm): void;
}

/** No `form` holds these, so Enter on a radio button has nothing to submit. */
function Choices({ question, form, onChange }: FieldsProps): VNode {
  const { id, kind, options } = question;
  const chosen = keysOf(question, form.choice);
  const isMany = kind === "many";
  // The arrows reach an option by choosing those before it. A note that was written first has to travel along.
  const travellingNote = useRef<string | undefined>(undefined);
  const choose = (key: string) => {
    const choice = toggled(question, form.choice, key);
    const next = form.note === travellingNote.current
      ? { ...form, choice }
      : withChoice(question, form, choice);
    if (form.choice === "" && form.note !== "" && !isMany) travellingNote.current = next.note || undefined;
    onChange(next);
  };
  return (
    <div
      class="options"
      role={isMany ? "group" : "radiogroup"}
      aria-labelledby={`title-${id}`}
      onPointerDown={() => travellingNote.current = undefined}
    >
      {isMany && <p class="field-label">Choose all that apply</p>}
      {options.map((option) => (
        <div key={option.key}>
          <label class={chosen.includes(option.key) ? "option chosen" : "option"}>
            <input
              type={isMany ? "checkbox" : "radio"}
              name={`choice-${id}`}
              value={option.key}
              checked={chosen.includes(option.key)}
              onChange={() => choose(option.key)}
            />
            <OptionText question={question} option={option} />
          </label>
          <Preview option={option} />
        </div>
      ))}
    </div>
  );
}

function ValueField({ question: { id }, form, onChange }: FieldsProps): VNode {
  return (
    <>
      <label class="field-label" for={`value-${id}`}>Your answer</label>
      <textarea
        id={`value-${id}`}
        dir="auto"
        rows={2}
        data-typing={form.isInNote ? undefined : ""}
        value={form.value ?? ""}
        onInput={(event) => onChange(withValue(form, event.currentTarget.value))}
      />
    </>
  );
}

/** The notes that were written for other choices. None of them is sent. */
function SetAsideNotes({ question: { id }, form, onChange }: FieldsProps): VNode {
  return (
    <>
      {form.setAside?.map((each, index) => {
        const takeBack = () => {
          onChange(takeNoteBack(form, each));
          focusAtEnd(document.getElementById(`note-${id}`) as HTMLTextAreaElement);
        };
        return (
          <p key={index} class="set-aside">
            <span dir="auto">Set aside{each.choice && `, written for ${each.choice}`}: “{each.note}”</span>
            <button type="button" class="button" onClick={takeBack}>Use this note</button>
          </p>
        );
      })}
    </>
  );
}

/** `data-typing` marks the field that takes what is typed outside any field. */
export function AnswerFields(props: FieldsProps): VNode {
  const { question: { id, kind }, form, onChange } = props;
  const needsNote = form.choice === X_OPTION.key;
  return (
    <>
      {kind === "text" ? <ValueField {...props} /> : <Choices {...props} />}
      <label class="field-label" for={`note-${id}`}>
        Note <span class="quiet">{needsNote ? "needed for X" : "optional"}</span>
      </label>
      <textarea
        id={`note-${id}`}
        dir="auto"
        rows={2}
        aria-required={needsNote}
        placeholder={needsNote ? "Say what should happen instead" : "Anything that the agent should know"}
        data-typing={kind !== "text" || form.isInNote ? "" : undefined}
        value={form.note}
        onInput={(event) => onChange({ ...form, note: event.currentTarget.value, isInNote: true })}
      />
      <SetAsideNotes {...props} />
    </>
  );
}

interface ListProps {
  question: Shown;
  answer?: Verdict;
  /** The answer no longer stands. */
  isFormer?: boolean;
}

/** The options of a question that takes no answer now, or the text that it was given. */
export function OptionList({ question, answer, isFormer }: ListProps): VNode {
  const chosen = keysOf(question, answer?.choice ?? "");
  const standing = isFormer ? "option" : "option chosen";
  const mark = (word: string) => <span class="mark">{isFormer ? "Earlier answer" : word}</span>;
  return (
    <ul class="options settled">
      {answer?.value !== undefined && (
        <li class={standing}>
          <span class="wording" dir="auto">{answer.value}</span>
          {mark("Answer")}
        </li>
      )}
      {question.options.map((option) => (
        <li key={option.key}>
          <div class={chosen.includes(option.key) ? standing : "option"}>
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
      <Line text={text} />
    </blockquote>
  );
}

interface CardProps {
  heading: ComponentChildren;
  answer: Omit<AnswerReport, "time">;
  markdown: boolean | undefined;
  children?: ComponentChildren;
}

export function AnswerCard({ heading, answer, markdown, children }: CardProps): VNode {
  const Words = markdown && answer.value === undefined ? ShortMarkdown : Line;
  return (
    <div class="answer-card">
      <p class="quiet">{heading}</p>
      {answer.text !== "" && (
        <div class="verdict">
          {answer.choice !== "" && <span class="key">{answer.choice}</span>}
          <span class="wording">
            <span class="text" dir="auto">
              <Words text={answer.text} />
            </span>
          </span>
        </div>
      )}
      <Note text={answer.note} />
      {children}
    </div>
  );
}
