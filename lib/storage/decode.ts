// Turns the bytes of a questionnaire's files, read from the disk or from git, into checked records. Each file is
// checked alone first, and then the links between files are. Files go by short names, such as "questions".
import { Failure } from "../errors.ts";
import { PROBLEMS_LISTED } from "../limits.ts";
import { fileProblems } from "../model/format/check_file.ts";
import { linkProblems } from "../model/format/check_links.ts";
import {
  assemble,
  contentOf,
  DETAILS_FILE,
  filePath,
  FORMAT_FILE,
  fromJson,
  NO_RECORDS,
} from "../model/format/files.ts";
import { decodeText, isObject, parseJson, Unreadable } from "../model/format/json.ts";
import type { Records } from "../model/records/types.ts";

export interface DecodedFile {
  /** The parsed content, or undefined if none of it is usable. */
  content: unknown;
  problems: readonly string[];
}

/** The records that could be read from some files, and everything that is wrong with those files. */
export interface Inspection {
  records: Records;
  problems: string[];
}

/** A sealed file is one JSON object, with a member for each of these files. */
const SEALED_MEMBERS = [DETAILS_FILE, "history", "questions", "conflicts", "thoughts", "answers", "activity"];

/** Returns the result for a file of which nothing could be read. */
export function unreadable(name: string, problem: string): DecodedFile {
  return { content: undefined, problems: [`${filePath(name)}: ${problem}`] };
}

/** Keeps the parts of a malformed file that the check of links can still use. */
function usableParts(name: string, content: unknown): unknown {
  const empty = contentOf(NO_RECORDS, name);
  if (Array.isArray(empty)) return Array.isArray(content) ? content.filter(isObject) : undefined;
  if (!(empty instanceof Map) || !(content instanceof Map)) return undefined;
  return new Map([...content].map(([key, value]) => [key, isObject(value) ? value : {}]));
}

function checkJson(name: string, json: unknown): DecodedFile {
  const problems = fileProblems(name, json).map((problem) => `${filePath(name)}: ${problem}`);
  const content = fromJson(name, json);
  if (problems.length === 0) return { content, problems };
  return { content: problems.length > PROBLEMS_LISTED ? undefined : usableParts(name, content), problems };
}

/** Parses one file, and checks it against its schema. */
export function checkFile(name: string, bytes: Uint8Array): DecodedFile {
  try {
    return checkJson(name, parseJson(decodeText(bytes)));
  } catch (error) {
    if (error instanceof Unreadable) return unreadable(name, error.message);
    throw error;
  }
}

/** Puts decoded files together as records. With `links`, it also checks that the files agree with each other. */
export function inspect(files: ReadonlyMap<string, DecodedFile>, { links }: { links: boolean }): Inspection {
  const usable: [string, unknown][] = [];
  const unusable = new Set<string>();
  for (const [name, { content }] of files) {
    if (content === undefined) unusable.add(name);
    else usable.push([name, content]);
  }
  const records = assemble(usable);
  // If the format is unknown, the other files cannot be judged.
  const formatProblems = files.get(FORMAT_FILE)?.problems ?? [];
  if (formatProblems.length > 0) return { records, problems: [...formatProblems] };
  const problems = [...files.values()].flatMap((file) => file.problems);
  return { records, problems: links ? problems.concat(linkProblems(records, unusable)) : problems };
}

/** Returns the records, or throws if there are problems. */
export function validRecords({ records, problems }: Inspection): Records {
  if (problems.length > 0) throw new Failure(problems, { code: "invalid-files" });
  return records;
}

function inspectSealedFile(bytes: Uint8Array): Inspection {
  try {
    const json = parseJson(decodeText(bytes));
    if (!isObject(json)) return { records: NO_RECORDS, problems: ["must be a JSON object"] };
    const members = SEALED_MEMBERS.filter((name) => name in json);
    return inspect(new Map(members.map((name) => [name, checkJson(name, json[name])])), { links: true });
  } catch (error) {
    if (error instanceof Unreadable) return { records: NO_RECORDS, problems: [error.message] };
    throw error;
  }
}

/** Returns the records of each sealed file, given the files' bytes by path. Throws if one is invalid. */
export function decodeSealed(files: ReadonlyMap<string, Uint8Array>): Records[] {
  return [...files].map(([path, bytes]) => {
    const { records, problems } = inspectSealedFile(bytes);
    return validRecords({ records, problems: problems.map((problem) => `${path}: ${problem}`) });
  });
}
