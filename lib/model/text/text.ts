// Small functions that format text for people and for a shell.

/** Trims a text and turns each run of white space into one space, for a row or a heading. */
export function oneLine(text: string): string {
  return (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, " ") : text).trim();
}

/**
 * Returns one line of at most `length` characters. A text that is cut ends in "…", and never in half a character.
 */
export function clipped(text: string, length: number): string {
  const line = oneLine(text.slice(0, 4 * length));
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** Quotes a word, if it needs it, for a line that will be pasted into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Returns a count with its noun, such as "1 item" or "2 items". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Lists the counts that are not zero: `{ answers: 1, thoughts: 2 }` gives "1 answer, 2 thoughts". */
export function tally(counts: object): string {
  return Object.entries(counts).filter(([, count]) => count > 0)
    .map(([plural, count]) => counted(count, plural.slice(0, -1))).join(", ");
}
