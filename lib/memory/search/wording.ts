// The text by which ranking finds a question or another decision, in fields that it weighs differently.
import { withoutOldMarks } from "../../model/format/details.ts";
import { withoutX } from "../../model/records/options.ts";
import type { Draft, Question, Records } from "../../model/records/types.ts";

export interface Wording {
  title: string;
  /** The choices that were weighed. */
  options: readonly string[];
  /** Everything else that it says. */
  text: string;
  /** The files, folders and globs that it was given. */
  paths: readonly string[];
}

/** Returns the wording of a question as it was asked. Option X, which idd adds to every question, is left out. */
export function wordingOf({ title, body, options, paths = [] }: Draft): Wording {
  const descriptions = options.flatMap(({ description }) => description ?? []);
  return {
    title,
    text: [body, ...descriptions].join("\n"),
    options: withoutX(options).map(({ text }) => text),
    paths,
  };
}

/** Returns the wording of a question together with the note of its answer. */
export function recordedWording({ answers }: Records, question: Question): Wording {
  const wording = wordingOf(question);
  const note = answers.get(question.id)?.note ?? "";
  return { ...wording, text: `${note}\n${wording.text}` };
}

/** Returns a short text that changes when `recordedWording` does. A question never changes, but it can gain a note. */
export function wordingVersion({ answers }: Records, { id }: Question): string {
  return `${id.slice(0, 12)}+${answers.get(id)?.note.length ?? 0}`;
}

/**
 * Says whether a plugin asked the question as a step of its own procedure. Such a question is not a decision, because
 * the plugin records what was decided. Release 0.1.0 marked these questions in their body.
 */
export function isPluginStep({ plugin, body }: Question): boolean {
  return plugin !== undefined || withoutOldMarks(body) !== body;
}
