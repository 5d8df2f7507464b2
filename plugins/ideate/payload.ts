// The verdict document that an agent composes, and every way in which it can be wrong.
import { isObject, problemsOf, v } from "../../lib/api.ts";

export const VERDICTS = ["survives", "killed", "reframed"] as const;
export const LIMITS = { slug: 64, entries: 200, idea: 8192, source: 1024, prose: 4096, id: 200 };

/** The legs in their order, each with the one member that holds its evidence. */
const LEGS = [
  { kind: "research", evidence: "claims", atLeast: "one claim" },
  { kind: "record-grill", evidence: "hits", atLeast: undefined },
  { kind: "adversarial-review", evidence: "kill_attempts", atLeast: "one attempt" },
] as const;

const upTo = (bytes: number) =>
  v.maxBytes<string, number, string>(bytes, `is longer than the limit of ${bytes} bytes; shorten it`);
const prose = (bytes = LIMITS.prose) =>
  v.pipe(v.string(), v.regex(/[^\s\u200b-\u200f\u2060]/, "must not be blank"), upTo(bytes));

const RecordId = v.pipe(
  v.string(),
  v.regex(/^[^\s|\\`<>[\]]+$/, "must be a record's id, such as adr-12; name anything else in a note"),
  upTo(LIMITS.id),
);

const Claim = v.strictObject({
  claim: prose(),
  primary_source: prose(LIMITS.source),
  status: v.picklist(["verified", "falsified", "unverifiable"]),
});
const Hit = v.strictObject({
  record: RecordId,
  relation: v.picklist(["covered", "contradicted", "superseded"]),
  note: v.nullish(v.pipe(v.string(), upTo(LIMITS.prose))),
});
const Attempt = v.strictObject({ attempt: prose(), outcome: v.picklist(["survived", "partial", "fatal"]) });
const Alternative = v.strictObject({ alternative: prose(), why_rejected: prose() });

const Payload = v.strictObject({
  schema_version: v.pipe(
    v.number(),
    v.check(
      (version) => version === 1,
      ({ input }) => input > 1 ? "is newer than 1, the one that this idd reads" : "must be 1",
    ),
  ),
  prompt_version: v.pipe(v.string(), v.regex(/^\d+\.\d+\.\d+$/, "must be three numbers, such as 1.0.0")),
  idea: prose(LIMITS.idea),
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

/** A document that has passed, with its legs' evidence side by side. */
export interface Verdict {
  idea: string;
  verdict: typeof VERDICTS[number];
  claims: v.InferOutput<typeof Claim>[];
  hits: v.InferOutput<typeof Hit>[];
  attempts: v.InferOutput<typeof Attempt>[];
  alternatives: v.InferOutput<typeof Alternative>[];
}

export interface Citation {
  /** The member that holds it. */
  member: string;
  id: string;
}

// The rules between members look at the document as it is, so that they are reported beside faults of form.
type Loose = Record<string, unknown>;
const entriesOf = (value: unknown): Loose[] =>
  Array.isArray(value) ? value.map((entry) => isObject(entry) ? entry : {}) : [];

/** Cuts each overlong list to the limit, so that a huge one costs no more problems than a full one. */
function bounded(value: unknown, path: string, problems: string[]): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!Array.isArray(value)) {
    const inner = ([key, member]: [string, unknown]) => [key, bounded(member, `${path}.${key}`, problems)];
    return Object.fromEntries(Object.entries(value).map(inner));
  }
  // One leg too many is enough to be refused for.
  if (path === ".legs") value = value.slice(0, LEGS.length + 1);
  else if (value.length > LIMITS.entries) {
    problems.push(`${path.slice(1)} has ${value.length} entries, more than the limit of ${LIMITS.entries}`);
  }
  return (value as unknown[]).slice(0, LIMITS.entries).map((entry, index) =>
    bounded(entry, `${path}[${index}]`, problems)
  );
}

function legProblems(legs: readonly Loose[]): string[] {
  const order = LEGS.map(({ kind }) => kind).join(", ");
  const problems = legs.length === LEGS.length ? [] : [`legs must be exactly three, in order: ${order}`];
  legs.forEach((leg, index) => {
    const own = LEGS.find(({ kind }) => kind === leg.kind);
    if (own === undefined) return;
    if (legs.length === LEGS.length && own !== LEGS[index]) {
      problems.push(`legs[${index}].kind must be ${LEGS[index]!.kind}; the order is ${order}`);
    }
    for (const { kind, evidence, atLeast } of LEGS) {
      const count = entriesOf(leg[evidence]).length;
      const member = `legs[${index}].${evidence}`;
      if (kind !== own.kind && count > 0) problems.push(`${member} belongs in the ${kind} leg`);
      if (kind === own.kind && count === 0 && atLeast) {
        problems.push(`${member} must hold at least ${atLeast}`);
      }
    }
  });
  return problems;
}

function conclusionProblems(document: Loose): string[] {
  const fatal = entriesOf(document.legs).flatMap((leg, at) =>
    entriesOf(leg.kill_attempts).flatMap(({ outcome }, index) =>
      outcome === "fatal" ? [`legs[${at}].kill_attempts[${index}]`] : []
    )
  );
  const listed = entriesOf(document.rejected_alternatives).length > 0;
  const marked = document.no_rejected_alternatives === true;
  return [
    ...document.verdict === "survives" && fatal.length > 0
      ? [`verdict cannot be survives beside a fatal attempt (${fatal.join(", ")}); it is killed or reframed`]
      : [],
    ...listed && marked ? ["no_rejected_alternatives contradicts the entries of rejected_alternatives"] : [],
    ...listed || marked
      ? []
      : ["rejected_alternatives is empty; list them, or set no_rejected_alternatives to true"],
  ];
}

export function slugProblems(slug: string): string[] {
  if (slug.length > LIMITS.slug) return [`slug is longer than the limit of ${LIMITS.slug} characters`];
  return /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(slug)
    ? []
    : ["slug must be lowercase letters and digits, with single hyphens between them"];
}

/** Everything that can be said without the repository. `verdict` is there only if nothing is wrong. */
export function readPayload(given: Loose): { problems: string[]; citations: Citation[]; verdict?: Verdict } {
  const problems: string[] = [];
  const document = bounded(given, "", problems) as Loose;
  const legs = entriesOf(document.legs);
  const citations = legs.flatMap((leg, at) =>
    entriesOf(leg.hits).flatMap(({ record }, index) =>
      v.is(RecordId, record) ? [{ member: `legs[${at}].hits[${index}].record`, id: record }] : []
    )
  );
  const faults = problems.concat(
    problemsOf(Payload, document),
    Array.isArray(document.legs) ? legProblems(legs) : [],
    conclusionProblems(document),
  );
  if (faults.length > 0) return { problems: faults, citations };
  const { idea, verdict, legs: [research, grill, review], rejected_alternatives } = document as v.InferOutput<
    typeof Payload
  >;
  const evidence = { claims: research!.claims!, hits: grill!.hits ?? [], attempts: review!.kill_attempts! };
  return {
    problems,
    citations,
    verdict: { idea, verdict, ...evidence, alternatives: rejected_alternatives ?? [] },
  };
}
