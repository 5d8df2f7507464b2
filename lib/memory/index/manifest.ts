// The list of the files that make up one checkout's decision index.
//
// The index has a part for each source of decisions, such as the sealed records of one data branch. A part names its
// index files and says what they were built from, so that only an outdated part is built again. Checkouts share the
// files, but each has its own manifest. All of it is a cache, and can be deleted.
import { host } from "../../host/mod.ts";
import { basename, join } from "../../host/path.ts";
import type { Project } from "../../project/project.ts";
import { memoryFolder } from "../../storage/paths.ts";
import { exists, ifWritable, readCache, replaceFile } from "../../storage/files.ts";
import { IndexFolder } from "../../storage/index/index_folder.ts";
import type { Store } from "../../storage/store.ts";
import type { View } from "../../storage/view.ts";
import { VERSION } from "../../version.ts";
import type { DecisionEntry } from "../decisions/entry.ts";
import type { FileVersions } from "./file_versions.ts";

export interface IndexPart {
  /** This differs whenever the part has to be built again. */
  version: string;
  /** The names of its index files. */
  indexes: string[];
  /** In a part of live records: the version of each question's wording, so that `similar` can tell what it lacks. */
  wordings?: string;
  /** In a plugins' part: the starts of the ids of the questions that the plugins read. */
  questions?: string;
  /** In a plugins' part: the files that the plugins read. */
  watched?: FileVersions;
}

type PartsByName = Readonly<Record<string, IndexPart>>;

/** Raise this when the members, keys or terms of an entry change, so that every index is built again. */
const ENTRY_FORMAT = 5;
const EXTENSION = ".parts";
/** A manifest that has not changed for this long may belong to a checkout that is gone. */
const ABANDONED_AFTER_MS = 7 * 24 * 3600_000;

/** Joins facts into a version. It is not hashed, as loading the runtime's cryptography takes longer than comparing. */
export function versionFrom(...facts: unknown[]): string {
  return [VERSION, ENTRY_FORMAT, ...facts].join(" ");
}

/** Returns a version that changes whenever a questionnaire's sealed files do. */
export function sealedVersion({ source }: View): string {
  return versionFrom(source?.files.map(([, version]) => version));
}

/** Names the part for one kind of a questionnaire's records. */
export function partName(kind: "sealed" | "live" | "plugins", store: Store): string {
  return `${kind} ${store.name}`;
}

function readManifest(path: string): PartsByName {
  return readCache<PartsByName>(path) ?? {};
}

export class Manifest {
  readonly files: IndexFolder<DecisionEntry>;
  readonly #folder: string;
  readonly #path: string;
  readonly #mayWrite: boolean;
  readonly #savedParts: PartsByName;
  readonly #currentParts: Record<string, IndexPart> = {};

  constructor({ checkout, store }: Project) {
    this.#folder = memoryFolder(store.scratch);
    this.#path = join(this.#folder, `in-${basename(checkout?.gitDir ?? "folder")}${EXTENSION}`);
    // A command that only reads must not create idd's folder where there is none.
    this.#mayWrite = exists(store.scratch);
    this.#savedParts = readManifest(this.#path);
    this.files = new IndexFolder(this.#folder, this.#mayWrite);
  }

  /** Returns a part as it was last saved, which may be out of date. */
  savedPart(name: string): IndexPart | undefined {
    return this.#savedParts[name];
  }

  /** Returns the saved part if it is current and all its files open. Otherwise it builds the part again. */
  async currentPart(
    name: string,
    isCurrent: (saved: IndexPart) => boolean,
    build: () => IndexPart | Promise<IndexPart>,
  ): Promise<IndexPart> {
    const saved = this.savedPart(name);
    const isUsable = saved && isCurrent(saved) && saved.indexes.every((file) => this.files.open(file));
    const part = isUsable ? saved : await build();
    this.#currentParts[name] = part;
    return part;
  }

  /** Saves the parts that `currentPart` returned. Of the other saved parts, those that `shouldKeep` accepts remain. */
  save(shouldKeep: (name: string) => boolean): void {
    const kept = Object.entries(this.#savedParts).filter(([name]) => shouldKeep(name));
    const text = JSON.stringify({ ...Object.fromEntries(kept), ...this.#currentParts });
    if (!this.#mayWrite || text === JSON.stringify(this.#savedParts)) return;
    ifWritable(() => {
      replaceFile(this.#path, text, { durable: false });
      this.#removeUnusedFiles();
    });
  }

  #removeUnusedFiles(): void {
    // The files of the previous version stay, because another process may still be reading them.
    const manifests = [this.#savedParts];
    for (const name of host.listFolder(this.#folder).filter((name) => name.endsWith(EXTENSION))) {
      const path = join(this.#folder, name);
      const ageMs = Date.now() - (host.stat(path)?.modifiedMs ?? 0);
      if (ageMs > ABANDONED_AFTER_MS) host.remove(path);
      else manifests.push(readManifest(path));
    }
    const parts = manifests.flatMap((manifest) => Object.values(manifest));
    this.files.removeAllBut(new Set(parts.flatMap(({ indexes }) => indexes)));
  }
}
