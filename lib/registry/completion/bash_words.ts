// Splits the line that bash is completing into words. Bash's own list of words is of no use here, because it
// keeps the quotes and breaks words at `=` and `:`.

/**
 * Outside quotes a backslash escapes anything, in double quotes only four characters, and in single quotes
 * none.
 */
function escapesNext(openQuote: string, next: string): boolean {
  return openQuote === "" || (openQuote === '"' && /["\\$`]/.test(next));
}

/** Returns the words without their quotes. The last word may be empty, or may end inside quotes. */
export function bashWords(line: string): string[] {
  const words: string[] = [];
  let word = "";
  let openQuote = "";
  let isInWord = false;
  for (let index = 0; index < line.length; index++) {
    const character = line[index]!;
    const next = line[index + 1] ?? "";
    if (openQuote === "" && /\s/.test(character)) {
      if (isInWord) words.push(word);
      word = "";
      isInWord = false;
      continue;
    }
    isInWord = true;
    if (character === openQuote) openQuote = "";
    else if (openQuote === "" && (character === "'" || character === '"')) openQuote = character;
    else if (character === "\\" && escapesNext(openQuote, next)) {
      word += next;
      index++;
    } else word += character;
  }
  return [...words, word];
}
