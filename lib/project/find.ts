// Finds an item (a question, a thought or a conflict) from the start of its id. A repository has one questionnaire for
// each data branch, and several of them may hold a copy of the same item.
import { CommandError, Refusal } from "../errors.ts";
import type { FileScope } from "../model/operations/operations.ts";
import { type Copy, mayBeOutdated, preferredCopy } from "../model/records/copies.ts";
import { questionsById } from "../model/records/questions.ts";
import { type QuestionReport, reportQuestion } from "../model/records/report.ts";
import { setAsideFor } from "../model/records/set_aside_report.ts";
import type { Records } from "../model/records/types.ts";
import type { Store } from "../storage/store.ts";
import type { Task } from "../storage/task.ts";
import type { View } from "../storage/view.ts";
import type { Project } from "./project.ts";
import { whyStranded } from "../storage/branch/stranded.ts";

const MAX_LISTED_MATCHES = 10;

/** A questionnaire's store, and what was read from it. */
export interface StoreView {
  store: Store;
  view: View;
}

/** An item's whole id, with the records and the store of the questionnaire that holds it. */
export interface Found extends Copy {
  store: Store;
}

/** Whether only questions are looked for, or items of every kind. */
type ItemFilter = "question" | "item";

/** Returns the ids that start with the prefix, each with a label by which a person can tell it from the others. */
function labelsOfMatches(records: Records, prefix: string, filter: ItemFilter): Map<string, string> {
  const labels = new Map<string, string>();
  for (const [id, { title }] of questionsById(records)) {
    if (id.startsWith(prefix)) labels.set(id, title);
  }
  if (filter === "question") return labels;
  for (const { id, text } of records.thoughts) {
    if (id.startsWith(prefix)) labels.set(id, `thought: ${text}`);
  }
  for (const { id } of records.conflicts) {
    if (id.startsWith(prefix)) labels.set(id, "conflict");
  }
  return labels;
}

/** Returns the one id that matched the prefix, if any did. Several are refused, and listed with their labels. */
export function onlyMatch(labels: ReadonlyMap<string, string>, prefix: string): string | undefined {
  if (labels.size <= 1) return labels.keys().next().value;
  const lines = [...labels].slice(0, MAX_LISTED_MATCHES).map(([id, label]) =>
    `  ${id.slice(0, 16)}  ${label.replace(/\s+/g, " ").slice(0, 60)}`
  );
  throw new Refusal([`${prefix} is the start of ${labels.size} ids:`, ...lines].join("\n"), {
    code: "ambiguous-id",
    hint: "Give more of the id.",
  });
}

/** Finds the item in these questionnaires. If several hold it, the most up-to-date copy is returned. */
async function findAmong(
  questionnaires: readonly StoreView[],
  prefix: string,
  filter: ItemFilter,
): Promise<Found | undefined> {
  const start = prefix.toLowerCase();
  const searched = await Promise.all(questionnaires.map(async ({ store, view }) => {
    const records = await view.including([start]);
    const labels = labelsOfMatches(records, start, filter);
    return { store, name: store.name, records, setAside: view.setAside, labels };
  }));
  const id = onlyMatch(new Map(searched.flatMap(({ labels }) => [...labels])), prefix);
  if (id === undefined) return undefined;
  const copies = searched.filter(({ labels }) => labels.has(id)).map((holder): Found => ({ ...holder, id }));
  return preferredCopy(copies);
}

/** Reads a repository's questionnaires, each at most once and only when it is needed. It uses no network. */
export class QuestionnaireReader {
  readonly #store: Store;
  readonly #scope: FileScope;
  #own: Promise<StoreView> | undefined;
  #all: Promise<StoreView[]> | undefined;

  /** `scope` says which of a questionnaire's files are read. */
  constructor({ store }: Pick<Project, "store">, scope: FileScope = "core") {
    this.#store = store;
    this.#scope = scope;
  }

  /** The project's own questionnaire. */
  own(): Promise<StoreView> {
    this.#own ??= this.#read(this.#store);
    return this.#own;
  }

  /** The project's own questionnaire, and then the repository's others. */
  all(): Promise<StoreView[]> {
    this.#all ??= this.#readAll();
    return this.#all;
  }

  /** Looks in the project's own questionnaire first. The others are read only if they may hold a better copy. */
  async lookUp(prefix: string, filter: ItemFilter = "question"): Promise<Found | undefined> {
    const own = await findAmong([await this.own()], prefix, filter);
    if (own !== undefined && !mayBeOutdated(own)) return own;
    return findAmong(await this.all(), own?.id ?? prefix, filter);
  }

  async #read(store: Store): Promise<StoreView> {
    return { store, view: await store.read(this.#scope) };
  }

  async #readAll(): Promise<StoreView[]> {
    const questionnaires = [await this.own()];
    for (const store of await this.#store.others()) {
      try {
        questionnaires.push(await this.#read(store));
      } catch (error) {
        // Another branch's damage must not stop work on this one. `idd doctor` reports it.
        if (!(error instanceof CommandError)) throw error;
      }
    }
    return questionnaires;
  }
}

/** Finds an item in this clone, or returns undefined. */
export function lookUp(project: Project, prefix: string, filter?: ItemFilter): Promise<Found | undefined> {
  return new QuestionnaireReader(project).lookUp(prefix, filter);
}

/** Creates the refusal for a prefix that matches nothing. */
export function unknownId(prefix: string, filter: ItemFilter = "question"): Refusal {
  const noun = filter === "question" ? "question" : "question, thought or conflict";
  return new Refusal(`no ${noun} has an id that starts with ${prefix}`, {
    code: "unknown-id",
    hint: "Run `idd list` for the ids, or `idd sync` if it came from another clone.",
  });
}

/** Finds an item in this clone, or refuses. */
export async function find(project: Project, prefix: string, filter?: ItemFilter): Promise<Found> {
  const found = await lookUp(project, prefix, filter);
  if (found === undefined) throw unknownId(prefix, filter);
  return found;
}

/** Like `find`, but fetches from the remote before it gives up. */
export async function findAnywhere(
  project: Project,
  task: Task,
  prefix: string,
  filter?: ItemFilter,
): Promise<Found> {
  const found = await lookUp(project, prefix, filter);
  if (found !== undefined) return found;
  await project.refresh(task);
  return find(project, prefix, filter);
}

/** Returns the data branch that holds a copy, or undefined if that is the project's own. */
export function branchOf(project: Project, { name }: Pick<Copy, "name">): string | undefined {
  return name === project.store.name ? undefined : name;
}

/** Describes a question that was found, as `idd show --json` prints it. */
export function reportOn(project: Project, copy: Copy): QuestionReport {
  const setAside = setAsideFor(copy.setAside, copy.id);
  const report = reportQuestion(copy.records, copy.id);
  const strandedBecause = report.state === "open" ? whyStranded(project.store.clone, copy.id) : undefined;
  return { ...report, branch: branchOf(project, copy), setAside, strandedBecause };
}
