// Reads the roadmap: the project's phases, each a unit of planned work with a goal. The files are in the .jdi
// folder, whose layout comes from the planning tool jdi and has changed twice. idd reads all three
// generations of it.
import { Failure, type Files, type MarkdownLine, oneLine, Refusal } from "../../../lib/api.ts";
import { type MarkdownFiles, normalizeWords } from "./markdown_text.ts";

/** The list of phases in the first two generations. */
export const ROADMAP_FILE = ".jdi/ROADMAP.md";
/** The folder with a file for each phase, in the third generation. */
export const ROADMAP_FOLDER = ".jdi/roadmap";
/** The folders that hold a subfolder for each phase: first the current phases, then the archived ones. */
export const PHASE_FOLDERS = [".jdi/phases", ".jdi/archive"];

/**
 * The version of the layout. The first numbers its folders and decisions, the second names them by slug, and
 * the third also keeps each entry in a file of its own.
 */
export type Generation = 1 | 2 | 3;

/** A phase of the roadmap. */
export interface Phase {
  position: number;
  /** The phase's short name, without any number in front. */
  slug: string;
  name: string;
  goal: string;
}

/** A phase, with the details of how the roadmap stores it. */
export interface RoadmapEntry extends Phase {
  /** The slug as the roadmap writes it, which may start with a number. */
  writtenSlug: string;
  /** In the third generation, the number by which the entries are sorted. */
  order?: number;
  /** In the first two generations, the number of the entry's last line in ROADMAP.md. */
  lastLine?: number;
}

const PHASE_HEADING = /^(?:phase|fase) (\d{1,6}(?:\.\d{1,3})?) ?(?:[:.—–-] ?|$)(.*)$/is;
const SLUG_OR_GOAL_FIELD = /^\s*(?:[-*+]\s+)?\*{0,2}(slug|goal)\*{0,2} ?:(?:\*\*)?(.*)$/is;

function hasRoadmapFolder(files: Files): boolean {
  return files.kind(ROADMAP_FOLDER, { followLinks: true }) === "folder";
}

/** Works out which generation the project uses. A new project gets the second. */
export function generationOf(files: Files): Generation {
  if (hasRoadmapFolder(files)) return 3;
  const state = files.readText(".jdi/STATE.md");
  if (state === undefined) return 2;
  const schemaVersion = Number(/schema_version\W{1,8}(\d+)/i.exec(state)?.[1] ?? 1);
  return schemaVersion < 2 ? 1 : 2;
}

