// A phase's CONTEXT.md: written in its fixed form, and read for its Definition of Done.
import { Refusal } from "../../../lib/api.ts";
import { type DodItem, parseDod } from "./dod.ts";
import { inline, type MarkdownFiles } from "./text.ts";
import { contextPathOf, findPhase, type Phase, readRoadmap } from "./roadmap.ts";
import { HUMAN_CONFIRMATION } from "./verify_line.ts";

export const PROJECT = ".jdi/PROJECT.md";
export const NO_PERSON = "no person chose this";

/** With `verify` a command checks it; otherwise a person does, by its `evidence`. */
export interface Criterion {
  text: string;
  verify?: string;
  evidence?: string;
  /** Taken with nobody asked. */
  unattended?: boolean;
}

export interface PhaseContext {
  phase: Phase;
  decisions: readonly { id: string; text: string }[];
  refs: readonly string[];
  todos: readonly string[];
  items: readonly Criterion[];
  deferred: readonly Criterion[];
  notes: readonly string[];
}

function itemLines({ text, verify, evidence, unattended }: Criterion): string[] {
  const fields = [
    `**Verify:** ${verify === undefined ? HUMAN_CONFIRMATION : `\`${verify}\``}`,
    ...verify === undefined ? [`**Evidence:** ${inline(evidence ?? "")}`] : [],
    `**Source:** CONTEXT${unattended ? ` (auto: ${NO_PERSON})` : ""}`,
  ];
  return [`- [ ] ${inline(text)}`, ...fields.map((field) => `      ${field}`)];
}

function deferredText({ text, evidence, unattended }: Criterion): string {
  return `${text} (evidence: ${evidence})${unattended ? ` (auto: ${NO_PERSON})` : ""}`;
}

export function renderContext(
  { phase, decisions, refs, todos, items, deferred, notes }: PhaseContext,
): string {
  const bullets = (texts: readonly string[]) => [...new Set(texts)].map((text) => `- ${inline(text)}`);
  const section = (
    heading: string,
    lines: string[],
  ) => ["", heading, ...lines.length ? lines : ["- _(none)_"]];
  return [
    `# Phase ${phase.position}: ${inline(phase.name)} — Context  (slug: ${phase.slug})`,
    ...section("## Goal", [inline(phase.goal || phase.name)]),
    ...section("## Locked decisions", bullets(decisions.map(({ id, text }) => `${id}: ${text}`))),
    ...section("## Canonical refs", bullets(refs)),
    ...section("## Out of scope", bullets(todos)),
    "",
    "## Definition of Done",
    ...section("### Auto-verifiable", items.filter(({ verify }) => verify !== undefined).flatMap(itemLines)),
    ...section("### Manual", items.filter(({ verify }) => verify === undefined).flatMap(itemLines)),
    ...deferred.length > 0 ? section("## Deferred to PR review", bullets(deferred.map(deferredText))) : [],
    ...notes.length > 0 ? section("## Notes", bullets(notes)) : [],
    "",
  ].join("\n");
}

/** `hint` says what to do if the file is absent. */
export function readDod(files: MarkdownFiles, path: string, hint?: string): DodItem[] {
  const source = files.readText(path);
  if (source === undefined) throw new Refusal(`${path} does not exist`, { code: "unreadable", hint });
  const items = parseDod(source, path, files.markdown);
  if (items === undefined) {
    throw new Refusal(`${path} has no "## Definition of Done" section`, { code: "no-dod" });
  }
  return items;
}

export function readPhaseDod(
  files: MarkdownFiles,
  wanted: string,
): { phase: Phase; path: string; items: DodItem[] } {
  const phase = findPhase(readRoadmap(files), wanted);
  const path = contextPathOf(files, phase);
  return { phase, path, items: readDod(files, path, `\`idd discuss ${phase.slug}\` writes it.`) };
}

/** What every phase inherits. */
export function readBaseline(files: MarkdownFiles): DodItem[] {
  return parseDod(files.readText(PROJECT) ?? "", PROJECT, files.markdown) ?? [];
}
