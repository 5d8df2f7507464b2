// Reading across a repository's questionnaires, and finding an item from the start of its id.
import { CommandError, Refusal } from "../errors.ts";
import { type Copy, mayBeOutdated, preferredCopy } from "../model/records/copies.ts";
import type { Scope } from "../model/operations/operations.ts";
import { questionsById } from "../model/records/questions.ts";
import { type QuestionReport, reportQuestion } from "../model/records/report.ts";
import { setAsideFor } from "../model/records/set_aside_report.ts";
import type { Records } from "../model/records/types.ts";
import type { Store } from "../storage/store.ts";
import type { Task } from "../storage/task.ts";
import type { View } from "../storage/view.ts";
import type { Project } from "./project.ts";

export interface Source {
  store: Store;
  view: View;
}

export interface Found extends Copy {
  store: Store;
}

export type Sought = "question" | "item";

/** Ids with a few words each, to tell them apart. */
function candidates(records: Records, prefix: string, sought: Sought): Map<string, string> {
  const found = new Map<string, string>();
  for (const [id, { title }] of questionsById(records)) if (id.startsWith(prefix)) found.set(id, title);
  if (sought === "question") return found;
  for (const { id, text } of records.thoughts) if (id.startsWith(prefix)) found.set(id, `thought: ${text}`);
  for (const { id } of records.conflicts) if (id.startsWith(prefix)) found.set(id, "conflict");
  return found;
}

export function onlyMatch(matches: ReadonlyMap<string, string>, prefix: string): string | undefined {
  if (matches.size <= 1) return matches.keys().next().value;
  const listed = [...matches].slice(0, 10).map(([id, words]) =>
    `  ${id.slice(0, 16)}  ${words.replace(/\s+/g, " ").slice(0, 60)}`
  );
  throw new Refusal([`${prefix} is the start of ${matches.size} ids:`, ...listed].join("\n"), {
    code: "ambiguous-id",
    hint: "Give more of the id.",
  });
}

/** The questionnaires at one moment, each read once and only if it is needed. Uses no network. */
export class Reading {
  readonly #store: Store;
  readonly #scope: Scope;
  #own: Promise<Source> | undefined;
  #all: Promise<Source[]> | undefined;

  constructor({ store }: Pick<Project, "store">, scope: Scope = "core") {
    this.#store = store;
    this.#scope = scope;
  }

  own(): Promise<Source> {
    return this.#own ??= this.#store.read(this.#scope).then((view) => ({ store: this.#store, view }));
  }

  /** The project's own first. Another that cannot be read is left out; `doctor` names it. */
  all(): Promise<Source[]> {
    return this.#all ??= this.own().then(async (own) => {
      const sources = [own];
      for (const store of await this.#store.others()) {
        await store.read(this.#scope).then((view) => sources.push({ store, view }), (error) => {
          if (!(error instanceof CommandError)) throw error;
        });
      }
      return sources;
    });
  }

  /** Looks in the project's questionnaire, then in the others. Of several copies, it gives the one that counts. */
  async lookUp(prefix: string, sought: Sought = "question"): Promise<Found | undefined> {
    const among = async (sources: readonly Source[], start: string) => {
      const held = await Promise.all(sources.map(async ({ store, view }) => {
        const records = await view.including([start]);
        const matches = candidates(records, start, sought);
        return { store, name: store.name, records, setAside: view.setAside, matches };
      }));
      const id = onlyMatch(new Map(held.flatMap(({ matches }) => [...matches])), prefix) ?? "";
      return preferredCopy(
        held.filter(({ matches }) => matches.has(id)).map((copy): Found => ({ ...copy, id })),
      );
    };
    const ours = await among([await this.own()], prefix.toLowerCase());
    return ours !== undefined && !mayBeOutdated(ours)
      ? ours
      : among(await this.all(), ours?.id ?? prefix.toLowerCase());
  }
}

export function lookUp(project: Project, prefix: string, sought?: Sought): Promise<Found | undefined> {
  return new Reading(project).lookUp(prefix, sought);
}

export function unknownId(prefix: string, sought: Sought = "question"): Refusal {
  const noun = sought === "question" ? sought : "question, thought or conflict";
  return new Refusal(`no ${noun} has an id that starts with ${prefix}`, {
    code: "unknown-id",
    hint: "Run `idd list` for the ids, or `idd sync` if it came from another clone.",
  });
}

/** As `lookUp`, but refuses an id that is unknown. */
export async function find(project: Project, prefix: string, sought?: Sought): Promise<Found> {
  return await lookUp(project, prefix, sought) ?? Promise.reject(unknownId(prefix, sought));
}

/** As `find`, but asks the remote before giving up. */
export async function findAnywhere(
  project: Project,
  task: Task,
  prefix: string,
  sought?: Sought,
): Promise<Found> {
  return await lookUp(project, prefix, sought) ??
    project.refresh(task).then(() => find(project, prefix, sought));
}

/** The data branch of a copy, when it is not the project's own. */
export function branchOf(project: Project, { name }: Pick<Copy, "name">): string | undefined {
  return name === project.store.name ? undefined : name;
}

export function reportOn(project: Project, copy: Copy): QuestionReport {
  const setAside = setAsideFor(copy.setAside, copy.id);
  return { ...reportQuestion(copy.records, copy.id), branch: branchOf(project, copy), setAside };
}
