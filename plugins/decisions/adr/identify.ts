// Matches ADR files (architecture decision records) to the entries of the ledger, idd's list of decisions.
// Each file gets the id of the entry that it was imported as, or else a new id, and its links to other ADRs
// become ids too.
//
// A new id is the file's name without its extension (its stem). Files in different folders can share a stem,
// and files get moved, so an imported entry also stores its `source_path`. A file that idd exported carries
// its own id.
import type { Files, Markdown } from "../../../lib/api.ts";
import {
  asText,
  isBareNumber,
  leadingNumber,
  type LedgerEntry,
  referencedIds,
  withoutUndefined,
} from "../ledger/entry.ts";
import { asFirstRecorded } from "../ledger/status_changes.ts";
import { type HashFunction, hasValidChecksum } from "./checksum.ts";
import type { AdrFile } from "./folder.ts";
import { isProseWithin, sourceDigestOf } from "./origin.ts";
import type { Adr } from "./parse.ts";
import { baseName, folderOf, resolveLink, toReferenceMember } from "./references.ts";

/** An ADR file as a ledger entry, with its id and links resolved. */
export interface IdentifiedAdr {
  decision: LedgerEntry;
  path: string;
  text: string;
  /** Set only for a file that idd exported: whether someone has edited it since. */
  isEdited?: boolean;
}

/** What reading and identifying ADR files needs from the outside. */
export interface AdrEnvironment {
  /** The folder that the files' paths are relative to. */
  files: Files;
  checkout: Files;
  hash: HashFunction;
  markdown: Markdown;
}

const withForwardSlashes = (path: string): string => path.replaceAll("\\", "/");
const isWebAddress = (reference: string): boolean => /^https?:/i.test(reference);
const stemOf = (path: string): string => referencedIds(baseName(path))[0]!;

/**
 * Returns the path from the top of the checkout. A folder outside it is named by a digest, so that no path of
 * this machine is published.
 */
