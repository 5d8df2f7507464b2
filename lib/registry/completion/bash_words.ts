/**
 * The words of a line that bash is completing, unquoted; the last may be empty, or end inside quotes. Bash's own
 * list of them keeps the quotes, and breaks words at `=` and `:`.
 */
export function bashWords(line: string): string[] {
  const words = [""];
  let quote = "";
  let started = false;
  for (let at = 0; at < line.length; at++) {
    const char = line[at]!;
    if (quote === "" && /\s/.test(char)) {
      if (started) words.push("");
      started = false;
      continue;
    }
    started = true;
    const escapes = char === "\\" && (quote === "" || quote === '"' && /["\\$`]/.test(line[at + 1] ?? ""));
    if (char === quote) quote = "";
    else if (quote === "" && (char === "'" || char === '"')) quote = char;
    else words[words.length - 1] += escapes ? line[++at] ?? "" : char;
  }
  return words;
}
