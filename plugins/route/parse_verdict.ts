// Implements `idd route --parse`: reads the verdict back from Markdown, which may be a
// whole thread of comments.
//
// A diagnosis starts with `## Diagnosis`, and has its verdict on the first line under `### Complexity`. A
// verdict is a tier (Simple, Plan, Spectra or meeting), optionally with how it was reached ("Plan via
// hard-gate"). A verdict with any other qualifier ("Plan when triggered") is parked: the work is postponed.
import { type Markdown, type MarkdownLine, oneLine, Refusal } from "../../lib/api.ts";
import { keysOf } from "./assessment.ts";
import { type ProcessTier, TIER_BY_VERDICT } from "./rules.ts";

/** A verdict as it was read from Markdown. */
export interface ParsedVerdict {
  verdict: string;
  /** Null when parked: there is nothing to act on yet. */
  tier: ProcessTier | null;
  parked: boolean;
  /** The text after "via", which names the rule that led to the tier. */
  via?: string;
  /** The words that made the verdict count as parked. */
  qualifier?: string;
}

const TIER_NAMES: Record<string, ProcessTier> = {
  "meeting": "meeting",
  "simple": "Simple",
  "plan": "Plan",
  "spectra": "Spectra",
  "sdd-warranted": "Spectra",
};

const DIAGNOSIS_TITLE = /^Diagnosis\b/i;
/** The verdict may also follow a colon in the heading itself. */
const COMPLEXITY_TITLE = /^Complexity(?: ?:(.*))?$/i;
const TIER_AND_SUFFIX = /^(meeting|simple|plan|spectra|sdd-warranted)(?![\w-])(.*)$/i;
/** These remarks only say why a tier was reached, so they do not park the verdict. */
const HARMLESS_REMARK = /^\((?:default|hard[ -]gate)\)$/i;
const POSTPONEMENT = /\(?\b(?:when triggered|deferred|pending|parked|parking lot|on hold)\b/i;
const MAX_VERDICT_LENGTH = 500;

function noVerdictError(problem: string): Refusal {
  return new Refusal(`the verdict is UNKNOWN: ${problem}`, {
    code: "no-verdict",
    hint: "A diagnosis has `### Complexity`, and under it Simple, Plan, Spectra or meeting.",
  });
}

const isDiagnosisHeading = ({ heading }: MarkdownLine): boolean =>
  heading?.level === 2 && DIAGNOSIS_TITLE.test(heading.title);
const isComplexityHeading = ({ heading }: MarkdownLine): boolean =>
  heading?.level === 3 && COMPLEXITY_TITLE.test(heading.title);

/**
 * Finds the line with the verdict. Only the last diagnosis counts, even if it has no verdict, because earlier
 * ones are out of date.
 */
function findVerdictLine(lines: Iterable<MarkdownLine>): Pick<MarkdownLine, "number" | "text"> {
  let diagnosisLine: number | undefined;
  let unclosedBlockLine: number | undefined;
  let heading: MarkdownLine | undefined;
  let lineAfterHeading: MarkdownLine | undefined;
  for (const line of lines) {
    if (line.unclosed) unclosedBlockLine = line.number;
    if (unclosedBlockLine !== undefined && isComplexityHeading(line)) {
      throw noVerdictError(`the block that opens on line ${unclosedBlockLine} is never closed`);
    }
    if (unclosedBlockLine !== undefined || line.quoted || line.text.trim() === "") continue;
    // Within a diagnosis the first Complexity heading counts. In a text with no diagnosis, the last one does.
    const diagnosisHasHeading = diagnosisLine !== undefined && heading !== undefined;
    if (isDiagnosisHeading(line)) {
      diagnosisLine = line.number;
      heading = undefined;
      lineAfterHeading = undefined;
    } else if (isComplexityHeading(line) && !diagnosisHasHeading) {
      heading = line;
      lineAfterHeading = undefined;
    } else if (heading !== undefined) lineAfterHeading ??= line;
  }
  if (heading === undefined) {
    const where = diagnosisLine === undefined ? "the text" : `the last diagnosis, on line ${diagnosisLine},`;
    throw noVerdictError(`${where} has no Complexity heading`);
  }
  const verdictInHeading = COMPLEXITY_TITLE.exec(heading.heading!.title)![1]?.trim();
  if (verdictInHeading) return { number: heading.number, text: verdictInHeading };
  if (lineAfterHeading === undefined) {
    throw noVerdictError(`nothing follows the heading on line ${heading.number}`);
  }
  return lineAfterHeading;
}

/** Reads a verdict of the form "<tier> via <rule>", which may end in words that postpone the work. */
function parseViaVerdict(verdict: string, tier: ProcessTier): ParsedVerdict {
  const rule = verdict.slice(`${tier} via `.length);
  const postponementAt = rule.search(POSTPONEMENT);
  if (postponementAt === -1) return { verdict, tier, parked: false, via: rule };
  return {
    verdict,
    tier: null,
    parked: true,
    via: rule.slice(0, postponementAt).trim(),
    qualifier: rule.slice(postponementAt),
  };
}

/** Removes emphasis, backticks, a list marker and a final full stop. */
function withoutFormatting(line: string): string {
  return oneLine(line.replace(/[*`]|__/g, "")).replace(/^- |\.$/g, "");
}

/** Returns the verdict of the last diagnosis in `source`. Throws if there is none, or if it is ambiguous. */
export function parseVerdict(source: string, markdown: Markdown): ParsedVerdict {
  const { number, text } = findVerdictLine(markdown.linesOf(source));
  const plain = withoutFormatting(text);
  const match = plain.length > MAX_VERDICT_LENGTH ? null : TIER_AND_SUFFIX.exec(plain);
  const [, tierName, suffix = ""] = match ?? [];
  if (tierName === undefined) throw noVerdictError(`line ${number} is not a verdict`);
  const qualifier = suffix.trim();
  if (/^(?:[/|]|or )/i.test(qualifier)) throw noVerdictError(`line ${number} offers several verdicts`);

  const tier = TIER_NAMES[tierName.toLowerCase()]!;
  if (qualifier === "" || HARMLESS_REMARK.test(qualifier)) return { verdict: tier, tier, parked: false };

  // A verdict that idd knows is reported in idd's own letter case.
  const written = tier + suffix;
  const known = keysOf(TIER_BY_VERDICT).find((verdict) => verdict.toLowerCase() === written.toLowerCase());
  const verdict = known ?? written;
  if (/^via /i.test(qualifier)) return parseViaVerdict(verdict, tier);
  return { verdict, tier: null, parked: true, qualifier };
}

/** Returns the line that `--parse` prints. */
export function renderParsedVerdict({ verdict, parked }: ParsedVerdict): string {
  return parked ? `parked: ${verdict}` : verdict;
}
