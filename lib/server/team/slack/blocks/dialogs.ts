// Builds the dialogs that the buttons open, and reads what a person has entered in one. A form repeats the whole
// question, because the message behind it may have changed under the person's finger.
import type * as types from "@slack/web-api";
import { X_OPTION } from "../../../../model/records/options.ts";
import type { QuestionReport } from "../../../../model/records/report.ts";
import type { Control } from "./controls.ts";
import { optionLabel, optionParts, questionBlocks, type Shown, wholeQuestion } from "./question.ts";
import { type Block, paragraph, plainText, richText, span } from "./text.ts";

export type Dialog = types.ModalView;

/** Slack's limits for a dialog's title or button, a text field, and a menu. */
const MAX_TITLE_LENGTH = 24;
const MAX_INPUT_LENGTH = 3000;
const MAX_MENU_OPTIONS = 100;

/** Every form has this field, under which its errors are shown. It holds a note or a comment. */
export const WORDS_FIELD = "words";
type FieldName = typeof WORDS_FIELD | "value" | "choices" | "to";

/** The state of one field, as Slack sends it. */
export interface FieldState {
  value?: string | null;
  selected_option?: { value: string } | null;
  selected_options?: { value: string }[];
}

/** The state of a form, by the ids of the block and of its element. */
export type FormState = Record<string, Record<string, FieldState>>;

/** What a person sends with a form. */
export type Entered =
  | { kind: "answer"; choices: string[]; note: string; value?: string }
  | { kind: "comment"; text: string; to?: string };

interface Form {
  title: string;
  submit: string;
  blocks: Block[];
}

function field(name: FieldName, label: string, element: types.InputBlockElement, optional = false): Block {
  return {
    type: "input",
    block_id: name,
    label: plainText(label),
    optional,
    element: { ...element, action_id: name },
  };
}

function textField(name: FieldName, label: string, { optional = false, multiline = true } = {}): Block {
  return field(name, label, { type: "plain_text_input", multiline, max_length: MAX_INPUT_LENGTH }, optional);
}

function answerForm(question: QuestionReport, position: number | undefined): Form {
  const option = position === undefined ? undefined : question.options[position];
  const note = textField(WORDS_FIELD, "Note", { optional: true });
  if (option?.key === X_OPTION.key) {
    const explanation = textField(WORDS_FIELD, "None of these is right. Explain:");
    return { title: "Answer", submit: "Send: none of these", blocks: [explanation] };
  }
  // A form is for one option, so a note can never end up with another choice than it was written for.
  if (option !== undefined) {
    const choice = richText(paragraph(span("Your answer:")), optionParts(question, option));
    return { title: "Answer", submit: `Send ${optionLabel(question, option)}`, blocks: [...choice, note] };
  }
  if (question.kind === "text") {
    return { title: "Answer", submit: "Send this answer", blocks: [textField("value", "Your answer"), note] };
  }
  const options = question.options.flatMap((each, index) =>
    each.key === X_OPTION.key ? [] : [{ text: plainText(optionLabel(question, each)), value: String(index) }]
  );
  const choices = field("choices", "Choose all that apply", { type: "checkboxes", options });
  return { title: "Answer", submit: "Send what is ticked", blocks: [choices, note] };
}

function handOverForm(people: readonly string[]): Form {
  const options = people.map((name) => ({ text: plainText(name), value: name }));
  const to = options.length > 0 && options.length <= MAX_MENU_OPTIONS
    ? field("to", "To", { type: "static_select", options })
    : textField("to", "To", { multiline: false });
  const comment = textField(WORDS_FIELD, "Comment", { optional: true });
  return { title: "Hand over", submit: "Hand over", blocks: [to, comment] };
}

function formFor(question: QuestionReport, { opens, option }: Control, people: readonly string[]): Form {
  if (opens === "answer") return answerForm(question, option);
  if (opens === "handOver") return handOverForm(people);
  return { title: "Ask back", submit: "Ask the agent", blocks: [textField(WORDS_FIELD, "Your question")] };
}

/** Returns a dialog that only says something. */
export function noticeDialog(notice: string): Dialog {
  return { type: "modal", title: plainText("idd"), blocks: richText(paragraph(span(notice))) };
}

/** Returns a dialog that shows a question as a message would, after a notice if there is one. */
export function questionDialog(shown: Shown, notice = ""): Dialog {
  const blocks = [...richText(paragraph(span(notice, { italic: true }))), ...questionBlocks(shown)];
  return { type: "modal", title: plainText("Question"), blocks };
}

/** Returns the form that a button opens. `people` are those to whom the question can be handed over. */
export function formDialog(shown: Shown, control: Control, people: readonly string[]): Dialog {
  const whole = wholeQuestion(shown);
  const hasForm = control.opens !== "read" && shown.mayAnswer && shown.question.state === "open";
  if (whole === undefined || !hasForm) return questionDialog(shown);
  const { title, submit, blocks } = formFor(shown.question, control, people);
  return {
    type: "modal",
    title: plainText(title, MAX_TITLE_LENGTH),
    submit: plainText(submit, MAX_TITLE_LENGTH),
    close: plainText("Cancel"),
    private_metadata: JSON.stringify(control),
    blocks: [...whole, { type: "divider" }, ...blocks],
  };
}

/** Reads a submitted form. For an answer, `question` must have the wording that the form showed. */
export function enteredIn(state: FormState, control: Control, question: QuestionReport): Entered {
  const stateOf = (name: FieldName): FieldState => state[name]?.[name] ?? {};
  const words = stateOf(WORDS_FIELD).value?.trim() ?? "";
  if (control.opens === "askBack") return { kind: "comment", text: words };
  if (control.opens === "handOver") {
    const { selected_option: selected, value } = stateOf("to");
    return { kind: "comment", text: words, to: (selected?.value ?? value ?? "").trim() };
  }
  const ticked = stateOf("choices").selected_options?.map(({ value }) => Number(value)) ?? [];
  const positions = control.option === undefined ? ticked : [control.option];
  return {
    kind: "answer",
    choices: question.options.filter((_, index) => positions.includes(index)).map(({ key }) => key),
    note: words,
    value: question.kind === "text" ? stateOf("value").value ?? "" : undefined,
  };
}
