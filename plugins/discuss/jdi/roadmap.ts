// The phases of a project, in each of the three generations of the .jdi layout.
import { Failure, type Files, type MarkdownLine, oneLine, Refusal } from "../../../lib/api.ts";
import { type MarkdownFiles, wordsOf } from "./text.ts";

export const ROADMAP = ".jdi/ROADMAP.md";
export const ROADMAP_FOLDER = ".jdi/roadmap";

/** 1 numbers its folders and decisions; 2 names them; 3 keeps a file for each entry and generates the lists. */
export type Generation = 1 | 2 | 3;

export interface Phase {
  position: number;
  /** Without a number in front. */
  slug: string;
  name: string;
  goal: string;
}

export interface RoadmapEntry extends Phase {
  /** The slug as the roadmap has it. */
  spelling: string;
  /** Generation 3: the rank that the entry asks for. */
  order?: number;
  /** Generations 1 and 2: the entry's last line in the roadmap. */
  lastLine?: number;
}

const PHASE_HEADING = /^(?:phase|fase) (\d{1,6}(?:\.\d{1,3})?) ?(?:[:.—–-] ?|$)(.*)$/is;
const FIELD = /^\s*(?:[-*+]\s+)?\*{0,2}(slug|goal)\*{0,2} ?:(?:\*\*)?(.*)$/is;

export const isFolder = (files: Files, path: string): boolean =>
  files.kind(path, { followLinks: true }) === "folder";

export function generationOf(files: Files): Generation {
  if (isFolder(files, ROADMAP_FOLDER)) return 3;
  const state = files.readText(".jdi/STATE.md");
  if (state === undefined) return 2;
  return Number(/schema_version\W{1,8}(\d+)/i.exec(state)?.[1] ?? 1) < 2 ? 1 : 2;
}

function fieldsIn(lines: Iterable<MarkdownLine>): { slug?: string; goal?: string } {
  const fields: Record<string, string> = {};
  let open: string | undefined;
  for (const { text, quoted } of lines) {
    const [, label, value] = quoted ? [] : FIELD.exec(text) ?? [];
    if (label !== undefined) fields[open = label.toLowerCase()] = value!;
    else if (open === "goal" && !quoted && /^\s*[^\s*+#-]/.test(text)) fields.goal += ` ${text}`;
    else open = undefined;
  }
  return fields;
}

function entryOf(
  position: number,
  name: string,
  lines: Iterable<MarkdownLine>,
  fileName?: string,
): RoadmapEntry {
  const { slug, goal = "" } = fieldsIn(lines);
  const spelling = fileName ??
    (slug?.replaceAll("`", "").trim().split(/\s/)[0] || wordsOf(name).replaceAll(" ", "-"));
  const bare = fileName ?? spelling.replace(/^\d+-(?=.)/, "");
  return { position, slug: bare, name: name || bare, goal: oneLine(goal), spelling };
}

function parseRoadmap(source: Iterable<MarkdownLine>): RoadmapEntry[] {
  const blocks: { position: number; name: string; lines: MarkdownLine[] }[] = [];
  let lines: MarkdownLine[] | undefined;
  for (const line of source) {
    const [, position, name] = PHASE_HEADING.exec(line.heading?.title ?? "") ?? [];
    if (position !== undefined) {
      blocks.push({ position: Number(position), name: name!, lines: lines = [line] });
    } else if (line.heading && line.heading.level <= (lines?.[0]?.heading?.level ?? 0)) lines = undefined;
    else lines?.push(line);
  }
  return blocks.map(({ position, name, lines }) => ({
    ...entryOf(position, name, lines),
    lastLine: lines.findLast(({ text }) => text.trim() !== "")!.number,
  }));
}

function frontMatter(source: string, key: string): string {
  const value = new RegExp(`^${key}:(.*)$`, "im").exec(source)?.[1]?.trim() ?? "";
  if (/^'.*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  return /^".*"$/.test(value) ? value.slice(1, -1).replace(/\\(["\\])/g, "$1") : value;
}

function readEntryFiles(files: MarkdownFiles): RoadmapEntry[] {
  return files.list(ROADMAP_FOLDER).filter((name) => /^(?![_.]|LEGACY).*\.md$/.test(name)).map((name) => {
    const path = `${ROADMAP_FOLDER}/${name}`;
    const source = files.readText(path) ?? "";
    const order = Number(frontMatter(source, "order") || NaN);
    if (!Number.isFinite(order)) {
      throw new Failure(`${path} needs a number after "order:" in its front matter`);
    }
    return {
      ...entryOf(0, frontMatter(source, "name"), files.markdown.linesOf(source), name.slice(0, -3)),
      order,
    };
  }).sort((a, b) => a.order - b.order || (a.slug < b.slug ? -1 : 1))
    .map((entry, index) => ({ ...entry, position: index + 1 }));
}

export function readRoadmap(files: MarkdownFiles): RoadmapEntry[] {
  return isFolder(files, ROADMAP_FOLDER)
    ? readEntryFiles(files)
    : parseRoadmap(files.markdown.linesOf(files.readText(ROADMAP) ?? ""));
}

/** By slug, or by position. */
export function findPhase(roadmap: readonly RoadmapEntry[], wanted: string): RoadmapEntry {
  const name = wanted.toLowerCase();
  const number = /^\d+(\.\d+)?$/.test(wanted) ? Number(wanted) : undefined;
  const found = roadmap.filter(({ slug, spelling, position }) =>
    position === number || slug.toLowerCase() === name || spelling.toLowerCase() === name
  );
  if (found.length > 1) {
    const entries = found.map(({ position, spelling }) => `${position} (${spelling})`).join(", ");
    throw new Failure(`the roadmap has more than one phase ${wanted}: ${entries}`);
  }
  if (found.length === 0) {
    const add = "Add it with `idd phase add <slug> --goal <text>`.";
    const known = roadmap.slice(-20).map(({ slug }) => slug).join(", ");
    throw new Refusal(
      `phase ${wanted} not found${known ? "" : ": there is no roadmap with phases under .jdi"}`,
      {
        code: "no-phase",
        hint: known ? `The roadmap has ${roadmap.length > 20 ? "…, " : ""}${known}. ${add}` : add,
      },
    );
  }
  // The slug becomes part of paths, ids and suggested command lines.
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u.test(found[0]!.spelling)) {
    throw new Failure(`the slug of phase ${found[0]!.position} must be letters, digits and hyphens`);
  }
  return found[0]!;
}

export const numbered = ({ position, slug }: Phase): string => `${String(position).padStart(2, "0")}-${slug}`;

/** Where the phase's CONTEXT.md is, or is to be. */
export function contextPathOf(files: Files, phase: RoadmapEntry): string {
  for (const parent of [".jdi/phases", ".jdi/archive"]) {
    const names = files.list(parent);
    const exact = [phase.slug, phase.spelling, numbered(phase)].find((name) => names.includes(name));
    // Only a number may come first: `user-auth` is another phase than `auth`.
    const found = exact ? [exact] : names.filter((name) => name.replace(/^[\d.]+-/, "") === phase.slug);
    if (found.length > 1) {
      throw new Failure(`${parent} has several folders for ${phase.slug}: ${found.join(", ")}`);
    }
    if (found.length === 1) return `${parent}/${found[0]}/CONTEXT.md`;
  }
  const isBare = phase.spelling === phase.slug;
  return `.jdi/phases/${
    generationOf(files) !== 1 ? phase.slug : isBare ? numbered(phase) : phase.spelling
  }/CONTEXT.md`;
}
