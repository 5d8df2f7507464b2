import { clipped, CommandError, type Files, type Listing, type QuestionReport } from "../../../lib/api.ts";
import { type LoggedDecision, readDecisions, SUPERSEDES, TAKEN_BACK } from "./decision_log.ts";
import { type MarkdownFiles, withMarkdown, withoutSections } from "./text.ts";

const KIND = "phase-decision";

/** The latest version of the question that a logged decision's text came from. */
export type SourceOf = (text: string) => QuestionReport | undefined;

function decisionListings(logged: readonly LoggedDecision[], sourceOf: SourceOf): Listing[] {
  const successors = new Map(logged.map(({ id, text }) => [SUPERSEDES.exec(text)?.[1], id]));
  return logged.map(({ id, text: whole, date, phase }) => {
    const text = whole.replace(SUPERSEDES, "");
    const successor = successors.get(id);
    const former = SUPERSEDES.exec(whole)?.[1];
    const source = successor === undefined ? sourceOf(text) : undefined;
    // The person has changed their answer, and the interview has not been run since.
    const correction = source?.pending && source.formerAnswer ? source.answer : undefined;
    const now = correction && [correction.text, correction.note].filter(Boolean).join(": ");
    const isOver = successor !== undefined || text.startsWith(TAKEN_BACK);
    const links = Object.entries({ "Replaced by": successor, Replaces: former })
      .flatMap(([label, other]) => other === undefined ? [] : [{ label, kind: KIND, id: other }]);
    return {
      kind: KIND,
      id,
      title: clipped(text, 120),
      text: `${whole}\n${id}`,
      time: date && `${date}T00:00:00Z`,
      status: successor !== undefined ? "superseded" : now ? "corrected" : undefined,
      stands: isOver
        ? undefined
        : { decision: now ? `Corrected to: ${now}` : text.length > 120 ? text : undefined },
      from: source?.id,
      page: () => ({
        facts: { Phase: phase, "Decided by": source?.answeredBy?.user, "Corrected to": now },
        sections: text.length > 120 ? [{ text }] : [],
        links: [...links, ...source ? [{ label: "From the question", kind: "question", id: source.id }] : []],
      }),
    };
  });
}

/** The locked decisions, and what else each phase's CONTEXT.md says. A file that cannot be read hides no other. */
export async function listingsOf(
  checkout: Files,
  remark: (text: string) => void,
  sourceOf: SourceOf = () => undefined,
): Promise<Listing[]> {
  const files: MarkdownFiles = {
    ...await withMarkdown(checkout),
    readText(path, limit) {
      try {
        return checkout.readText(path, limit);
      } catch (error) {
        if (!(error instanceof CommandError)) throw error;
        remark(`left out: ${error.message}`);
      }
    },
  };
  const contexts = [".jdi/phases", ".jdi/archive"].flatMap((parent) =>
    files.list(parent).flatMap((id) => {
      const source = files.readText(`${parent}/${id}/CONTEXT.md`);
      if (source === undefined) return [];
      return [{
        kind: "phase-context",
        id,
        title: clipped(/^# (.*)/.exec(source)?.[1] ?? id, 120),
        // Search finds a locked decision by itself.
        text: withoutSections(source, /^locked decisions/i, files.markdown).replace(/^# .*/, ""),
        page: () => ({ sections: [{ text: source.replace(/^# .*/, "") }] }),
      }];
    })
  );
  return [...decisionListings(readDecisions(files), sourceOf), ...contexts];
}
