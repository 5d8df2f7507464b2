// Maps a questionnaire's records onto the files `idd/<name>.json`. The core files hold idd's own records, one file
// for each member of `Records`. Any other name is a collection, which holds a plugin's records.
import { Failure } from "../../errors.ts";
import { overLimit, PROJECT_FILE_BYTES } from "../../limits.ts";
import { fromStored, mapQuestions, type StoredDetails, storedDetails, toStored } from "./details.ts";
import { BASE_FORMAT, formatNeeded } from "./format.ts";
import { formatJson, isObject, sameJson } from "./json.ts";
import type { Collection, CollectionContent, CollectionRecord, Records } from "../records/types.ts";

const LIST_FILES = ["history", "questions", "conflicts", "thoughts"] as const;
const KEYED_FILES = ["answers", "pending", "status", "claims", "activity"] as const;

/**
 * The files are written in this order, so that a record is stored before any that refers to it, and before its old
 * place is emptied.
 */
export const CORE_FILES = ["page", ...LIST_FILES, ...KEYED_FILES] as const;
export type CoreFile = typeof CORE_FILES[number];

/** The files that format 2 adds. No plugin's collection can have such a name. */
export const DETAILS_FILE = "_details";
export const FORMAT_FILE = "_format";
/**
 * This file is named like a collection but is not a valid one, so that release 0.1.0 stops instead of misreading.
 */
export const STOP_FILE = "upgrade-idd-to-read-this";

/** The files that are always read with the questions. */
export const OWN_FILES = [FORMAT_FILE, DETAILS_FILE, ...CORE_FILES] as const;

export const NO_RECORDS: Records = {
  page: { title: "", url: null, branchHash: "" },
  questions: [],
  history: [],
  conflicts: [],
  thoughts: [],
  answers: new Map(),
  pending: new Map(),
  status: new Map(),
  claims: new Map(),
  activity: new Map(),
  collections: new Map(),
};

export function isCoreFile(name: string): name is CoreFile {
  return (CORE_FILES as readonly string[]).includes(name);
}

export function filePath(name: string): string {
  return `idd/${name}.json`;
}

/** Returns the name of the questionnaire's file at a path, or undefined if the path is something else. */
export function fileName(path: string): string | undefined {
  const name = /^idd\/(_?[a-z][a-z0-9-]*)\.json$/.exec(path)?.[1] ?? "";
  return isCollectionName(name) || (OWN_FILES as readonly string[]).includes(name) ? name : undefined;
}

export function isCollectionName(name: string): boolean {
  return /^[a-z][a-z0-9-]*$/.test(name) && !isCoreFile(name) && name !== STOP_FILE;
}

/** A plugin owns the collection of its own name, and those that start with its name and a hyphen. */
export function ownsCollection(plugin: string, name: string): boolean {
  return name === plugin || name.startsWith(`${plugin}-`);
}

export function recordsOf(name: string, collection: Collection | undefined): readonly CollectionRecord[] {
  return collection?.[name] as CollectionRecord[] | undefined ?? [];
}

function deepFreeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const key in value) deepFreeze(value[key]);
  return Object.freeze(value);
}

/** Returns a collection for a plugin. It is frozen, because a change made in place would never be written. */
export function contentOfCollection(name: string, collection: Collection | undefined): CollectionContent {
  const { [name]: _, ...members } = deepFreeze(collection) ?? {};
  return { records: Object.freeze(recordsOf(name, collection)), members: Object.freeze(members) };
}

/**
 * Converts a file's parsed content to what `Records` holds. A Map is used, as keys such as `__proto__` are safe in
 * it.
 */
export function fromJson(name: string, json: unknown): unknown {
  return (KEYED_FILES as readonly string[]).includes(name) && isObject(json)
    ? new Map(Object.entries(json))
    : json;
}

export function toJson(content: unknown): unknown {
  return content instanceof Map ? Object.fromEntries(content) : content;
}

/** Builds records from the contents of files, by name. A file that is left out counts as empty. */
export function assemble(contents: Iterable<readonly [string, unknown]>): Records {
  const collections = new Map<string, Collection>();
  const records: Record<string, unknown> = { ...NO_RECORDS, collections };
  let details: StoredDetails = {};
  for (const [name, content] of contents) {
    if (isCoreFile(name)) records[name] = content;
    else if (name === DETAILS_FILE) details = content as StoredDetails;
    else if (name !== FORMAT_FILE) collections.set(name, content as Collection);
  }
  return mapQuestions(records as unknown as Records, (question) => fromStored(question, details));
}

export function contentOf(records: Records, name: string): unknown {
  return isCoreFile(name) ? records[name] : records.collections.get(name);
}

/** Returns the names of the files whose content is no longer the same object. */
export function changedFiles(before: Records, after: Records): string[] {
  return [...CORE_FILES, ...after.collections.keys()].filter((name) =>
    contentOf(before, name) !== contentOf(after, name)
  );
}

/** Returns the stored content of each file that differs, by name, in the order in which they must be written. */
export function filesToWrite(
  before: Records,
  after: Records,
  { hasFormatFile = false } = {},
): Map<string, unknown> {
  const names = changedFiles(before, after);
  const files = new Map<string, unknown>();
  const changesQuestions = names.includes("questions") || names.includes("history");
  const details = changesQuestions ? storedDetails(after) : undefined;
  const changesDetails = details !== undefined && !sameJson(details, storedDetails(before));
  const format = formatNeeded(after);
  // The base format never overwrites a format file, so a questionnaire's format never goes back.
  if (format > BASE_FORMAT || (changesDetails && !hasFormatFile)) files.set(FORMAT_FILE, { format });
  if (changesDetails) files.set(DETAILS_FILE, details);
  const stored = changesQuestions ? mapQuestions(after, toStored) : after;
  for (const name of names) files.set(name, contentOf(stored, name));
  return files;
}

/** Returns a file's bytes, or throws if they are more than idd would read. */
export function encodeFile(name: string, content: unknown): Uint8Array {
  const bytes = new TextEncoder().encode(formatJson(toJson(content)));
  if (bytes.length > PROJECT_FILE_BYTES) {
    throw new Failure(`${filePath(name)} ${overLimit(PROJECT_FILE_BYTES)}`);
  }
  return bytes;
}

/** Returns a copy of the map with this entry. */
export function withEntry<T>(map: ReadonlyMap<string, T>, key: string, value: T): ReadonlyMap<string, T> {
  return new Map(map).set(key, value);
}

/** Returns a copy without the key. If the key is absent it returns the same map, so that its file is not written. */
export function withoutEntry<T>(map: ReadonlyMap<string, T>, key: string): ReadonlyMap<string, T> {
  if (!map.has(key)) return map;
  const smaller = new Map(map);
  smaller.delete(key);
  return smaller;
}
