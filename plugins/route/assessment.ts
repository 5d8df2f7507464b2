// The assessment: the JSON object in which an agent describes a piece of work to `idd route`.
//
// `idd route` sorts work into tiers: Simple (just do it), Plan (have a plan approved first) and Spectra
// (write a spec first). The tables below list the facts that an assessment can state. Each key is a value
// that the agent may send, and its text is the explanation that the result shows.
import { about, flag, isObject, oneLine, v } from "../../lib/api.ts";

/** Kinds of work that are always Simple, whatever else the assessment says. */
export const DISQUALIFIERS = {
  "narrative": "the deliverable is prose",
  "ad-hoc-analysis": "the deliverable is a one-off analysis",
  "prose-update": "existing prose changes and no behaviour does",
  "independent-files": "each file changes independently of the others",
};

/** Reasons for a spec. They count only if the work also affects a published API. */
export const SPECTRA_SIGNALS = {
  "normative-change": "a MUST or SHALL of a published spec changes",
  "multiple-specs": "two or more specs must be kept consistent",
  "architectural": "it is a structural decision that maintainers will inherit",
};

/** Reasons for a plan. Any one of them is enough. */
export const PLAN_SIGNALS = {
  "sequence-dependency": "one file's change determines another's",
  "five-steps": "the work has five or more ordered steps",
  "multiple-approaches": "several approaches are valid, and the pick shapes the code",
  "risk-boundary": "it touches a risk-sensitive boundary",
  "cross-file-refactor": "it is a refactoring across files",
};

/** The discussion that comes before a spec is skipped only if all of these hold. */
export const SKIP_CONDITIONS = {
  "chosen-direction": "the person has chosen a direction",
  "no-open-questions": "naming, scope and trade-offs are settled",
  "existing-pattern": "it follows an existing pattern",
  "no-unresolved-decisions": "the strategy leaves no decision open",
};

/** Like `Object.keys`, but keeps the type of the keys. */
export function keysOf<Key extends string>(table: Record<Key, unknown>): Key[] {
  return Object.keys(table) as Key[];
}

/** Whether an assessment's `type` says that the work is a meeting, in which nothing is built. */
export function isMeeting(type: string): boolean {
  return type.trim().toLowerCase() === "meeting";
}

const NonBlankText = v.pipe(v.string(), v.regex(/\S/, "must not be blank"));

/** An optional list whose entries are keys of `table`. */
function keyListSchema<Key extends string>(description: string, table: Record<Key, string>) {
  return about(description, v.optional(v.array(v.picklist(keysOf(table))), []));
}

function countSchema(description: string) {
  return about(description, v.optional(v.pipe(v.number(), v.integer(), v.minValue(0)), 0));
}

/** A vagueness score from 1 (clear) to 6 (unclear), with the agent's reason for it. */
function scoreSchema(description: string) {
  const score = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(6));
  return about(
    description,
    v.strictObject({ score, reason: about("One sentence of evidence", NonBlankText) }),
  );
}

function hasNoRepeats(texts: string[]): boolean {
  return new Set(texts.map(oneLine)).size === texts.length;
}

const AssessmentMembers = v.strictObject({
  title: about("The work, in one line", NonBlankText),
  type: about("Such as bug, feature or meeting", NonBlankText),
  disqualifiers: keyListSchema("Kinds of work that need no plan or spec", DISQUALIFIERS),
  vagueness: about(
    "Required unless type is meeting. Score by judgement, never by keyword",
    v.optional(v.strictObject({
      v1: scoreSchema(
        "What to do: 1 exact place and edit, 3 a located symptom, 4 an area and a feeling, 6 no target",
      ),
      v4: scoreSchema(
        "When it is done: 1 exact result, 3 a measure with no threshold, 4 an adjective, 6 absent",
      ),
    })),
  ),
  publishedApi: flag("It makes or changes a contract for future callers"),
  spectraSignals: keyListSchema("With publishedApi, any one calls for a spec (Spectra)", SPECTRA_SIGNALS),
  interdependentFiles: countSchema("How many files one concept spreads over"),
  sharedAbstractionUsers: countSchema("How many other files use an abstraction that changes"),
  planSignals: keyListSchema("Any one calls for a plan", PLAN_SIGNALS),
  hardGateReason: about("The files and symbols behind the two counts", v.optional(NonBlankText)),
  interpretations: about(
    "Up to three readings of a vague request, for the person to pick from",
    v.optional(
      v.pipe(
        v.array(NonBlankText),
        v.maxLength(3, "must hold one to three readings"),
        v.check(hasNoRepeats, "must not repeat a reading"),
      ),
      [],
    ),
  ),
  skipDiscussion: keyListSchema(
    "The discussion before a spec is skipped only if all four hold",
    SKIP_CONDITIONS,
  ),
});

/** Validates an assessment. All work except a meeting must have vagueness scores. */
export const AssessmentSchema = v.pipe(
  AssessmentMembers,
  // A raw check runs even when other members are invalid, so one error can name every problem.
  v.rawCheck(({ dataset, addIssue }) => {
    const input: unknown = dataset.value;
    if (!isObject(input)) return;
    if (input.vagueness !== undefined) return;
    if (typeof input.type === "string" && isMeeting(input.type)) return;
    addIssue({
      message: "is missing; it is required unless type is meeting",
      path: [{ type: "object", origin: "value", input, key: "vagueness", value: undefined }],
    });
  }),
);

/** A validated assessment, with defaults filled in. */
export type Assessment = v.InferOutput<typeof AssessmentSchema>;
/** How unclear it is what to do (`v1`), and how unclear it is when the work is done (`v4`). */
export type VaguenessScores = NonNullable<Assessment["vagueness"]>;
