// Works out which files a decision is tied to, from its own record and from those that it takes the place of.
import { groupsOf } from "../../model/records/items.ts";
import { questionsById } from "../../model/records/questions.ts";
import type { Records } from "../../model/records/types.ts";
import { implementationOf, isSmall } from "../files/implementation.ts";
import { pathsNamedIn } from "../files/named_paths.ts";
import type { IndexedDecision } from "./decision.ts";

/** What one record says about files. */
export interface FileLinks {
  id: string;
  /** This is searched for paths. */
  text: string;
  paths?: readonly string[];
  /** The commits that `done --commit` linked to it, and the files that they changed. */
  commits?: readonly string[];
  changed?: readonly string[];
}

/** Only this many characters of a record's text are searched for paths. */
const MAX_SEARCHED_FOR_PATHS = 100_000;

/** Returns the links of a question, and then those of the questions that it replaced, the latest first. */
export function linksOfQuestion(records: Records, id: string): FileLinks[] {
  const questions = questionsById(records);
  const replaced = (groupsOf(records).get(id) ?? [])
    .flatMap((other) => other === id ? [] : questions.get(other) ?? [])
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  return [questions.get(id)!, ...replaced].map(({ id, title, body, paths }) => {
    const { commits, changed } = records.activity.get(id) ?? {};
    return { id, text: `${title}\n${body}`, paths, commits, changed };
  });
}

/**
 * `lineage` has the decision's own links first, and then those of its predecessors, the latest first. A record that
 * was given paths has said what it is about, so it inherits none from the records before it.
 */
export function filesOfLineage(
  lineage: readonly FileLinks[],
): Pick<IndexedDecision, "paths" | "namedPaths" | "implementation" | "formerIds"> {
  const firstWithPaths = lineage.findIndex(({ paths }) => paths?.length);
  const inherited = firstWithPaths === -1 ? lineage : lineage.slice(0, firstWithPaths + 1);
  const namedPaths = inherited.flatMap(({ text }) => pathsNamedIn(text.slice(0, MAX_SEARCHED_FOR_PATHS)));

  const changed = new Set(lineage.flatMap(({ changed = [] }) => changed));
  const commits = new Set(lineage.flatMap(({ commits = [] }) => commits));
  const implementation = implementationOf([...changed], commits.size);
  const governedByCommit = implementation && isSmall(implementation) ? implementation.files : undefined;
  return {
    paths: lineage[firstWithPaths]?.paths ?? governedByCommit,
    namedPaths: [...new Set(namedPaths)],
    implementation,
    formerIds: [...new Set(lineage.map(({ id }) => id))].slice(1),
  };
}
