// Reads the status of an ADR (architecture decision record), such as "accepted". People write it as a word, a
// sentence, a ticked box, a bold choice in a template's list, or a dated history. A status that is in doubt
// is reported with a warning, and never guessed.
//
// The input is a list of statements: the lines, or parts of lines, of the ADR's Status field or section.
import { oneLine } from "../../../lib/api.ts";
import { splitLabel, withoutEmphasis } from "./fields.ts";
import type { Supersession } from "./supersession.ts";
import { EMPTY_VALUE, FIELD_BY_LABEL, STATUS_BY_WORD } from "./vocabulary.ts";

/** The status in lower case, a warning for a person to check, or both. */
export interface ParsedStatus {
  status?: string;
  warning?: string;
}

const CHECKBOX = /(\[[ xX✓✔]?\](?!\()|[☐☑☒⬜])/u;
const EMPTY_CHECKBOX = /^(?:\[ ?\]|☐|⬜)$/u;
const DATE = /\d{4}-\d\d-\d\d/;
/** Matches the start of a statement that refers to another ADR instead of giving a status. */
const LINK_PHRASE =
  /^(?:super[sc]ede[sd][ -]by|super[sc]eded in part|super[sc]edes|replaced by|replaces|amend(?:s|ed by)|clarifie[sd]|relate[sd]|extend(?:s|ed))\b/;
/** Matches a known status at the start of a text. Longer ones are tried first. */
const KNOWN_STATUS = new RegExp(
  `^(?:${
    [...STATUS_BY_WORD.keys()].sort((a, b) => b.length - a.length).join("|")
  })(?![\\p{L}\\p{M}]|-\\p{L})`,
  "u",
);
/** Statuses that an ADR leaves behind once it is decided. */
const EARLY_STAGES = ["draft", "proposed"];
/** Statuses that can follow a decision without changing it. */
const FOLLOW_UP_STAGES = ["implemented", "done", "completed", "amended"];

/**
 * Returns a statement in lower case from its first letter on, without emoji, struck-out words,
 * or "This ADR is".
 */
function normalizeStatus(text: string): string {
  const withoutEmojiOrStruckOut = text.normalize().replace(/:[a-z_]+:|~~.*?~~/g, "");
  const plain = oneLine(withoutEmphasis(withoutEmojiOrStruckOut)).toLowerCase();
  const fromFirstLetter = plain.replace(/^[^\p{L}]+/u, "");
  return fromFirstLetter.replace(/^this (?:\w+ ){1,2}(?:is|was|has been) (?:now |currently )?/, "");
}

/** Returns, in English, the known status that a statement starts with. */
function knownStatusIn(text: string): string | undefined {
  return STATUS_BY_WORD.get(KNOWN_STATUS.exec(normalizeStatus(text))?.[0] ?? "");
}

/** Whether a statement holds nothing but a status, and perhaps its date. */
const isBareStatus = (text: string): boolean =>
  !/\p{L}/u.test(normalizeStatus(text).replace(KNOWN_STATUS, "").replace(/^ on\b/, ""));

/**
 * If a statement is a template's list of choices, such as `proposed | accepted`, returns the
 * known ones among them.
 */
function templateChoicesIn(statement: string): string[] | undefined {
  const text = statement.replace(/\]\([^()]*\)|~~.*?~~/g, "");
  const choices = text.split(/[|｜/／,、]| or /).filter(knownStatusIn);
  // Two statuses with a comma, as in "accepted, implemented", are both true and not a choice.
  const isPairOfChoices = choices.length === 2 && choices.every(isBareStatus) && !/[,、]/.test(text);
  const withoutHtmlEmphasis = text.replace(/^<(?:b|strong|span|mark|em)\b/, "");
  const isPlaceholder = /^(?:\{|<[a-z]|\[[^\]]*\|)/i.test(withoutHtmlEmphasis);
  return choices.length > 2 || isPairOfChoices || isPlaceholder ? choices : undefined;
}

/**
 * Returns a statement's text before any checkbox, and the text of each ticked box, without a "Status:" label.
 */
function withoutUntickedBoxes(statement: string): string[] {
  const { label = "", value = "" } = splitLabel(statement) ?? {};
  const text = FIELD_BY_LABEL.get(label) === "status" ? value : statement;
  // The pattern captures the box, so the pieces after the first alternate between a box and its text.
  const [beforeBoxes, ...boxesAndTexts] = text.split(CHECKBOX);
  const kept = [beforeBoxes!];
  for (let index = 0; index < boxesAndTexts.length; index += 2) {
    if (!EMPTY_CHECKBOX.test(boxesAndTexts[index]!)) kept.push(boxesAndTexts[index + 1]!);
  }
  return kept;
}

/**
 * Keeps what the author meant: it drops unticked boxes, and reduces a template's list to
 * its single bold choice.
 */
export function selectedStatements(statements: readonly string[]): string[] {
  return statements.flatMap(withoutUntickedBoxes).flatMap((text) => {
    const choices = templateChoicesIn(text);
    if (choices === undefined) return text.trim() === "" ? [] : [text.trim()];
    const boldChoices = choices.filter((choice) => choice.includes("**"));
    return boldChoices.length === 1 ? boldChoices : [];
  });
}

/** Reduces a history such as "Proposed → Accepted" to its last known step. */
function lastStep(text: string): string {
  const steps = text.split(/→|->|=>/);
  if (!knownStatusIn(steps[0]!)) return text;
  return steps.findLast(knownStatusIn)!;
}

/**
 * Whether a statement may give a status, as opposed to a link, a callout such as [!NOTE], or another field.
 */
function mayStateStatus(text: string): boolean {
  const words = normalizeStatus(text);
  const isCallout = /^[^\p{L}]*\[!/u.test(text);
  if (words === "" || LINK_PHRASE.test(words) || isCallout) return false;
  const field = splitLabel(text);
  // A colon after a digit belongs to a time or follows a date, so it does not make a label.
  if (field === undefined || /\d$/.test(field.label)) return true;
  // "Superseded: no" and "Date: …" are fields, but "Accepted: 2026-03-02" is a status.
  const isDenied = field.value !== "" && EMPTY_VALUE.test(field.value);
  return knownStatusIn(text) !== undefined && !isDenied;
}

/**
 * Picks the current status among several, since some people keep a dated history and some tick each stage
 * that is passed. Returns undefined if they contradict each other.
 */
function currentStatusAmong(texts: readonly string[]): string | undefined {
  const known = texts.filter(knownStatusIn);
  const dateOf = (text: string) => DATE.exec(text)?.[0] ?? "";
  if (known.every(dateOf)) {
    known.sort((a, b) => dateOf(a).localeCompare(dateOf(b)));
    return knownStatusIn(known.at(-1)!);
  }
  // After the first statement, a sentence that starts with a status is only commentary.
  const stated = [known[0]!, ...known.filter(isBareStatus)];
  const stages = [...new Set(stated.map((text) => knownStatusIn(text)!))];
  const mainStages = stages.filter((stage, index) => index === 0 || !FOLLOW_UP_STAGES.includes(stage));
  if (mainStages.length === 1) return mainStages[0];
  const decided = mainStages.filter((stage) => !EARLY_STAGES.includes(stage));
  if (decided.length === 1) return decided[0];
  const wasLaterSuperseded = mainStages.length === 2 && decided[1] === "superseded";
  return wasLaterSuperseded ? "superseded" : undefined;
}

/**
 * Matches one to three words that stand alone at the start of a statement, and so may be a status of the
 * author's own.
 */
const CUSTOM_STATUS = /^\p{L}[\p{L}\p{M}'-]*(?: \p{L}[\p{L}\p{M}'-]*){0,2}(?= ?(?:$|[^\p{L}\p{M} '-]|- ))/u;
const MAX_CUSTOM_STATUS_LENGTH = 30;

function unreadableStatus(statements: readonly string[]): ParsedStatus {
  const excerpt = oneLine(statements.slice(0, 5).join(" / ")).slice(0, 80);
  return { warning: `the status cannot be read from ${JSON.stringify(excerpt)}` };
}

/** Reads the statements of one Status field or section. */
function parseStatus(statements: readonly string[]): ParsedStatus {
  const texts = selectedStatements(statements).map(lastStep).filter(mayStateStatus);
  const [first = ""] = texts;
  const customStatus = CUSTOM_STATUS.exec(normalizeStatus(first))?.[0];
  const startsWithKnown = knownStatusIn(first) !== undefined;
  // A sentence may introduce a known status, but a custom status at the start takes priority over what
  // follows it.
  const introducesKnown = customStatus === undefined &&
    texts.some((text) => knownStatusIn(text) && isBareStatus(text));
  if (startsWithKnown || introducesKnown) {
    const status = currentStatusAmong(startsWithKnown ? texts : texts.filter(isBareStatus));
    return status === undefined ? unreadableStatus(statements) : { status };
  }

  // "Not started" is a status, although "not" by itself would count as an empty value.
  const isEmptyValue = EMPTY_VALUE.test(first.replace(/^not /i, "un"));
  if (customStatus === undefined || customStatus.length > MAX_CUSTOM_STATUS_LENGTH || isEmptyValue) {
    return unreadableStatus(statements);
  }
  return {
    status: customStatus,
    warning: `the status "${customStatus}" is not one that idd knows, and is kept as written`,
  };
}

/**
 * Returns the ADR's status. `statusFields` holds the statements of each field or section that gives one, and
 * the first that can be read counts. A mention that the ADR is superseded overrides
 * any status except "rejected".
 */
export function readStatus(
  statusFields: readonly (readonly string[])[],
  { extent }: Supersession,
): ParsedStatus {
  const results = statusFields.filter((statements) => statements.length > 0).map(parseStatus);
  const result = results.find(({ status }) => status !== undefined) ?? results[0];
  if (result?.status === "rejected") return result;
  const saysSuperseded = results.some(({ status }) => status === "superseded");
  if (extent === "whole" || saysSuperseded) return { status: "superseded" };
  if (extent === "part" && result?.status === undefined) return { status: "partly superseded" };
  return result ?? { warning: "no status was found" };
}
