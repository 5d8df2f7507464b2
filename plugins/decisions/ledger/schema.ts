// Validates a ledger (a JSON list of recorded decisions) and its entries. Ledgers from other tools vary, so
// only the members that idd reads are checked. All others are allowed, and kept as they are.
import { isObject, problemsOf, Text, v } from "../../../lib/api.ts";

const OptionalText = v.nullish(v.string());

const StoredEntry = v.object({
  id: Text,
  title: OptionalText,
  summary: OptionalText,
  status: OptionalText,
  context: OptionalText,
  decision: OptionalText,
  rationale: OptionalText,
  user_words: OptionalText,
  more: OptionalText,
  options: v.nullish(v.array(
    v.custom((option) => typeof option === "string" || isObject(option), "must be a string or an object"),
  )),
  consequences: v.nullish(v.union([v.string(), v.array(v.string())])),
  created_at: OptionalText,
  decided_by: OptionalText,
  autonomy_tier: OptionalText,
  ratification: v.optional(v.object({ question: Text })),
});

/** Lists what is wrong with one entry. Each problem starts with the member that it is about. */
export const entryProblems = (decision: unknown): string[] => problemsOf(StoredEntry, decision);

/** Finds numbers that JavaScript would round. An export would not give them back as they were imported. */
function inexactNumberProblems(value: unknown, path: string): string[] {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return [`${path} is too large a number to keep exactly; write it as a string`];
  }
  if (typeof value !== "object" || value === null) return [];
  const pathOf = (key: string) => {
    if (Array.isArray(value)) return `${path}[${key}]`;
    return path ? `${path}.${key}` : key;
  };
  return Object.entries(value).flatMap(([key, member]) => inexactNumberProblems(member, pathOf(key)));
}

/** Lists what is wrong with a whole ledger that is about to be imported. */
export function ledgerProblems(ledger: unknown): string[] {
  if (!isObject(ledger) || !Array.isArray(ledger.decisions)) {
    return ['must be a JSON object whose member "decisions" is an array'];
  }
  const firstIndexById = new Map<unknown, number>();
  const problems = ledger.decisions.flatMap((decision, index) => {
    if (!isObject(decision)) return [`decisions[${index}] must be an object`];
    const found = entryProblems(decision);
    const first = firstIndexById.get(decision.id);
    if (first !== undefined) found.push(`id is also the id of decisions[${first}]`);
    else if (typeof decision.id === "string") firstIndexById.set(decision.id, index);
    return found.map((problem) => `decisions[${index}].${problem}`);
  });
  return [...problems, ...inexactNumberProblems(ledger, "")];
}
