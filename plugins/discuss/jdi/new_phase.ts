// Adds a phase to the end of the roadmap under .jdi, in the generation of the layout that the project uses.
// The first two generations list all phases in ROADMAP.md, and the third has a file for each phase.
import { type CheckoutWrites, Refusal, v } from "../../../lib/api.ts";
import { appendLines, escapeInline, lineEndingOf, type MarkdownFiles } from "./markdown_text.ts";
import {
  type Generation,
  generationOf,
  numberedSlug,
  type Phase,
  readRoadmap,
  ROADMAP_FILE,
  ROADMAP_FOLDER,
  type RoadmapEntry,
} from "./roadmap.ts";

const RESERVED_SLUGS = "current all none archive removed history latest pending ready done blocked partial"
  .split(
    " ",
  );

/**
 * Validates the slug of a new phase. The slug is the phase's short name, used in paths and on command lines.
 */
export const NewSlug = v.pipe(
  v.string(),
  v.regex(
    /^(?=.{3,40}$)[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/,
    "must be 3 to 40 lowercase letters, digits and single hyphens, starting with a letter",
  ),
  v.check((slug) => !RESERVED_SLUGS.includes(slug), "is a reserved word"),
);

/** The result of `idd phase add`. `path` is the file that holds the phase's entry. */
export interface AddedPhase extends Phase {
  path: string;
  /** False when the same phase was there already. */
  created: boolean;
}

function fieldLines(phase: Phase, generation: Generation): string[] {
  const slug = generation === 1 ? numberedSlug(phase) : phase.slug;
  const lines = [`- **Slug:** ${slug}`, `- **Goal:** ${phase.goal}`];
  if (generation === 1) lines.push("- **Status:** pending");
  return lines;
}

/** Returns the text of a phase's own file, for the third generation. */
function entryFileText(phase: Phase, lastPhase: RoadmapEntry | undefined): string {
  const order = Math.floor(lastPhase?.order ?? 0) + 1;
  const isPlainYaml = /^\p{L}[\p{L}\p{N} ,./()-]*$/u.test(phase.name);
  const name = isPlainYaml ? phase.name : JSON.stringify(phase.name);
  return ["---", `order: ${order}`, `name: ${name}`, "---", ...fieldLines(phase, 3), ""].join("\n");
}

/**
 * Returns the write that puts an entry into ROADMAP.md after its last phase, and before
 * anything that follows that.
 */
function insertEntry(
  source: string,
  entry: string[],
  lastPhase: RoadmapEntry | undefined,
): CheckoutWrites[string] {
  const lines = source.split(/(?<=\n)/);
  const insertAt = lastPhase?.lastLine ?? lines.length;
  const textAfter = lines.slice(insertAt).join("");
  if (textAfter.trim() !== "") {
    const textBefore = lines.slice(0, insertAt).join("");
    return textBefore + ["", ...entry, ""].join(lineEndingOf(source)) + textAfter;
  }
  const headings: string[] = [];
  if (source === "") headings.push("# Roadmap", "");
  if (lastPhase === undefined && !/^## Phases/im.test(source)) headings.push("## Phases", "");
  return appendLines(source, [...headings, ...entry], { afterBlankLine: true });
}

/** Returns the writes that add the phase. There are none if the roadmap already has it with the same goal. */
export function planNewPhase(
  files: MarkdownFiles,
  given: Omit<Phase, "position">,
): { added: AddedPhase; writes: CheckoutWrites } {
  const { slug } = given;
  const name = escapeInline(given.name);
  const goal = escapeInline(given.goal);
  const generation = generationOf(files);
  const roadmap = readRoadmap(files);
  const path = generation === 3 ? `${ROADMAP_FOLDER}/${slug}.md` : ROADMAP_FILE;

  const existing = roadmap.find((phase) => phase.slug.toLowerCase() === slug);
  if (existing !== undefined) {
    if (existing.goal !== goal) {
      throw new Refusal(`phase ${slug} exists, with another goal`, {
        hint: `Edit ${path}, or choose another slug.`,
      });
    }
    const added = { position: existing.position, slug, name: existing.name, goal, path, created: false };
    return { added, writes: {} };
  }

  // A phase that was inserted between two others has a position such as 2.1.
  const highestPosition = roadmap.reduce((highest, phase) => Math.max(highest, phase.position), 0);
  const position = Math.floor(highestPosition) + 1;
  const added = { position, slug, name, goal, path, created: true };
  const lastPhase = roadmap.at(-1);
  if (generation === 3) return { added, writes: { [path]: entryFileText(added, lastPhase) } };
  const entry = [`### Phase ${position}: ${name}`, ...fieldLines(added, generation)];
  return { added, writes: { [path]: insertEntry(files.readText(path) ?? "", entry, lastPhase) } };
}
