// What the agent must know before it proposes anything.
import { clipped, type Markdown } from "../../../lib/api.ts";
import { PROJECT, readBaseline } from "../jdi/context_file.ts";
import { readDecisions, standingOf } from "../jdi/decision_log.ts";
import { type MarkdownFiles, withoutSections } from "../jdi/text.ts";
import { contextPathOf, readRoadmap, type RoadmapEntry } from "../jdi/roadmap.ts";
import { criteriaIn } from "./brief.ts";

export interface Briefing {
  project?: string;
  decisions?: { id: string; text: string }[];
  previous?: { position: number; slug: string; goal: string; path?: string; context?: string }[];
  baseline: { text: string; verify: string | null }[];
  brief?: { text: string; criteria: string[] };
}

// An agent's tools cut long output, and real logs pass 100 KB. What is shortened ends in "…".
const DECISIONS_LENGTH = 10_000;
const LEAST_DECISION_LENGTH = 100;
const FILE_LENGTH = 4000;

function excerpt(source: string | undefined, markdown: Markdown): string | undefined {
  const text = source && withoutSections(source, /^definition of done/i, markdown).trim();
  return text && text.length > FILE_LENGTH
    ? `${text.slice(0, text.lastIndexOf("\n", FILE_LENGTH) + 1)}…`
    : text;
}

/** For the candidates: what not to propose, and what the brief asks for. */
export function shortBriefing(files: MarkdownFiles, brief: string | undefined): Briefing {
  return {
    baseline: readBaseline(files).map(({ text, command }) => ({ text, verify: command ?? null })),
    brief: brief === undefined ? undefined : { text: brief, criteria: criteriaIn(brief, files.markdown) },
  };
}

export function fullBriefing(files: MarkdownFiles, phase: RoadmapEntry, brief: string | undefined): Briefing {
  const decisions = standingOf(readDecisions(files));
  const length = Math.max(LEAST_DECISION_LENGTH, Math.floor(DECISIONS_LENGTH / decisions.length));
  const before = readRoadmap(files).filter(({ position }) => position < phase.position);
  return {
    project: excerpt(files.readText(PROJECT), files.markdown),
    decisions: decisions.map(({ id, text }) => ({ id, text: clipped(text, length) })),
    previous: before.sort((a, b) => a.position - b.position).slice(-2).map((earlier) => {
      const { position, slug, goal } = earlier;
      const path = contextPathOf(files, earlier);
      const context = excerpt(files.readText(path), files.markdown);
      return { position, slug, goal, ...context !== undefined && { path, context } };
    }),
    ...shortBriefing(files, brief),
  };
}
