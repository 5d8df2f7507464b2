// The file format of every index. An index holds a list of records, numbered from 0, and finds them by key or by term.
// A key is a 32-bit number, such as the start of an id. A lookup reads only the parts of the file that it needs.
//
// The file starts with the size of a JSON header, in four bytes. The header gives the place of each section:
//
// - keys: sorted 64-bit floats, each of which packs a key with the number of a record that has it
// - words: the term table, which says where each term's postings are (see term_table.ts)
// - postings: 32-bit numbers, each of which packs a record's number with how often it holds the term
// - lengths: a 32-bit number for each record, the length that BM25 uses
// - ends: 32-bit offsets into the last section, a zero and then the end of each record
// - records: the JSON of each record, followed by a comma
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { concatBytes, toBytes } from "../../host/bytes.ts";
import { FREQUENCY_LIMIT, packPosting, type QueryTerm, type Segment } from "../../model/search/bm25.ts";
import { buildTermTable, findInTermTable } from "./term_table.ts";

/** A record, with all that it can be found by. */
export interface IndexedRecord<T> {
  record: T;
  /** Whole numbers below 2 ** 32. Several records may share one. */
  keys: Iterable<number>;
  /** How often the record holds each term. */
  frequencies: ReadonlyMap<string, number>;
  length: number;
  /** A time in milliseconds. The index keeps only the earliest of all its records. */
  time?: number;
}

type SectionName = "keys" | "words" | "postings" | "lengths" | "ends" | "records";
type Header = Record<SectionName, [start: number, length: number]> & { oldest?: number | null };

/** A key is multiplied by this before a record's number is added, so an index cannot hold more records. */
const MAX_RECORDS = 2 ** 20;
const HEADER_SIZE_BYTES = 4;
const MAX_HEADER_BYTES = 256;
const POSTING_BYTES = 4;
/** A file up to this size is read at once. The small files are the ones that other processes often replace. */
const SMALL_FILE_BYTES = 512 * 1024;
/** Opening the file again costs about as much as reading this many bytes. */
const READ_COST_BYTES = 64 * 1024;
/** Without a limit, a server would come to hold every record in memory. */
const MAX_CACHED_RECORDS = 16;

const decoder = new TextDecoder();
const bytesOf = ({ buffer }: Uint32Array | Float64Array): Uint8Array => new Uint8Array(buffer);
const numbersIn = ({ buffer, length }: Uint8Array): Uint32Array => new Uint32Array(buffer, 0, length / 4);

/** A single non-ASCII character would make the runtime decode the whole section slowly, into twice the memory. */
function toAsciiJson(value: unknown): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^\0-~]/g, escape);
}

function buildSections<T>(records: readonly IndexedRecord<T>[]): Record<SectionName, Uint8Array> {
  const packedKeys: number[] = [];
  const postingsByTerm = new Map<string, number[]>();
  const encodedRecords: Uint8Array[] = [];
  const ends = [0];
  records.forEach(({ record, keys, frequencies }, number) => {
    for (const key of keys) packedKeys.push(key * MAX_RECORDS + number);
    for (const [term, frequency] of frequencies) {
      const postings = postingsByTerm.get(term);
      if (postings === undefined) postingsByTerm.set(term, [packPosting(number, frequency)]);
      else postings.push(packPosting(number, frequency));
    }
    const encoded = toBytes(`${toAsciiJson(record)},`);
    encodedRecords.push(encoded);
    ends.push(ends.at(-1)! + encoded.length);
  });
  const { table, postings } = buildTermTable(postingsByTerm);
  return {
    keys: bytesOf(Float64Array.from(packedKeys).sort()),
    words: toBytes(table),
    postings: bytesOf(postings),
    lengths: bytesOf(Uint32Array.from(records, ({ length }) => length)),
    ends: bytesOf(Uint32Array.from(ends)),
    records: concatBytes(encodedRecords),
  };
}

/** Returns the content of an index file. */
export function buildIndex<T>(records: readonly IndexedRecord<T>[]): Uint8Array {
  const sections = buildSections(records);
  const header: Partial<Header> = {};
  let offset = 0;
  for (const [name, { length }] of Object.entries(sections)) {
    header[name as SectionName] = [offset, length];
    offset += length;
  }
  // JSON turns Infinity into null.
  header.oldest = records.reduce((earliest, { time = Infinity }) => Math.min(earliest, time), Infinity);
  const headerBytes = toBytes(JSON.stringify(header));
  return concatBytes([bytesOf(Uint32Array.of(headerBytes.length)), headerBytes, ...Object.values(sections)]);
}

/** Reads part of an index. The bytes must be at the start of their buffer, so that they can be viewed as numbers. */
type ReadRange = (start: number, length: number) => Uint8Array;

/** An index, opened for reading. Each section is read when it is first needed. */
export class RecordIndex<T> implements Segment {
  /** The size of the file, in bytes. */
  readonly size: number;
  readonly #readRange: ReadRange;
  readonly #header: Header;
  readonly #sectionsStart: number;
  readonly #cachedRecords = new Map<number, T>();
  #packedKeys: Float64Array | undefined;
  #termTable: string | undefined;
  #postings: Uint32Array | undefined;
  #lengths: Uint32Array | undefined;
  #ends: Uint32Array | undefined;

