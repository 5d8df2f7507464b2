// Reading recorded verdicts, whichever tool wrote them.
import { CommandError, type Context, IMPORT_BYTES, oneLine } from "../../lib/api.ts";
import { type Place, verdictPlaces } from "./places.ts";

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

/** The lines under each second-level heading, by the heading in lower case up to its dash. */
function sectionsOf(markdown: string): Map<string, string[]> {
  let lines: string[] = [];
  const sections = new Map([["", lines]]);
  for (const line of markdown.split(/\r\n?|\n/)) {
    if (!line.startsWith("## ")) lines.push(line.trimEnd());
    else {
      const name = oneLine(line.slice(3)).toLowerCase().split(/ ?[—–:-]/, 1)[0]!;
      sections.set(name, lines = sections.get(name) ?? []);
    }
  }
  return sections;
}

const ITEM = /^[-*+] /;
const OWN_SECTION = /^(?:|the idea|leg [123]|rejected alternatives|what follows)$/;

const rowsIn = (lines: readonly string[]): string[][] =>
  lines.filter((line) => line.startsWith("|")).slice(2).map((row) =>
    row.slice(1).split(/(?<!\\)\|/).map((cell) => cell.trim().replace(/\\([\\|])/g, "$1"))
  );

/** From the first item on, which takes in wrapped lines and anything added by hand. */
function itemsIn(lines: readonly string[]): string[] {
  const items: string[] = [];
  for (const line of lines) {
    if (ITEM.test(line)) items.push(line.slice(2));
    else if (items.length > 0 && line !== "") items[items.length - 1] += ` ${line.trim()}`;
  }
  return items;
}

export function summarize(markdown: string): Summary {
  const sections = sectionsOf(markdown), under = (name: string) => sections.get(name) ?? [];
  const idea = oneLine(under("the idea").join(" ")).replace(/^(\d*)\\(?=[^\w\s]|_)/, "$1");
  const claims = rowsIn(under("leg 1")), hits = rowsIn(under("leg 2"));
  const attempts = itemsIn(under("leg 3")), alternatives = itemsIn(under("rejected alternatives"));
  const isFatal = (attempt: string) => attempt.startsWith("**fatal");
  const paragraphs = [
    ...idea === "" ? [under("").join("\n")] : [],
    // Whoever finds a killed idea wants first to know what killed it.
    ...attempts.filter(isFatal),
    ...attempts.filter((attempt) => !isFatal(attempt)),
    ...claims.map(([claim, source, status = ""]) => `${status} — ${claim}${source ? ` (${source})` : ""}`),
    ...hits.map(([record, relation = "", note = "—"]) =>
      `${relation} by ${record}${note === "—" || note === "" ? "" : ` — ${note}`}`
    ),
    ...alternatives.map((alternative) => `rejected — ${alternative}`),
    ...[...sections].filter(([name]) => !OWN_SECTION.test(name)).map(([, lines]) => lines.join("\n")),
  ];
  return {
    verdict: /^\*\*Verdict:[\s*]{0,8}([a-z]+)/im.exec(under("").join("\n"))?.[1]?.toLowerCase() ?? null,
    idea,
    claims: claims.length,
    grill_hits: hits.length,
    kill_attempts: attempts.length,
    rejected_alternatives: alternatives.length,
    text: paragraphs.join("\n\n").replace(/\*\*|\\(?=\()/g, ""),
  };
}

/** A file that cannot be read is remarked on, and hides no other. Links are not followed. */
export async function readVerdicts(context: Context): Promise<(Place & Summary)[]> {
  const checkout = await context.checkout();
  return verdictPlaces(checkout).filter(({ path }) => checkout.kind(path) === "file").flatMap((place) => {
    try {
      return [{ ...place, ...summarize(checkout.readText(place.path, IMPORT_BYTES) ?? "") }];
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      context.progress(`left out: ${error.message}`);
      return [];
    }
  });
}
