// The files of the index of decisions.
// An index is named after its content, so checkouts and branches share them. All of it can be made again.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import type { DescribedEntry, LazyEntry } from "../decisions/entries.ts";
import { pathKeys } from "../files/paths.ts";
import { branchKey, type DecisionEntry, hashKey, indexedDecisionOf } from "../decisions/decision.ts";
import { lengthOf, weightedTerms } from "../search/terms.ts";
import { memoryFolder } from "../../storage/clone.ts";
import { exists, ifWritable, replaceFile } from "../../storage/files.ts";
import { buildIndex, type Indexed, RecordIndex, runsOf } from "../../storage/index/record_index.ts";
import type { Project } from "../../project/project.ts";
import { type Part, type Parts, partsPath, readParts, recentPath, versionFrom } from "./manifest.ts";

/** Few indexes to read, and little to index again after a write. */
const RUN_LENGTHS = [4096, 512, 64, 16];
const FORGET_MS = 7 * 24 * 3600_000;

export function toIndexed({ entry, wording }: DescribedEntry): Indexed<DecisionEntry> {
  const { id, covers = [] } = entry;
  const decision = indexedDecisionOf(entry);
  const counts = wording ? weightedTerms(wording) : new Map();
  const keys = [id, ...covers].map(hashKey);
  if (decision !== undefined) keys.push(...pathKeys(decision));
  if (decision?.branch !== undefined) keys.push(branchKey(decision.branch));
  const length = decision === undefined ? 0 : lengthOf(counts);
  const time = decision?.paths ?? decision?.named ? Date.parse(decision.time ?? "") || undefined : undefined;
  return { record: entry, keys: new Set(keys), counts, length, time };
}

export class Cache {
  readonly folder: string;
  readonly #canWrite: boolean;
  readonly #listPath: string;
  readonly #saved: Parts;
  readonly #parts: Record<string, Part> = {};
  readonly #opened = new Map<string, RecordIndex<DecisionEntry>>();

  constructor(project: Project) {
    const { scratch } = project.store;
    this.folder = memoryFolder(scratch);
    this.#canWrite = exists(scratch);
    this.#listPath = partsPath(project);
    this.#saved = readParts(this.#listPath);
  }

  /** The saved part if it is whole and `isCurrent`, and otherwise a new one. */
  async part(name: string, isCurrent: (saved: Part) => boolean, make: () => Promise<Part>): Promise<Part> {
    const saved = this.#saved[name];
    const isUsable = saved && isCurrent(saved) && saved.indexes.every((index) => this.open(index));
    return this.#parts[name] = isUsable ? saved : await make();
  }

  open(name: string): RecordIndex<DecisionEntry> | undefined {
    const index = this.#opened.get(name) ?? RecordIndex.open(join(this.folder, name));
    if (index !== undefined) this.#opened.set(name, index);
    return index;
  }

  /** Gives the name of the index, which is made unless it is there. */
  index(version: string, items: () => readonly LazyEntry[]): string {
    const name = `${host.sha256(versionFrom(version)).slice(0, 24)}.index`;
    if (this.open(name) === undefined) {
      const bytes = buildIndex(items().map((item) => toIndexed(item.describe())));
      this.#write(join(this.folder, name), bytes);
      this.#opened.set(name, RecordIndex.of(bytes));
    }
    return name;
  }

  indexInRuns(items: readonly LazyEntry[]): string[] {
    return runsOf(items, RUN_LENGTHS).map((run) =>
      this.index(run.map(({ version }) => version).join("\n"), () => run)
    );
  }

  /** `keeps` says which of the saved parts that were not looked at may be wanted later. */
  save(keeps: (name: string) => boolean): void {
    const kept = Object.entries(this.#saved).filter(([name]) => keeps(name));
    const parts = { ...Object.fromEntries(kept), ...this.#parts };
    const text = JSON.stringify(parts);
    if (text === JSON.stringify(this.#saved)) return;
    this.#write(this.#listPath, text);
    ifWritable(() => this.#removeUnused());
  }

  #write(path: string, content: string | Uint8Array): void {
    if (this.#canWrite) ifWritable(() => replaceFile(path, content, {}));
  }

  /** Keeps those of the version before, which another process may be reading. */
  #removeUnused(): void {
    const names = host.listFolder(this.folder);
    const lists = [this.#saved];
    for (const name of names.filter((each) => each.endsWith(".parts"))) {
      const path = join(this.folder, name);
      if (Date.now() - (host.stat(path)?.modifiedMs ?? 0) > FORGET_MS) {
        [path, recentPath(path)].forEach((each) => host.remove(each));
      } else lists.push(readParts(path));
    }
    const used = new Set(lists.flatMap((parts) => Object.values(parts).flatMap(({ indexes }) => indexes)));
    for (const name of names.filter((each) => each.endsWith(".index") && !used.has(each))) {
      const path = join(this.folder, name);
      // Another process may have made it just now, for a list that it has yet to save.
      if (Date.now() - (host.stat(path)?.modifiedMs ?? 0) > 5000) host.remove(path);
    }
  }
}
