// The text by which a question is found.
import { withoutOldMarks } from "../../model/format/details.ts";
import { withoutX } from "../../model/records/options.ts";
import type { Draft, Question, Records } from "../../model/records/types.ts";

export interface Wording {
  title: string;
  options: readonly string[];
  text: string;
  paths: readonly string[];
}

export function wordingOf({ title, body, options, paths = [] }: Draft): Wording {
  const descriptions = options.flatMap(({ description }) => description ?? []);
  return {
    title,
    text: [body, ...descriptions].join("\n"),
    options: withoutX(options).map(({ text }) => text),
    paths,
  };
}

/** With the note of its answer. */
export function recordedWording({ answers }: Records, question: Question): Wording {
  const wording = wordingOf(question);
  return { ...wording, text: `${answers.get(question.id)?.note ?? ""}\n${wording.text}` };
}

/** Differs whenever `recordedWording` would. */
export const wordingVersion = ({ answers }: Records, { id }: Question): string =>
  `${id.slice(0, 12)}+${answers.get(id)?.note.length ?? 0}`;

/** A plugin's questions are steps of its procedure. The plugin records what they decide. */
export const isPluginStep = ({ plugin, body }: Question): boolean =>
  plugin !== undefined || withoutOldMarks(body) !== body;
