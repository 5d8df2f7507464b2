// The source's files know one shape: a body, two to four plain options, and one choice with a note. This is how any
// other question and its answers are put in those terms. The words are part of format 2, as ids depend on them.
// No imports that need a runtime: the page's script uses this too.
import { withoutX, withX, X_OPTION } from "../records/options.ts";
import type { Answer, Draft, Option, Verdict } from "../records/types.ts";

export const FORMAT_1_MAX_OPTIONS = 4;

type Shape = Pick<Draft, "kind" | "options">;
type StoredVerdict = Pick<Answer, "choice" | "note">;

const HAS_VALUE: Option = { key: "A", text: "My answer is in the note" };
const HAS_NO_VALUE: Option = { key: "B", text: "I cannot say" };

export function optionInWords({ text, description }: Option): string {
  return description === undefined ? text : `${text}: ${description}`;
}

/** Whether the source's record can hold the options as they are. */
export function hasPlainOptions({ kind, options }: Shape): boolean {
  const own = withoutX(options);
  return kind !== "text" && own.length <= FORMAT_1_MAX_OPTIONS &&
    own.every(({ description, preview }) => description === undefined && preview === undefined);
}

export function format1Options(shape: Shape): readonly Option[] {
  if (hasPlainOptions(shape)) return shape.options;
  if (shape.kind === "text") return withX([HAS_VALUE, HAS_NO_VALUE]);
  return withX(
    withoutX(shape.options).slice(0, FORMAT_1_MAX_OPTIONS).map((option) => (
      { key: option.key, text: optionInWords(option), ...option.tag !== undefined && { tag: option.tag } }
    )),
  );
}

/** What follows the body, so that the source's record says all that is asked. */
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

/** What the stored choice cannot say stands first in the note, and a blank line ends it. */
const before = (note: string, lines: string): string =>
  note === "" ? lines.slice(0, -1) : `${lines}\n${note}`;

/** The choice must be among the question's options. */
export function toFormat1Verdict(shape: Shape, { choice, note, value }: Verdict): StoredVerdict {
  if (value !== undefined) {
    return {
      choice: HAS_VALUE.key,
      note: before(note, value.split("\n").map((line) => `> ${line}\n`).join("")),
    };
  }
  const keys = keysOf(shape, choice);
  const own = withoutX(shape.options);
  const chosen = own.filter(({ key }) => keys.includes(key));
  if (chosen.length > 1 || own.indexOf(chosen[0]!) >= FORMAT_1_MAX_OPTIONS) {
    return { choice: "", note: before(note, chosen.map(optionLine).join("")) };
  }
  // A note that stands alone must not be read back as a choice.
  const looksChosen = choice === "" && fromFormat1Verdict(shape, { choice, note }).choice !== "";
  return { choice, note: looksChosen ? `\n${note}` : note };
}

/** Also reads what someone answered who saw only the source's record. */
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

/** The keys that a choice names. Only `many` can have several. */
export function keysOf({ kind }: Pick<Draft, "kind">, choice: string): string[] {
  return choice === "" ? [] : kind === "many" ? choice.split(",") : [choice];
}
