import { type CheckoutWrites, Refusal, v } from "../../../lib/api.ts";
import { appended, inline, lineEndOf, type MarkdownFiles } from "./text.ts";
import { generationOf, numbered, type Phase, readRoadmap, ROADMAP, ROADMAP_FOLDER } from "./roadmap.ts";

const RESERVED = "current all none archive removed history latest pending ready done blocked partial".split(
  " ",
);

export const NewSlug = v.pipe(
  v.string(),
  v.regex(
    /^(?=.{3,40}$)[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/,
    "must be 3 to 40 lowercase letters, digits and single hyphens, starting with a letter",
  ),
  v.check((slug) => !RESERVED.includes(slug), "is a reserved word"),
);

export interface AddedPhase extends Phase {
  path: string;
  /** False when the same phase was there already. */
  created: boolean;
}

/** Puts a phase last in the roadmap, in the project's own layout. */
export function planPhase(
  files: MarkdownFiles,
  given: Omit<Phase, "position">,
): { added: AddedPhase; writes: CheckoutWrites } {
  const { slug } = given;
  const name = inline(given.name);
  const goal = inline(given.goal);
  const generation = generationOf(files);
  const roadmap = readRoadmap(files);
  const last = roadmap.at(-1);
  const path = generation === 3 ? `${ROADMAP_FOLDER}/${slug}.md` : ROADMAP;
  const same = roadmap.find((phase) => phase.slug.toLowerCase() === slug);
  if (same !== undefined) {
    if (same.goal !== goal) {
      throw new Refusal(`phase ${slug} exists, with another goal`, {
        hint: `Edit ${path}, or choose another slug.`,
      });
    }
    return {
      added: { position: same.position, slug, name: same.name, goal, path, created: false },
      writes: {},
    };
  }
  const position = Math.floor(roadmap.reduce((most, phase) => Math.max(most, phase.position), 0)) + 1;
  const added = { position, slug, name, goal, path, created: true };
  const fields = [`- **Slug:** ${generation === 1 ? numbered(added) : slug}`, `- **Goal:** ${goal}`];
  if (generation === 3) {
    const title = /^\p{L}[\p{L}\p{N} ,./()-]*$/u.test(name) ? name : JSON.stringify(name);
    const head = ["---", `order: ${Math.floor(last?.order ?? 0) + 1}`, `name: ${title}`, "---"];
    return { added, writes: { [path]: [...head, ...fields, ""].join("\n") } };
  }
  const entry = [
    `### Phase ${position}: ${name}`,
    ...fields,
    ...generation === 1 ? ["- **Status:** pending"] : [],
  ];
  const source = files.readText(path) ?? "";
  const lines = source.split(/(?<=\n)/);
  const rest = lines.slice(last?.lastLine ?? lines.length).join("");
  if (rest.trim() === "") {
    const headings = [
      ...source === "" ? ["# Roadmap", ""] : [],
      ...last || /^## Phases/im.test(source) ? [] : ["## Phases", ""],
    ];
    return { added, writes: { [path]: appended(source, [...headings, ...entry], true) } };
  }
  const before = lines.slice(0, last!.lastLine).join("");
  return { added, writes: { [path]: before + ["", ...entry, ""].join(lineEndOf(source)) + rest } };
}
