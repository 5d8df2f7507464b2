// Finds the latest version of a question: the one at the end of its chain of replacements and corrections, or the
// question itself if it has none. Every questionnaire of the repository is searched, and no network is used.
import { keyDigest } from "../../model/records/ids.ts";
import { findSameQuestion } from "../../model/records/questions.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import { QuestionnaireReader, reportOn } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { type NamedRecords, preferredCopyAmong, recordsIncluding } from "./copies.ts";

/** Returns the latest version of the question whose id starts with `prefix`. */
export async function latestOf(project: Project, prefix: string): Promise<QuestionReport | undefined> {
  const reader = new QuestionnaireReader(project);
  const found = await reader.lookUp(prefix);
  if (found === undefined) return undefined;
  const latest = await reader.lookUp(States.of(found.records).latest(found.id));
  return latest && reportOn(project, latest);
}

/** Maps each of these whole ids to the latest version of its question. Unknown ids are left out. */
export async function latestOfAll(
  project: Project,
  ids: readonly string[],
): Promise<Map<string, QuestionReport>> {
  const reports = new Map<string, QuestionReport>();
  if (ids.length === 0) return reports;
  const distinctIds = [...new Set(ids)];
  const questionnaires: NamedRecords[] = [];
  for (const { store, view } of await new QuestionnaireReader(project).all()) {
    questionnaires.push({ name: store.name, records: await recordsIncluding(view, distinctIds) });
  }
  for (const id of distinctIds) {
    const original = preferredCopyAmong(questionnaires, id);
    if (original === undefined) continue;
    const latest = preferredCopyAmong(questionnaires, States.of(original.records).latest(id));
    if (latest !== undefined) reports.set(id, reportOn(project, latest));
  }
  return reports;
}

/** Returns the latest version of the question that was asked with this key, by this plugin or by none. */
export async function latestByKey(
  project: Project,
  key: string,
  plugin: string | undefined,
): Promise<QuestionReport | undefined> {
  for (const { view } of await new QuestionnaireReader(project).all()) {
    const records = await view.including([keyDigest(key, plugin)]);
    // The wording of a question that has a key is not compared.
    const original = findSameQuestion(records, { title: "", body: "", options: [], key, plugin });
    if (original !== undefined) return await latestOf(project, original.id);
  }
  return undefined;
}
