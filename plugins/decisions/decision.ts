// A record of the ledger. Ledgers from elsewhere vary, so only the id is certain. specs/decisions.md has the form.
import { oneLine } from "../../lib/api.ts";

export type LedgerOption = string | { option?: string; outcome?: string };

export interface Ratification {
  question: string;
  outcome?: "ratified" | "rejected";
  note?: string;
  at?: string;
}

export interface Decision {
  id: string;
  title?: string | null;
  summary?: string | null;
  status?: string | null;
  context?: string | null;
  decision?: string | null;
  rationale?: string | null;
  options?: LedgerOption[] | null;
  consequences?: string | string[] | null;
  user_words?: string | null;
  /** The sections of an ADR that have no member of their own, with their headings. */
  more?: string | null;
  created_at?: string | null;
  decided_by?: string | null;
  autonomy_tier?: string | null;
  superseded_by?: unknown;
  supersedes?: unknown;
  ratification?: Ratification;
  /** The status before idd changed it; null if there was none. */
  former_status?: string | null;
  [member: string]: unknown;
}

/** The top-level members of a ledger that idd starts. */
export const NEW_LEDGER = { schema_version: "0.1" };

/** The ledger's words for who decided. */
export const BY_PERSON = "user_requested";
export const BY_AGENT = "autonomous";

/** The plugin's bookkeeping has files of its own, so the ledger holds nothing but decisions. */
export const CONSENTS = "decisions-consents";
export const REQUESTS = "decisions-requests";

export const textOf = (value: unknown): string => typeof value === "string" ? value : "";

export const listOf = <T>(value: T | readonly T[] | null | undefined): readonly T[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value as T];

export function titleOf({ id, title, summary, decision }: Decision): string {
  return oneLine(textOf(title)) || oneLine(textOf(summary)) || oneLine(textOf(decision)) || id;
}

export function statusOf({ status }: Decision): string | null {
  return oneLine(textOf(status)).toLowerCase() || null;
}

export function deciderOf({ decided_by: by }: Decision): string {
  return by === BY_PERSON ? "person" : by === BY_AGENT ? "agent" : textOf(by);
}

export function partsOf(option: LedgerOption): { option: string; outcome: string } {
  return typeof option === "string"
    ? { option, outcome: "" }
    : { option: textOf(option?.option) || JSON.stringify(option), outcome: textOf(option?.outcome) };
}

/** An ADR refers to another by its file's name, whose stem is the id. */
export function idsIn(references: unknown): string[] {
  return listOf(references).map((reference) => textOf(reference).replace(/\.(md|mdx|markdown)$/i, ""));
}

/** The number that a name such as `0007-use-dns`, `ADR-007` or `adr7` starts with. */
export function numberIn(name: string): number | undefined {
  const digits = /^(?:adr\D{0,2})?(\d+)/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Whether a reference is nothing but such a number. */
export const isNumber = (reference: string): boolean => /^(?:adr\W{0,2})?\d+$/i.test(reference);

export function withoutUndefined<T extends object>(members: T): T {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined)) as T;
}
