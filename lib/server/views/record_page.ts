// Prepares a plugin's record for the viewer's reading pane.
import type { Listing } from "../../model/records/documents.ts";
import { entryId } from "./entries.ts";
import type { RecordPage, Reference } from "../protocol.ts";

/**
 * Returns the record's page, or undefined if its plugin defines none. `references` looks up the linked items that
 * the viewer holds. A link to any other record is shown by name only, and one to any other question is left out.
 */
export async function recordPage(
  { kind, page }: Listing,
  references: (ids: readonly string[]) => Promise<Reference[]>,
): Promise<RecordPage | undefined> {
  if (page === undefined) return undefined;
  const { facts = {}, sections, isWrapped, links = [], linkedIds = {}, ask } = page();
  const titles = new Map((await references(links.map(entryId))).map(({ id, title }) => [id, title]));
  return {
    facts: Object.entries(facts).filter((fact): fact is [string, string] => Boolean(fact[1])),
    sections,
    isWrapped,
    links: links.map((link) => {
      const id = entryId(link);
      const title = titles.get(id);
      const name = link.kind === "question" ? undefined : link.id;
      return { label: link.label, name, ...title !== undefined && { id, title } };
    }).filter(({ id, name }) => id ?? name),
    linkedItems: Object.fromEntries(
      Object.entries(linkedIds).map(([target, id]) => [target, entryId({ kind, id })]),
    ),
    choices: ask?.choices,
  };
}
