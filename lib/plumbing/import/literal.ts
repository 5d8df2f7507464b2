// Reads a JavaScript array literal as data, from its tokens. Nothing is ever evaluated.
import { type Literal, parseExpressionAt, type TemplateLiteral } from "acorn";
import { NESTING } from "../../limits.ts";
import { quoteKey } from "../../model/problems.ts";
import type { Span } from "./html.ts";
import { Misread, type Token, tokensOf } from "./tokens.ts";

/** More digits than any number needs. Converting a BigInt takes more than linear time. */
const MOST_DIGITS = 1000;
/** A question holds about twenty. */
const MOST_VALUES = 10_000;
const WORDS = new Map(Object.entries({ true: true, false: false, null: null, undefined: null }));

/** The offset just past `const <name> =` in a script, leaving aside comments and strings. */
export function findConstant(page: string, script: Span, name: string): number | undefined {
  let afterConst = false;
  let afterName = false;
  for (const { text, offset } of tokensOf(page, script)) {
    if (afterName && text === "=") return offset + 1;
    afterName = afterConst && text === name;
    afterConst = text === "const";
  }
}

/** What one string or number token stands for. */
function decode({ type, text, offset }: Token): unknown {
  if (type === "NumericLiteral" && text.length > MOST_DIGITS) {
    throw new Misread(`has a number of over ${MOST_DIGITS} digits`, offset);
  }
  try {
    const node = parseExpressionAt(text, 0, { ecmaVersion: "latest" }) as Literal | TemplateLiteral;
    return node.type === "Literal" ? node.value : node.quasis[0]!.value.cooked;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Misread("has a string that is not closed, or holds an invalid escape", offset);
  }
}

/** Strings in any quotes, joined by `+` or not, numbers, the four words, arrays and objects. */
class LiteralReader {
  readonly #tokens: Iterator<Token, void>;
  #token: Token;
  #values = 0;

  constructor(page: string, start: number) {
    this.#tokens = tokensOf(page, { start, end: page.length });
    this.#token = this.#tokens.next().value!;
  }

  get offset(): number {
    return this.#token.offset;
  }

  #advance(): Token {
    const token = this.#token;
    this.#token = this.#tokens.next().value ?? token;
    return token;
  }

  /** Passes the next token if it is this punctuation. */
  take(text: string): boolean {
    if (this.#token.text !== text) return false;
    this.#advance();
    return true;
  }

  unexpected(wanted: string): Misread {
    const found = this.#token.type === "End" ? "ends" : "has something else";
    return new Misread(`${found} where ${wanted} should be; only literal values are read`, this.offset);
  }

  /** Stops at each item of a list whose opening bracket has been taken. */
  *items(close: "]" | "}"): Generator<void> {
    while (!this.take(close)) {
      yield;
      if (this.take(close)) return;
      if (!this.take(",")) throw this.unexpected(`a comma or ${close}`);
    }
  }

  /** One item of the outermost array. */
  question(): unknown {
    this.#values = 0;
    return this.#value(1);
  }

  /** `depth` counts the brackets that are open. */
  #value(depth: number): unknown {
    const { type, text, offset } = this.#token;
    if (++this.#values > MOST_VALUES) {
      throw new Misread(`has a question with more than ${MOST_VALUES} values`, offset);
    }
    if ((text === "[" || text === "{") && depth >= NESTING) {
      throw new Misread(`is nested deeper than the limit of ${NESTING} levels`, offset);
    }
    if (this.take("[")) return Array.from(this.items("]"), () => this.#value(depth + 1));
    if (this.take("{")) return this.#object(depth + 1);
    if (WORDS.has(text)) return WORDS.get(this.#advance().text);
    if (this.take("-")) return -this.#number();
    if (type === "NumericLiteral") return this.#number();
    let joined = this.#string("a value");
    while (this.take("+")) joined += this.#string("a string");
    return joined;
  }

  #number(): number {
    if (this.#token.type !== "NumericLiteral") throw this.unexpected("a number");
    return Number(decode(this.#advance()));
  }

  #string(wanted: string): string {
    const { type, offset } = this.#token;
    if (type === "TemplateHead") {
      throw new Misread("has a string that holds ${…}, which only running the page could fill in", offset);
    }
    if (type !== "StringLiteral" && type !== "NoSubstitutionTemplate") throw this.unexpected(wanted);
    return decode(this.#advance()) as string;
  }

  #memberName(): string {
    const { type } = this.#token;
    if (type === "IdentifierName") return this.#advance().text;
    if (type === "StringLiteral" || type === "NumericLiteral") return String(decode(this.#advance()));
    throw this.unexpected("a member's name");
  }

  #object(depth: number): Record<string, unknown> {
    const members = new Map<string, unknown>();
    for (const _ of this.items("}")) {
      const { offset } = this;
      const name = this.#memberName();
      if (!this.take(":")) throw this.unexpected("a colon");
      if (members.has(name)) throw new Misread(`repeats the member ${quoteKey(name)} in one object`, offset);
      members.set(name, this.#value(depth));
    }
    return Object.fromEntries(members);
  }
}

/** The items of the array literal that starts at `offset`, each with its own offset. */
export function* readArray(page: string, offset: number): Generator<{ value: unknown; offset: number }> {
  const reader = new LiteralReader(page, offset);
  if (!reader.take("[")) throw reader.unexpected("an array literal");
  for (const _ of reader.items("]")) yield { offset: reader.offset, value: reader.question() };
  const after = reader.offset;
  if ([".", "?.", "["].some((text) => reader.take(text))) {
    throw new Misread("computes its questions from the array; only literal values are read", after);
  }
}
