// Splits code into coloured pieces. It is a script of its own, which a page loads when it first shows code.
import "./highlighter_settings.ts";
import Prism from "prismjs/components/prism-core.js";
// A language comes after those that it extends.
import "prismjs/components/prism-markup.js";
import "prismjs/components/prism-css.js";
import "prismjs/components/prism-clike.js";
import "prismjs/components/prism-javascript.js";
import "prismjs/components/prism-typescript.js";
import "prismjs/components/prism-jsx.js";
import "prismjs/components/prism-tsx.js";
import "prismjs/components/prism-bash.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-cpp.js";
import "prismjs/components/prism-csharp.js";
import "prismjs/components/prism-diff.js";
import "prismjs/components/prism-docker.js";
import "prismjs/components/prism-go.js";
import "prismjs/components/prism-graphql.js";
import "prismjs/components/prism-hcl.js";
import "prismjs/components/prism-ini.js";
import "prismjs/components/prism-java.js";
import "prismjs/components/prism-json.js";
import "prismjs/components/prism-kotlin.js";
import "prismjs/components/prism-markup-templating.js";
import "prismjs/components/prism-php.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-ruby.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-sql.js";
import "prismjs/components/prism-swift.js";
import "prismjs/components/prism-toml.js";
import "prismjs/components/prism-yaml.js";
import type { Highlighting, Piece } from "./code.tsx";

type Token = string | { type: string; content: Token | Token[] };

type Grammar = Parameters<typeof Prism.tokenize>[1];

const ALIASES: Record<string, string> = {
  "c++": "cpp",
  "c#": "csharp",
  console: "bash",
  golang: "go",
  jsonc: "json",
  patch: "diff",
  rs: "rust",
  terraform: "hcl",
  zsh: "bash",
};

/** Maps each of Prism's types of token to the name of the colour that the style sheet gives it. */
const COLOURS = new Map(
  Object.entries({
    remark: ["comment", "coord", "prolog", "doctype"],
    word: ["keyword", "atrule", "important", "tag", "selector"],
    literal: [
      "string",
      "char",
      "attr-value",
      "regex",
      "template-string",
      "string-literal",
      "triple-quoted-string",
    ],
    number: ["number", "boolean", "constant", "variable"],
    name: ["function", "class-name", "property", "key", "attr-name", "builtin"],
    added: ["inserted-sign", "inserted-arrow"],
    removed: ["deleted-sign", "deleted-arrow"],
  }).flatMap(([colour, types]) => types.map((type) => [type, colour])),
);

/** Flattens nested tokens. A token that has no colour of its own takes `outer`, that of the token around it. */
function piecesOf(token: Token | Token[], outer?: string): Piece[] {
  if (typeof token === "string") return [{ text: token, colour: outer }];
  if (Array.isArray(token)) return token.flatMap((each) => piecesOf(each, outer));
  return piecesOf(token.content, COLOURS.get(token.type) ?? outer);
}

function highlight(code: string, language: string): Piece[] | undefined {
  const grammarName = Object.hasOwn(ALIASES, language) ? ALIASES[language]! : language;
  const grammar = (Prism.languages as unknown as Record<string, Grammar>)[grammarName];
  if (typeof grammar !== "object") return undefined;
  const pieces: Piece[] = [];
  for (const piece of piecesOf(Prism.tokenize(code, grammar))) {
    if (pieces.length > 0 && pieces.at(-1)!.colour === piece.colour) pieces.at(-1)!.text += piece.text;
    else pieces.push(piece);
  }
  return pieces;
}

(globalThis as Highlighting).highlight = highlight;
