// Putting users' text where some characters would otherwise mean something.

/** For a row or a heading: any run of white space becomes one space. */
export function oneLine(text: string): string {
  return (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, " ") : text).trim();
}

/** One line of Markdown, safe in a table's cell, that shows the text as it is and mentions nobody. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~&$#]/g, "\\$&")
    .replace(/^[-+=]/, "\\$&").replace(/^(\d+)([.)])/, "$1\\$2")
    .replace(/(?<!\w)@(?=\w)/g, "@&#8203;");
}

/** One word of a line that is to be pasted into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
