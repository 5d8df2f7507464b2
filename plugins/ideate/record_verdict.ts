// Records an agent's verdict on an idea: validates the JSON document, redacts secrets and personal details,
// and writes two things. The record is the verdict's own Markdown file, and the pointer is a line in the
// decision log that names that file. Every check comes before the first write, so a refused verdict leaves
// nothing behind.
import { type CheckoutWrites, type Context, type Files, Refusal } from "../../lib/api.ts";
import { resolveCitations } from "./citations.ts";
import { readIdentity } from "./redaction/identity.ts";
import { GENERAL_RULES, type RedactionRule, redactionRulesFor } from "./redaction/personal_details.ts";
import { mapProse, proseOf, redact, type SecretScanner } from "./redaction/redact.ts";
import { plainLine, renderPointer, renderRecord } from "./render.ts";
import { type IdeaVerdict, slugProblems, validateVerdict } from "./verdict_document.ts";
import { DECISION_LOG, listVerdictFiles, type VerdictFile, verdictFileFor } from "./verdict_files.ts";

/** The result of `idd ideate record`, as `--json` prints it. */
export interface RecordResult {
  slug: string;
  idea: string;
  verdict: IdeaVerdict["verdict"];
  /** Whether the idea may now become planned work. */
  graduates: boolean;
  path: string;
  /** The path of the decision log. */
  decision_path: string;
  claims: { verified: number; falsified: number; unverifiable: number };
  grill_hits: number;
  cited_records: string[];
  kill_attempts: number;
  rejected_alternatives: number;
  /** How many pieces of text were replaced. */
  redactions: number;
}

const MAX_LOG_BYTES = 4 * 1024 * 1024;
const CUSTOM_PATTERNS_PATH = ".abcd/config/pii.json";

const listKinds = (kinds: readonly string[]): string => [...new Set(kinds)].join(", ");

