// The questions of a page made from the older template, as drafts.
import { Refusal } from "../../errors.ts";
import { credentialProblems } from "../../model/credentials.ts";
import { DraftSchema } from "../../model/draft.ts";
import { questionId } from "../../model/ids.ts";
import { forEachString, isObject } from "../../model/json.ts";
import { formatProblems, validate } from "../../model/problems.ts";
import type { Draft } from "../../model/types.ts";
import { bodyText, decodeReferences, scriptsOf } from "./html.ts";
import { findConstant, readArray } from "./literal.ts";
import { Misread } from "./tokens.ts";

const ARRAY = "vaQuestion";
/** Reading stops here, so that a page of nothing but faults is refused quickly. */
const MOST_PROBLEMS = 100;
const MOST_SCRIPTS = 100;

const OLD_NAMES: Record<string, string> = {
  title: "sTitle",
  body: "sBody",
  options: "vaOpt",
  key: "sKey",
  text: "sText",
  tag: "sTag",
};

/** A value of the wrong type passes through, for the schema to report. */
const converted = (value: unknown, convert: (text: string) => string): unknown =>
  typeof value === "string" ? convert(value) : value;

const withoutAbsent = (members: object): object =>
  Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined));

function convertOption(option: unknown): unknown {
  if (!isObject(option)) return option;
  const { sKey, sText, sTag } = option;
  // The old page drew no tag for an empty one.
  const tag = sTag === "" || sTag === null ? undefined : converted(sTag, decodeReferences);
  return withoutAbsent({ key: sKey, text: converted(sText, decodeReferences), tag });
}

function convertQuestion(question: unknown): { draft?: Draft; problems: string[] } {
  if (!isObject(question)) return { problems: ["must be an object"] };
  const { sTitle, sBody, vaOpt } = question;
  if (Array.isArray(vaOpt) && vaOpt.length > MOST_PROBLEMS) {
    return { problems: [`vaOpt must hold two to four options, not ${vaOpt.length}`] };
  }
  const draft = withoutAbsent({
    title: converted(sTitle, decodeReferences),
    body: converted(sBody, bodyText),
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
  const inOldWords = (path: string) => path.replace(/[a-z]+/g, (name) => OLD_NAMES[name] ?? name);
  return { problems: problems.map((problem) => problem.replace(/^\S+/, inOldWords)) };
}

function findArray(page: string): number | undefined {
  const scripts = scriptsOf(page).filter(({ start, end }) => page.slice(start, end).includes(ARRAY));
  for (const [index, script] of scripts.entries()) {
    if (index === MOST_SCRIPTS) {
      throw new Misread(`is not among the first ${MOST_SCRIPTS} scripts that name it`, script.start);
    }
    const offset = findConstant(page, script, ARRAY);
    if (offset !== undefined) return offset;
  }
}

/** Gives the line of an offset. Offsets asked for in rising order cost one pass in all. */
function lineFinder(text: string): (offset: number) => number {
  let line = 1;
  let at = 0;
  return (offset) => {
    if (offset < at) {
      line = 1;
      at = 0;
    }
    for (; at < offset; at++) if (text[at] === "\n") line++;
    return line;
  };
}

/** All of the page's questions in order, or a refusal with a line for each problem. `name` names the page. */
export function readOldPage(page: string, name: string): Draft[] {
  const drafts: Draft[] = [];
  const problems: string[] = [];
  const numberById = new Map<string, number>();
  const lineAt = lineFinder(page);
  try {
    const start = findArray(page);
    if (start === undefined) problems.push(`${name} has no script that declares const ${ARRAY} = [...]`);
    let number = 0;
    for (const { value, offset } of start === undefined ? [] : readArray(page, start)) {
      const place = `${name}:${lineAt(offset)}: question ${++number}`;
      const { draft, problems: own } = convertQuestion(value);
      problems.push(...own.map((problem) => `${place}: ${problem}`));
      if (draft !== undefined) {
        const id = questionId("", draft);
        const earlier = numberById.get(id);
        if (earlier !== undefined) problems.push(`${place}: is the same as question ${earlier}`);
        else numberById.set(id, number);
        drafts.push(draft);
      }
      if (problems.length < MOST_PROBLEMS) continue;
      problems.push(`${name}: the questions after number ${number} were not read`);
      break;
    }
  } catch (error) {
    if (!(error instanceof Misread)) throw error;
    problems.push(`${name}:${lineAt(error.offset)}: the script with ${ARRAY} ${error.message}`);
  }
  if (problems.length > 0) throw new Refusal(problems, { code: "import" });
  return drafts;
}
