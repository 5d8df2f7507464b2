// How an index says which records hold a word.

/** A posting is a record's number times this, plus how often the record holds the word. */
export const COUNTS = 32;

export interface Postings {
  /** What to add to the records' numbers. */
  start: number;
  postings: ArrayLike<number>;
}
