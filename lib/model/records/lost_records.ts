// Finds what one version of a questionnaire has and a later one lacks, as after a force-push, so that a person can
// decide whether to restore it.
import { sameJson } from "../format/json.ts";
import { sameVerdict } from "./options.ts";
import { pluginRecordsOf, titlesIn } from "./all_records.ts";
import { currentAnswers } from "../operations/replying.ts";
import type { Records } from "./types.ts";

export interface LostRecord {
  id: string;
  /** What is missing: the whole record, its answer, a comment, or a change to a plugin's record. */
  part: "record" | "answer" | "comment" | "change";
  title: string;
}

export function lostRecords(before: Records, after: Records): LostRecord[] {
  const remaining = titlesIn(after);
  const pluginRecordsBefore = new Map(pluginRecordsOf(before).map((record) => [record.id, record]));
  const pluginRecordsAfter = new Map(pluginRecordsOf(after).map((record) => [record.id, record]));
  const commentIds = (records: Records, id: string) =>
    (records.activity.get(id)?.comments ?? []).map((comment) => comment.id);

  function lostPart(id: string): LostRecord["part"] | undefined {
    if (!remaining.has(id)) return "record";
    const answer = before.answers.get(id);
    if (answer !== undefined && !currentAnswers(after, id).some((other) => sameVerdict(answer, other))) {
      return "answer";
    }
    if (commentIds(before, id).some((comment) => !commentIds(after, id).includes(comment))) return "comment";
    return sameJson(pluginRecordsBefore.get(id), pluginRecordsAfter.get(id)) ? undefined : "change";
  }

  return [...titlesIn(before)].flatMap(([id, title]) => {
    const part = lostPart(id);
    return part === undefined ? [] : [{ id, part, title }];
  });
}
