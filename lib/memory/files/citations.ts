// Finds where code and commit messages cite decisions, as in `ADR-12`, `0012-use-dns.md` or `3fa9c1d2e4`.
//
// One decision can be cited in several spellings, so a text and an id are both reduced to citations in one form:
// `ADR 0012` and the id `0012-use-dns` both give `ADR-12`. Most of what a text gives, such as `UTF-8`, is no
// decision's citation. That does no harm, because it is then never found in the index.
import { host } from "../../host/mod.ts";
import { hashKey } from "../index/keys.ts";

/** Only the start of a larger file is searched, so that a hook stays quick. */
const MAX_BYTES_READ = 512 * 1024;
const SHORT_ID_LENGTH = 10;

/** Matches `ADR-12`, `adr 0012`, `adr/0012` and the list `ADR-12/13`. */
const ADR_NUMBERS = /(?<![a-z\d])adrs?[-_ /#]{0,2}(\d{1,4}(?:\/\d{2,4})*)(?![a-z\d]|-\d\d-)/gi;
/** Matches `ARCH-6` and `arch-006`. Without capitals or a leading zero it is more likely a CSS class, like `d-6`. */
const PREFIXED_NUMBER = /\b([A-Z]{1,12}|[a-z]{2,12}(?=-0))-(\d{1,4})(?![A-Za-z\d]|-\d\d-)/g;
/** Matches an id with a number and a name, such as `0012-use-dns` or `DEC-20260302-3fa9c1e07b52`. */
const NUMBERED_NAME = /(?<![\w-])(?:[A-Za-z]{1,12}-)?\d{1,14}(?:-[A-Za-z\d]{1,40}){1,20}/g;
/** Matches the name of an ADR's file that has no number, such as `use-dns.md`. */
const MARKDOWN_NAME = /(?<![\w-])(\w{1,40}(?:-\w{1,40}){1,20})\.mdx?\b/g;
/** Matches a question's id, whole or as idd shortens it. */
const QUESTION_ID = /\b[0-9a-f]{10}(?:[0-9a-f]{54})?\b/g;
/** Matches the start of an id such as `0012-use-dns` or `ARCH-006-no-barrels`, but not a date. */
const ID_NUMBER = /^(?:([a-z]{1,12})[-_ ]?)?(\d{1,4})(?![a-z\d]|-\d\d-\d\d)/i;

function numbered(prefix: string, digits: string): string {
  return `${prefix.toUpperCase()}-${Number(digits)}`;
}

/** Returns whatever in a text may cite a decision, without repeats. */
export function citationsIn(text: string): string[] {
  const citations = new Set<string>();
  for (const [, numbers] of text.matchAll(ADR_NUMBERS)) {
    for (const digits of numbers!.split("/")) citations.add(numbered("ADR", digits));
  }
  for (const [, prefix, digits] of text.matchAll(PREFIXED_NUMBER)) citations.add(numbered(prefix!, digits!));
  for (const [name] of text.matchAll(NUMBERED_NAME)) citations.add(name.toLowerCase());
  for (const [, name] of text.matchAll(MARKDOWN_NAME)) citations.add(name!.toLowerCase());
  for (const [id] of text.matchAll(QUESTION_ID)) citations.add(id.slice(0, SHORT_ID_LENGTH));
  return [...citations];
}

/** Takes an absolute path. A file that is absent, binary or unreadable cites nothing. */
export function citationsInFile(path: string): string[] {
  try {
    // Reading a named pipe would never end.
    const bytes = host.stat(path)?.kind === "file" ? host.readFile(path, MAX_BYTES_READ) : undefined;
    if (bytes === undefined) return [];
    const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
    if (!isUtf16 && bytes.includes(0)) return [];
    return citationsIn(new TextDecoder(isUtf16 ? "utf-16le" : "utf-8").decode(bytes));
  } catch {
    return [];
  }
}

/** Returns the citations that mean the decision with this id. */
export function citationsOf(id: string): string[] {
  if (/^[0-9a-f]{64}$/.test(id)) return [id.slice(0, SHORT_ID_LENGTH)];
  // An ADR's id has folders in front if its file name alone is not unique.
  const name = id.slice(id.lastIndexOf("/") + 1);
  const [, prefix = "ADR", digits] = ID_NUMBER.exec(name) ?? [];
  return digits === undefined ? [name.toLowerCase()] : [name.toLowerCase(), numbered(prefix, digits)];
}

/** Finds the decisions that a citation means, and those that have replaced them. */
export function citationKey(citation: string): number {
  return hashKey(`cited ${citation}`);
}
