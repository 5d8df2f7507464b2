// Validates the verdict document: the JSON in which an agent reports how an idea stood up to testing.
//
// The test has three stages, called legs: research (claims checked against their sources), record-grill (hits
// among the project's existing records) and adversarial-review (attempts to kill the idea). Validation
// collects every problem, so that the agent can fix them all at once.
import { isObject, problemsOf, v } from "../../lib/api.ts";

/** What can become of an idea. */
export const VERDICTS = ["survives", "killed", "reframed"] as const;
/** The most entries in a list, the most characters in a slug, and the most bytes in each kind of text. */
export const LIMITS = { slug: 64, entries: 200, idea: 8192, source: 1024, prose: 4096, id: 200 };

/** The legs in their required order. `evidence` is the member that holds a leg's findings. */
const LEGS = [
  { kind: "research", evidence: "claims", atLeast: "one claim" },
  { kind: "record-grill", evidence: "hits", atLeast: undefined },
  { kind: "adversarial-review", evidence: "kill_attempts", atLeast: "one attempt" },
] as const;

const maxBytes = (bytes: number) =>
  v.maxBytes<string, number, string>(bytes, `is longer than the limit of ${bytes} bytes; shorten it`);
const proseSchema = (bytes = LIMITS.prose) =>
  v.pipe(v.string(), v.regex(/[^\s\u200b-\u200f\u2060]/, "must not be blank"), maxBytes(bytes));