/** Throws unless the decision log exists and the verdict's file does not. */
function assertWritable(files: Files, { path }: VerdictFile): void {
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

function planWrites(files: Files, file: VerdictFile, record: string, pointer: string): CheckoutWrites {
  assertWritable(files, file);
  const log = files.readText(DECISION_LOG, MAX_LOG_BYTES) ?? "";
  const lastLineEndsInCrlf = log[log.lastIndexOf("\n") - 1] === "\r";
  const newline = lastLineEndsInCrlf ? "\r\n" : "\n";
  const missingNewline = log === "" || log.endsWith("\n") ? "" : newline;
  return { [file.path]: record, [DECISION_LOG]: { append: missingNewline + pointer + newline } };
}

function resultOf({ slug, path }: VerdictFile, written: IdeaVerdict, redactions: number): RecordResult {
  const { idea, verdict, hits, attempts, alternatives } = written;
  const claims = { verified: 0, falsified: 0, unverifiable: 0 };
  for (const { status } of written.claims) claims[status]++;
  return {
    slug,
    idea,
    verdict,
    graduates: verdict === "survives",
    path,
    decision_path: DECISION_LOG,
    claims,
    grill_hits: hits.length,
    cited_records: [...new Set(hits.map(({ record }) => record))].sort(),
    kill_attempts: attempts.length,
    rejected_alternatives: alternatives.length,
    redactions,
  };
}

/** What to redact in this repository, for this user. */
interface Redaction {
  findSecrets: SecretScanner;
  rules: readonly RedactionRule[];
  hasCustomPatterns: boolean;
}

async function loadRedaction(checkout: Files, context: Context): Promise<Redaction> {
  const rules = redactionRulesFor(await readIdentity(context, checkout));
  if (checkout.kind(CUSTOM_PATTERNS_PATH) === undefined) {
    return { findSecrets: context.findCredentials, rules, hasCustomPatterns: false };
  }
  // Custom patterns need the RE2 library, which is large and which most repositories never use.
  const { withCustomPatterns } = await import("./redaction/custom_patterns.ts");
  const findSecrets = withCustomPatterns(checkout, CUSTOM_PATTERNS_PATH, context.findCredentials, rules);
  return { findSecrets, rules, hasCustomPatterns: true };
}

/** Drops the rules that cannot match any of the texts. For most documents that is every rule. */
function narrowedTo(redaction: Redaction, texts: readonly string[]): Redaction {
  const allText = texts.join("\n");
  return { ...redaction, rules: redaction.rules.filter(({ mayMatch }) => mayMatch(allText)) };
}

/** The slug is part of a file's name, so it is refused instead of being redacted. */
function slugRedactionProblems(slug: string, { findSecrets, rules }: Redaction): string[] {
  const { kinds } = redact(slug, findSecrets, rules);
  return kinds.length > 0 ? [`slug holds ${listKinds(kinds)}; choose another`] : [];
}

/**
 * Redacts each text of the verdict and makes it one line. `removedKinds` has an entry for each replacement.
 */
function redactVerdict(
  original: IdeaVerdict,
  { findSecrets, rules, hasCustomPatterns }: Redaction,
): { verdict: IdeaVerdict; removedKinds: string[] } {
  const removedKinds: string[] = [];
  const verdict = mapProse(original, (prose) => {
    const { text, kinds } = redact(prose, findSecrets, rules);
    removedKinds.push(...kinds);
    const line = plainLine(text);
    if (!hasCustomPatterns || line === text) return line;
    // Joining lines and collapsing spaces can create a new match for a custom pattern.
    const secondPass = redact(line, findSecrets, []);
    removedKinds.push(...secondPass.kinds);
    return secondPass.text;
  });
  return { verdict, removedKinds };
}

/**
 * Checks the finished Markdown once more, because it also holds text that is not redacted, such as cited ids.
 */
function assertNothingToRedact(text: string, { findCredentials }: Context): void {
  const { kinds } = redact(text, findCredentials, GENERAL_RULES);
  if (kinds.length === 0) return;
  throw new Refusal(`after redaction the record would still hold ${listKinds(kinds)}`, {
    code: "redaction-residual",
    hint: "Take it out of the document.",
  });
}

/**
 * Checks, redacts and writes a verdict. `slug` is the idea's short name, and `document` is the agent's JSON.
 */
export async function recordVerdict(
  slug: string,
  document: Record<string, unknown>,
  context: Context,
): Promise<RecordResult> {
  const checkout = await context.checkout();
  const fullRedaction = await loadRedaction(checkout, context);
  const { verdict: given, citations, problems: documentProblems } = validateVerdict(document);
  const redaction = narrowedTo(fullRedaction, [slug, ...given ? proseOf(given) : []]);
  const { resolved, problems: citationProblems } = await resolveCitations(citations, checkout, context);

  // These messages quote cited ids and the names of unknown members, which could be secrets.
  const redactMessage = (message: string) => redact(message, context.findCredentials, GENERAL_RULES).text;
  const problems = [
    ...slugProblems(slug),
    ...slugRedactionProblems(slug, redaction),
    ...[...documentProblems, ...citationProblems].map(redactMessage),
  ];
  if (given === undefined || problems.length > 0) {
    throw new Refusal(problems, {
      code: "invalid-input",
      hint: "`idd ideate guide` describes the document.",
    });
  }

  const hits = given.hits.map((hit) => ({ ...hit, record: resolved.get(hit.record)! }));
  const { verdict, removedKinds } = redactVerdict({ ...given, hits }, redaction);
  const today = context.now().toISOString().slice(0, 10);
  const file = verdictFileFor(today, slug);
  const record = renderRecord(file, verdict);
  const pointer = renderPointer(file, verdict.verdict);
  assertNothingToRedact(`${record}\n${pointer}`, context);

  // This is checked again under the lock. Checking first means that a refused run does not
  // create the lock's folder.
  assertWritable(checkout, file);
  const earlier = listVerdictFiles(checkout).findLast((other) => other.slug === slug);
  await checkout.update(() => planWrites(checkout, file, record, pointer));

  if (removedKinds.length > 0) context.progress(`redacted from the record: ${listKinds(removedKinds)}`);
  if (earlier !== undefined) context.progress(`this slug has an earlier verdict: ${earlier.path}`);
  return resultOf(file, verdict, removedKinds.length);
}
