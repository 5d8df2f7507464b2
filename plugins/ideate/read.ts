// Reading recorded verdicts, whichever tool wrote them.
import {
  CommandError,
  type Context,
  IMPORT_BYTES,
  loadMarkdown,
  type Markdown,
  type MarkdownLine,
  oneLine,
} from "../../lib/api.ts";
import { knownPlaces, type Place } from "./places.ts";

export interface Summary {
  /** Null if the file states none. */
  verdict: string | null;
  idea: string;
  claims: number;
  grill_hits: number;
  kill_attempts: number;
  rejected_alternatives: number;
  /** The findings as plain paragraphs, without the idea itself or the sentences that every record has. */
  text: string;
}

interface Section {
  lines: string[];
  /** Without the header. */
  rows: string[][];
  /** Each takes in its wrapped lines, and anything added by hand after it. */
  items: string[];
}

const emptySection = (): Section => ({ lines: [], rows: [], items: [] });

/** What is under each second-level heading, by the heading in lower case up to its dash. */
function sectionsOf(lines: Iterable<MarkdownLine>): Map<string, Section> {
  let section = emptySection();
  const sections = new Map([["", section]]);
  for (const { text, heading, isUnderline, item, cells, isHeader } of lines) {
    if (heading?.level === 2) {
      const name = heading.title.toLowerCase().split(/ ?[—–:-]/, 1)[0]!;
      sections.set(name, section = sections.get(name) ?? emptySection());
    } else if (!isUnderline) {
      const { lines, rows, items } = section;
      lines.push(text.trimEnd());
      // A sentence straight under a table is a row to Markdown, but no claim.
      if (cells && !isHeader && text.includes("|")) {
        rows.push(cells.map((cell) => cell.replaceAll("\\\\", "\\")));
      }
      if (item !== undefined) items.push(item.trimEnd());
      else if (items.length > 0 && text.trim() !== "") items[items.length - 1] += ` ${text.trim()}`;
    }
  }
  return sections;
}

const OWN_SECTION = /^(?:|the idea|leg [123]|rejected alternatives|what follows)$/;
/** The backslashes that `renderRecord` puts inside a text. */
const ESCAPE = /\\(?=[(<`])/g;

export function summarize(source: string, markdown: Markdown): Summary {
  const sections = sectionsOf(markdown.linesOf(source));
  const under = (name: string) => sections.get(name) ?? emptySection();
  const opening = under("").lines.join("\n");
  const idea = oneLine(under("the idea").lines.join(" ")).replace(/^(\d*)\\(?=[^\w\s]|_)/, "$1").replace(
    ESCAPE,
    "",
  );
  const claims = under("leg 1").rows;
  const hits = under("leg 2").rows;
  const attempts = under("leg 3").items;
  const alternatives = under("rejected alternatives").items;
  const isFatal = (attempt: string) => attempt.startsWith("**fatal");
  const paragraphs = [
    ...idea === "" ? [opening] : [],
    // Whoever finds a killed idea wants first to know what killed it.
    ...attempts.filter(isFatal),
    ...attempts.filter((attempt) => !isFatal(attempt)),
    ...claims.map(([claim, source, status = ""]) => `${status} — ${claim}${source ? ` (${source})` : ""}`),
    ...hits.map(([record, relation = "", note = "—"]) =>
      `${relation} by ${record}${note === "—" || note === "" ? "" : ` — ${note}`}`
    ),
    ...alternatives.map((alternative) => `rejected — ${alternative}`),
    ...[...sections].filter(([name]) => !OWN_SECTION.test(name)).map(([, { lines }]) => lines.join("\n")),
  ];
  return {
    verdict: /^\*\*Verdict:[\s*]{0,8}([a-z]+)/im.exec(opening)?.[1]?.toLowerCase() ?? null,
    idea,
    claims: claims.length,
    grill_hits: hits.length,
    kill_attempts: attempts.length,
    rejected_alternatives: alternatives.length,
    text: paragraphs.join("\n\n").replaceAll("**", "").replace(ESCAPE, ""),
  };
}

/** A file that cannot be read is remarked on, and hides no other. Links are not followed. */
export async function readVerdicts(context: Context): Promise<(Place & Summary & { source: string })[]> {
  const checkout = await context.checkout();
  const places = knownPlaces(checkout).filter(({ path }) => checkout.kind(path) === "file");
  if (places.length === 0) return [];
  const markdown = await loadMarkdown();
  return places.flatMap((place) => {
    try {
      const source = checkout.readText(place.path, IMPORT_BYTES) ?? "";
      return [{ ...place, ...summarize(source, markdown), source }];
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      context.progress(`left out: ${error.message}`);
      return [];
    }
  });
}