const RecordId = v.pipe(
  v.string(),
  v.regex(/^[^\s|\\`<>[\]]+$/, "must be a record's id, such as adr-12; name anything else in a note"),
  maxBytes(LIMITS.id),
);

const Claim = v.strictObject({
  claim: proseSchema(),
  primary_source: proseSchema(LIMITS.source),
  status: v.picklist(["verified", "falsified", "unverifiable"]),
});
const Hit = v.strictObject({
  record: RecordId,
  relation: v.picklist(["covered", "contradicted", "superseded"]),
  note: v.nullish(v.pipe(v.string(), maxBytes(LIMITS.prose))),
});
const Attempt = v.strictObject({
  attempt: proseSchema(),
  outcome: v.picklist(["survived", "partial", "fatal"]),
});
const Alternative = v.strictObject({ alternative: proseSchema(), why_rejected: proseSchema() });

const DocumentSchema = v.strictObject({
  schema_version: v.pipe(
    v.number(),
    v.check(
      (version) => version === 1,
      ({ input }) => input > 1 ? "is newer than 1, the one that this idd reads" : "must be 1",
    ),
  ),
  prompt_version: v.pipe(v.string(), v.regex(/^\d+\.\d+\.\d+$/, "must be three numbers, such as 1.0.0")),
  idea: proseSchema(LIMITS.idea),
  legs: v.array(v.strictObject({
    kind: v.picklist(LEGS.map(({ kind }) => kind)),
    claims: v.nullish(v.array(Claim)),
    hits: v.nullish(v.array(Hit)),
    kill_attempts: v.nullish(v.array(Attempt)),
  })),
  verdict: v.picklist(VERDICTS),
  rejected_alternatives: v.nullish(v.array(Alternative)),
  no_rejected_alternatives: v.nullish(v.boolean()),
});

/** A valid document, with the evidence of its three legs as plain members. */
export interface IdeaVerdict {
  idea: string;
  verdict: typeof VERDICTS[number];
  claims: v.InferOutput<typeof Claim>[];
  hits: v.InferOutput<typeof Hit>[];
  attempts: v.InferOutput<typeof Attempt>[];
  alternatives: v.InferOutput<typeof Alternative>[];
}

/** An id that the document cites. */
export interface Citation {
  /** The path of the member that holds the id, for error messages. */
  member: string;
  id: string;
}

/**
 * Part of a document that may not fit the schema. The rules that relate members to each other work on these,
 * so that their problems are reported together with the schema's.
 */
type UncheckedObject = Record<string, unknown>;

/** Reads any value as a list of objects. An entry that is not an object counts as an empty one. */
function objectsIn(value: unknown): UncheckedObject[] {
  if (!Array.isArray(value)) return [];
  return value.map((entry) => isObject(entry) ? entry : {});
}

/**
 * Returns a copy in which every list is cut to the limit, and adds a problem for each list that was too long.
 * A huge list would otherwise produce a huge error message.
 */
function truncateLists(value: unknown, path: string, problems: string[]): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!Array.isArray(value)) {
    const members = Object.entries(value).map((
      [key, member],
    ) => [key, truncateLists(member, `${path}.${key}`, problems)]);
    return Object.fromEntries(members);
  }
  const isLegs = path === ".legs";
  if (!isLegs && value.length > LIMITS.entries) {
    problems.push(`${path.slice(1)} has ${value.length} entries, more than the limit of ${LIMITS.entries}`);
  }
  // One extra leg is kept, so that `legProblems` still sees that there are too many.
  const kept = value.slice(0, isLegs ? LEGS.length + 1 : LIMITS.entries);
  return kept.map((entry, index) => truncateLists(entry, `${path}[${index}]`, problems));
}

/** Checks that the legs are in order, and that each has its own kind of evidence and no other. */
function legProblems(legs: readonly UncheckedObject[]): string[] {
  const order = LEGS.map(({ kind }) => kind).join(", ");
  const problems = legs.length === LEGS.length ? [] : [`legs must be exactly three, in order: ${order}`];
  legs.forEach((leg, index) => {
    const definition = LEGS.find(({ kind }) => kind === leg.kind);
    if (definition === undefined) return;
    if (legs.length === LEGS.length && definition !== LEGS[index]) {
      problems.push(`legs[${index}].kind must be ${LEGS[index]!.kind}; the order is ${order}`);
    }
    for (const { kind, evidence, atLeast } of LEGS) {
      const count = objectsIn(leg[evidence]).length;
      const member = `legs[${index}].${evidence}`;
      if (kind !== definition.kind && count > 0) problems.push(`${member} belongs in the ${kind} leg`);
      if (kind === definition.kind && count === 0 && atLeast) {
        problems.push(`${member} must hold at least ${atLeast}`);
      }
    }
  });
  return problems;
}

/** Checks that the verdict agrees with the evidence, and that the rejected alternatives are accounted for. */
function conclusionProblems(document: UncheckedObject): string[] {
  const fatalAttempts: string[] = [];
  for (const [legIndex, leg] of objectsIn(document.legs).entries()) {
    for (const [index, { outcome }] of objectsIn(leg.kill_attempts).entries()) {
      if (outcome === "fatal") fatalAttempts.push(`legs[${legIndex}].kill_attempts[${index}]`);
    }
  }
  const problems: string[] = [];
  if (document.verdict === "survives" && fatalAttempts.length > 0) {
    problems.push(
      `verdict cannot be survives when there is a fatal attempt (${
        fatalAttempts.join(", ")
      }); it is killed or reframed`,
    );
  }
  const listsAlternatives = objectsIn(document.rejected_alternatives).length > 0;
  const declaresNone = document.no_rejected_alternatives === true;
  if (listsAlternatives && declaresNone) {
    problems.push("no_rejected_alternatives contradicts the entries of rejected_alternatives");
  }
  if (!listsAlternatives && !declaresNone) {
    problems.push("rejected_alternatives is empty; list them, or set no_rejected_alternatives to true");
  }
  return problems;
}

function citationsIn(legs: readonly UncheckedObject[]): Citation[] {
  const citations: Citation[] = [];
  for (const [legIndex, leg] of legs.entries()) {
    for (const [index, { record }] of objectsIn(leg.hits).entries()) {
      if (v.is(RecordId, record)) {
        citations.push({ member: `legs[${legIndex}].hits[${index}].record`, id: record });
      }
    }
  }
  return citations;
}

function toVerdict(document: v.InferOutput<typeof DocumentSchema>): IdeaVerdict {
  const [research, grill, review] = document.legs;
  return {
    idea: document.idea,
    verdict: document.verdict,
    claims: research!.claims!,
    hits: grill!.hits ?? [],
    attempts: review!.kill_attempts!,
    alternatives: document.rejected_alternatives ?? [],
  };
}

/** Checks the slug, the idea's short name, which becomes part of a file name. */
export function slugProblems(slug: string): string[] {
  if (slug.length > LIMITS.slug) return [`slug is longer than the limit of ${LIMITS.slug} characters`];
  return /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(slug)
    ? []
    : ["slug must be lowercase letters and digits, with single hyphens between them"];
}

/**
 * Runs every check that does not need the repository. `verdict` is present only if there are no problems.
 * `citations` is always present, so that the caller can report unknown ids in the same error.
 */
export function validateVerdict(
  given: UncheckedObject,
): { problems: string[]; citations: Citation[]; verdict?: IdeaVerdict } {
  const lengthProblems: string[] = [];
  const document = truncateLists(given, "", lengthProblems) as UncheckedObject;
  const legs = objectsIn(document.legs);
  const citations = citationsIn(legs);
  const problems = lengthProblems.concat(
    problemsOf(DocumentSchema, document),
    Array.isArray(document.legs) ? legProblems(legs) : [],
    conclusionProblems(document),
  );
  if (problems.length > 0) return { problems, citations };
  return { problems, citations, verdict: toVerdict(document as v.InferOutput<typeof DocumentSchema>) };
}
