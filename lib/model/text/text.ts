// Text for people and for a shell.

/** For a row or a heading: any run of white space becomes one space. */
export function oneLine(text: string): string {
  return (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, " ") : text).trim();
}

/** One line of at most this many characters. */
export function clipped(text: string, length: number): string {
  const line = oneLine(text.slice(0, 4 * length));
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** One word of a line that is to be pasted into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Such as "1 item" and "2 items". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Counts that are keyed by plural nouns, without those that are zero. */
export function tally(counts: object): string {
  return Object.entries(counts).filter(([, count]) => count > 0)
    .map(([plural, count]) => counted(count, plural.slice(0, -1))).join(", ");
}
