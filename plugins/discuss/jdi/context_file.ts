// Writes a phase's CONTEXT.md, and reads its Definition of Done (DoD) back. The file holds the outcome of the
// phase's interview: its goal, its decisions, and the items that must be true when it is finished. Its layout
// comes from jdi, the planning tool that owns the .jdi folder, so the headings and labels are fixed.
import { Refusal } from "../../../lib/api.ts";
import { type DodItem, parseDod } from "./dod.ts";
import { escapeInline, type MarkdownFiles } from "./markdown_text.ts";
import { contextPathOf, findPhase, type Phase, readRoadmap } from "./roadmap.ts";
import { HUMAN_CONFIRMATION } from "./verify_line.ts";

/** The file that describes the whole project, and holds the DoD items that every phase inherits. */
export const PROJECT_PATH = ".jdi/PROJECT.md";
/**
 * Marks an unconfirmed decision or item, which was taken from the agent or a brief without asking a person.
 */
export const UNCONFIRMED_MARK = "no person chose this";

/**
 * An item to write into a DoD. If it has `verify`, that command checks it. Otherwise a
 * person checks its `evidence`.
 */
export interface Criterion {
  text: string;
  verify?: string;
  evidence?: string;
  /** Whether the item was accepted without asking a person. */
  unattended?: boolean;
}

/** Everything that goes into a CONTEXT.md. */
export interface PhaseContext {
  phase: Phase;
  decisions: readonly { id: string; text: string }[];
  refs: readonly string[];
  /** What came up in the interview but is outside this phase. */
  todos: readonly string[];
  items: readonly Criterion[];
  /** The items that are left to the review of the pull request. */
  deferred: readonly Criterion[];
  notes: readonly string[];
}

function unconfirmedSuffix({ unattended }: Criterion): string {
  return unattended ? ` (auto: ${UNCONFIRMED_MARK})` : "";
}

function itemLines(item: Criterion): string[] {
  const checkFields = item.verify === undefined
    ? [`**Verify:** ${HUMAN_CONFIRMATION}`, `**Evidence:** ${escapeInline(item.evidence ?? "")}`]
    : [`**Verify:** \`${item.verify}\``];
  const fields = [...checkFields, `**Source:** CONTEXT${unconfirmedSuffix(item)}`];
  return [`- [ ] ${escapeInline(item.text)}`, ...fields.map((field) => `      ${field}`)];
}

function deferredText(item: Criterion): string {
  return `${item.text} (evidence: ${item.evidence})${unconfirmedSuffix(item)}`;
}

/** Makes a bullet of each distinct text. */
function bullets(texts: readonly string[]): string[] {
  return [...new Set(texts)].map((text) => `- ${escapeInline(text)}`);
}

function section(heading: string, lines: string[]): string[] {
  const body = lines.length > 0 ? lines : ["- _(none)_"];
  return ["", heading, ...body];
}

/** Returns the whole text of a CONTEXT.md. */
export function renderContext(
  { phase, decisions, refs, todos, items, deferred, notes }: PhaseContext,
): string {
  const automatic = items.filter(({ verify }) => verify !== undefined);
  const manual = items.filter(({ verify }) => verify === undefined);
  const lines = [
    `# Phase ${phase.position}: ${escapeInline(phase.name)} — Context  (slug: ${phase.slug})`,
    ...section("## Goal", [escapeInline(phase.goal || phase.name)]),
    ...section("## Locked decisions", bullets(decisions.map(({ id, text }) => `${id}: ${text}`))),
    ...section("## Canonical refs", bullets(refs)),
    ...section("## Out of scope", bullets(todos)),
    "",
    "## Definition of Done",
    ...section("### Auto-verifiable", automatic.flatMap(itemLines)),
    ...section("### Manual", manual.flatMap(itemLines)),
  ];
  if (deferred.length > 0) {
    lines.push(...section("## Deferred to PR review", bullets(deferred.map(deferredText))));
  }
  if (notes.length > 0) lines.push(...section("## Notes", bullets(notes)));
  return `${lines.join("\n")}\n`;
}

/**
 * Reads the DoD of the file at `path`, and throws if there is none. `hint` says what to do if
 * the file is missing.
 */
export function readDod(files: MarkdownFiles, path: string, hint?: string): DodItem[] {
  const source = files.readText(path);
  if (source === undefined) throw new Refusal(`${path} does not exist`, { code: "unreadable", hint });
  const items = parseDod(source, path, files.markdown);
  if (items === undefined) {
    throw new Refusal(`${path} has no "## Definition of Done" section`, { code: "no-dod" });
  }
  return items;
}

/** Finds a phase in the roadmap, and reads the DoD of its CONTEXT.md. */
export function readPhaseDod(
  files: MarkdownFiles,
  slugOrPosition: string,
): { phase: Phase; path: string; items: DodItem[] } {
  const phase = findPhase(readRoadmap(files), slugOrPosition);
  const path = contextPathOf(files, phase);
  return { phase, path, items: readDod(files, path, `\`idd discuss ${phase.slug}\` writes it.`) };
}

/** Reads the baseline: the DoD items of the whole project, which every phase inherits. */
export function readBaseline(files: MarkdownFiles): DodItem[] {
  return parseDod(files.readText(PROJECT_PATH) ?? "", PROJECT_PATH, files.markdown) ?? [];
}
