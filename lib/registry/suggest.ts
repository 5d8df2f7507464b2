import { levenshteinDistance } from "@std/text/levenshtein-distance";

const distance: (a: string, b: string) => number = levenshteinDistance;

/** The words to add after "unknown …", if a known name is close enough to have been meant. */
export function didYouMean(typed: string, names: readonly string[]): string {
  const word = typed.toLowerCase().slice(0, 64);
  const letters = (text: string) => [...text].sort().join("");
  const cost = (name: string) =>
    letters(name) === letters(word)
      ? 0.5
      : word.length > 3 && name.startsWith(word)
      ? 1
      : distance(word, name);
  const [closest] = names.toSorted((a, b) => cost(a) - cost(b));
  // Every single letter is one step from every other.
  const { length } = word.replace(/^-+/, "");
  const isClose = closest !== undefined &&
    cost(closest) <= Math.min(Math.max(length / 3, length > 1 ? 1 : 0), 3);
  return isClose ? `; did you mean ${closest}?` : "";
}
