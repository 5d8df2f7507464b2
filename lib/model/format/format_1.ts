// Expresses any question and answer in the terms of format 1, which knows only a body, two to four plain options,
// and an answer of one choice with a note. What does not fit is written out in the body or the note, so that a
// program that reads only format 1 still shows all of it.
//
// Ids depend on the texts in this file, so they must never change. The page's script includes this file, so it
// imports nothing that needs a runtime.
import { withoutX, withX, X_OPTION } from "../records/options.ts";
import type { Answer, Draft, Option, Verdict } from "../records/types.ts";

export const FORMAT_1_MAX_OPTIONS = 4;

type Shape = Pick<Draft, "kind" | "options">;
type StoredVerdict = Pick<Answer, "choice" | "note">;

/** Format 1 needs two options, so a `text` question is stored with these. */
const HAS_VALUE: Option = { key: "A", text: "My answer is in the note" };
const HAS_NO_VALUE: Option = { key: "B", text: "I cannot say" };

export function optionInWords({ text, description }: Option): string {
  return description === undefined ? text : `${text}: ${description}`;
}

/** Whether format 1 can hold the options as they are. */
export function hasPlainOptions({ kind, options }: Shape): boolean {
  const own = withoutX(options);
  return kind !== "text" && own.length <= FORMAT_1_MAX_OPTIONS &&
    own.every(({ description, preview }) => description === undefined && preview === undefined);
}

/** Returns the options of the format 1 record: at most four, with their descriptions in their texts. */
export function format1Options(shape: Shape): readonly Option[] {
  if (hasPlainOptions(shape)) return shape.options;
  if (shape.kind === "text") return withX([HAS_VALUE, HAS_NO_VALUE]);
  return withX(
    withoutX(shape.options).slice(0, FORMAT_1_MAX_OPTIONS).map((option) => (
      { key: option.key, text: optionInWords(option), ...option.tag !== undefined && { tag: option.tag } }
    )),
  );
}

/** Returns the paragraphs that follow the body in the format 1 record, and say what its members cannot. */
export function format1Paragraphs({ kind, options, to, assume, paths, attachments }: Draft): string[] {
  const own = withoutX(options);
  const further = own.slice(FORMAT_1_MAX_OPTIONS);
  return [
    kind === "text" && "The answer is a text: write it in the note.",
    kind === "many" && "Several options may be chosen: name them in the note.",
    further.length > 0 && "More options, to be named in the note:",
    ...further.map((option) => `${option.key}) ${optionInWords(option)}`),
    ...own.map(({ key, preview }) => preview !== undefined && `Preview of ${key}:\n${preview}`),
    to !== undefined && `For ${to}.`,
    assume !== undefined && `Until this is answered, the agent goes on with ${assume}.`,
    paths !== undefined && `Governs ${paths.join(", ")}.`,
    attachments !== undefined && `Images: ${attachments.map(({ name }) => name).join(", ")}.`,
  ].filter((paragraph) => paragraph !== false);
}

const optionLine = ({ key, text }: Option): string => `${key}) ${text}\n`;

/** Puts the lines that the stored choice cannot express before the note, with a blank line between them. */
const prependToNote = (note: string, lines: string): string =>
  note === "" ? lines.slice(0, -1) : `${lines}\n${note}`;

/**
 * Converts an answer to its stored form. A text goes into the note as a quotation. Several options, or one beyond
 * the fourth, go there as a line each. The choice must be among the question's options.
 */
export function toFormat1Verdict(shape: Shape, { choice, note, value }: Verdict): StoredVerdict {
  if (value !== undefined) {
    return {
      choice: HAS_VALUE.key,
      note: prependToNote(note, value.split("\n").map((line) => `> ${line}\n`).join("")),
    };
  }
  const keys = keysOf(shape, choice);
  const own = withoutX(shape.options);
  const chosen = own.filter(({ key }) => keys.includes(key));
  if (chosen.length > 1 || own.indexOf(chosen[0]!) >= FORMAT_1_MAX_OPTIONS) {
    return { choice: "", note: prependToNote(note, chosen.map(optionLine).join("")) };
  }
  // A note that happens to start like an option's line gets a blank line first, so that it is not read as a choice.
  const looksChosen = choice === "" && fromFormat1Verdict(shape, { choice, note }).choice !== "";
  return { choice, note: looksChosen ? `\n${note}` : note };
}

/** Reverses `toFormat1Verdict`. It also reads the answer of somebody who saw only the format 1 record. */
export function fromFormat1Verdict({ kind, options }: Shape, { choice, note }: StoredVerdict): Verdict {
  if (kind === "text") {
    return choice === "" || choice === X_OPTION.key ? { choice, note } : valueIn(choice, note);
  }
  const own = withoutX(options);
  if (choice !== "" || (kind !== "many" && own.length <= FORMAT_1_MAX_OPTIONS)) return { choice, note };
  const keys: string[] = [];
  let rest = `${note}\n`;
  for (const option of own.filter((option) => `\n${note}\n`.includes(`\n${optionLine(option)}`))) {
    if (!rest.startsWith(optionLine(option))) continue;
    keys.push(option.key);
    rest = rest.slice(optionLine(option).length);
  }
  const isChoice = (keys.length === 1 || (keys.length > 1 && kind === "many")) && /^(\n|$)/.test(rest);
  return isChoice ? { choice: keys.join(","), note: rest.slice(1, -1) } : { choice, note };
}

/** Reads the stored answer to a `text` question. If the note starts with no quotation, all of it is the text. */
function valueIn(choice: string, note: string): Verdict {
  if (choice !== HAS_VALUE.key || note === "") {
    return { choice: X_OPTION.key, note: note || HAS_NO_VALUE.text };
  }
  const lines = note.split("\n");
  const blank = lines.indexOf("");
  const end = blank === -1 ? lines.length : blank;
  const quoted = lines.slice(0, end);
  if (end === 0 || !quoted.every((line) => line.startsWith("> "))) {
    return { choice: "", note: "", value: note };
  }
  return {
    choice: "",
    note: lines.slice(end + 1).join("\n"),
    value: quoted.map((line) => line.slice(2)).join("\n"),
  };
}

/** Returns the keys that a choice names. Only a `many` question can have several. */
export function keysOf({ kind }: Pick<Draft, "kind">, choice: string): string[] {
  if (choice === "") return [];
  return kind === "many" ? choice.split(",") : [choice];
}
