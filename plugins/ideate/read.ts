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
  /** The findings, without the idea itself or the sentences that every record has. */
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

export function summarize(markdown: string): Summary {
  const sections = sectionsOf(markdown), under = (name: string) => sections.get(name) ?? [];
  const rows = (name: string) => under(name).filter((line) => line.startsWith("|")).slice(2);
  const items = (name: string) => under(name).filter((line) => /^[-*+] /.test(line)).length;
  // From the first row or item on, which takes in wrapped lines and anything added by hand.
  const evidence = (lines: string[]) => {
    const first = lines.findIndex((line) => /^(?:\||[-*+] )/.test(line));
    return first === -1 ? [] : lines.slice(lines[first]!.startsWith("|") ? first + 2 : first);
  };
  const idea = oneLine(under("the idea").join(" ")).replace(/^(\d*)\\(?=[^\w\s]|_)/, "$1");
  const findings = [...sections].flatMap(([name, lines]) =>
    ["", "the idea", "what follows"].includes(name)
      ? []
      : /^(?:leg |rejected)/.test(name)
      ? evidence(lines)
      : lines
  );
  return {
    verdict: /^\*\*Verdict:[\s*]{0,8}([a-z]+)/im.exec(under("").join("\n"))?.[1]?.toLowerCase() ?? null,
    idea,
    claims: rows("leg 1").length,
    grill_hits: rows("leg 2").length,
    kill_attempts: items("leg 3"),
    rejected_alternatives: items("rejected alternatives"),
    text: [...idea === "" ? under("") : [], ...findings].join("\n").replace(/\*\*|\\(?=[\\|(])/g, ""),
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
