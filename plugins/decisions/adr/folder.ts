// Reads the ADRs (architecture decision records) in a folder and its subfolders. Such folders also hold
// templates, indexes and other documents, so each file is reported as an ADR, as skipped, or as unreadable.
import {
  CommandError,
  type Files,
  findCredentials,
  type Markdown,
  maskCredentials,
  Refusal,
} from "../../../lib/api.ts";
import { leadingNumber } from "../ledger/entry.ts";
import { type Adr, parseAdr } from "./parse.ts";
import { baseName } from "./references.ts";

/** Matches the names of the files that can be read as ADRs. */
export const MARKDOWN_FILE = /\.(md|mdx|markdown)$/i;
/** Formats that people write ADRs in, and that idd does not read. */
export const OTHER_DOCUMENT = /\.(adoc|asciidoc|asc|rst|org|txt|textile|wiki|html?|pdf|docx?|odt)$/i;
const MAX_FOLDER_CHARACTERS = 64 * 1024 * 1024;

const TEMPLATE_WORD = /^(?:templates?|模板|模版|範本|テンプレート|vorlage|plantilla)$/;
/**
 * Words and placeholders, such as "adr" or "xxxx", that appear in the names of templates and say nothing
 * about a subject.
 */
const FILLER_WORD = /^(?:m?adr|decision|record|bare|minimal|full|short|long|\d+|x+|n+|y+|m+|d+|yyyymmdd|)$/;
/** Matches a title that was never filled in, such as "ADR-XXXX" or "{short title}". */
const PLACEHOLDER_TITLE =
  /\badr\W{0,3}(?:x{3,}|n{3,})\b|^(?:adr\b[^:]{0,12}: ?|adr |number\. )?(?:title|\{.*\}|<[^<>]*>|\[[^[\]]*\])$|^\W*adr\W+title of\b/i;

/** A document of the folder. Exactly one of `adr`, `skipped` and `problem` is set. */
export interface AdrFile {
  path: string;
  text?: string;
  adr?: Adr;
  /** Why the file is not treated as an ADR. */
  skipped?: string;
  /** Why the file could not be read. */
  problem?: string;
}

const splitIntoWords = (text: string): string[] => text.normalize().toLowerCase().split(/[\s._-]+|(?<=adr)/);

function saysOnlyTemplate(words: readonly string[]): boolean {
  const meaningful = words.filter((word) => !FILLER_WORD.test(word));
  return meaningful.length > 0 && meaningful.every((word) => TEMPLATE_WORD.test(word));
}

/**
 * Whether a file is a template. An ADR can also be about templates, like `template-engine.md`, or
 * `0007-adr-template.md` if it has a status.
 */
function isTemplate(path: string, adr: Adr | undefined): boolean {
  const isExportedByIdd = adr !== undefined && adr.links === undefined;
  if (isExportedByIdd) return false;
  const name = baseName(path);
  const number = leadingNumber(name);
  const nameWords = splitIntoWords(name.replace(MARKDOWN_FILE, ""));
  const title = adr?.decision.title ?? "";
  const status = adr?.decision.status;

  const firstMeaningfulWord = nameWords.find((word) => !FILLER_WORD.test(word)) ?? "";
  if (number === 0 && TEMPLATE_WORD.test(firstMeaningfulWord)) return true;
  if (saysOnlyTemplate(nameWords) && !(number && status)) return true;
  if (PLACEHOLDER_TITLE.test(title.slice(0, 300))) return true;
  return !status && saysOnlyTemplate(splitIntoWords(title));
}

function* documentPaths(files: Files, folder: string): Generator<string> {
  for (const name of files.list(folder)) {
    const path = `${folder.replace(/[\\/]$/, "")}/${name}`;
    if (name.startsWith(".") || name === "node_modules") continue;
    const isDocument = MARKDOWN_FILE.test(name) || OTHER_DOCUMENT.test(name);
    // A link to a folder is not followed, as it could lead in a circle.
    if (files.kind(path) === "folder") yield* documentPaths(files, path);
    else if (isDocument && files.kind(path, { followLinks: true }) === "file") yield path;
  }
}

/** Says where each credential is, without repeating it. */
function credentialWarnings(text: string): string[] {
  return findCredentials(text).map(({ kind, start }) => {
    const line = text.slice(0, start).split("\n").length;
    return `line ${line} holds ${kind}, which is stored as ***`;
  });
}

/** Reads one document. A file that cannot be read is returned with its `problem`, instead of throwing. */
export function readAdrFile(files: Files, path: string, markdown: Markdown): AdrFile {
  if (OTHER_DOCUMENT.test(path)) return { path, skipped: "only Markdown is read; convert it to import it" };
  try {
    const written = files.readText(path) ?? "";
    // An example's login looks like a real one. Neither may be stored, and neither should keep the ADR out.
    const text = maskCredentials(written);
    // An MDX file starts by importing its components, which are not part of the ADR's text.
    const source = /\.mdx$/i.test(path) ? text.replace(/^import .* from ["'].*/gm, "") : text;
    const adr = parseAdr(baseName(path), source, markdown);
    if (text !== written) adr?.warnings.push(...credentialWarnings(written));
    if (isTemplate(path, adr)) return { path, text, skipped: "a template" };
    return adr === undefined ? { path, text, skipped: "not an ADR" } : { path, text, adr };
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    return { path, problem: error.message };
  }
}

/** Reads every document under a folder, except hidden ones and those in node_modules. */
export function readAdrFolder(files: Files, folder: string, markdown: Markdown): AdrFile[] {
  let size = 0;
  return [...documentPaths(files, folder)].map((path) => {
    if (size > MAX_FOLDER_CHARACTERS) {
      throw new Refusal(`${folder} holds more Markdown than the limit of 64 MiB`);
    }
    if (/^(?:readme\b|_?index\.)/i.test(baseName(path))) return { path, skipped: "not an ADR" };
    const file = readAdrFile(files, path, markdown);
    size += file.text?.length ?? 0;
    return file;
  });
}
