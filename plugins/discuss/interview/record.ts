// The stored record of an interview about a phase, in the plugin's collection (idd/discuss.json). It holds
// only the inputs: what the agent sent, and which questions were asked. Each run works out the interview's
// progress from those.
//
// A step is a question's place in the interview, such as "decision-2". Gray areas are the phase's open
// decisions, and candidates are the items that the agent proposed for its Definition of Done.
import { type Context, Digest, Failure, problemsOf, Text, Time, v } from "../../../lib/api.ts";
import { AgentForm, GrayArea, Item } from "./document/schema.ts";

const Texts = v.array(Text);

/** The texts of decisions, by step. */
const Decisions = v.record(Text, Text);

/** The agent's changes to the Definition of Done, after a decision was corrected. */
const Review = v.looseObject({
  /** The decisions that it takes into account. */
  decisions: Decisions,
  /** How many times the person had been asked whether to add more items, when the review was made. */
  round: v.number(),
  remove: Texts,
  items: v.array(Item),
});

const InterviewSchema = v.looseObject({
  id: Text,
  phase: Text,
  startedAt: Time,
  /** Whether the agent's recommendations are taken without asking anyone. */
  auto: v.boolean(),
  /** Whether items that have no command are deferred to the review of the pull request. */
  autoOnly: v.boolean(),
  /** The text of the card or issue that the phase starts from. */
  brief: v.optional(v.string()),
  grayAreas: v.optional(v.array(GrayArea)),
  /** The decisions that the brief has already made. */
  constraints: Texts,
  /** The ids of logged decisions that settled a gray area, so that it was not asked. */
  cited: Texts,
  candidates: v.optional(v.array(Item)),
  /** By step: an earlier answer that a gray area's question mentions, and the question that it came from. */
  offers: v.optional(v.record(Text, v.looseObject({ remark: Text, question: v.optional(Digest) }))),
  /** The decisions as they were when the candidates were first put to the person. */
  basis: v.optional(Decisions),
  reviews: v.optional(v.array(Review)),
  refs: Texts,
  todos: Texts,
  notes: Texts,
  /** The agent's structured version of each answer's free text, by the answer's id. */
  forms: v.record(Text, AgentForm),
  /** Digests of the agent's accepted documents, so that sending one again changes nothing. */
  received: v.array(Digest),
  /** The id of each step's question. */
  questions: v.record(Text, Digest),
  /** Steps for which version 0.1.0 took the answer to someone else's question. */
  borrowed: Texts,
  /** Questions that were replaced, or that a corrected answer made pointless while they were open. */
  retired: v.array(Digest),
  /** Digests of the versions of CONTEXT.md that may be replaced; the last is the newest. */
  versions: v.array(Digest),
  /** What was last written to the files: a digest of the whole outcome, and its decisions. */
  written: v.optional(v.object({ outcome: Digest, decisions: Decisions })),
  abandoned: v.optional(v.boolean()),
});

/** An interview's record. Its members are stored, so they keep their names. */
export type Interview = v.InferOutput<typeof InterviewSchema>;

/** The texts of decisions, by step. */
export type Decisions = v.InferOutput<typeof Decisions>;

/** The agent's changes to the Definition of Done after a decision was corrected. */
export type Review = v.InferOutput<typeof Review>;

/** The settings that come from the command's flags, and that are fixed once the gray areas have been sent. */
export type InterviewMode = Pick<Interview, "auto" | "autoOnly" | "brief">;

/**
 * Returns an empty record. Its id is the phase's slug and a number that follows that
 * of the `earlier` interview.
 */
export function newInterview(
  phase: string,
  earlier: Interview | undefined,
  mode: InterviewMode,
  now: Date,
): Interview {
  const number = Number(earlier?.id.split("/").at(-1) ?? 0) + 1;
  return {
    id: `${phase}/${number}`,
    phase,
    startedAt: now.toISOString(),
    ...mode,
    constraints: [],
    cited: [],
    refs: [],
    todos: [],
    notes: [],
    forms: {},
    received: [],
    questions: {},
    borrowed: [],
    retired: [],
    versions: [],
  };
}

function validated(interview: Interview): Interview {
  const problems = problemsOf(InterviewSchema, interview);
  if (problems.length === 0) return interview;
  throw new Failure(problems.map((problem) => `idd/discuss.json: interview ${interview.id}: ${problem}`));
}

/** Reads the interviews of the phase with this slug, oldest first. */
export async function interviewsOf(context: Context, phase: string): Promise<Interview[]> {
  const { records } = await context.collections.read<Interview>();
  return records.filter((record) => record.phase === phase).map(validated);
}

/**
 * Applies `change` to the stored record, which another run may have updated, and returns the result. If the
 * interview is not stored yet, the change is applied to `interview` and that is stored.
 */
export async function updateInterview(
  context: Context,
  interview: Interview,
  change: (stored: Interview) => Partial<Interview>,
): Promise<Interview> {
  let changed = interview;
  await context.collections.update<Interview>(({ records }) => {
    const index = records.findIndex(({ id }) => id === interview.id);
    const stored = index === -1 ? interview : validated(records[index]!);
    changed = { ...stored, ...change(stored) };
    return { records: index === -1 ? [...records, changed] : records.with(index, changed) };
  });
  return changed;
}

/** Returns the step in which the gray area with this index is decided. */
export function stepOfGrayArea(index: number): string {
  return `decision-${index + 1}`;
}

/** Returns the gray area that is decided in this step, if it is such a step. */
export function grayAreaOfStep({ grayAreas = [] }: Interview, step: string): GrayArea | undefined {
  return grayAreas.find((_, index) => step === stepOfGrayArea(index));
}
