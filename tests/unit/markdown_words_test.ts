// A person decides on what is drawn, so drawing must keep every word of the source.
import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { inlineText, terminalText } from "../../lib/model/markdown/text.ts";
import { markdownWithWords, missingWords } from "../support/markdown_words.ts";

Deno.test("every word of any Markdown is in its plain-text rendering", () => {
  fc.assert(
    fc.property(markdownWithWords, ({ source, words }) => {
      assertEquals(missingWords(words, terminalText(source)), []);
      assertEquals(missingWords(words, inlineText(source)), []);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

Deno.test("paths, patterns, log lines and code are drawn as they were written", () => {
  const texts = String.raw`\\nas\team\plan.txt
src\_gen\api.ts
.\.venv and ..\..\_out
%APPDATA%\_shop
C:\Program Files (x86)\_Shop\.cache
C:\logs\*.log and C:\temp\*.tmp
C:\a\*, C:\b\*, logs\*.txt
C:\src\**\*.ts
app\[id]\(shop)\page.tsx
^\d+\.\d+\$
[db]: unreachable
[db]: 10.0.0.1:5432 (refused)
handlers[name](event)
2*3*4`.split("\n");
  const lineEnds = ["C:\\temp\\\nnext", "make \\\nall", "[error]: timeout\n[error] again"];
  for (const text of [...texts, ...lineEnds]) assertEquals(terminalText(text), text);
});

Deno.test("escapes, emphasis and links still work beside text that is kept", () => {
  const cases = {
    "snake\\_case \\*a\\* C:\\\\dev": "snake_case *a* C:\\dev",
    "1\\. one": "1. one",
    "**C:\\temp\\** and **C:\\logs\\*.log**": "C:\\temp\\ and C:\\logs\\*.log",
    "[it](src\\_gen\\a.ts 'The file')": 'it (src\\_gen\\a.ts) "The file"',
    "[the docs][d]\n\n[d]: https://a.test": "the docs (https://a.test)\n\n[d]: https://a.test",
    "**「保存」**ではなく**「削除」**です": "「保存」ではなく「削除」です",
    "**警告：**数据 **(주의)**를": "警告：数据 (주의)를",
    "404. gone\n500. broken": "404. gone\n500. broken",
    "1. a\n1. b": "1. a\n2. b",
    "+ fast\n- costly": "+ fast\n\n- costly",
  };
  for (const [source, text] of Object.entries(cases)) assertEquals(terminalText(source), text);
});

Deno.test("a row with too many cells keeps code whole, and puts the rest in its last column", () => {
  const drawRow = (row) => terminalText(`> a | b\n> -|-\n> ${row}`).split("\n").at(-1);
  assertEquals(drawRow("| `x | y` | risk |"), "> `x | y`  risk");
  assertEquals(drawRow("| one | two | three \\| four | |"), "> one  two | three | four");
});
