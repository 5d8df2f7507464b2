// Generates Markdown in which every word is different, so that a test can tell which one was lost.
import fc from "fast-check";

// Each W becomes a word, and each P a Windows path, which must be kept whole.
const INLINE = [
  ..."W W W *W* **W** __W__ ~~W~~ `W` `W|W` W|W <W> <!--W--> [W] [W](W) ![W](W) W[W](W) **「W」**は".split(
    " ",
  ),
  '[W](https://a.test "W")',
  "[![W](W 'W')](W)",
  "[W][ref]",
  " P ",
  ..."*_`[]()|#>!~",
];
const LINES = [
  "@",
  "@",
  "# @",
  "[W]: W",
  '[W]: W "W"',
  "[ref]: https://a.test (W)",
  "[ref]: W",
  "```W W",
  "```",
]
  .concat(
    "~~~",
    "---",
    "===",
    "",
    "",
    "| @ | @ |",
    "@ | @ | @ | @",
    "| W | W |\n|-|-|",
    "| W |\n|-|\n| @ | @ |",
  );
const PREFIXES = ["", "", "", "", "> ", "- ", "+ ", "1. ", "- [x] ", "  ", "    "];
const PATHS = ["C:\\W\\_a", "\\\\W\\a\\.b", ".\\.W", "%TEMP%\\_W", "W\\*.log", "W\\__a__\\b"];

const phrase = fc.array(fc.constantFrom(...INLINE), { minLength: 1, maxLength: 4 });
const line = fc.record({
  prefix: fc.constantFrom(...PREFIXES),
  form: fc.constantFrom(...LINES),
  phrase,
  gap: fc.constantFrom(" ", ""),
}).map(({ prefix, form, phrase, gap }) => prefix + form.replaceAll("@", phrase.join(gap)));

export const markdownWithWords = fc.array(line, { minLength: 1, maxLength: 10 }).map((lines) => {
  const words: string[] = [];
  const source = lines.join("\n").replace(/[WP]/g, (placeholder) => {
    const name = `w${words.length}x`;
    const word = placeholder === "W" ? name : PATHS[words.length % PATHS.length].replace("W", name);
    words.push(word);
    return word;
  });
  return { source, words };
});

export function missingWords(words: string[], drawn: string): string[] {
  return words.filter((word) => !drawn.includes(word));
}
