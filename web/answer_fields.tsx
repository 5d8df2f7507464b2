// The fields in which a person answers a question, in the viewer and in the page that `idd build` writes.
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { keysOf } from "../lib/model/format/format_1.ts";
import { X_OPTION } from "../lib/model/records/options.ts";
import { type AnswerForm, takeNoteBack, withChoice, withValue } from "./answer_form.ts";
import { type DisplayedQuestion, OptionText, Preview } from "./question_text.tsx";
import { focusAtEnd } from "./typing.ts";

/** Returns the choice after a click on the option `key`. X, "None of the above", excludes every other option. */
function toggled(question: DisplayedQuestion, choice: string, key: string): string {
  const chosen = keysOf(question, choice);
  if (question.kind !== "many") return key;
  if (key === X_OPTION.key) return chosen.includes(key) ? "" : key;
  const isChosenNow = (other: string) => other === key ? !chosen.includes(other) : chosen.includes(other);
  const keys = question.options.map((option) => option.key);
  return keys.filter((other) => other !== X_OPTION.key && isChosenNow(other)).join(",");
}

interface FieldsProps {
  question: DisplayedQuestion;
  form: AnswerForm;
  onChange(form: AnswerForm): void;
}

/** The options are not inside a `<form>`, so that Enter on a radio button submits nothing. */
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
      onPointerDown={() => {
        travellingNote.current = undefined;
      }}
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
