/**
 * A disposable index over a list of records. It is one file, of which a lookup reads only the parts it needs: the
 * size of a JSON header, the header, and these sections:
 *
 * - keys: sorted numbers, each a key of 32 bits and then a record's number
 * - words: sorted lines, each a word and where its postings start
 * - postings: for each word, the records that hold it and how often
 * - lengths, ends: of each record's text, and of its JSON
 * - records: the JSON of each record, followed by a comma
 */
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { concatBytes, toBytes } from "../../host/shared.ts";
import { COUNTS, type Postings } from "../../model/search/postings.ts";

export interface Indexed<T> {
  record: T;
  /** Whole numbers below 2 ** 32. Several records may share one. */
  keys: Iterable<number>;
  /** How often it holds each word. */
  counts: ReadonlyMap<string, number>;
  length: number;
  /** In milliseconds. The index knows the least. */
  time?: number;
}

type Section = "keys" | "words" | "postings" | "lengths" | "ends" | "records";
type Header = Record<Section, [start: number, length: number]> & { oldest?: number };

const RECORDS = 2 ** 20;
/** The small indexes are the ones that other runs keep replacing. */
const READ_WHOLE_BYTES = 512 * 1024;
/** Parsed records, of which a server would otherwise come to hold all. */
const MOST_KEPT = 16;
const LONGEST_HEADER = 256;
/** Opening the file again costs about as much as reading this many bytes. */
const BYTES_OF_A_READ = 64 * 1024;

/** One other character would make the runtime decode a whole section slowly, and hold it at two bytes a letter. */
const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[^\0-~]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export function buildIndex<T>(all: readonly Indexed<T>[]): Uint8Array {
  const keys: number[] = [];
  const ends = [0];
  const json: Uint8Array[] = [];
  const holders = new Map<string, number[]>();
  all.forEach((indexed, number) => {
    for (const key of indexed.keys) keys.push(key * RECORDS + number);
    for (const [word, count] of indexed.counts) {
      const posting = number * COUNTS + Math.min(count, COUNTS - 1);
      holders.get(word)?.push(posting) ?? holders.set(word, [posting]);
    }
    json.push(toBytes(`${asciiJson(indexed.record)},`));
    ends.push(ends.at(-1)! + json.at(-1)!.length);
  });
  const words = [...holders.keys()].sort();
  const postings = words.flatMap((word) => holders.get(word)!);
  let end = 0;
  const lines = words.map((word) =>
    `\n${word} ${(end += holders.get(word)!.length) - holders.get(word)!.length}`
  );
  const bytesOf = ({ buffer }: Uint32Array | Float64Array) => new Uint8Array(buffer);
  const sections: Record<Section, Uint8Array> = {
    keys: bytesOf(Float64Array.from(keys).sort()),
    words: toBytes(`${lines.join("")}\n ${end}\n`),
    postings: bytesOf(Uint32Array.from(postings)),
    lengths: bytesOf(Uint32Array.from(all, ({ length }) => length)),
    ends: bytesOf(Uint32Array.from(ends)),
    records: concatBytes(json),
  };
  let offset = 0;
  const places = Object.entries(sections).map((
    [name, { length }],
  ) => [name, [(offset += length) - length, length]]);
  const oldest = all.reduce((least, { time = Infinity }) => Math.min(least, time), Infinity);
  const header = toBytes(JSON.stringify({ ...Object.fromEntries(places), oldest }));
  return concatBytes([bytesOf(Uint32Array.of(header.length)), header, ...Object.values(sections)]);
}

/** Gives bytes at the start of a buffer of their own. */
type ReadRange = (start: number, length: number) => Uint8Array;

const NONE = new Uint32Array(0);
const decoder = new TextDecoder();
const asNumbers = ({ buffer, length }: Uint8Array): Uint32Array => new Uint32Array(buffer, 0, length / 4);

export class RecordIndex<T> {
  readonly #readRange: ReadRange;
  readonly #header: Header;
  readonly #start: number;
  #keys: Float64Array | undefined;
  #lengths: Uint32Array | undefined;
  #words: string | undefined;
  #postings: Uint32Array | undefined;
  #ends: Uint32Array | undefined;
  readonly #records = new Map<number, T>();

  /** Undefined if the file is absent or damaged. */
  static open<T>(path: string): RecordIndex<T> | undefined {
    const size = host.stat(path)?.size;
    const readRange: ReadRange = (start, length) => {
      const bytes = host.readFile(path, length, start);
      if (bytes !== undefined) return bytes;
      throw new Failure(`the index ${path} was removed while it was in use`, { hint: "Run this again." });
    };
    try {
      if (!size) return undefined;
      return size <= READ_WHOLE_BYTES
        ? RecordIndex.of(host.readFile(path)!)
        : new RecordIndex(readRange, size);
    } catch { /* Its user makes it again. */ }
  }

  static of<T>(bytes: Uint8Array): RecordIndex<T> {
    return new RecordIndex((start, length) => bytes.slice(start, start + length), bytes.length);
  }

