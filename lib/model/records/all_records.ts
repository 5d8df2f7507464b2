// Lists everything in a questionnaire that has an id: questions, thoughts, conflicts and plugins' records.
import { recordsOf } from "../format/files.ts";
import { questionsById } from "./questions.ts";
import type { CollectionRecord, Records } from "./types.ts";

export function pluginRecordsOf({ collections }: Records): CollectionRecord[] {
  return [...collections].flatMap(([name, collection]) => recordsOf(name, collection));
}

export function allRecordsOf(records: Records): { readonly id: string }[] {
  return [
    ...questionsById(records).values(),
    ...records.thoughts,
    ...records.conflicts,
    ...pluginRecordsOf(records),
  ];
}

/** Returns a text by which a person can recognise each record, by its id. */
export function titlesIn(records: Records): Map<string, string> {
  const titles = new Map<string, string>();
  for (const { id, title } of questionsById(records).values()) titles.set(id, title);
  for (const { id, text } of records.thoughts) titles.set(id, text);
  for (const { id, note } of records.conflicts) titles.set(id, `a conflicting answer: ${note}`);
  for (const { id, title, name } of pluginRecordsOf(records)) {
    titles.set(id, String(title ?? name ?? "a plugin's record"));
  }
  return titles;
}
