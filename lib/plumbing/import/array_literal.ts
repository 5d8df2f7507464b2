// Reads a JavaScript array literal in an imported page as data. It works on the script's tokens and never
// evaluates anything, so an untrusted page cannot run code.
import { type Literal, parseExpressionAt, type TemplateLiteral } from "acorn";
import { NESTING } from "../../limits.ts";
import { quoteKey } from "../../model/format/problems.ts";
import type { OffsetRange } from "./html.ts";
import { ScriptError, type ScriptToken, tokenizeScript } from "./tokens.ts";

/** This is more digits than any real number needs. Converting a huge BigInt takes more than linear time. */
const MAX_DIGITS = 1000;
/** The limit on the values in one question. A real question has about twenty. */
const MAX_VALUES = 10_000;
const KEYWORD_VALUES = new Map(Object.entries({ true: true, false: false, null: null, undefined: null }));

/** Returns the offset just past `const <name> =` in a script. Comments and strings are not searched. */
export function findConstant(page: string, script: OffsetRange, name: string): number | undefined {
  let afterConst = false;
  let afterName = false;
  for (const { text, offset } of tokenizeScript(page, script)) {
    if (afterName && text === "=") return offset + 1;
    afterName = afterConst && text === name;
    afterConst = text === "const";
  }
}

/** Returns the value of one string or number token. */
function literalValue({ type, text, offset }: ScriptToken): unknown {
  if (type === "NumericLiteral" && text.length > MAX_DIGITS) {
    throw new ScriptError(`has a number of over ${MAX_DIGITS} digits`, offset);
  }
  try {
    const node = parseExpressionAt(text, 0, { ecmaVersion: "latest" }) as Literal | TemplateLiteral;
    return node.type === "Literal" ? node.value : node.quasis[0]!.value.cooked;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new ScriptError("has a string that is not closed, or holds an invalid escape", offset);
  }
}

/**
 * A recursive-descent parser for literal values: strings in any quotes, which may be joined by `+`, numbers,
 * `true`, `false`, `null`, `undefined`, arrays and objects.
 */
class LiteralReader {
  readonly #tokens: Iterator<ScriptToken, void>;
  #token: ScriptToken;
  #valueCount = 0;

  constructor(page: string, start: number) {
    this.#tokens = tokenizeScript(page, { start, end: page.length });
    this.#token = this.#tokens.next().value!;
  }

  get offset(): number {
    return this.#token.offset;
  }

  #advance(): ScriptToken {
    const token = this.#token;
    this.#token = this.#tokens.next().value ?? token;
    return token;
  }

  /** Consumes the next token if it is this punctuation, and returns whether it was. */
  accept(text: string): boolean {
    if (this.#token.text !== text) return false;
    this.#advance();
    return true;
  }

  /** Creates the error for finding the current token where `wanted` should be. */
  unexpected(wanted: string): ScriptError {
    const found = this.#token.type === "End" ? "ends" : "has something else";
    return new ScriptError(`${found} where ${wanted} should be; only literal values are read`, this.offset);
  }

  /** Yields before each item of an open array or object, for the caller to read it. It consumes the commas. */
  *items(close: "]" | "}"): Generator<void> {
    while (!this.accept(close)) {
      yield;
      if (this.accept(close)) return;
      if (!this.accept(",")) throw this.unexpected(`a comma or ${close}`);
    }
  }

  /** Reads one item of the outermost array. */
  readQuestion(): unknown {
    this.#valueCount = 0;
    return this.#readValue(1);
  }

  /** `depth` counts the brackets that are open. */
  #readValue(depth: number): unknown {
    const { type, text, offset } = this.#token;
    this.#valueCount++;
    if (this.#valueCount > MAX_VALUES) {
      throw new ScriptError(`has a question with more than ${MAX_VALUES} values`, offset);
    }
    if ((text === "[" || text === "{") && depth >= NESTING) {
      throw new ScriptError(`is nested deeper than the limit of ${NESTING} levels`, offset);
    }
    if (this.accept("[")) return Array.from(this.items("]"), () => this.#readValue(depth + 1));
    if (this.accept("{")) return this.#readObject(depth + 1);
    if (KEYWORD_VALUES.has(text)) return KEYWORD_VALUES.get(this.#advance().text);
    if (this.accept("-")) return -this.#readNumber();
    if (type === "NumericLiteral") return this.#readNumber();
    let joined = this.#readString("a value");
    while (this.accept("+")) joined += this.#readString("a string");
    return joined;
  }

  #readNumber(): number {
    if (this.#token.type !== "NumericLiteral") throw this.unexpected("a number");
    return Number(literalValue(this.#advance()));
  }

  #readString(wanted: string): string {
    const { type, offset } = this.#token;
    if (type === "TemplateHead") {
      throw new ScriptError(
        "has a string that holds ${…}, which only running the page could fill in",
        offset,
      );
    }
    if (type !== "StringLiteral" && type !== "NoSubstitutionTemplate") throw this.unexpected(wanted);
    return literalValue(this.#advance()) as string;
  }

  #readMemberName(): string {
    const { type } = this.#token;
    if (type === "IdentifierName") return this.#advance().text;
    if (type === "StringLiteral" || type === "NumericLiteral") return String(literalValue(this.#advance()));
    throw this.unexpected("a member's name");
  }

  #readObject(depth: number): Record<string, unknown> {
    const members = new Map<string, unknown>();
    for (const _ of this.items("}")) {
      const { offset } = this;
      const name = this.#readMemberName();
      if (!this.accept(":")) throw this.unexpected("a colon");
      if (members.has(name)) {
        throw new ScriptError(`repeats the member ${quoteKey(name)} in one object`, offset);
      }
      members.set(name, this.#readValue(depth));
    }
    return Object.fromEntries(members);
  }
}

/** Yields the items of the array literal that starts at `offset`, each with its own offset. */
export function* readArray(page: string, offset: number): Generator<{ value: unknown; offset: number }> {
  const reader = new LiteralReader(page, offset);
  if (!reader.accept("[")) throw reader.unexpected("an array literal");
  for (const _ of reader.items("]")) yield { offset: reader.offset, value: reader.readQuestion() };
  const after = reader.offset;
  // In `[...].map(f)` or `[...][0]`, the page's questions would not be the items that were just read.
  if ([".", "?.", "["].some((text) => reader.accept(text))) {
    throw new ScriptError("computes its questions from the array; only literal values are read", after);
  }
}
