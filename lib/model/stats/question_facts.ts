// What the statistics need to know of each question. It is little, so that a server can keep it in memory for every
// sealed question.
import { addresseeOf, awaitsAgent, threadOf } from "../operations/comments.ts";
import { latestRevision } from "../operations/corrections.ts";
import { agentName } from "../operations/offers.ts";
import type { Directory } from "../people/directory.ts";
import { epochMs } from "../records/fields.ts";
import { overruledAssumption, reportAnswer } from "../records/report.ts";
import { States } from "../records/states.ts";
import type { Question, Records } from "../records/types.ts";

/** The times are in milliseconds since 1970. */
export interface QuestionFacts {
  askedAt: number;
  /** When it was first answered. A correction does not move this. */
  answeredAt?: number;
  /** What became of the agent's assumption. It is absent if there was none, or if the question was withdrawn. */
  assumption?: "kept" | "overruled" | "open";
}

export interface BlockedAgent {
  session: string;
  /** Such as "Claude Code on fix/login". */
  name: string;
}

export interface OpenQuestion {
  id: string;
  /** Set on a server that shows several repositories. */
  repo?: string;
  title: string;
  createdAt: string;
  /** The addressee as it was written. */
  to?: string;
  /** The person whom `to` means. */
  person?: string;
  /** The choice that the agent goes on with meanwhile. */
  assumed?: string;
  /** Set while a person has asked back, and no agent has replied. */
  askedBack?: true;
  blocks: BlockedAgent[];
}

/** What is known of one questionnaire's agents. */
interface Agents {
  /** Maps the id of an open question to the sessions that are blocked on it. */
  presence: { waiting: ReadonlyMap<string, readonly string[]> };
  agents?: readonly BlockedAgent[];
}

function assumptionOutcome(records: Records, question: Question): QuestionFacts["assumption"] {
  if (question.assume === undefined) return undefined;
  const states = States.of(records);
  const answer = states.decision(latestRevision(records, question.id));
  if (answer === undefined) return states.state(question.id) === "open" ? "open" : undefined;
  return overruledAssumption(question, reportAnswer(question, answer)) ? "overruled" : "kept";
}

/**
 * Returns undefined for a record that would count a question twice: the copy that holds a corrected answer, and a
 * wording that was replaced before anybody answered it.
 */
export function factsOf(records: Records, question: Question): QuestionFacts | undefined {
  const { id, createdAt } = question;
  const states = States.of(records);
  const answer = states.decision(id);
  if (records.activity.get(id)?.corrects !== undefined) return undefined;
  if (answer === undefined && states.state(id) === "superseded") return undefined;
  return {
    askedAt: epochMs(createdAt),
    answeredAt: answer && epochMs(answer.time),
    assumption: assumptionOutcome(records, question),
  };
}

export function describeOpenQuestion(
  { records, presence, agents = [] }: Agents & { records: Records },
  question: Question,
  directory: Directory,
): OpenQuestion {
  const { id, title, createdAt, assume } = question;
  const thread = threadOf(records, id);
  const to = addresseeOf(question, thread);
  const blocks = (presence.waiting.get(id) ?? []).map((session) => ({
    session,
    name: agents.find((agent) => agent.session === session)?.name ?? agentName({ session }),
  }));
  return {
    id,
    title,
    createdAt,
    to,
    person: directory.personFor(to),
    assumed: assume,
    askedBack: awaitsAgent(thread) || undefined,
    blocks,
  };
}
