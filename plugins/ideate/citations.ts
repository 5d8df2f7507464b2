// Proving that each cited id names a record: in the checkout's stores, or among idd's questions and decisions.
import { type Checkout, CommandError, type Context, type Files } from "../../lib/api.ts";
import type { Citation } from "./payload.ts";
import { knownPlaces } from "./places.ts";

const STORES: Record<string, string> = {
  itd: ".abcd/development/intents",
  spc: ".abcd/development/specs",
  iss: ".abcd/work/issues",
  adr: ".abcd/development/decisions/adrs",
};

/** Shorter ones would match some question by chance. */
const QUESTION_ID = /^[0-9a-f]{8,64}$/;

/** Those of `cited` that name a file, at a store's top or one folder down. Numbers stay text: they can be long. */
function inStore(files: Files, prefix: string, cited: readonly string[]): string[] {
  const store = STORES[prefix]!;
  const wanted = new Set(cited);
  const found: string[] = [];
  if (wanted.size === 0 || files.kind(store) !== "folder") return found;
  const named = new RegExp(`^(?:${prefix}-)${prefix === "adr" ? "?" : ""}0*(0|[1-9]\\d*)(?:-.*)?\\.md$`);
  const look = (folder: string): void => {
    for (const name of files.list(folder)) {
      if (wanted.size === 0) return;
      const path = `${folder}/${name}`;
      const digits = named.exec(name)?.[1];
      const id = `${prefix}-${digits}`;
      if (digits !== undefined && wanted.has(id) && files.kind(path) === "file") {
        wanted.delete(id);
        found.push(id);
      } else if (folder === store && !name.endsWith(".md") && files.kind(path) === "folder") look(path);
    }
  };
  look(store);
  return found;
}

function inCheckout(ids: readonly string[], files: Checkout): string[] {
  const inStores = Object.keys(STORES).flatMap((prefix) =>
    inStore(files, prefix, ids.filter((id) => id.startsWith(`${prefix}-`)))
  );
  const cited = new Set(ids.filter((id) => id.includes("-ideate-")));
  const earlier = cited.size === 0 ? [] : knownPlaces(files);
  return [
    ...inStores,
    ...earlier.filter(({ id, path }) => cited.has(id) && files.kind(path) === "file").map(({ id }) => id),
  ];
}

/** `resolved` gives each id in full: the start of a question's id could come to match two. */
export async function resolveCitations(
  citations: readonly Citation[],
  files: Checkout,
  context: Context,
): Promise<{ resolved: Map<string, string>; problems: string[] }> {
  const ids = [...new Set(citations.map(({ id }) => id))];
  const resolved = new Map(inCheckout(ids, files).map((id) => [id, id]));
  const rest = ids.filter((id) => !resolved.has(id));
  const ambiguous = new Set<string>();
  if (rest.length > 0 && await context.hasProject()) {
    const decisions = new Set((await context.collections.read("decisions")).records.map(({ id }) => id));
    for (const id of rest) {
      if (decisions.has(id)) resolved.set(id, id);
      else if (QUESTION_ID.test(id)) {
        const question = await context.questions.get(id).catch((error) => {
          if (!(error instanceof CommandError) || error.code !== "ambiguous-id") throw error;
          ambiguous.add(id);
        });
        if (question) resolved.set(id, question.id);
      }
    }
  }
  const faultOf = (id: string) =>
    ambiguous.has(id)
      ? "which starts the ids of several questions"
      : /^(?:itd|spc|iss|adr)-0\d/.test(id)
      ? "which names no record; write the number without leading zeros"
      : "which names no record in this repository";
  const problems = citations.filter(({ id }) => !resolved.has(id))
    .map(({ member, id }) => `${member} cites ${id}, ${faultOf(id)}`);
  return { resolved, problems };
}
