// What one version of a questionnaire has and another lacks, in words for a person who must decide about it.
import { sameJson } from "../format/json.ts";
import { sameVerdict } from "./options.ts";
import { pluginRecordsOf, titlesIn } from "./all_records.ts";
import { currentAnswers } from "../operations/replying.ts";
import type { Records } from "./types.ts";

export interface LostRecord {
  id: string;
  /** The whole record, or else the part of it that the other version lacks. */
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