/** Reads an entry's Slug and Goal lines. The goal may wrap onto further lines. */
function parseFields(lines: Iterable<MarkdownLine>): { slug?: string; goal?: string } {
  const fields: Record<string, string> = {};
  let currentLabel: string | undefined;
  for (const { text, quoted } of lines) {
    const match = quoted ? null : SLUG_OR_GOAL_FIELD.exec(text);
    const isPlainText = !quoted && /^\s*[^\s*+#-]/.test(text);
    if (match) {
      currentLabel = match[1]!.toLowerCase();
      fields[currentLabel] = match[2]!;
    } else if (currentLabel === "goal" && isPlainText) {
      fields.goal += ` ${text}`;
    } else {
      currentLabel = undefined;
    }
  }
  return fields;
}

/**
 * A phase's heading in ROADMAP.md, with the lines from that heading to the next of the same
 * or a higher level.
 */
interface PhaseSection {
  position: number;
  name: string;
  level: number;
  lines: MarkdownLine[];
}

function entryOfSection({ position, name, lines }: PhaseSection): RoadmapEntry {
  const fields = parseFields(lines);
  const slugField = fields.slug?.replaceAll("`", "").trim().split(/\s/)[0];
  const writtenSlug = slugField || normalizeWords(name).replaceAll(" ", "-");
  const slug = writtenSlug.replace(/^\d+-(?=.)/, "");
  const lastLine = lines.findLast(({ text }) => text.trim() !== "")!.number;
  return { position, slug, name: name || slug, goal: oneLine(fields.goal ?? ""), writtenSlug, lastLine };
}

function parseRoadmapFile(lines: Iterable<MarkdownLine>): RoadmapEntry[] {
  const sections: PhaseSection[] = [];
  let current: PhaseSection | undefined;
  for (const line of lines) {
    const { heading } = line;
    const match = heading && PHASE_HEADING.exec(heading.title);
    if (match) {
      current = { position: Number(match[1]), name: match[2]!, level: heading.level, lines: [line] };
      sections.push(current);
    } else if (heading && current && heading.level <= current.level) {
      current = undefined;
    } else {
      current?.lines.push(line);
    }
  }
  return sections.map(entryOfSection);
}

/** Returns the value of a key in a file's YAML front matter, without its quotes, or "" if there is none. */
function frontMatterValue(source: string, key: string): string {
  const value = new RegExp(`^${key}:(.*)$`, "im").exec(source)?.[1]?.trim() ?? "";
  if (/^'.*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  return /^".*"$/.test(value) ? value.slice(1, -1).replace(/\\(["\\])/g, "$1") : value;
}

/** Reads one phase's file. Its position is known only after all entries have been sorted. */
function readEntryFile(
  files: MarkdownFiles,
  fileName: string,
): Omit<RoadmapEntry, "position"> & { order: number } {
  const path = `${ROADMAP_FOLDER}/${fileName}`;
  const source = files.readText(path) ?? "";
  const order = Number(frontMatterValue(source, "order") || NaN);
  if (!Number.isFinite(order)) throw new Failure(`${path} needs a number after "order:" in its front matter`);
  const slug = fileName.slice(0, -".md".length);
  const name = frontMatterValue(source, "name") || slug;
  const { goal = "" } = parseFields(files.markdown.linesOf(source));
  return { slug, name, goal: oneLine(goal), writtenSlug: slug, order };
}

function readRoadmapFolder(files: MarkdownFiles): RoadmapEntry[] {
  const fileNames = files.list(ROADMAP_FOLDER).filter((name) => /^(?![_.]|LEGACY).*\.md$/.test(name));
  const entries = fileNames.map((name) => readEntryFile(files, name));
  entries.sort((a, b) => a.order - b.order || (a.slug < b.slug ? -1 : 1));
  return entries.map((entry, index) => ({ position: index + 1, ...entry }));
}

/** Returns the project's phases, or none if it has no roadmap. */
export function readRoadmap(files: MarkdownFiles): RoadmapEntry[] {
  if (hasRoadmapFolder(files)) return readRoadmapFolder(files);
  return parseRoadmapFile(files.markdown.linesOf(files.readText(ROADMAP_FILE) ?? ""));
}

const MAX_SLUGS_IN_HINT = 20;

function phaseNotFound(roadmap: readonly RoadmapEntry[], slugOrPosition: string): Refusal {
  const howToAdd = "Add it with `idd phase add <slug> --goal <text>`.";
  const slugs = roadmap.slice(-MAX_SLUGS_IN_HINT).map(({ slug }) => slug).join(", ");
  if (slugs === "") {
    return new Refusal(`phase ${slugOrPosition} not found: there is no roadmap with phases under .jdi`, {
      code: "no-phase",
      hint: howToAdd,
    });
  }
  const ellipsis = roadmap.length > MAX_SLUGS_IN_HINT ? "…, " : "";
  return new Refusal(`phase ${slugOrPosition} not found`, {
    code: "no-phase",
    hint: `The roadmap has ${ellipsis}${slugs}. ${howToAdd}`,
  });
}

/** Finds a phase by its slug, in any letter case, or by its position. Throws unless exactly one matches. */
export function findPhase(roadmap: readonly RoadmapEntry[], slugOrPosition: string): RoadmapEntry {
  const wantedSlug = slugOrPosition.toLowerCase();
  const wantedPosition = /^\d+(\.\d+)?$/.test(slugOrPosition) ? Number(slugOrPosition) : undefined;
  const matches = roadmap.filter(({ slug, writtenSlug, position }) =>
    position === wantedPosition || slug.toLowerCase() === wantedSlug ||
    writtenSlug.toLowerCase() === wantedSlug
  );
  if (matches.length > 1) {
    const entries = matches.map(({ position, writtenSlug }) => `${position} (${writtenSlug})`).join(", ");
    throw new Failure(`the roadmap has more than one phase ${slugOrPosition}: ${entries}`);
  }
  const [phase] = matches;
  if (phase === undefined) throw phaseNotFound(roadmap, slugOrPosition);
  // The slug becomes part of paths, ids and suggested command lines, so it must be safe in all of them.
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u.test(phase.writtenSlug)) {
    throw new Failure(`the slug of phase ${phase.position} must be letters, digits and hyphens`);
  }
  return phase;
}

/** Returns the slug as the first generation writes it, such as 03-saved-carts. */
export const numberedSlug = ({ position, slug }: Phase): string =>
  `${String(position).padStart(2, "0")}-${slug}`;

function findPhaseFolder(files: Files, parent: string, phase: RoadmapEntry): string | undefined {
  const names = files.list(parent);
  const exact = [phase.slug, phase.writtenSlug, numberedSlug(phase)].find((name) => names.includes(name));
  if (exact) return exact;
  // Only a number may come before the slug, because `user-auth` is a different phase from `auth`.
  const matches = names.filter((name) => name.replace(/^[\d.]+-/, "") === phase.slug);
  if (matches.length > 1) {
    throw new Failure(`${parent} has several folders for ${phase.slug}: ${matches.join(", ")}`);
  }
  return matches[0];
}

function newFolderName(files: Files, phase: RoadmapEntry): string {
  if (generationOf(files) !== 1) return phase.slug;
  const isNumbered = phase.writtenSlug !== phase.slug;
  return isNumbered ? phase.writtenSlug : numberedSlug(phase);
}

/**
 * Returns the path of the phase's CONTEXT.md, which holds the outcome of its interview and may not exist yet.
 */
export function contextPathOf(files: Files, phase: RoadmapEntry): string {
  for (const parent of PHASE_FOLDERS) {
    const folder = findPhaseFolder(files, parent, phase);
    if (folder !== undefined) return `${parent}/${folder}/CONTEXT.md`;
  }
  return `.jdi/phases/${newFolderName(files, phase)}/CONTEXT.md`;
}
