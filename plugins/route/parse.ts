// Reading a verdict back from a diagnosis, or from a whole thread of comments.
import { type Markdown, type MarkdownLine, oneLine, Refusal } from "../../lib/api.ts";
import { keysOf } from "./assessment.ts";
import { type Tier, TIER_OF } from "./rules.ts";

export interface ParsedVerdict {
  verdict: string;
  /** Null when parked: there is nothing to act on yet. */
  tier: Tier | null;
  parked: boolean;
  via?: string;
  qualifier?: string;
}

const TIER_NAMES: Record<string, Tier> = {
  "meeting": "meeting",
  "simple": "Simple",
  "plan": "Plan",
  "spectra": "Spectra",
  "sdd-warranted": "Spectra",
};

const DIAGNOSIS = /^Diagnosis\b/i;
const COMPLEXITY = /^Complexity(?: ?:(.*))?$/i;
const TIER = /^(meeting|simple|plan|spectra|sdd-warranted)(?![\w-])(.*)$/i;
/** These say why a tier was reached, not that it is put off. */
const REMARK = /^\((?:default|hard[ -]gate)\)$/i;
const PUT_OFF = /\(?\b(?:when triggered|deferred|pending|parked|parking lot|on hold)\b/i;
const LONGEST_VERDICT = 500;

function unknown(problem: string): Refusal {
  return new Refusal(`the verdict is UNKNOWN: ${problem}`, {
    code: "no-verdict",
    hint: "A diagnosis has `### Complexity`, and under it Simple, Plan, Spectra or meeting.",
  });
}

const isDiagnosis = ({ heading }: MarkdownLine): boolean =>
  heading?.level === 2 && DIAGNOSIS.test(heading.title);
const isComplexity = ({ heading }: MarkdownLine): boolean =>
  heading?.level === 3 && COMPLEXITY.test(heading.title);

/** The last diagnosis counts, even if it has no verdict: an older one is out of date. */
function verdictLine(lines: Iterable<MarkdownLine>): Pick<MarkdownLine, "number" | "text"> {
  let diagnosis: number | undefined;
  let unclosed: number | undefined;
  let heading: MarkdownLine | undefined;
  let next: MarkdownLine | undefined;
  for (const line of lines) {
    if (line.unclosed) unclosed = line.number;
    if (unclosed !== undefined && isComplexity(line)) {
      throw unknown(`the block that opens on line ${unclosed} is never closed`);
    }
    if (unclosed !== undefined || line.quoted || line.text.trim() === "") continue;
    if (isDiagnosis(line)) {
      diagnosis = line.number;
      heading = undefined;
      next = undefined;
    } else if (isComplexity(line) && !(diagnosis && heading)) {
      heading = line;
      next = undefined;
    } else if (heading !== undefined) next ??= line;
  }
  if (heading === undefined) {
    const where = diagnosis === undefined ? "the text" : `the last diagnosis, on line ${diagnosis},`;
    throw unknown(`${where} has no Complexity heading`);
  }
  const inline = COMPLEXITY.exec(heading.heading!.title)![1]?.trim();
  if (inline) return { number: heading.number, text: inline };
  if (next === undefined) throw unknown(`nothing follows the heading on line ${heading.number}`);
  return next;
}

export function parseVerdict(source: string, markdown: Markdown): ParsedVerdict {
  const { number, text } = verdictLine(markdown.linesOf(source));
  const plain = oneLine(text.replace(/[*`]|__/g, "")).replace(/^- |\.$/g, "");
  const [, name, tail = ""] = plain.length > LONGEST_VERDICT ? [] : TIER.exec(plain) ?? [];
  const rest = tail.trim();
  if (name === undefined) throw unknown(`line ${number} is not a verdict`);
  if (/^(?:[/|]|or )/i.test(rest)) throw unknown(`line ${number} offers several verdicts`);

  const tier = TIER_NAMES[name.toLowerCase()]!;
  const written = tier + tail;
  const verdict = keysOf(TIER_OF).find((known) => known.toLowerCase() === written.toLowerCase()) ?? written;
  if (rest === "" || REMARK.test(rest)) return { verdict: tier, tier, parked: false };
  if (!/^via /i.test(rest)) return { verdict, tier: null, parked: true, qualifier: rest };
  const suffix = verdict.slice(`${tier} via `.length);
  const putOffAt = suffix.search(PUT_OFF);
  return putOffAt === -1 ? { verdict, tier, parked: false, via: suffix } : {
    verdict,
    tier: null,
    parked: true,
    via: suffix.slice(0, putOffAt).trim(),
    qualifier: suffix.slice(putOffAt),
  };
}

export function renderParsed({ verdict, parked }: ParsedVerdict): string {
  return parked ? `parked: ${verdict}` : verdict;
}
