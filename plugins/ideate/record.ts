// From an agent's document to a record and its pointer. Every refusal comes before the first write.
import { type CheckoutWrites, type Context, type Files, Refusal } from "../../lib/api.ts";
import { resolveCitations } from "./citations.ts";
import { identityOf } from "./identity.ts";
import { readPayload, slugProblems, type Verdict } from "./payload.ts";
import { GENERAL_RULES, rulesFor } from "./personal.ts";
import { DECISION_LOG, type Place, placeOf, verdictPlaces } from "./places.ts";
import { mapProse, proseOf, redact } from "./redact.ts";
import { plainLine, renderPointer, renderRecord } from "./render.ts";

export interface Recorded {
  slug: string;
  idea: string;
  verdict: Verdict["verdict"];
  graduates: boolean;
  path: string;
  decision_path: string;
  claims: { verified: number; falsified: number; unverifiable: number };
  grill_hits: number;
  cited_records: string[];
  kill_attempts: number;
  rejected_alternatives: number;
  redactions: number;
}

const LOG_BYTES = 4 * 1024 * 1024;
const OWN_PATTERNS = ".abcd/config/pii.json";

const listKinds = (kinds: readonly string[]): string => [...new Set(kinds)].join(", ");

function refuseUnwritable(files: Files, { path }: Place): void {
  if (files.kind(DECISION_LOG) === undefined) {
    throw new Refusal(`${DECISION_LOG} does not exist, and a verdict that nothing points at is never found`, {
      code: "no-decision-log",
      hint: "Run `idd ideate init`.",
    });
  }
  if (files.kind(path) !== undefined) {
    throw new Refusal(`${path} exists, and a verdict is never overwritten`, {
      code: "exists",
      hint: "If this is another idea, give it another slug.",
    });
  }
}

function writesOf(files: Files, place: Place, record: string, pointer: string): CheckoutWrites {
  refuseUnwritable(files, place);
  const log = files.readText(DECISION_LOG, LOG_BYTES) ?? "";
  const newline = log[log.lastIndexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
  const lead = log === "" || log.endsWith("\n") ? "" : newline;
  return { [place.path]: record, [DECISION_LOG]: { append: lead + pointer + newline } };
}

function resultOf({ slug, path }: Place, written: Verdict, redactions: number): Recorded {
  const { idea, verdict, hits, attempts, alternatives } = written;
  const claims = { verified: 0, falsified: 0, unverifiable: 0 };
  for (const { status } of written.claims) claims[status]++;
  return {
    ...{ slug, idea, verdict, graduates: verdict === "survives", path, decision_path: DECISION_LOG, claims },
    grill_hits: hits.length,
    cited_records: [...new Set(hits.map(({ record }) => record))].sort(),
    kill_attempts: attempts.length,
    rejected_alternatives: alternatives.length,
    redactions,
  };
}

export async function recordVerdict(
  slug: string,
  document: Record<string, unknown>,
  context: Context,
): Promise<Recorded> {
  const { findCredentials } = context;
  const checkout = await context.checkout();
  const identity = await identityOf(context, checkout);
  const rules = rulesFor(identity);
  const hasOwnPatterns = checkout.kind(OWN_PATTERNS) !== undefined;
  const scanner = hasOwnPatterns
    ? (await import("./own_patterns.ts")).withOwnPatterns(
      checkout,
      OWN_PATTERNS,
      findCredentials,
      rules,
    )
    : findCredentials;

  const { verdict: given, citations, problems: inDocument } = readPayload(document);
  // Most documents hold nothing personal, and one look at all of the text shows that.
  const allText = [slug, ...given ? proseOf(given) : []].join("\n");
  const suspected = rules.filter(({ suspects }) => suspects(allText));
  const scrub = (text: string) => redact(text, scanner, suspected);
  const { resolved, problems: unresolved } = await resolveCitations(citations, checkout, context);
  // The slug is a file's name, so it cannot be rewritten.
  const inSlug = scrub(slug).kinds;
  const problems = [
    ...slugProblems(slug),
    ...inSlug.length > 0 ? [`slug holds ${listKinds(inSlug)}; choose another`] : [],
    // These repeat cited ids and unknown members' names.
    ...[...inDocument, ...unresolved].map((line) => redact(line, findCredentials, GENERAL_RULES).text),
  ];
  if (given === undefined || problems.length > 0) {
    throw new Refusal(problems, {
      code: "invalid-input",
      hint: "`idd ideate guide` describes the document.",
    });
  }

  const removed: string[] = [];
  const hits = given.hits.map((hit) => ({ ...hit, record: resolved.get(hit.record)! }));
  const verdict = mapProse({ ...given, hits }, (original) => {
    const { text, kinds } = scrub(original);
    removed.push(...kinds);
    const line = plainLine(text);
    if (!hasOwnPatterns || line === text) return line;
    // Joining lines and spaces can make a match where there was none.
    const joined = redact(line, scanner, []);
    removed.push(...joined.kinds);
    return joined.text;
  });
  const place = placeOf(context.now().toISOString().slice(0, 10), slug);
  const record = renderRecord(place, verdict);
  const pointer = renderPointer(place, verdict.verdict);
  const left = redact(`${record}\n${pointer}`, findCredentials, GENERAL_RULES).kinds;
  if (left.length > 0) {
    throw new Refusal(`after redaction the record would still hold ${listKinds(left)}`, {
      code: "redaction-residual",
      hint: "Take it out of the document.",
    });
  }

  // Looked at before the lock too, so that a refused run leaves not even the lock's folder behind.
  refuseUnwritable(checkout, place);
  const earlier = verdictPlaces(checkout).findLast((other) => other.slug === slug);
  await checkout.update(() => writesOf(checkout, place, record, pointer));

  if (removed.length > 0) context.progress(`redacted from the record: ${listKinds(removed)}`);
  if (earlier !== undefined) context.progress(`this slug has an earlier verdict: ${earlier.path}`);
  return resultOf(place, verdict, removed.length);
}
