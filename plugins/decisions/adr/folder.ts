// The ADR files of a folder.
import { CommandError, type Files, type Markdown, Refusal } from "../../../lib/api.ts";
import { numberIn } from "../decision.ts";
import { type Adr, nameOf, parseAdr } from "./parse.ts";

export const MARKDOWN_FILE = /\.(md|mdx|markdown)$/i;
/** Formats that people write ADRs in, and that idd does not read. */
export const OTHER_DOCUMENT = /\.(adoc|asciidoc|asc|rst|org|txt|textile|wiki|html?|pdf|docx?|odt)$/i;
const FOLDER_CHARACTERS = 64 * 1024 * 1024;

const TEMPLATE_WORD = /^(?:templates?|模板|模版|範本|テンプレート|vorlage|plantilla)$/;
const FILLER_WORD = /^(?:m?adr|decision|record|bare|minimal|full|short|long|\d+|x+|n+|y+|m+|d+|yyyymmdd|)$/;
const PLACEHOLDER_TITLE =
  /\badr\W{0,3}(?:x{3,}|n{3,})\b|^(?:adr\b[^:]{0,12}: ?|adr |number\. )?(?:title|\{.*\}|<[^<>]*>|\[[^[\]]*\])$|^\W*adr\W+title of\b/i;

export interface AdrFile {
  path: string;
  text?: string;
  adr?: Adr;
  /** Why it is passed over. */
  skipped?: string;
  /** Why it could not be read. */
  problem?: string;
}

const wordsOf = (text: string): string[] => text.normalize().toLowerCase().split(/[\s._-]+|(?<=adr)/);

function saysOnlyTemplate(words: readonly string[]): boolean {
  const telling = words.filter((word) => !FILLER_WORD.test(word));
  return telling.length > 0 && telling.every((word) => TEMPLATE_WORD.test(word));
}

/** An ADR can be about a template too: `template-engine.md`, or `0007-adr-template.md` with a status. */
function isTemplate(path: string, adr: Adr | undefined): boolean {
  if (adr !== undefined && adr.links === undefined) return false;
  const name = nameOf(path);
  const { title = "", status } = adr?.decision ?? {};
  const words = wordsOf(name.replace(MARKDOWN_FILE, ""));
  if (numberIn(name) === 0 && TEMPLATE_WORD.test(words.find((word) => !FILLER_WORD.test(word)) ?? "")) {
    return true;
  }
  if (saysOnlyTemplate(words) && !(numberIn(name) && status)) return true;
  return PLACEHOLDER_TITLE.test(title!.slice(0, 300)) || (!status && saysOnlyTemplate(wordsOf(title!)));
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

export function readAdrFile(files: Files, path: string, markdown: Markdown): AdrFile {
  if (OTHER_DOCUMENT.test(path)) return { path, skipped: "only Markdown is read; convert it to import it" };
  try {
    const text = files.readText(path) ?? "";
    // MDX opens with the components that it uses.
    const source = /\.mdx$/i.test(path) ? text.replace(/^import .* from ["'].*/gm, "") : text;
    const adr = parseAdr(nameOf(path), source, markdown);
    if (isTemplate(path, adr)) return { path, text, skipped: "a template" };
    return adr === undefined ? { path, text, skipped: "not an ADR" } : { path, text, adr };
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    return { path, problem: error.message };
  }
}

export function readAdrFolder(files: Files, folder: string, markdown: Markdown): AdrFile[] {
  let size = 0;
  return [...documentPaths(files, folder)].map((path) => {
    if (size > FOLDER_CHARACTERS) throw new Refusal(`${folder} holds more Markdown than the limit of 64 MiB`);
    if (/^(?:readme\b|_?index\.)/i.test(nameOf(path))) return { path, skipped: "not an ADR" };
    const file = readAdrFile(files, path, markdown);
    size += file.text?.length ?? 0;
    return file;
  });
}
