// Extracts the questions from an HTML page made from the older template, which keeps them in a script as
// `const vaQuestion = [{ sTitle, sBody, vaOpt: [{ sKey, sText, sTag }] }]`. Problems name the page's line.
import { Refusal } from "../../errors.ts";
import { credentialProblems } from "../../model/text/credentials.ts";
import { DraftSchema } from "../../model/records/draft.ts";
import { questionId } from "../../model/records/ids.ts";
import { forEachString, isObject } from "../../model/format/json.ts";
import { formatProblems, validate } from "../../model/format/problems.ts";
import type { Draft } from "../../model/records/types.ts";
import { bodyText, decodeReferences, findScripts } from "./html.ts";
import { findConstant, readArray } from "./array_literal.ts";
import { ScriptError } from "./tokens.ts";

const ARRAY_NAME = "vaQuestion";
/** Reading stops after this many problems, so that a page that is all faults is refused quickly. */
const MAX_PROBLEMS = 100;
const MAX_SCRIPTS = 100;

/** The page's name for each member of a draft. Problems are reported with the page's names. */
const OLD_NAMES: Record<string, string> = {
  title: "sTitle",
  body: "sBody",
  options: "vaOpt",
  key: "sKey",
  text: "sText",
  tag: "sTag",
};

/** Converts a string. A value of another type passes through, so that the schema reports it. */
function convertString(value: unknown, convert: (text: string) => string): unknown {
  return typeof value === "string" ? convert(value) : value;
}

function withoutUndefined(members: object): object {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined));
}

function convertOption(option: unknown): unknown {
  if (!isObject(option)) return option;
  const { sKey, sText, sTag } = option;
  // The old page drew no tag for an empty one.
  const tag = sTag === "" || sTag === null ? undefined : convertString(sTag, decodeReferences);
  return withoutUndefined({ key: sKey, text: convertString(sText, decodeReferences), tag });
}

/** Converts one of the page's questions to a draft, or lists what is wrong with it. */
function convertQuestion(question: unknown): { draft?: Draft; problems: string[] } {
  if (!isObject(question)) return { problems: ["must be an object"] };
  const { sTitle, sBody, vaOpt } = question;
  // Validating a huge list would report a problem for each of its items.
  if (Array.isArray(vaOpt) && vaOpt.length > MAX_PROBLEMS) {
    return { problems: [`vaOpt must hold two to four options, not ${vaOpt.length}`] };
  }
  const draft = withoutUndefined({
    title: convertString(sTitle, decodeReferences),
    body: convertString(sBody, bodyText),
    options: Array.isArray(vaOpt) ? vaOpt.map(convertOption) : vaOpt,
  });
  const problems = formatProblems(validate(DraftSchema, draft).problems);
  if (problems.length === 0) {
    problems.push(...credentialProblems(draft));
    forEachString(draft, (text, path) => {
      if (!text.isWellFormed()) problems.push(`${path} has half of a surrogate pair`);
    });
  }
  if (problems.length === 0) return { draft: draft as Draft, problems };
  // Each problem starts with the path of the member that it is about.
  const withOldNames = (path: string) => path.replace(/[a-z]+/g, (name) => OLD_NAMES[name] ?? name);
  return { problems: problems.map((problem) => problem.replace(/^\S+/, withOldNames)) };
}

/** Returns the offset at which the array of questions starts, or undefined if no script declares it. */
function findArray(page: string): number | undefined {
  const scripts = findScripts(page).filter(({ start, end }) => page.slice(start, end).includes(ARRAY_NAME));
  for (const [index, script] of scripts.entries()) {
    if (index === MAX_SCRIPTS) {
      throw new ScriptError(`is not among the first ${MAX_SCRIPTS} scripts that name it`, script.start);
    }
    const offset = findConstant(page, script, ARRAY_NAME);
    if (offset !== undefined) return offset;
  }
}

/**
 * Returns a function from an offset to its line number. Offsets in rising order take one pass over the text
 * in all.
 */
function lineFinder(text: string): (offset: number) => number {
  let line = 1;
  let position = 0;
  return (offset) => {
    if (offset < position) {
      line = 1;
      position = 0;
    }
    for (; position < offset; position++) if (text[position] === "\n") line++;
    return line;
  };
}

/**
 * Returns all of the page's questions in order, or refuses with a line for each problem. `name` is the page's
 * path, for those lines.
 */
export function readOldPage(page: string, name: string): Draft[] {
  const drafts: Draft[] = [];
  const problems: string[] = [];
  const numberById = new Map<string, number>();
  const lineAt = lineFinder(page);
  try {
    const start = findArray(page);
    if (start === undefined) problems.push(`${name} has no script that declares const ${ARRAY_NAME} = [...]`);
    let number = 0;
    for (const { value, offset } of start === undefined ? [] : readArray(page, start)) {
      number++;
      const location = `${name}:${lineAt(offset)}: question ${number}`;
      const { draft, problems: questionProblems } = convertQuestion(value);
      problems.push(...questionProblems.map((problem) => `${location}: ${problem}`));
      if (draft !== undefined) {
        // An id is a hash of the content, so two equal questions could not both be stored.
        const id = questionId("", draft);
        const earlier = numberById.get(id);
        if (earlier !== undefined) problems.push(`${location}: is the same as question ${earlier}`);
        else numberById.set(id, number);
        drafts.push(draft);
      }
      if (problems.length < MAX_PROBLEMS) continue;
      problems.push(`${name}: the questions after number ${number} were not read`);
      break;
    }
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    problems.push(`${name}:${lineAt(error.offset)}: the script with ${ARRAY_NAME} ${error.message}`);
  }
  if (problems.length > 0) throw new Refusal(problems, { code: "import" });
  return drafts;
}
