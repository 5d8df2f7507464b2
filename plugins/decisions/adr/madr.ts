// Writes a ledger entry as a MADR file (Markdown architecture decision record), in a way that can be read
// back without loss. The text of an imported ADR is Markdown already. Any other entry's text is
// plain, and is escaped.
import { markdownText } from "../../../lib/api.ts";
import {
  asList,
  asText,
  type LedgerEntry,
  normalizeOption,
  referencedIds,
  statusOf,
  titleOf,
} from "../ledger/entry.ts";
import { PROSE_MEMBERS } from "../ledger/render.ts";

/** The members that an exported file shows as text. The others go into its front matter as JSON. */
export const SHOWN_MEMBERS: readonly string[] = ["status", "created_at", ...PROSE_MEMBERS];

const OUTCOME_LABEL = "\n- Outcome: ";
const CHOSEN_OPTION = /^Chosen option: "(.*)"$/s;

const escapeLines = (text: string): string => text.trim().split(/\r\n?|\n/).map(markdownText).join("\n");
const unescapeMarkdown = (text: string): string => text.replace(/\\([!-/:-@[-`{-~])|(@)&#8203;/g, "$1$2");

/** JSON is valid YAML, once the characters that YAML forbids or reads as line endings are escaped. */
function toYaml(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function frontMatter(decision: LedgerEntry): string {
  const status = statusOf(decision);
  const successors = referencedIds(decision.superseded_by).join(", ");
  const fields = {
    status: status === "superseded" && successors ? `superseded by ${successors}` : status,
    date: decision.created_at,
    "decision-makers": decision.deciders ?? decision.answered_by,
    idd: Object.fromEntries(Object.entries(decision).filter(([member]) => !SHOWN_MEMBERS.includes(member))),
  };
  const lines = Object.entries(fields).filter(([, value]) => value).map(([key, value]) =>
    `${key}: ${toYaml(value)}`
  );
  return ["---", ...lines, "---"].join("\n");
}

function bulletList(items: readonly string[], isMarkdown: boolean): string {
  // An imported section that had paragraphs instead of a list is stored as one item, and is written back as
  // it was.
  if (isMarkdown && items.length === 1 && items[0]!.includes("\n\n")) return items[0]!;
  return items.map((item) => `* ${item.replace(/\n(?=.)/g, "\n  ")}`).join("\n");
}

/** Returns the text of the entry's file, without the checksum. Sections that would be empty are left out. */
export function madrText(entry: LedgerEntry): string {
  const isMarkdown = entry.markup === "markdown";
  const prose = (text: unknown) => isMarkdown ? asText(text) : escapeLines(asText(text));
  const options = asList(entry.options).map(normalizeOption);
  const optionItems = options.map(({ option, outcome }) =>
    prose(option) + (outcome && OUTCOME_LABEL + prose(outcome))
  );
  const decided = asText(entry.decision) || asText(entry.summary) || titleOf(entry);
  const isOneOfTheOptions = !isMarkdown && options.some(({ option }) => option === decided);
  const textByHeading = {
    "## Context and Problem Statement": prose(entry.context),
    "## Considered Options": bulletList(optionItems, isMarkdown),
    "## Decision Outcome": isOneOfTheOptions ? `Chosen option: "${prose(decided)}"` : prose(decided),
    "### In the Person's Words": prose(entry.user_words),
    "### Rationale": prose(entry.rationale),
    "### Consequences": bulletList(asList(entry.consequences).map(prose), isMarkdown),
  };

  const blocks = [frontMatter(entry), `# ${prose(titleOf(entry))}`];
  for (const [heading, text] of Object.entries(textByHeading)) {
    if (text !== "") blocks.push(heading, text);
  }
  // In an imported ADR, `more` holds whole sections with their own headings.
  const more = prose(entry.more);
  if (more !== "") blocks.push(isMarkdown ? more : `## More Information\n\n${more}`);
  return `${blocks.join("\n\n")}\n`;
}

type ShownText = string | string[] | undefined;

function unescapeShown(text: ShownText): ShownText {
  if (Array.isArray(text)) return text.map(unescapeMarkdown);
  return text && unescapeMarkdown(text);
}

/**
 * Undoes what `madrText` did to an entry whose text is plain, given the text of each member as
 * the file shows it.
 */
export function asPlainText(shown: Record<string, ShownText>): Partial<LedgerEntry> {
  const members = Object.entries(shown).map(([member, text]) => [member, unescapeShown(text)]);
  const plain = Object.fromEntries(members) as Partial<LedgerEntry>;
  const options = (shown.options as string[] | undefined)?.map((item) => {
    const [option, outcome] = item.split(OUTCOME_LABEL).map(unescapeMarkdown);
    return outcome === undefined ? option! : { option, outcome };
  });
  const chosen = CHOSEN_OPTION.exec(asText(plain.decision))?.[1];
  const isOneOfTheOptions = options?.some((option) => normalizeOption(option).option === chosen);
  return { ...plain, options, decision: isOneOfTheOptions ? chosen : plain.decision };
}
