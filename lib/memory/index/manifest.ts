// Each checkout has a list of the parts of its index of decisions, and each part names its index files.
import { basename, join } from "../../host/path.ts";
import { memoryFolder } from "../../storage/clone.ts";
import { readCache } from "../../storage/files.ts";
import type { View } from "../../storage/view.ts";
import { VERSION } from "../../version.ts";
import type { Project } from "../../project/project.ts";
import type { FileVersions } from "./file_versions.ts";

export interface Part {
  /** Differs whenever the part has to be made again. */
  version: string;
  indexes: string[];
  /** The starts of the ids of the questions that it was made from. */
  questions?: string;
  /** The versions of the live questions' wordings, for similar.ts. */
  wordings?: string;
  /** The files that it was made from. */
  watched?: FileVersions;
}

export type Parts = Readonly<Record<string, Part>>;

/** Raise this when the entries of the index change their form. */
const LAYOUT = 2;

/** Versions are compared as they are, since loading the runtime's cryptography takes longer than that. */
export const versionFrom = (...facts: unknown[]): string => [VERSION, LAYOUT, ...facts].join(" ");

export const sealedVersion = ({ source }: View): string =>
  versionFrom(source?.files.map(([, version]) => version));

export const partsPath = ({ checkout, store }: Project): string =>
  join(memoryFolder(store.scratch), `in-${basename(checkout?.gitDir ?? "folder")}.parts`);

/** Where similar.ts keeps what the parts lack. */
export const recentPath = (partsPath: string): string => `${partsPath}.recent`;

export const readParts = (path: string): Parts => readCache<Parts>(path) ?? {};
