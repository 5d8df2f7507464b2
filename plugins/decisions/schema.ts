// What a ledger must be for idd to read it. Members that are not named here are kept as they are.
import { isObject, problemsOf, Text, v } from "../../lib/api.ts";

const MaybeText = v.nullish(v.string());

const Stored = v.object({
  id: Text,
  title: MaybeText,
  summary: MaybeText,
  status: MaybeText,
  context: MaybeText,
  decision: MaybeText,
  rationale: MaybeText,
  user_words: MaybeText,
  more: MaybeText,
  options: v.nullish(v.array(
    v.custom((option) => typeof option === "string" || isObject(option), "must be a string or an object"),
  )),
  consequences: v.nullish(v.union([v.string(), v.array(v.string())])),
  created_at: MaybeText,
  decided_by: MaybeText,
  autonomy_tier: MaybeText,
  ratification: v.optional(v.object({ question: Text })),
});

export const decisionProblems = (decision: unknown): string[] => problemsOf(Stored, decision);

/** JSON can spell numbers that JavaScript would round, and the ledger would then not come back equal. */
function inexactNumbers(value: unknown, path: string): string[] {
  if (typeof value === "number") {
    return Math.abs(value) > Number.MAX_SAFE_INTEGER
      ? [`${path} is too large a number to keep exactly; write it as a string`]
      : [];
  }
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) =>
    inexactNumbers(member, Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key)
  );
}

export function ledgerProblems(ledger: unknown): string[] {
  if (!isObject(ledger) || !Array.isArray(ledger.decisions)) {
    return ['must be a JSON object whose member "decisions" is an array'];
  }
  const firstAt = new Map<unknown, number>();
  const problems = ledger.decisions.flatMap((decision, index) => {
    if (!isObject(decision)) return [`decisions[${index}] must be an object`];
    const own = decisionProblems(decision);
    const first = firstAt.get(decision.id);
    if (first !== undefined) own.push(`id is also the id of decisions[${first}]`);
    else if (typeof decision.id === "string") firstAt.set(decision.id, index);
    return own.map((problem) => `decisions[${index}].${problem}`);
  });
  return [...problems, ...inexactNumbers(ledger, "")];
}
