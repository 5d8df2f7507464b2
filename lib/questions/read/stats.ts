// Gathers the questions of all a clone's questionnaires for `idd stats`. No network is used.
import { preferredCopy } from "../../model/records/copies.ts";
import { allQuestions } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import type { Question, Records } from "../../model/records/types.ts";
import { describeOpenQuestion, factsOf } from "../../model/stats/question_facts.ts";
import { computeStats, type Stats } from "../../model/stats/stats.ts";
import type { Presence } from "../../presence/blocked.ts";
import { type AgentReport, observeClone, Roster } from "../../presence/roster.ts";
import type { Caller } from "../../project/caller.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { readDirectory } from "../people/read_directory.ts";

/** A question as one questionnaire holds it, with that questionnaire's agents. */
interface QuestionCopy {
  id: string;
  name: string | undefined;
  records: Records;
  question: Question;
  presence: Presence;
  agents: readonly AgentReport[];
}

/** Returns each question once, as the copy that counts. */
async function readQuestions(project: Project, now: Date): Promise<QuestionCopy[]> {
  const copies = new Map<string, QuestionCopy>();
  for (const { store, view } of await new QuestionnaireReader(project).all()) {
    const records = await view.including("all");
    const roster = new Roster(view.live, observeClone(store, now), now);
    const agents = roster.list();
    for (const question of allQuestions(records)) {
      const { id } = question;
      const copy = { id, name: store.name, records, question, presence: roster.presence, agents };
      const earlier = copies.get(id);
      copies.set(id, earlier === undefined ? copy : preferredCopy([earlier, copy])!);
    }
  }
  return [...copies.values()];
}

export async function readStats(
  project: Project,
  caller: Pick<Caller, "actor">,
  now: Date,
  since?: number,
): Promise<Stats> {
  const copies = await readQuestions(project, now);
  const { directory } = await readDirectory(project, caller);
  const facts = copies.flatMap(({ records, question }) => factsOf(records, question) ?? []);
  const open = copies.filter(({ records, id }) => States.of(records).state(id) === "open")
    .map((copy) => describeOpenQuestion(copy, copy.question, directory));
  return computeStats({ facts, open }, now, since);
}
