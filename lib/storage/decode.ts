// Between the bytes of a questionnaire's files, from the disk or from git, and checked records.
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
  /** Undefined when nothing could be made of it. */
  content: unknown;
  problems: readonly string[];
}

export interface Inspection {
  records: Records;
  problems: string[];
}

const SEALED_MEMBERS = [DETAILS_FILE, "history", "questions", "conflicts", "thoughts", "answers", "activity"];

export function unreadable(name: string, problem: string): DecodedFile {
  return { content: undefined, problems: [`${filePath(name)}: ${problem}`] };
}

/** Keeps what the rules between files can still use of a malformed file. */
function salvage(name: string, content: unknown): unknown {
  const empty = contentOf(NO_RECORDS, name);
  if (Array.isArray(empty)) return Array.isArray(content) ? content.filter(isObject) : undefined;
  if (!(empty instanceof Map) || !(content instanceof Map)) return undefined;
  return new Map([...content].map(([key, value]) => [key, isObject(value) ? value : {}]));
}

function checkJson(name: string, json: unknown): DecodedFile {
  const problems = fileProblems(name, json).map((problem) => `${filePath(name)}: ${problem}`);
  const content = fromJson(name, json);
  if (problems.length === 0) return { content, problems };
  return { content: problems.length > PROBLEMS_LISTED ? undefined : salvage(name, content), problems };
}

/** Checks in full, trusting nothing. */
export function checkFile(name: string, bytes: Uint8Array): DecodedFile {
  try {
    return checkJson(name, parseJson(decodeText(bytes)));
  } catch (error) {
    if (error instanceof Unreadable) return unreadable(name, error.message);
    throw error;
  }
}

export function inspect(files: ReadonlyMap<string, DecodedFile>, { links }: { links: boolean }): Inspection {
  const entries = [...files];
  const records = assemble(
    entries.flatMap(([name, { content }]) => content === undefined ? [] : [[name, content]]),
  );
  // Nothing else can be judged in a format that is not known.
  if (files.get(FORMAT_FILE)?.problems.length) {
    return { records, problems: [...files.get(FORMAT_FILE)!.problems] };
  }
  const lost = new Set(entries.filter(([, file]) => file.content === undefined).map(([name]) => name));
  const problems = entries.flatMap(([, file]) => file.problems);
  return { records, problems: links ? problems.concat(linkProblems(records, lost)) : problems };
}

export function validRecords({ records, problems }: Inspection): Records {
  if (problems.length > 0) throw new Failure(problems, { code: "invalid-files" });
  return records;
}

/** The records of sealed files, which are given by path. */
export function decodeSealed(files: ReadonlyMap<string, Uint8Array>): Records[] {
  return [...files].map(([path, bytes]) => {
    const refuse = (problems: string[]) =>
      validRecords({ records: NO_RECORDS, problems: problems.map((problem) => `${path}: ${problem}`) });
    try {
      const json = parseJson(decodeText(bytes));
      if (!isObject(json)) return refuse(["must be a JSON object"]);
      const members = SEALED_MEMBERS.filter((name) => name in json);
      const { records, problems } = inspect(
        new Map(members.map((name) => [name, checkJson(name, json[name])])),
        {
          links: true,
        },
      );
      return problems.length === 0 ? records : refuse(problems);
    } catch (error) {
      if (error instanceof Unreadable) return refuse([error.message]);
      throw error;
    }
  });
}
