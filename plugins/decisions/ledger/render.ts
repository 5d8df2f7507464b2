// Renders ledger entries (recorded decisions) as plain text: one line for a list, or in full.
import { type Amended, amendedLines, clipped, oneLine } from "../../../lib/api.ts";
import { asList, asText, deciderOf, type LedgerEntry, normalizeOption, statusOf, titleOf } from "./entry.ts";

const TITLE_WIDTH = 100;

/** Returns the entry's id, status, decider and title on one line. */
export function entryLine(entry: LedgerEntry): string {
  const decider = oneLine(deciderOf(entry));
  const authority: string[] = [];
  if (decider !== "") authority.push(`by ${decider}`);
  if (entry.ratification?.outcome === "ratified" || entry.confirmedBy) authority.push("ratified");

  const columns = [oneLine(entry.id), statusOf(entry) ?? "-"];
  if (authority.length > 0) columns.push(authority.join(", "));
  columns.push(clipped(titleOf(entry), TITLE_WIDTH));
  return columns.join("  ");
}

const indented = (text: string): string => text.replace(/\n(?=.)/g, "\n  ");
const bullets = (items: readonly string[]): string => items.map((item) => `- ${indented(item)}`).join("\n");

/** Returns what was decided and why, as sections with headings. Empty sections are left out. */
export function proseSections(decision: LedgerEntry): { heading: string; text: string }[] {
  const options = asList(decision.options).map(normalizeOption)
    .map(({ option, outcome }) => outcome ? `${option} (${outcome})` : option);
  const summary = asText(decision.summary);
  const isReported = deciderOf(decision) === "agent" && decision.question !== undefined;
  const textByHeading = {
    Summary: oneLine(summary) === titleOf(decision) ? "" : summary,
    Context: asText(decision.context),
    Decision: asText(decision.decision),
    [isReported ? "Note, as an agent reported it" : "In the person's words"]: asText(decision.user_words),
    Rationale: asText(decision.rationale),
    Options: bullets(options),
    Consequences: bullets(asList(decision.consequences).map(asText)),
    More: asText(decision.more),
  };
  const sections = Object.entries(textByHeading).map(([heading, text]) => ({ heading, text }));
  return sections.filter(({ text }) => text !== "");
}

/** Returns the sections as one text, each indented under its heading. */
export function proseText(decision: LedgerEntry): string {
  return proseSections(decision).map(({ heading, text }) => `${heading}:\n  ${indented(text)}`).join("\n\n");
}

/** The members that hold an entry's prose. Stored digests of imported entries cover them in this order. */
export const PROSE_MEMBERS: readonly string[] = [
  "title",
  "context",
  "decision",
  "user_words",
  "rationale",
  "options",
  "consequences",
  "more",
];

const AMENDED_MEMBERS = ["ended", "reworded", "confirmedBy", "disputes", "proposals"];
const NOT_LISTED_AS_FACTS = [
  ...AMENDED_MEMBERS,
  "id",
  "summary",
  "markup",
  "source_digest",
  ...PROSE_MEMBERS,
];

/**
 * Returns a line such as "created at: 2026-03-02" for each member that is neither prose, internal nor empty.
 */
function factLines(entry: LedgerEntry): string[] {
  const lines: string[] = [];
  for (const [member, value] of Object.entries({ ...entry, decided_by: deciderOf(entry) })) {
    if (NOT_LISTED_AS_FACTS.includes(member)) continue;
    const values = asList(value).map((item) => typeof item === "string" ? item : JSON.stringify(item));
    if (values.join("") !== "") lines.push(oneLine(`${member.replaceAll("_", " ")}: ${values.join(", ")}`));
  }
  return lines;
}

/** Returns the whole entry, including the members that idd does not know. */
export function entryText(entry: LedgerEntry & Amended): string {
  const heading = [`${oneLine(entry.id)}  ${titleOf(entry)}`, ...factLines(entry)].join("\n  ");
  return [heading, amendedLines(entry).join("\n"), proseText(entry)].filter(Boolean).join("\n\n");
}
