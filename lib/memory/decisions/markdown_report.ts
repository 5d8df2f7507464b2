// Writes the two Markdown documents of `idd why --markdown`: the report on a branch, for its pull request, and the list
// of all decisions, for a DECISIONS.md. markdown_table.ts says how users' text stays text.
import { openMatterLines } from "../../model/amendments/amendment_text.ts";
import { markdownCode, markdownText } from "../../model/markdown/escape.ts";
import { NOTE_RULE, TOO_LONG } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { oneLine } from "../../model/text/text.ts";
import type { Decision } from "./decision.ts";
import { cellText } from "./markdown_table.ts";
import { closingLines, originLine, stateText } from "./render.ts";

/** How a decision concerns a branch, in the order of the report. */
const HEADING_BY_SECTION = {
  unsettled: "Open or unconfirmed",
  decided: "Decided on this branch",
  replaced: "Replaced by this branch",
  touched: "Earlier decisions about the changed files",
};
export type BranchSection = keyof typeof HEADING_BY_SECTION;

export interface ReportedDecision extends Decision {
  /** In the report on a branch. */
  section?: BranchSection;
  /** In the list of all decisions: the deepest folder that holds all its files. It is absent if it has none. */
  folder?: string;
  /** The changed files that it governs. */
  governs?: readonly string[];
}

/** A forge limits the size of a comment, and a reviewer reads no more than this. */
const MAX_PER_SECTION = 25;
const MAX_CHANGED_FILES = 5;

function fileList(paths: readonly string[], limit: number): string {
  const named = paths.slice(0, limit).map((path) => markdownCode(oneLine(path))).join(", ");
  return paths.length > limit ? `${named} and ${paths.length - limit} more` : named;
}

/** Returns one item of a list. `files` is a line of Markdown, or empty. */
function listItem(decision: Decision, files: string): string {
  const { id, title, answer, note, reason, tooLong } = decision;
  const state = stateText(decision);
  const details: string[] = [];
  if (answer || tooLong) details.push(`Decision: ${cellText(answer ?? TOO_LONG)}`);
  if (note) details.push(`Note: ${cellText(note)}`);
  // A rationale can give away the choice, which must not appear without its note.
  if (reason && !tooLong) details.push(`Why: ${cellText(reason)}`);
  details.push(...openMatterLines(decision).map(markdownText));
  if (files !== "") details.push(files);
  details.push(`${markdownText(originLine(decision))} ${markdownCode(oneLine(shortId(id)))}`);
  const firstLine = state === "" ? cellText(title) : `**${state}:** ${cellText(title)}`;
  return [`- ${firstLine}`, ...details].join("\n  - ");
}

function sectionBlocks(heading: string, decisions: readonly ReportedDecision[]): string[] {
  if (decisions.length === 0) return [];
  const items = decisions.slice(0, MAX_PER_SECTION).map((decision) => {
    const files = fileList(decision.governs ?? [], MAX_CHANGED_FILES);
    return listItem(decision, files && `Changed: ${files}`);
  });
  const unlisted = decisions.length - items.length;
  if (unlisted > 0) items.push(`- And ${unlisted} more, which \`--json\` lists.`);
  return [`### ${heading}`, items.join("\n")];
}

/** Returns "" if no decision concerns the branch, so that a job has nothing to post. */
export function branchMarkdown(decisions: readonly ReportedDecision[]): string {
  if (decisions.length === 0) return "";
  const blocks = Object.entries(HEADING_BY_SECTION).flatMap(([name, heading]) =>
    sectionBlocks(heading, decisions.filter(({ section }) => section === name))
  );
  return ["## Decisions", ...blocks, ...closingLines(decisions)].join("\n\n");
}

function folderHeading(folder: string | undefined): string {
  if (folder === undefined) return "No particular files";
  return folder === "" ? "Across the repository" : markdownCode(oneLine(`${folder}/`));
}

/** Takes the decisions in their final order. The text holds no date of its own, so it changes only when they do. */
export function allDecisionsMarkdown(decisions: readonly ReportedDecision[]): string {
  const itemsByHeading = new Map<string, string[]>();
  for (const decision of decisions) {
    const heading = folderHeading(decision.folder);
    const files = fileList(decision.paths ?? [], Infinity);
    if (!itemsByHeading.has(heading)) itemsByHeading.set(heading, []);
    itemsByHeading.get(heading)!.push(listItem(decision, files && `Files: ${files}`));
  }
  const introduction = decisions.length === 0
    ? "No decision is in force."
    : `These decisions are in force. ${NOTE_RULE} No person has agreed to one that is marked unconfirmed.`;
  const blocks = [...itemsByHeading].flatMap(([heading, items]) => [`## ${heading}`, items.join("\n")]);
  return ["# Decisions", introduction, ...blocks].join("\n\n");
}