  private constructor(readRange: ReadRange, size: number) {
    const head = readRange(0, 4 + LONGEST_HEADER);
    this.#readRange = readRange;
    this.#start = 4 + asNumbers(head.subarray(0, 4))[0]!;
    this.#header = JSON.parse(decoder.decode(head.subarray(4, this.#start)));
    if (this.#start + this.#header.records[0] + this.#header.records[1] !== size) {
      throw new RangeError("cut short");
    }
  }

  #read(section: Section, from = 0, to = this.#header[section][1]): Uint8Array {
    return this.#readRange(this.#start + this.#header[section][0] + from, to - from);
  }

  /** The numbers of the records with a key from `first` to `last`, added to those `found`. */
  find(first: number, last: number, found: number[] = []): number[] {
    const keys = this.#keys ??= new Float64Array(this.#read("keys").buffer, 0, this.#header.keys[1] / 8);
    let low = 0;
    for (let high = keys.length; low < high;) {
      const middle = (low + high) >> 1;
      if (keys[middle]! < first * RECORDS) low = middle + 1;
      else high = middle;
    }
    for (; low < keys.length && keys[low]! < (last + 1) * RECORDS; low++) found.push(keys[low]! % RECORDS);
    return found;
  }

  keys(): Uint32Array {
    const packed = new Float64Array(this.#read("keys").buffer, 0, this.#header.keys[1] / 8);
    const keys = new Uint32Array(packed.length);
    for (let at = 0; at < keys.length; at++) keys[at] = packed[at]! / RECORDS;
    return keys;
  }

  oldest(): number {
    return this.#header.oldest ?? Infinity;
  }

  lengths(): Uint32Array {
    return this.#lengths ??= asNumbers(this.#read("lengths"));
  }

  /** Those of the word, or of every word that starts with it. `of` is how many words the caller will look up. */
  postings(word: string, isWhole: boolean, of: number): Uint32Array {
    const words = this.#words ??= decoder.decode(this.#read("words"));
    const start = isWhole ? `\n${word} ` : `\n${word}`;
    // The last line has no word, and says where the postings end.
    let first = 0;
    for (let high = words.lastIndexOf("\n", words.length - 2); first < high;) {
      const line = words.lastIndexOf("\n", (first + high) >> 1);
      if (words.slice(line, line + start.length) < start) first = words.indexOf("\n", line + 1);
      else high = line;
    }
    let beyond = first;
    while (words.startsWith(start, beyond)) beyond = words.indexOf("\n", beyond + 1);
    if (beyond === first) return NONE;
    const postingAt = (line: number) =>
      parseInt(words.slice(words.indexOf(" ", line), words.indexOf("\n", line + 1)));
    const from = postingAt(first);
    const to = postingAt(beyond);
    if (this.#header.postings[1] > of * BYTES_OF_A_READ) {
      return asNumbers(this.#read("postings", 4 * from, 4 * to));
    }
    return (this.#postings ??= asNumbers(this.#read("postings"))).subarray(from, to);
  }

  record(number: number): T {
    if (!this.#records.has(number)) {
      if (this.#records.size >= MOST_KEPT) this.#records.clear();
      const ends = this.#ends ??= asNumbers(this.#read("ends"));
      this.#records.set(
        number,
        JSON.parse(decoder.decode(this.#read("records", ends[number], ends[number + 1]! - 1))),
      );
    }
    return this.#records.get(number)!;
  }

  all(): T[] {
    // The brackets take the place of the byte before and of the last comma, which spares a copy of megabytes.
    const bytes = this.#read("records", -1);
    if (bytes.length === 1) return [];
    bytes.set(toBytes("["));
    bytes.set(toBytes("]"), bytes.length - 1);
    return JSON.parse(decoder.decode(bytes));
  }
}

/** Several indexes as one list, whose records are numbered through. */
export class IndexList<T> {
  readonly lengths: Uint32Array;
  readonly #indexes: readonly RecordIndex<T>[];
  readonly #starts: number[];

  constructor(indexes: readonly RecordIndex<T>[]) {
    const parts = indexes.map((index) => index.lengths());
    let total = 0;
    this.#indexes = indexes;
    this.#starts = parts.map(({ length }) => (total += length) - length);
    this.lengths = new Uint32Array(total);
    parts.forEach((part, at) => this.lengths.set(part, this.#starts[at]));
  }

  /** Of each index, the number of its first record and its postings. */
  postings(word: string, isWhole: boolean, of: number): Postings[] {
    return this.#indexes.map((index, at) => ({
      start: this.#starts[at]!,
      postings: index.postings(word, isWhole, of),
    }));
  }

  /** Which of the indexes holds a record. */
  indexOf(number: number): number {
    return this.#starts.findLastIndex((start) => start <= number);
  }

  record(number: number): T {
    const at = this.indexOf(number);
    return this.#indexes[at]!.record(number - this.#starts[at]!);
  }
}

/** Cuts a list into runs of these lengths, the longest first, so that a list that grows keeps most of its runs. */
export function runsOf<T>(list: readonly T[], lengths: readonly number[]): T[][] {
  const runs: T[][] = [];
  for (let at = 0; at < list.length;) {
    runs.push(list.slice(at, at += lengths.find((length) => at + length <= list.length) ?? list.length));
  }
  return runs;
}
