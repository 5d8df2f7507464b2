// Recognises a CONTEXT.md that an interview wrote, so that it can be replaced without losing anyone's edits.
// A version is a digest of the file's text. Ticking checkboxes, or an editor's changes to trailing white
// space, keep it the same.
import type { Context } from "../../../lib/api.ts";

/** Matches a checklist item together with its indented lines. */
const ITEM_WITH_FIELDS = /^- \[[ xX]\] .*(?:\n {6}.*)*/gm;

const withoutTrailingSpace = (source: string): string =>
  `${source.split("\n").map((line) => line.trimEnd()).join("\n").trimEnd()}\n`;
const withoutTicks = (source: string): string => source.replace(/^- \[[xX]\] /gm, "- [ ] ");

/** Returns the version of a CONTEXT.md with this text. */
export function versionOf(source: string, context: Context): string {
  return context.sha256(withoutTicks(withoutTrailingSpace(source)));
}

/** Whether the text is one of the given versions. */
export function isKnownVersion(versions: readonly string[], source: string, context: Context): boolean {
  // Version 0.1.0 stored the digest of a file with its ticks.
  return versions.includes(versionOf(source, context)) ||
    versions.includes(context.sha256(source.replaceAll("\r\n", "\n")));
}

/**
 * Carries the ticks of a file's former text over to its new text, for the items whose wording and check are
 * the same.
 */
export function withTicksOf(formerText: string, newText: string): string {
  const formerItems = withoutTrailingSpace(formerText).match(ITEM_WITH_FIELDS) ?? [];
  const tickedItems = formerItems.filter((item) => item !== withoutTicks(item));
  const wasTicked = new Set(tickedItems.map(withoutTicks));
  return newText.replace(ITEM_WITH_FIELDS, (item) => wasTicked.has(item) ? item.replace("[ ]", "[x]") : item);
}
