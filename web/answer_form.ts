// What a person has entered for one question, and how each edit changes it. The viewer and the built page share it.
import { keysOf } from "../lib/model/format/format_1.ts";
import type { QuestionReport } from "../lib/model/records/report.ts";
import type { Verdict } from "../lib/model/records/types.ts";

/** A note that was written for a choice which is no longer selected. */
export interface SetAsideNote {
  choice: string;
  note: string;
}

export interface AnswerForm extends Verdict {
  setAside?: SetAsideNote[];
  /** The note that was copied from a recorded answer. It explains exactly that answer, and may be someone else's. */
  copiedNote?: string;
  /** On a text question: the note was edited last, so typing goes on there after a reload. */
  isInNote?: boolean;
}

export function joinTexts(...texts: (string | undefined)[]): string {
  return [...new Set(texts)].filter((text) => text?.trim()).join("\n\n");
}

function setNoteAside(form: AnswerForm): AnswerForm {
  const { choice, note, setAside = [] } = form;
  if (note.trim() === "") return form;
  return { ...form, note: "", setAside: [...setAside, { choice, note }] };
}

export function takeNoteBack(form: AnswerForm, taken: SetAsideNote): AnswerForm {
  const setAside = form.setAside?.filter(({ choice, note }) =>
    choice !== taken.choice || note !== taken.note
  );
  return { ...form, note: joinTexts(form.note, taken.note), setAside, isInNote: true };
}

/**
 * A note belongs to its choice. It stays while every option that it was written for is still chosen. Otherwise it is
 * set aside, and returns when that choice does.
 */
export function withChoice(
  question: Pick<QuestionReport, "kind">,
  form: AnswerForm,
  choice: string,
): AnswerForm {
  const chosen = keysOf(question, choice);
  const keepsNote = form.note !== form.copiedNote &&
    keysOf(question, form.choice).every((key) => chosen.includes(key));
  const next = { ...keepsNote ? form : setNoteAside(form), choice };
  const earlier = next.setAside?.findLast((each) => each.choice === choice);
  return earlier && choice !== "" && next.note === "" ? takeNoteBack(next, earlier) : next;
}

/** Sets the answer to a text question. */
export function withValue(form: AnswerForm, value: string): AnswerForm {
  const keepsNote = form.note !== form.copiedNote && form.choice === "";
  return { ...keepsNote ? form : setNoteAside(form), choice: "", value, isInNote: false };
}

export const NO_VERDICT: Verdict = { choice: "", note: "" };

/** Returns the part of a form that would be recorded: its choice, its note and, for a text question, its text. */
export function verdictOn(
  { kind }: Pick<QuestionReport, "kind">,
  { choice, note, value = "" }: Verdict,
): Verdict {
  return kind === "text" && choice === "" ? { choice, note, value: value.trim() } : { choice, note };
}
