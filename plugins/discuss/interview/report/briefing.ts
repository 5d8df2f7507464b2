// Builds the briefing: what the agent has to know about the project before it proposes a phase's open
// decisions, or the items of its Definition of Done.
import { clipped, type Markdown } from "../../../../lib/api.ts";
import { PROJECT_PATH, readBaseline } from "../../jdi/context_file.ts";
import { decisionsInForce, readDecisions } from "../../jdi/decision_log.ts";
import { type MarkdownFiles, withoutSections } from "../../jdi/markdown_text.ts";
import { contextPathOf, readRoadmap, type RoadmapEntry } from "../../jdi/roadmap.ts";
import { criteriaIn } from "../brief.ts";

/** The `context` member of the result of `idd discuss`. */
export interface Briefing {
  /** An excerpt of PROJECT.md. */
  project?: string;
  /** The decisions in force. */
  decisions?: { id: string; text: string }[];
  /** The two phases before this one, each with an excerpt of its CONTEXT.md if it has one. */
  previous?: { position: number; slug: string; goal: string; path?: string; context?: string }[];
  /** The items of the Definition of Done that every phase inherits. */
  baseline: { text: string; verify: string | null }[];
  /** The card or issue that was given with `--brief`, and the acceptance criteria found in it. */
  brief?: { text: string; criteria: string[] };
}

/**
 * Agents' tools cut long output, and real decision logs exceed 100 KB, so the briefing has limits of its own.
 */
const TOTAL_DECISIONS_LENGTH = 10_000;
const MIN_DECISION_LENGTH = 100;
const MAX_EXCERPT_LENGTH = 4000;

/**
 * Returns a file without its Definition of Done. A long one is cut at the end of a line, and
 * then ends in "…".
 */
function excerpt(source: string | undefined, markdown: Markdown): string | undefined {
  if (!source) return source;
  const text = withoutSections(source, /^definition of done/i, markdown).trim();
  if (text.length <= MAX_EXCERPT_LENGTH) return text;
  const cutAt = text.lastIndexOf("\n", MAX_EXCERPT_LENGTH) + 1;
  return `${text.slice(0, cutAt)}…`;
}

/**
 * The briefing for proposing items: the baseline, which must not be repeated, and what the brief asks for.
 */
export function shortBriefing(files: MarkdownFiles, brief: string | undefined): Briefing {
  return {
    baseline: readBaseline(files).map(({ text, command }) => ({ text, verify: command ?? null })),
    brief: brief === undefined ? undefined : { text: brief, criteria: criteriaIn(brief, files.markdown) },
  };
}

function describePreviousPhases(
  files: MarkdownFiles,
  previous: readonly RoadmapEntry[],
): Briefing["previous"] {
  return previous.map((entry) => {
    const { position, slug, goal } = entry;
    const path = contextPathOf(files, entry);
    const context = excerpt(files.readText(path), files.markdown);
    return context === undefined ? { position, slug, goal } : { position, slug, goal, path, context };
  });
}

/** The briefing for the start of an interview, when the agent proposes the open decisions. */
export function fullBriefing(files: MarkdownFiles, phase: RoadmapEntry, brief: string | undefined): Briefing {
  const decisions = decisionsInForce(readDecisions(files));
  const lengthOfEach = Math.max(MIN_DECISION_LENGTH, Math.floor(TOTAL_DECISIONS_LENGTH / decisions.length));
  const earlierPhases = readRoadmap(files).filter(({ position }) => position < phase.position);
  earlierPhases.sort((a, b) => a.position - b.position);
  return {
    project: excerpt(files.readText(PROJECT_PATH), files.markdown),
    decisions: decisions.map(({ id, text }) => ({ id, text: clipped(text, lengthOfEach) })),
    previous: describePreviousPhases(files, earlierPhases.slice(-2)),
    ...shortBriefing(files, brief),
  };
}
