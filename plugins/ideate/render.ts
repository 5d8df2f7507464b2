// Renders a verdict on an idea as Markdown. The record is the verdict's own file, with a section for each
// stage ("leg") of the idea's test. The pointer is the line in the decision log that names that file. Other
// tools read both, so their wording is fixed.
import { inlineMarkdown, oneLine } from "../../lib/api.ts";
import type { IdeaVerdict } from "./verdict_document.ts";
import type { VerdictFile } from "./verdict_files.ts";

const WHAT_FOLLOWS: Record<IdeaVerdict["verdict"], string> = {
  survives: "The idea may now be drafted as planned work. Recording this verdict did not start that.",
  killed: "The idea is dropped. Propose it again only if one of the findings above no longer holds.",
  reframed: "The idea as worded is dropped. The reframing in leg 3 may go on, as an idea of its own.",
};

// deno-lint-ignore no-control-regex
const CONTROL_CHARACTERS = /[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/**
 * Makes a text one line, and replaces the characters that would control a terminal or the writing direction.
 */
export function plainLine(text: string): string {
  return oneLine(text).replace(CONTROL_CHARACTERS, "?");
}

/** Escapes HTML, links and images. Emphasis and code spans stay as their author wrote them. */
const escapeText = (text: string): string => inlineMarkdown(text, { links: false });
const escapeCell = (text: string): string => inlineMarkdown(text, { links: false, cell: true });
const bold = (text: string): string => `**${escapeText(text.replace(/[\\*]/g, "\\$&"))}**`;

function threeColumnTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const row = (cells: readonly string[]) => `| ${cells.map(escapeCell).join(" | ")} |`;
  return [row(header), "|---|---|---|", ...rows.map(row)].join("\n");
}

/**
 * Returns the text of the verdict's file. Every text in `verdict` must already have been through `plainLine`.
 */
export function renderRecord({ slug, date }: VerdictFile, verdict: IdeaVerdict): string {
  const { idea, claims, hits, attempts, alternatives } = verdict;
  const claimRows = claims.map(({ claim, primary_source, status }) => [claim, primary_source, status]);
  const hitRows = hits.map(({ record, relation, note }) => [record, relation, note || "—"]);
  const attemptItems = attempts.map(({ outcome, attempt }) => `- **${outcome}** — ${escapeText(attempt)}`);
  const alternativeItems = alternatives.map(({ alternative, why_rejected }) =>
    `- ${bold(alternative)} — ${escapeText(why_rejected)}`
  );
  const blocks = [
    `# Ideate verdict — ${slug}`,
    `**Verdict: ${verdict.verdict}.** Recorded on ${date} with \`idd ideate record\`.`,
    "## The idea",
    escapeText(idea),
    "## Leg 1 — Primary-source research",
    threeColumnTable(["Claim", "Primary source", "Finding"], claimRows),
    "## Leg 2 — Record grill",
    hits.length === 0
      ? "No existing record was found to bear on the idea."
      : threeColumnTable(["Record", "Relation", "Note"], hitRows),
    "## Leg 3 — Adversarial review",
    attemptItems.join("\n"),
    "## Rejected alternatives",
    alternativeItems.join("\n") || "None: the verdict states that no alternative was turned down.",
    "## What follows",
    WHAT_FOLLOWS[verdict.verdict],
  ];
  return `${blocks.join("\n\n")}\n`;
}

/**
 * Returns the line for the decision log. It quotes none of the agent's free text, so it needs no escaping.
 */
export function renderPointer({ date, slug, path }: VerdictFile, verdict: IdeaVerdict["verdict"]): string {
  return `- ${date} — ideate: ${slug} — verdict ${verdict}. ` +
    `The idea, the three legs, and the rejected alternatives: ${path}`;
}