function sourcePathOf(absolute: string, { checkout, hash }: AdrEnvironment): string {
  const root = `${withForwardSlashes(checkout.root)}/`;
  const elsewhere = `(elsewhere ${hash(folderOf(absolute)).slice(0, 8)})`;
  return absolute.startsWith(root) ? absolute.slice(root.length) : `${elsewhere}/${baseName(absolute)}`;
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

/** An ADR file with its location. `id` is filled in as the files are matched to entries. */
interface LocatedAdr {
  adr: Adr;
  path: string;
  text: string;
  absolutePath: string;
  sourcePath: string;
  id?: string;
}

/** The parser gives no `links` for a file that idd exported, because its references are ids already. */
const isExported = ({ adr }: LocatedAdr): boolean => adr.links === undefined;
const hasNoId = ({ id }: LocatedAdr): boolean => id === undefined;

/**
 * For an entry whose file has moved, or whose path was never stored: finds the file of that name
 * that has its text.
 */
function findMovedFile(sameName: readonly LocatedAdr[], entry: LedgerEntry): LocatedAdr | undefined {
  const unmatched = sameName.filter(hasNoId);
  const withSameText = unmatched.filter(({ text }) => isProseWithin(entry, text));
  const { title, status } = asFirstRecorded(entry);
  const match = withSameText.find(({ adr }) => adr.decision.status === status) ?? withSameText[0];
  if (match !== undefined || entry.source_path) return match;
  // With no stored path, a file of the same name is taken to be the entry's even though its text differs. It
  // is then reported as a conflict instead of being added a second time.
  return unmatched.find(({ adr }) => adr.decision.title === title) ?? unmatched[0];
}

/**
 * Gives ids to new files that share a stem. Each id gets as many parent folders in front as make it unique.
 */
function assignNewIds(sameName: readonly LocatedAdr[], takenIds: Set<string>): void {
  const idWithSegments = ({ absolutePath }: LocatedAdr, count: number) =>
    referencedIds(absolutePath.split("/").slice(-count).join("/"))[0]!;
  let remaining = sameName.filter(hasNoId);
  for (let segments = 1; remaining.length > 0; segments++) {
    const filesById = groupBy(remaining, (file) => idWithSegments(file, segments));
    for (const file of remaining) {
      const candidate = idWithSegments(file, segments);
      const isUnique = filesById.get(candidate)!.length === 1 && !takenIds.has(candidate);
      const maxSegments = Math.min(file.absolutePath.split("/").length, file.sourcePath.split("/").length);
      if (isUnique) file.id = candidate;
      else if (segments >= maxSegments) file.id = file.sourcePath;
      if (file.id !== undefined) takenIds.add(file.id);
    }
    remaining = remaining.filter(hasNoId);
  }
}

/**
 * Sets every file's id: first by its stored path, then by its name if it has moved, and otherwise
 * as a new entry.
 */
function assignIds(
  files: readonly LocatedAdr[],
  entries: readonly LedgerEntry[],
  { checkout }: AdrEnvironment,
): void {
  const entryByPath = new Map(entries.map((entry) => [entry.source_path, entry]));
  for (const file of files) {
    file.id = isExported(file) ? file.adr.decision.id : entryByPath.get(file.sourcePath)?.id;
  }

  const matchedIds = new Set(files.filter((file) => !isExported(file)).map(({ id }) => id));
  const filesByStem = groupBy(files, ({ path }) => stemOf(path));
  for (const entry of entries) {
    const sameName = filesByStem.get(stemOf(asText(entry.source_file) || entry.id));
    if (sameName === undefined || matchedIds.has(entry.id)) continue;
    const storedPath = asText(entry.source_path);
    const isStillInPlace = storedPath !== "" && checkout.kind(storedPath) !== undefined;
    if (isStillInPlace) continue;
    const moved = findMovedFile(sameName, entry);
    if (moved !== undefined) moved.id = entry.id;
  }

  const takenIds = new Set(entries.map(({ id }) => id));
  for (const sameName of filesByStem.values()) assignNewIds(sameName, takenIds);
}

/**
 * Returns a function that turns a reference in a file into the form that the ledger stores: the target's file
 * name if its stem is its id, and otherwise its id. A bare number refers to the only ADR with that number in
 * the same folder.
 */
function createReferenceResolver(
  idByPath: ReadonlyMap<string, string>,
): (reference: string, fromPath: string) => string {
  const pathsByNumber = groupBy(
    [...idByPath.keys()],
    (path) => folderOf(path) + leadingNumber(baseName(path)),
  );

  function findByNumber(reference: string, fromPath: string): string | undefined {
    if (!isBareNumber(reference)) return undefined;
    const paths = pathsByNumber.get(folderOf(fromPath) + leadingNumber(reference));
    return paths?.length === 1 ? paths[0] : undefined;
  }

  /** A forge's address for a file, or a path from the top of the repository, ends in the file's whole path. */
  function findByAddress(reference: string): string | undefined {
    if (reference.startsWith(".")) return undefined;
    return [...idByPath.keys()].find((path) => path !== "" && `/${reference}`.endsWith(`/${path}`));
  }

  const ids = new Set(idByPath.values());
  return (reference, fromPath) => {
    const linkedPath = resolveLink(reference, fromPath);
    const path = idByPath.has(linkedPath)
      ? linkedPath
      : findByNumber(reference, fromPath) ?? findByAddress(reference);
    if (path === undefined) {
      // Reduced to its file's name, a link to another repository could pass for an ADR of this one.
      const isElsewhere = isWebAddress(reference) || (reference.includes("/") && ids.has(stemOf(linkedPath)));
      return isElsewhere ? reference : baseName(linkedPath);
    }
    const id = idByPath.get(path)!;
    return id === stemOf(path) ? baseName(path) : id;
  };
}

/** Returns the ADRs among `files` as ledger entries. `entries` is what the ledger holds now. */
export function identifyAdrs(
  files: readonly AdrFile[],
  entries: readonly LedgerEntry[],
  environment: AdrEnvironment,
): IdentifiedAdr[] {
  const located = files.flatMap(({ adr, path, text }): LocatedAdr[] => {
    if (adr === undefined) return [];
    const absolutePath = withForwardSlashes(environment.files.resolve(path));
    return [{ adr, path, text: text!, absolutePath, sourcePath: sourcePathOf(absolutePath, environment) }];
  });
  assignIds(located, entries, environment);

  const pathById = new Map(entries.map(({ id, source_path }) => [id, asText(source_path)]));
  for (const file of located) {
    if (!isExported(file)) pathById.set(file.id!, file.sourcePath);
  }
  const resolveReference = createReferenceResolver(new Map([...pathById].map(([id, path]) => [path, id])));

  return located.map(({ adr: { decision: parsed, links }, id, path, text, sourcePath }) => {
    if (links === undefined) {
      return { decision: parsed, path, text, isEdited: !hasValidChecksum(text, environment.hash) };
    }
    const resolveAll = (references: readonly string[]) =>
      toReferenceMember(references.map((reference) => resolveReference(reference, sourcePath)));
    const entry = withoutUndefined({
      ...parsed,
      id: id!,
      superseded_by: resolveAll(links.superseded_by),
      supersedes: resolveAll(links.supersedes),
      source_path: sourcePath,
    });
    return { decision: { ...entry, source_digest: sourceDigestOf(entry, environment.hash) }, path, text };
  });
}
