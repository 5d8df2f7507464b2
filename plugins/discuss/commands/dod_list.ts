// `idd dod list`: prints a Definition of Done (DoD), the list of items that must be true when a phase is
// finished. A command checks an "auto" item, a person confirms a "manual" one, and a "deferred" one is left
// to the review of the pull request.
import { about, type Context, defineCommand, Text, v } from "../../../lib/api.ts";
import { readDod, readPhaseDod } from "../jdi/context_file.ts";
import type { DodItem, ItemKind } from "../jdi/dod.ts";
import { withMarkdown } from "../jdi/markdown_text.ts";

interface ListedItem {
  text: string;
  verify: string | null;
  evidence?: string;
}

interface ListedDod {
  auto: ListedItem[];
  manual: ListedItem[];
  deferred?: ListedItem[];
}

/** Reads the items of a phase, or of a Markdown file if `phaseOrPath` looks like a path. */
async function readItems(phaseOrPath: string, context: Context): Promise<DodItem[]> {
  const kind = context.files.kind(phaseOrPath, { followLinks: true });
  // A script or a source folder may have the same name as a phase, so existing is not enough to
  // make it a path.
  const isPath = /[\\/]|\.(?:md|markdown)$/i.test(phaseOrPath) ||
    (kind === "file" && phaseOrPath.includes("."));
  if (!isPath) return readPhaseDod(await withMarkdown(await context.checkout()), phaseOrPath).items;
  const path = kind === "folder" ? `${phaseOrPath}/CONTEXT.md` : phaseOrPath;
  return readDod(await withMarkdown(context.files), path);
}

function itemsOfKind(items: readonly DodItem[], kind: ItemKind): ListedItem[] {
  return items.filter((item) => item.kind === kind).map(({ text, command, evidence }) => ({
    text,
    verify: command ?? null,
    evidence: kind === "manual" ? evidence : undefined,
  }));
}

function renderDod({ auto, manual, deferred }: ListedDod): string {
  const lines = [`Auto-verifiable: ${auto.length}`];
  for (const { text, verify } of auto) {
    lines.push(`- ${text}`, verify === null ? "  (no command)" : `  $ ${verify}`);
  }
  lines.push(`Manual: ${manual.length}`);
  for (const { text, evidence } of manual) {
    lines.push(`- ${text}`);
    if (evidence) lines.push(`  Evidence: ${evidence}`);
  }
  if (deferred) {
    lines.push(`Deferred: ${deferred.length}`);
    for (const { text } of deferred) lines.push(`- ${text}`);
  }
  return lines.join("\n");
}

export default defineCommand({
  name: "dod list",
  summary: "List a phase's Definition of Done, running nothing",
  description:
    "Each item has its text and, as `verify`, its command alone; that is null if it has only prose.",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({ phase: about("A phase's slug or position, or the path of a Markdown file", Text) }),
  positionals: ["phase"],
  examples: [
    { about: "A phase's own items", argv: ["saved-carts"] },
    { about: "The baseline that every phase inherits", argv: [".jdi/PROJECT.md", "--json"] },
  ],
  async run({ phase }, context): Promise<ListedDod> {
    const items = await readItems(phase, context);
    const deferred = itemsOfKind(items, "deferred");
    return {
      auto: itemsOfKind(items, "auto"),
      manual: itemsOfKind(items, "manual"),
      deferred: deferred.length > 0 ? deferred : undefined,
    };
  },
  render: renderDod,
});
