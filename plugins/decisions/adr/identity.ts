// Which record of the ledger each ADR file is, and which records its links name.
import type { Files, Markdown } from "../../../lib/api.ts";
import { type Decision, idsIn, isNumber, numberIn, textOf, withoutUndefined } from "../decision.ts";
import { asFirstRecorded } from "../ledger.ts";
import { type Hash, isAsExported } from "./checksum.ts";
import type { AdrFile } from "./folder.ts";
import { digestOf, isProseWithin } from "./origin.ts";
import { asMember, nameOf } from "./parse.ts";

/** An ADR file with its id and links settled. */
export interface IdentifiedAdr {
  decision: Decision;
  path: string;
  text: string;
  /** For a file that idd exported: whether someone has edited it since. */
  isEdited?: boolean;
}

export interface AdrTools {
  /** What the files' paths are relative to. */
  files: Files;
  checkout: Files;
  hash: Hash;
  markdown: Markdown;
}

const slashed = (path: string): string => path.replaceAll("\\", "/");
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
const stemOf = (path: string): string => idsIn(nameOf(path))[0]!;

/** From the checkout's top. A folder elsewhere is known by a digest, so that no path of this machine is published. */
function sourcePathOf(absolute: string, { checkout, hash }: AdrTools): string {
  const root = `${slashed(checkout.root)}/`;
  const elsewhere = `(elsewhere ${hash(folderOf(absolute)).slice(0, 8)})`;
  return absolute.startsWith(root) ? absolute.slice(root.length) : `${elsewhere}/${nameOf(absolute)}`;
}

function groupedBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

interface Located extends AdrFile {
  text: string;
  absolute: string;
  sourcePath: string;
  id?: string;
}

/** A record whose file has moved, or whose path was never stored, goes to the namesake that has its text. */
function claimByName(namesakes: readonly Located[], record: Decision): void {
  const free = namesakes.filter(({ id }) => id === undefined);
  const same = free.filter(({ text }) => isProseWithin(record, text));
  const { title, status } = asFirstRecorded(record);
  const best = same.find(({ adr }) => adr!.decision.status === status) ?? same[0] ??
    // With no path to tell them apart, this one is reported as a conflict rather than added a second time.
    (record.source_path ? undefined : free.find(({ adr }) => adr!.decision.title === title) ?? free[0]);
  if (best !== undefined) best.id = record.id;
}

/** A name that several files have gets as many of its folders in front as tell them apart. */
function nameNewFiles(namesakes: readonly Located[], taken: Set<string>): void {
  const tail = ({ absolute }: Located, length: number) =>
    idsIn(absolute.split("/").slice(-length).join("/"))[0]!;
  let left = namesakes.filter(({ id }) => id === undefined);
  for (let length = 1; left.length > 0; length++) {
    const rivals = groupedBy(left, (file) => tail(file, length));
    for (const file of left) {
      const { sourcePath, absolute } = file;
      const short = tail(file, length);
      if (rivals.get(short)!.length === 1 && !taken.has(short)) taken.add(file.id = short);
      else if (length >= absolute.split("/").length || length >= sourcePath.split("/").length) {
        taken.add(file.id = sourcePath);
      }
    }
    left = left.filter(({ id }) => id === undefined);
  }
}

function assignIds(located: readonly Located[], records: readonly Decision[], { checkout }: AdrTools): void {
  const byPath = new Map(records.map((record) => [record.source_path, record]));
  for (const file of located) {
    file.id = file.adr!.links ? byPath.get(file.sourcePath)?.id : file.adr!.decision.id;
  }
  const claimed = new Set(located.filter(({ adr }) => adr!.links).map(({ id }) => id));
  const byName = groupedBy(located, ({ path }) => stemOf(path));
  for (const record of records) {
    const namesakes = byName.get(stemOf(textOf(record.source_file) || record.id));
    const path = textOf(record.source_path);
    if (namesakes === undefined || claimed.has(record.id)) continue;
    if (path === "" || checkout.kind(path) === undefined) claimByName(namesakes, record);
  }
  const taken = new Set(records.map(({ id }) => id));
  for (const namesakes of byName.values()) nameNewFiles(namesakes, taken);
}

/** A link goes to the file at its path, and a number to the one record of that number in the same folder. */
function resolver(idByPath: ReadonlyMap<string, string>): (reference: string, from: string) => string {
  const byNumber = groupedBy([...idByPath.keys()], (path) => folderOf(path) + numberIn(nameOf(path)));
  return (reference, from) => {
    const folders = folderOf(from).split("/").slice(0, -1);
    for (
      const part of new URLSearchParams(`=${reference.replace(/[+&]/g, encodeURIComponent)}`).get("")!.split(
        "/",
      )
    ) {
      if (part === "..") folders.pop();
      else if (part !== ".") folders.push(part);
    }
    const linked = folders.join("/");
    const numbered = isNumber(reference) ? byNumber.get(folderOf(from) + numberIn(reference)) : undefined;
    const path = idByPath.has(linked) ? linked : numbered?.length === 1 ? numbered[0]! : undefined;
    if (path === undefined) return nameOf(linked);
    return idByPath.get(path) === stemOf(path) ? nameOf(path) : idByPath.get(path)!;
  };
}

export function identify(
  files: readonly AdrFile[],
  records: readonly Decision[],
  tools: AdrTools,
): IdentifiedAdr[] {
  const located = files.filter(({ adr }) => adr !== undefined).map((file): Located => {
    const absolute = slashed(tools.files.resolve(file.path));
    return { ...file, text: file.text!, absolute, sourcePath: sourcePathOf(absolute, tools) };
  });
  assignIds(located, records, tools);
  const pathById = new Map(records.map(({ id, source_path }) => [id, textOf(source_path)]));
  for (const { id, sourcePath, adr } of located) if (adr!.links) pathById.set(id!, sourcePath);
  const resolve = resolver(new Map([...pathById].map(([id, path]) => [path, id])));
  return located.map(({ adr, id, path, text, sourcePath }) => {
    const { decision: read, links } = adr!;
    if (links === undefined) return { decision: read, path, text, isEdited: !isAsExported(text, tools.hash) };
    const resolved = (references: readonly string[]) =>
      asMember(references.map((each) => resolve(each, sourcePath)));
    const decision = withoutUndefined({
      ...read,
      id: id!,
      superseded_by: resolved(links.superseded_by),
      supersedes: resolved(links.supersedes),
      source_path: sourcePath,
    });
    return { decision: { ...decision, source_digest: digestOf(decision, tools.hash) }, path, text };
  });
}
