// Turns the files under .jdi into listings, the entries that search and the viewer show. There is one for
// each entry of the decision log, and one for each phase's CONTEXT.md.
import {
  clipped,
  CommandError,
  type Files,
  type Listing,
  type QuestionReport,
  reportedByText,
} from "../../../lib/api.ts";
import { type LoggedDecision, readDecisions, RETIREMENT_TEXT, SUPERSEDES_SUFFIX } from "./decision_log.ts";
import { type MarkdownFiles, withMarkdown, withoutSections } from "./markdown_text.ts";
import { PHASE_FOLDERS } from "./roadmap.ts";

const DECISION_KIND = "phase-decision";
const TITLE_LENGTH = 120;

/** What the interviews' records know of a logged decision. */
export interface DecisionSource {
  /** The latest version of the question that it came from. */
  question?: QuestionReport;
  /** The paths of its gray area, unless the question has them. */
  paths?: readonly string[];
}

/** Takes the text of a logged decision. */
export type FindSource = (text: string) => DecisionSource;

/**
 * Returns the person's new answer, if they changed it and the interview has not yet been run
 * again to log that.
 */
function unloggedCorrection(question: QuestionReport | undefined): string | undefined {
  if (!question?.pending || !question.formerAnswer || !question.answer) return undefined;
  return [question.answer.text, question.answer.note].filter(Boolean).join(": ");
}

function decisionListing(
  { id, text: fullText, date, phase }: LoggedDecision,
  replacedBy: string | undefined,
  predecessors: readonly LoggedDecision[],
  findSource: FindSource,
): Listing {
  const text = fullText.replace(SUPERSEDES_SUFFIX, "");
  const replaces = SUPERSEDES_SUFFIX.exec(fullText)?.[1];
  const { question: source, paths }: DecisionSource = replacedBy === undefined ? findSource(text) : {};
  const correction = unloggedCorrection(source);
  const exceedsTitle = text.length > TITLE_LENGTH;
  const isInForce = replacedBy === undefined && !text.startsWith(RETIREMENT_TEXT);

  let status: string | undefined;
  // The title already shows a short decision in full.
  let decision = exceedsTitle ? text : undefined;
  if (replacedBy !== undefined) {
    status = "superseded";
  } else if (correction) {
    status = "corrected";
    decision = `Corrected to: ${correction}`;
  }

  const links: { label: string; kind: string; id: string }[] = [];
  if (replacedBy !== undefined) links.push({ label: "Replaced by", kind: DECISION_KIND, id: replacedBy });
  if (replaces !== undefined) links.push({ label: "Replaces", kind: DECISION_KIND, id: replaces });
  if (source) links.push({ label: "From the question", kind: "question", id: source.id });

  const inherited = predecessors.map((earlier) => {
    const { question, paths } = findSource(earlier.text.replace(SUPERSEDES_SUFFIX, ""));
    return { id: earlier.id, text: earlier.text, paths, from: question?.id };
  });

  return {
    kind: DECISION_KIND,
    id,
    title: clipped(text, TITLE_LENGTH),
    text: `${fullText}\n${id}`,
    time: date && `${date}T00:00:00Z`,
    status,
    stands: isInForce ? { decision, paths, predecessors: inherited } : undefined,
    from: source?.id,
    page: () => ({
      facts: {
        Phase: phase,
        "Decided by": source?.answeredBy?.user,
        Unconfirmed: source?.reportedBy && reportedByText(source.reportedBy),
        "Corrected to": correction,
      },
      sections: exceedsTitle ? [{ text }] : [],
      links,
    }),
  };
}

/** Returns the decision that this one replaced, then the one that that replaced, and so on. */
function predecessorsOf(
  decision: LoggedDecision,
  decisionById: ReadonlyMap<string, LoggedDecision>,
): LoggedDecision[] {
  const lineage = new Set([decision]);
  for (const { text } of lineage) {
    const earlier = decisionById.get(SUPERSEDES_SUFFIX.exec(text)?.[1] ?? "");
    if (earlier !== undefined) lineage.add(earlier);
  }
  return [...lineage].slice(1);
}

function decisionListings(files: MarkdownFiles, findSource: FindSource): Listing[] {
  const logged = readDecisions(files);
  const successorById = new Map(logged.map(({ id, text }) => [SUPERSEDES_SUFFIX.exec(text)?.[1], id]));
  const decisionById = new Map(logged.map((decision) => [decision.id, decision]));
  return logged.map((decision) =>
    decisionListing(
      decision,
      successorById.get(decision.id),
      predecessorsOf(decision, decisionById),
      findSource,
    )
  );
}

function contextListings(files: MarkdownFiles): Listing[] {
  const listings: Listing[] = [];
  for (const parent of PHASE_FOLDERS) {
    for (const id of files.list(parent)) {
      const source = files.readText(`${parent}/${id}/CONTEXT.md`);
      if (source === undefined) continue;
      listings.push({
        kind: "phase-context",
        id,
        title: clipped(/^# (.*)/.exec(source)?.[1] ?? id, TITLE_LENGTH),
        // Each decision has a listing of its own, so search would otherwise find it twice.
        text: withoutSections(source, /^locked decisions/i, files.markdown).replace(/^# .*/, ""),
        page: () => ({ sections: [{ text: source.replace(/^# .*/, "") }] }),
      });
    }
  }
  return listings;
}

/** Returns all listings. A file that cannot be read is reported to `warn` and skipped. */
export async function listingsOf(
  checkout: Files,
  warn: (text: string) => void,
  findSource: FindSource = () => ({}),
): Promise<Listing[]> {
  const files: MarkdownFiles = {
    ...await withMarkdown(checkout),
    readText(path, limit) {
      try {
        return checkout.readText(path, limit);
      } catch (error) {
        if (!(error instanceof CommandError)) throw error;
        warn(`left out: ${error.message}`);
      }
    },
  };
  const contexts = contextListings(files);
  return [...decisionListings(files, findSource), ...contexts];
}
