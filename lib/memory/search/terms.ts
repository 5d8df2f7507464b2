// The terms by which a new question finds the earlier decisions that may settle it.
//
// A question that comes back seldom has the same words, so a text's terms are more than its words. They are the stems
// of the words, their senses (the groups of synonyms that they belong to), the parts of identifiers, and whole paths.
// After a change here, raise `ENTRY_FORMAT` in index/manifest.ts, because the index stores these terms.
import { COMMON_WORDS, wordsOf } from "../../model/text/words.ts";
import { pathsNamedIn } from "../files/named_paths.ts";
import { sensesOf, stemOf } from "./senses.ts";
import type { Wording } from "./wording.ts";

/** Each term with its weight, which BM25 takes as the term's frequency. */
export type Terms = ReadonlyMap<string, number>;

/** The options weigh most, because they are what changes least when a question is asked again in other words. */
const FIELD_WEIGHTS = { options: 3, title: 2, paths: 2, text: 1 };
/** Only this many characters of a field are read. */
const MAX_FIELD_LENGTH = 3000;

/** These words can form a phrase with the verb before them, as in "sign in". */
const PARTICLES = new Set(["in", "out", "up", "down", "on", "off", "back"]);

const CAMEL_CASE_IDENTIFIER = /\b[A-Za-z][a-z0-9]*(?:[A-Z]+[a-z0-9]*)+\b/g;
const CAMEL_CASE_BOUNDARY = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;

/** A term's weight is the sum of the weights of the fields that hold it, however often each does. */
export function weightedTerms({ title, options, text, paths }: Wording): Terms {
  const weights = new Map<string, number>();
  const addField = (field: string, weight: number) => {
    for (const term of termsOfField(field)) weights.set(term, (weights.get(term) ?? 0) + weight);
  };
  addField(title, FIELD_WEIGHTS.title);
  addField(options.join("\n"), FIELD_WEIGHTS.options);
  addField(text, FIELD_WEIGHTS.text);
  addField(paths.join("\n"), FIELD_WEIGHTS.paths);
  return weights;
}

/**
 * Returns the terms by which a new question is looked up. Of each of its paths only the last name and the whole path
 * count. The folders of a deep path would outweigh the question itself, and match every long text that names them.
 */
export function queryTerms(wording: Wording): Terms {
  const names = wording.paths.map((path) => path.split("/").findLast(Boolean) ?? "");
  const text = [...names, wording.text].join("\n");
  const terms = new Map(weightedTerms({ ...wording, text, paths: [] }));
  for (const term of wholePathTerms(wording.paths.join("\n").normalize())) {
    terms.set(term, (terms.get(term) ?? 0) + FIELD_WEIGHTS.paths);
  }
  return terms;
}

/** Returns a document's length for BM25. It is never 0, because ranking leaves out the documents of that length. */
export function documentLength(terms: Terms): number {
  let length = 1;
  for (const weight of terms.values()) length += weight;
  return length;
}

function termsOfField(field: string): Set<string> {
  const text = field.normalize().slice(0, MAX_FIELD_LENGTH);
  const terms = new Set<string>();
  let previousWord = "";
  for (const word of wordsOf(withIdentifiersSplit(text))) {
    for (const term of termsOfWord(word)) terms.add(term);
    if (PARTICLES.has(word)) {
      for (const term of termsOfPhrase(previousWord, word)) terms.add(term);
    }
    previousWord = word;
  }
  for (const term of wholePathTerms(text)) terms.add(term);
  return terms;
}

/** The leading slash keeps a path apart from any word. */
function wholePathTerms(text: string): string[] {
  if (!text.includes("/")) return [];
  return pathsNamedIn(text).filter((named) => named.includes("/")).map((path) => `/${path}`);
}

/** Turns `mergeCart` into `mergeCart merge Cart`. */
function withIdentifiersSplit(text: string): string {
  return text.replace(CAMEL_CASE_IDENTIFIER, (identifier) => {
    const parts = identifier.replace(CAMEL_CASE_BOUNDARY, " ");
    return parts === identifier ? identifier : `${identifier} ${parts}`;
  });
}

const termsByWord = new Map<string, readonly string[]>();

/** Returns the word's stem and then its senses, or nothing for a word as common as "the". */
function termsOfWord(word: string): readonly string[] {
  let terms = termsByWord.get(word);
  if (terms === undefined) {
    const stem = stemOf(word);
    terms = COMMON_WORDS.has(word) ? [] : [stem, ...sensesOf(stem)];
    termsByWord.set(word, terms);
  }
  return terms;
}

/** Reads "signed in" as the word `signin`, if the list of synonyms has such a word. */
function termsOfPhrase(verb: string, particle: string): readonly string[] {
  const [verbStem] = termsOfWord(verb);
  if (verbStem === undefined) return [];
  const terms = termsOfWord(verbStem + particle);
  const hasSense = terms.length > 1;
  return hasSense ? terms : [];
}
