// The ledger entry, and helpers for reading one. The ledger is the project's list of recorded decisions, kept
// in idd/decisions.json. Entries can be imported from other tools and from ADRs (architecture decision
// records), so only an entry's id is certain to be there, and the helpers accept values of any type.
// specs/decisions.md defines the form.
import { oneLine } from "../../../lib/api.ts";

/** An option that was considered, perhaps with what became of it, such as "chosen" or "rejected". */
export type LedgerOption = string | { option?: string; outcome?: string };

/** A request that a person confirm an entry, and their answer once they have given it. */
export interface Ratification {
  /** The id of the question that asks for the confirmation. */
  question: string;
  outcome?: "ratified" | "rejected";
  note?: string;
  at?: string;
}

/** One recorded decision. Members that idd does not know are kept as they are. */
export interface LedgerEntry {
  id: string;
  title?: string | null;
  summary?: string | null;
  status?: string | null;
  context?: string | null;
  decision?: string | null;
  rationale?: string | null;
  options?: LedgerOption[] | null;
  consequences?: string | string[] | null;
  /** What the person wrote when they decided. */
  user_words?: string | null;
  /** The sections of an ADR that have no member of their own, with their headings. */
  more?: string | null;
  created_at?: string | null;
  decided_by?: string | null;
  autonomy_tier?: string | null;
  superseded_by?: unknown;
  supersedes?: unknown;
  ratification?: Ratification;
  /** The status before idd changed it, or null if there was none. Absent if idd has not changed it. */
  former_status?: string | null;
  [member: string]: unknown;
}

/** The top-level members of a ledger that idd creates. */
export const NEW_LEDGER_MEMBERS = { schema_version: "0.1" };

/** The value of `decided_by` for a person's decision. */
export const BY_PERSON = "user_requested";

/** The value of `decided_by` for an agent's decision. */
export const BY_AGENT = "autonomous";

/** Returns the value if it is a string, and otherwise "". */
export const asText = (value: unknown): string => typeof value === "string" ? value : "";

/** Reads a member that may hold nothing, a single value or an array, as an array. */
export function asList<T>(value: T | readonly T[] | null | undefined): readonly T[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value as T];
}

/** Returns one line that names the entry: the first that it has of its title, summary, decision and id. */
export function titleOf({ id, title, summary, decision }: LedgerEntry): string {
  return oneLine(asText(title)) || oneLine(asText(summary)) || oneLine(asText(decision)) || id;
}

/** Returns the status in lower case, or null if the entry has none. */
export function statusOf({ status }: LedgerEntry): string | null {
  return oneLine(asText(status)).toLowerCase() || null;
}

/** The statuses of a decision that is replaced or retired. With any other status, a decision is in force. */
const NOT_IN_FORCE_STATUSES = [
  "superseded",
  "rejected",
  "deprecated",
  "withdrawn",
  "abandoned",
  "obsolete",
  "reopened",
  "declined",
  "cancelled",
  "reverted",
  "retired",
  "archived",
  "replaced",
];

/** The statuses of a decision that people have not agreed on yet. */
export const UNDECIDED_STATUSES = [
  "proposed",
  "draft",
  "pending",
  "open",
  "in review",
  "under review",
  "in discussion",
  "under discussion",
  "on hold",
  "deferred",
  "postponed",
];

export function isInForce(entry: LedgerEntry): boolean {
  return !NOT_IN_FORCE_STATUSES.includes(statusOf(entry) ?? "");
}

export function isUndecided(entry: LedgerEntry): boolean {
  return UNDECIDED_STATUSES.includes(statusOf(entry) ?? "");
}

/** Returns "person" or "agent", or else whatever an imported entry has in `decided_by`. */
export function deciderOf({ decided_by: decidedBy }: LedgerEntry): string {
  if (decidedBy === BY_PERSON) return "person";
  if (decidedBy === BY_AGENT) return "agent";
  return asText(decidedBy);
}

/** Returns an option's text and outcome, whichever form it is stored in. An unknown form is shown as JSON. */
export function normalizeOption(option: LedgerOption): { option: string; outcome: string } {
  return typeof option === "string"
    ? { option, outcome: "" }
    : { option: asText(option?.option) || JSON.stringify(option), outcome: asText(option?.outcome) };
}

/**
 * Returns the ids in a member such as `superseded_by`. An ADR refers to another by file name, so the
 * extension is dropped.
 */
export function referencedIds(references: unknown): string[] {
  return asList(references).map((reference) => asText(reference).replace(/\.(md|mdx|markdown)$/i, ""));
}

/** Returns the number that a name such as `0007-use-dns`, `ADR-007` or `adr7` starts with. */
export function leadingNumber(name: string): number | undefined {
  const digits = /^(?:adr\D{0,2})?(\d+)/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Whether a reference is only an ADR's number, such as `7` or `ADR-007`. */
export const isBareNumber = (reference: string): boolean => /^(?:adr\W{0,2})?\d+$/i.test(reference);

/** Returns a copy without the members whose value is undefined. */
export function withoutUndefined<T extends object>(members: T): T {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined)) as T;
}
