// Reading a verdict back from a diagnosis, or from a whole thread of comments.
import { oneLine, type Quotation, quotationOpenedBy, Refusal } from "../../lib/api.ts";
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

interface Line {
  number: number;
  text: string;
}

const TIER_NAMES: Record<string, Tier> = {
  "meeting": "meeting",
  "simple": "Simple",
  "plan": "Plan",
  "spectra": "Spectra",
  "sdd-warranted": "Spectra",
};

const DIAGNOSIS = /^ {0,3}##\s+Diagnosis\b/i;
const COMPLEXITY = /^ {0,3}###\s+Complexity(?:\s*:(.*)|[\s#]*)$/i;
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

/** The lines that are not blank, in a code block or in an HTML comment. */
function visibleLines(markdown: string): Line[] {
  const lines: Line[] = [];
  let block: { start: number; quotation: Quotation; hidesVerdict?: boolean } | undefined;
  for (const [index, text] of markdown.split(/\r\n?|\n/).entries()) {
    if (block === undefined) {
      const quotation = quotationOpenedBy(text);
      if (quotation !== undefined && !quotation.isOneLine) block = { start: index + 1, quotation };
      else if (!/^\s*(?:<!--|$)/.test(text)) lines.push({ number: index + 1, text });
    } else if (block.quotation.endsAt(text)) block = undefined;
    else if (COMPLEXITY.test(text)) block.hidesVerdict = true;
  }
  if (block?.hidesVerdict) throw unknown(`the block that opens on line ${block.start} is never closed`);
  return lines;
}

/** The last diagnosis counts, even if it has no verdict: an older one is out of date. */
function verdictLine(lines: readonly Line[]): Line {
  const start = lines.findLastIndex(({ text }) => DIAGNOSIS.test(text));
  const isHeading = ({ text }: Line, index: number) => index > start && COMPLEXITY.test(text);
  const at = start === -1 ? lines.findLastIndex(isHeading) : lines.findIndex(isHeading);
  if (at === -1) {
    const where = start === -1 ? "the text" : `the last diagnosis, on line ${lines[start]!.number},`;
    throw unknown(`${where} has no Complexity heading`);
  }
  const { number, text } = lines[at]!, inline = COMPLEXITY.exec(text)![1]?.trim();
  const line = inline ? { number, text: inline } : lines[at + 1];
  if (line === undefined) throw unknown(`nothing follows the heading on line ${number}`);
  return line;
}

export function parseVerdict(markdown: string): ParsedVerdict {
  const { number, text } = verdictLine(visibleLines(markdown));
  const plain = oneLine(text.replace(/[*`]|__/g, "")).replace(/^- |\.$/g, "");
  const [, name, tail = ""] = plain.length > LONGEST_VERDICT ? [] : TIER.exec(plain) ?? [];
  const rest = tail.trim();
  if (name === undefined) throw unknown(`line ${number} is not a verdict`);
  if (/^(?:[/|]|or )/i.test(rest)) throw unknown(`line ${number} offers several verdicts`);

  const tier = TIER_NAMES[name.toLowerCase()]!, written = tier + tail;
  const verdict = keysOf(TIER_OF).find((known) => known.toLowerCase() === written.toLowerCase()) ?? written;
  if (rest === "" || REMARK.test(rest)) return { verdict: tier, tier, parked: false };
  if (!/^via /i.test(rest)) return { verdict, tier: null, parked: true, qualifier: rest };
  const suffix = verdict.slice(`${tier} via `.length), putOffAt = suffix.search(PUT_OFF);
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