  /** Returns undefined if the file is absent or damaged, so that the caller builds it again. */
  static open<T>(path: string): RecordIndex<T> | undefined {
    const size = host.stat(path)?.size;
    if (!size) return undefined;
    const readRange: ReadRange = (start, length) => {
      const bytes = host.readFile(path, length, start);
      if (bytes?.length === length) return bytes;
      throw new Failure(`the index ${path} was removed while it was in use`, { hint: "Run this again." });
    };
    try {
      if (size <= SMALL_FILE_BYTES) return RecordIndex.fromBytes(host.readFile(path)!);
      return new RecordIndex(readRange, size);
    } catch {
      return undefined;
    }
  }

  static fromBytes<T>(bytes: Uint8Array): RecordIndex<T> {
    return new RecordIndex((start, length) => bytes.slice(start, start + length), bytes.length);
  }

  private constructor(readRange: ReadRange, size: number) {
    const head = readRange(0, HEADER_SIZE_BYTES + MAX_HEADER_BYTES);
    const headerSize = numbersIn(head.subarray(0, HEADER_SIZE_BYTES))[0]!;
    this.size = size;
    this.#readRange = readRange;
    this.#sectionsStart = HEADER_SIZE_BYTES + headerSize;
    this.#header = JSON.parse(decoder.decode(head.subarray(HEADER_SIZE_BYTES, this.#sectionsStart)));
    const [recordsStart, recordsLength] = this.#header.records;
    if (this.#sectionsStart + recordsStart + recordsLength !== size) {
      throw new RangeError("the index is not as long as its header says");
    }
  }

  /** Returns the numbers of the records that have a key from `firstKey` to `lastKey`. */
  find(firstKey: number, lastKey = firstKey): number[] {
    const packedKeys = this.#readKeys();
    let low = 0;
    let high = packedKeys.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (packedKeys[middle]! < firstKey * MAX_RECORDS) low = middle + 1;
      else high = middle;
    }
    const numbers: number[] = [];
    const end = (lastKey + 1) * MAX_RECORDS;
    for (let at = low; at < packedKeys.length && packedKeys[at]! < end; at++) {
      numbers.push(packedKeys[at]! % MAX_RECORDS);
    }
    return numbers;
  }

  /** Returns every key, once for each record that has it. */
  keys(): Uint32Array {
    const packedKeys = this.#readKeys();
    const keys = new Uint32Array(packedKeys.length);
    for (let at = 0; at < keys.length; at++) keys[at] = packedKeys[at]! / MAX_RECORDS;
    return keys;
  }

  /** Returns the earliest time of any record, or Infinity if none has a time. */
  earliestTime(): number {
    return this.#header.oldest ?? Infinity;
  }

  lengths(): Uint32Array {
    this.#lengths ??= numbersIn(this.#read("lengths"));
    return this.#lengths;
  }

  postings(terms: readonly QueryTerm[]): ArrayLike<number>[] {
    this.#termTable ??= decoder.decode(this.#read("words"));
    const [, postingsBytes] = this.#header.postings;
    if (postingsBytes <= terms.length * READ_COST_BYTES) this.#postings ??= numbersIn(this.#read("postings"));
    return terms.map((term) => {
      const { start, end, termCount } = findInTermTable(this.#termTable!, term);
      if (termCount === 0) return [];
      const postings = this.#postings?.subarray(start, end) ??
        numbersIn(this.#read("postings", start * POSTING_BYTES, end * POSTING_BYTES));
      return termCount === 1 ? postings : this.#mergePostings(postings);
    });
  }

  record(number: number): T {
    if (!this.#cachedRecords.has(number)) {
      if (this.#cachedRecords.size >= MAX_CACHED_RECORDS) this.#cachedRecords.clear();
      this.#ends ??= numbersIn(this.#read("ends"));
      const withoutComma = this.#read("records", this.#ends[number], this.#ends[number + 1]! - 1);
      this.#cachedRecords.set(number, JSON.parse(decoder.decode(withoutComma)));
    }
    return this.#cachedRecords.get(number)!;
  }

  /** Returns every record. */
  all(): T[] {
    // Brackets overwrite the byte before the section and its last comma. That makes a JSON array without a copy.
    const bytes = this.#read("records", -1);
    if (bytes.length === 1) return [];
    bytes.set(toBytes("["));
    bytes.set(toBytes("]"), bytes.length - 1);
    return JSON.parse(decoder.decode(bytes));
  }

  /** A prefix can match several terms of one record. This adds them up, to leave one posting for each record. */
  #mergePostings(postings: Uint32Array): number[] {
    const frequencies = new Uint32Array(this.lengths().length);
    const numbers: number[] = [];
    for (let at = 0; at < postings.length; at++) {
      const number = Math.floor(postings[at]! / FREQUENCY_LIMIT);
      if (frequencies[number] === 0) numbers.push(number);
      frequencies[number]! += postings[at]! % FREQUENCY_LIMIT;
    }
    return numbers.map((number) => packPosting(number, frequencies[number]!));
  }

  #readKeys(): Float64Array {
    if (this.#packedKeys === undefined) {
      const { buffer, length } = this.#read("keys");
      this.#packedKeys = new Float64Array(buffer, 0, length / Float64Array.BYTES_PER_ELEMENT);
    }
    return this.#packedKeys;
  }

  /** Reads a section, or the bytes between two offsets within it. */
  #read(section: SectionName, from = 0, to?: number): Uint8Array {
    const [start, length] = this.#header[section];
    return this.#readRange(this.#sectionsStart + start + from, (to ?? length) - from);
  }
}
