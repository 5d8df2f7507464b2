// Writing a decision as a MADR file. An imported ADR's text is Markdown already; any other is shown as it is.
import { markdownText } from "../../../lib/api.ts";
import { type Decision, idsIn, listOf, partsOf, statusOf, textOf, titleOf } from "../decision.ts";
import { PROSE_MEMBERS } from "../render.ts";

/** What an exported file shows. The other members go into its front matter as JSON. */
export const SHOWN_MEMBERS: readonly string[] = ["status", "created_at", ...PROSE_MEMBERS];

const OUTCOME = "\n- Outcome: ";
const CHOSEN = /^Chosen option: "(.*)"$/s;

const escapeLines = (text: string): string => text.trim().split(/\r\n?|\n/).map(markdownText).join("\n");
const unescape = (text: string): string => text.replace(/\\([!-/:-@[-`{-~])|(@)&#8203;/g, "$1$2");

/** JSON is YAML too, once the characters that YAML forbids or reads as line ends are escaped. */
function yaml(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function frontMatter(decision: Decision): string {
  const status = statusOf(decision);
  const successors = idsIn(decision.superseded_by).join(", ");
  const fields = {
    status: status === "superseded" && successors ? `superseded by ${successors}` : status,
    date: decision.created_at,
    "decision-makers": decision.deciders ?? decision.answered_by,
    idd: Object.fromEntries(Object.entries(decision).filter(([member]) => !SHOWN_MEMBERS.includes(member))),
  };
  const lines = Object.entries(fields).filter(([, value]) => value).map(([key, value]) =>
    `${key}: ${yaml(value)}`
  );
  return ["---", ...lines, "---"].join("\n");
}

export function madrText(decision: Decision): string {
  const isMarkdown = decision.markup === "markdown";
  const prose = (text: unknown) => isMarkdown ? textOf(text) : escapeLines(textOf(text));
  const list = (items: readonly string[]) =>
    // Prose that stood in the place of a list is one item, and stays prose.
    isMarkdown && items.length === 1 && items[0]!.includes("\n\n")
      ? items[0]!
      : items.map((item) => `* ${item.replace(/\n(?=.)/g, "\n  ")}`).join("\n");
  const options = listOf(decision.options).map(partsOf);
  const outcome = textOf(decision.decision) || textOf(decision.summary) || titleOf(decision);
  const wasOffered = !isMarkdown && options.some(({ option }) => option === outcome);
  const sections = Object.entries({
    "## Context and Problem Statement": prose(decision.context),
    "## Considered Options": list(
      options.map(({ option, outcome }) => prose(option) + (outcome && OUTCOME + prose(outcome))),
    ),
    "## Decision Outcome": wasOffered ? `Chosen option: "${prose(outcome)}"` : prose(outcome),
    "### In the Person's Words": prose(decision.user_words),
    "### Rationale": prose(decision.rationale),
    "### Consequences": list(listOf(decision.consequences).map(prose)),
  }).filter(([, text]) => text !== "").map(([heading, text]) => `${heading}\n\n${text}`);
  const more = prose(decision.more);
  return [
    frontMatter(decision),
    `# ${prose(titleOf(decision))}`,
    ...sections,
    ...more === "" ? [] : [isMarkdown ? more : `## More Information\n\n${more}`],
  ].join("\n\n") + "\n";
}

/** Undoes what `madrText` did to text that is not Markdown. */
export function asPlainText(shown: Record<string, string | string[] | undefined>): Partial<Decision> {
  const plain = Object.fromEntries(
    Object.entries(shown).map((
      [member, text],
    ) => [member, Array.isArray(text) ? text.map(unescape) : text && unescape(text)]),
  ) as Partial<Decision>;
  const options = (shown.options as string[] | undefined)?.map((item) => {
    const [option, outcome] = item.split(OUTCOME).map(unescape);
    return outcome === undefined ? option! : { option, outcome };
  });
  const chosen = CHOSEN.exec(textOf(plain.decision))?.[1];
  const wasOffered = options?.some((option) => partsOf(option).option === chosen);
  return { ...plain, options, decision: wasOffered ? chosen : plain.decision };
}
