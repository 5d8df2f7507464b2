// The terms by which a new question finds the decisions that may settle it.
import { COMMON_WORDS, wordsOf } from "../../model/text/words.ts";
import { pathsNamedIn } from "../files/named_paths.ts";
import { sensesOf, stemOf } from "./senses.ts";
import type { Wording } from "./wording.ts";

/** Each term with its weight. */
export type Terms = ReadonlyMap<string, number>;

/** A question that comes back in other words keeps its options best. */
const WEIGHTS = { options: 3, title: 2, paths: 2, text: 1 };
const LONGEST_TEXT = 3000;

const PARTICLES = new Set(["in", "out", "up", "down", "on", "off", "back"]);

const IDENTIFIER = /\b[A-Za-z][a-z0-9]*(?:[A-Z]+[a-z0-9]*)+\b/g;
const HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;

/** `mergeCart` is also `merge` and `cart`. */
function withIdentifiersSplit(text: string): string {
  return text.replace(IDENTIFIER, (word) => {
    const parts = word.replace(HUMP, " ");
    return parts === word ? word : `${word} ${parts}`;
  });
}

const known = new Map<string, readonly string[]>();

function termsOfWord(word: string): readonly string[] {
  let terms = known.get(word);
  if (terms === undefined) {
    const stem = stemOf(word);
    known.set(word, terms = COMMON_WORDS.has(word) ? [] : [stem, ...sensesOf(stem)]);
  }
  return terms;
}

/** "Signed in" is `signin`, where the synonyms have such a word. */
function termsOfPhrase(verb: string, particle: string): readonly string[] {
  const [stem] = termsOfWord(verb);
  const terms = stem === undefined ? [] : termsOfWord(stem + particle);
  return terms.length > 1 ? terms : [];
}

function addField(weights: Map<string, number>, whole: string, weight: number): void {
  const text = whole.normalize().slice(0, LONGEST_TEXT);
  const terms = new Set<string>();
  let previous = "";
  for (const word of wordsOf(withIdentifiersSplit(text))) {
    for (const term of termsOfWord(word)) terms.add(term);
    if (PARTICLES.has(word)) { for (const term of termsOfPhrase(previous, word)) terms.add(term); }
    previous = word;
  }
  if (text.includes("/")) {
    for (const path of pathsNamedIn(text)) if (path.includes("/")) terms.add(`/${path}`);
  }
  for (const term of terms) weights.set(term, (weights.get(term) ?? 0) + weight);
}

/** The stems of the words, their senses, and whole paths. */
export function weightedTerms({ title, options, text, paths }: Wording): Terms {
  const weights = new Map<string, number>();
  addField(weights, title, WEIGHTS.title);
  addField(weights, options.join("\n"), WEIGHTS.options);
  addField(weights, text, WEIGHTS.text);
  addField(weights, paths.join("\n"), WEIGHTS.paths);
  return weights;
}

/** Never 0, which would leave the document out. */
export function documentLength(terms: Terms): number {
  let length = 1;
  terms.forEach((weight) => length += weight);
  return length;
}
