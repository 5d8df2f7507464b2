// An ADR's status, in the many ways that people write it. What is in doubt is reported, and never guessed.
import { oneLine } from "../../../lib/api.ts";
import { labelled, withoutEmphasis } from "./fields.ts";
import type { Succession } from "./links.ts";
import { FIELDS, NOTHING, STATUSES } from "./vocabulary.ts";

export interface StatusReading {
  status?: string;
  warning?: string;
}

const BOX = /(\[[ xX✓✔]?\](?!\()|[☐☑☒⬜])/u;
const IS_EMPTY_BOX = /^(?:\[ ?\]|☐|⬜)$/u;
const DATE = /\d{4}-\d\d-\d\d/;
const LINK_PHRASE =
  /^(?:super[sc]ede[sd][ -]by|super[sc]eded in part|super[sc]edes|replaced by|replaces|amend(?:s|ed by)|clarifie[sd]|relate[sd]|extend(?:s|ed))\b/;
const KNOWN = new RegExp(
  `^(?:${[...STATUSES.keys()].sort((a, b) => b.length - a.length).join("|")})(?![\\p{L}\\p{M}]|-\\p{L})`,
  "u",
);
const STAGES_BEFORE = ["draft", "proposed"];
const STAGES_AFTER = ["implemented", "done", "completed", "amended"];

/** From its first letter on, in lower case, with no emoji, struck-out words or opening such as "This ADR is". */
function wordsOf(text: string): string {
  return oneLine(withoutEmphasis(text.normalize().replace(/:[a-z_]+:|~~.*?~~/g, ""))).toLowerCase().replace(
    /^[^\p{L}]+/u,
    "",
  )
    .replace(/^this (?:\w+ ){1,2}(?:is|was|has been) (?:now |currently )?/, "");
}

function knownIn(text: string): string | undefined {
  return STATUSES.get(KNOWN.exec(wordsOf(text))?.[0] ?? "");
}

/** Nothing but a status, and perhaps its date. */
const isBare = (text: string): boolean =>
  !/\p{L}/u.test(wordsOf(text).replace(KNOWN, "").replace(/^ on\b/, ""));

/** What a template offers to choose from, if the text is such a list: `proposed | accepted`. */
function choicesIn(text: string): string[] | undefined {
  const said = text.replace(/\]\([^()]*\)|~~.*?~~/g, "");
  const choices = said.split(/[|｜/／,、]| or /).filter(knownIn);
  const isList = choices.length > 2 || (choices.length === 2 && choices.every(isBare) && !/[,、]/.test(said));
  return isList || /^(?:\{|<[a-z]|\[[^\]]*\|)/i.test(said.replace(/^<(?:b|strong|span|mark|em)\b/, ""))
    ? choices
    : undefined;
}

/** The statements that are meant: no empty box, no list of choices but its one bold choice, no other field. */
export function chosenIn(statements: readonly string[]): string[] {
  return statements.flatMap((statement) => {
    const { label = "", value = "" } = labelled(statement) ?? {};
    const [opening, ...boxes] = (FIELDS.get(label) === "status" ? value : statement).split(BOX);
    // Boxes and their texts follow in turn.
    return [opening!, ...boxes.filter((_, at) => at % 2 === 1 && !IS_EMPTY_BOX.test(boxes[at - 1]!))];
  }).flatMap((text) => {
    const bold = choicesIn(text)?.filter((choice) => choice.includes("**"));
    return bold === undefined ? text.trim() || [] : bold.length === 1 ? bold : [];
  });
}

/** "Proposed → Accepted" ends in its last step. */
function lastStep(text: string): string {
  const steps = text.split(/→|->|=>/);
  return knownIn(steps[0]!) && steps.findLast(knownIn) || text;
}

function statesStatus(text: string): boolean {
  const words = wordsOf(text);
  const field = labelled(text);
  if (words === "" || LINK_PHRASE.test(words) || /^[^\p{L}]*\[!/u.test(text)) return false;
  if (field === undefined || /\d$/.test(field.label)) return true;
  // "Superseded: no" and "Date: …" are fields, and "Accepted: 2026-03-02" is a status.
  return knownIn(text) !== undefined && !NOTHING.test(field.value || "-x");
}

/** Some people keep a dated history, and some tick each stage that is passed. */
function latestOf(texts: readonly string[]): string | undefined {
  const known = texts.filter(knownIn);
  const dateOf = (text: string) => DATE.exec(text)?.[0] ?? "";
  if (known.every(dateOf)) return knownIn(known.sort((a, b) => dateOf(a).localeCompare(dateOf(b))).at(-1)!);
  const stages = [...new Set([known[0]!, ...known.filter(isBare)].map((text) => knownIn(text)!))];
  const later = stages.filter((stage, at) => at === 0 || !STAGES_AFTER.includes(stage));
  const left = later.length > 1 ? later.filter((stage) => !STAGES_BEFORE.includes(stage)) : later;
  if (left.length === 2 && left[1] === "superseded" && later.length === 2) return left[1];
  return left.length === 1 ? left[0] : undefined;
}

const quoted = (statements: readonly string[]) =>
  JSON.stringify(oneLine(statements.slice(0, 5).join(" / ")).slice(0, 80));

function readOne(statements: readonly string[]): StatusReading {
  const texts = chosenIn(statements).map(lastStep).filter(statesStatus);
  const [first = ""] = texts;
  const own = /^\p{L}[\p{L}\p{M}'-]*(?: \p{L}[\p{L}\p{M}'-]*){0,2}(?= ?(?:$|[^\p{L}\p{M} '-]|- ))/u.exec(
    wordsOf(first),
  )?.[0];
  // A sentence may introduce the status, but a word of the file's own is the status.
  const isKnown = knownIn(first) !== undefined ||
    (own === undefined && texts.some((text) => knownIn(text) && isBare(text)));
  const status = isKnown ? latestOf(knownIn(first) ? texts : texts.filter(isBare)) : undefined;
  if (status !== undefined) return { status };
  if (!isKnown && own !== undefined && own.length <= 30 && !NOTHING.test(first.replace(/^not /i, "un"))) {
    return { status: own, warning: `the status "${own}" is not one that idd knows, and is kept as written` };
  }
  return { warning: `the status cannot be read from ${quoted(statements)}` };
}

/** `places` hold the statements of each place that gives a status. The first that can be read counts. */
export function readStatus(places: readonly (readonly string[])[], { extent }: Succession): StatusReading {
  const readings = places.filter((statements) => statements.length > 0).map(readOne);
  const reading = readings.find(({ status }) => status !== undefined) ?? readings[0];
  if (reading?.status === "rejected") return reading;
  const saysSuperseded = readings.some(({ status }) => status === "superseded");
  if (extent === "whole" || saysSuperseded) return { status: "superseded" };
  if (extent === "part" && reading?.status === undefined) return { status: "partly superseded" };
  return reading ?? { warning: "no status was found" };
}
