// Reading a regular expression in RE2's syntax, which is Go's. Groups capture nothing here.

export type Expression =
  | { type: "character"; test: RegExp }
  /** `test` is sticky, and matches the empty text. */
  | { type: "position"; test: RegExp }
  | { type: "sequence" | "choice"; parts: Expression[] }
  | { type: "repeat"; part: Expression; least: number; most: number; isLazy: boolean };

const MOST_REPEATS = 1000, MOST_DEPTH = 100;

const POSITIONS = new Map([["^", /^/y], ["\\A", /^/y], ["$", /$/y], ["\\z", /$/y], ["\\b", /\b/y], [
  "\\B",
  /\B/y,
]]);
const CONTROLS = new Map([["a", 7], ["t", 9], ["n", 10], ["v", 11], ["f", 12], ["r", 13]]);
const NAMED_CLASSES = new Map(Object.entries({
  ...{ alnum: "0-9A-Za-z", alpha: "A-Za-z", ascii: "\\x00-\\x7f", blank: "\\t ", cntrl: "\\x00-\\x1f\\x7f" },
  ...{ digit: "0-9", graph: "!-~", lower: "a-z", print: " -~", punct: "!-/:-@[-`{-~", space: "\\t-\\r " },
  ...{ upper: "A-Z", word: "\\w", xdigit: "0-9A-Fa-f", d: "0-9", w: "\\w", s: "\\t\\n\\f\\r " },
}));

const written = (codePoint: number): string => `\\u{${codePoint.toString(16)}}`;

class Reader {
  #at = 0;
  #ignoresCase = false;
  #isUngreedy = false;

  constructor(readonly source: string) {}

  whole(): Expression {
    const expression = this.#choice(0);
    if (this.#at < this.source.length) throw new SyntaxError("has a ) that closes nothing");
    return expression;
  }

  #take(token: RegExp): RegExpExecArray | undefined {
    token.lastIndex = this.#at;
    const match = token.exec(this.source) ?? undefined;
    if (match) this.#at = token.lastIndex;
    return match;
  }

  #choice(depth: number): Expression {
    if (depth > MOST_DEPTH) throw new SyntaxError(`nests more than ${MOST_DEPTH} groups`);
    const choices: Expression[] = [];
    do {
      const parts: Expression[] = [];
      while (!this.#take(/(?=[|)]|$)/y)) {
        const atoms = this.#atoms(depth), last = atoms.pop();
        if (last) parts.push(...atoms, this.#repeated(last));
      }
      choices.push({ type: "sequence", parts });
    } while (this.#take(/\|/y));
    return { type: "choice", parts: choices };
  }

  #repeated(part: Expression): Expression {
    const match = this.#take(/(?:([*+?])|\{(\d+)(,(\d*))?\})(\?)?/y);
    if (match === undefined) return part;
    const [, sign, from, comma, to, lazy] = match;
    const least = sign ? Number(sign === "+") : Number(from);
    const most = sign === "?" ? 1 : to ? Number(to) : sign || comma ? Infinity : least;
    if (least > most || (most === Infinity ? least : most) > MOST_REPEATS) {
      throw new SyntaxError(`has a count that is out of order, or over ${MOST_REPEATS}`);
    }
    return { type: "repeat", part, least, most, isLazy: Boolean(lazy) !== this.#isUngreedy };
  }

  /** None for a change of flags, and several for quoted text. */
  #atoms(depth: number): Expression[] {
    const opening = this.#take(/\((?:\?P?<\w+>|\?([imsU]*)(?:-([imsU]+))?([:)])|(?!\?))/y);
    if (opening) {
      const [, on = "", off = "", end] = opening, outer = [this.#ignoresCase, this.#isUngreedy] as const;
      // Text is matched a line at a time, so m and s change nothing.
      this.#ignoresCase = !off.includes("i") && (on.includes("i") || this.#ignoresCase);
      this.#isUngreedy = !off.includes("U") && (on.includes("U") || this.#isUngreedy);
      if (end === ")") return [];
      const group = this.#choice(depth + 1);
      if (!this.#take(/\)/y)) throw new SyntaxError("has a ( that is never closed");
      [this.#ignoresCase, this.#isUngreedy] = outer;
      return [group];
    }
    if (this.#take(/\(/y)) throw new SyntaxError("has a kind of group that RE2 lacks, such as a lookahead");
    if (this.#take(/[*+?]|\{\d+(?:,\d*)?\}/y)) throw new SyntaxError("repeats nothing");
    const position = this.#take(/[$^]|\\[AzbB]/y);
    if (position) return [{ type: "position", test: POSITIONS.get(position[0])! }];
    const quoted = this.#take(/\\Q(.*?)(?:\\E|$)/ys);
    const sources = quoted
      ? Array.from(quoted[1]!, (character) => written(character.codePointAt(0)!))
      : [this.#take(/\./y) ? "[^]" : this.#take(/\[/y) ? this.#class() : this.#set() ?? this.#character()];
    return sources.map((source) => {
      try {
        return { type: "character", test: new RegExp(source, this.#ignoresCase ? "iu" : "u") };
      } catch {
        throw new SyntaxError("has an invalid range, character or Unicode class");
      }
    });
  }

  /** This and the next two give JavaScript's pattern for one character. */
  #class(): string {
    const isNegated = this.#take(/\^/y), members: string[] = [];
    do {
      const named = this.#take(/\[:(\^?)([a-z]{2,}):\]/y);
      if (named && !NAMED_CLASSES.has(named[2]!)) throw new SyntaxError("names an unknown class");
      members.push(
        named
          ? `[${named[1]}${NAMED_CLASSES.get(named[2]!)}]`
          : this.#set() ?? `[${this.#character()}${this.#take(/-(?!\])/y) ? `-${this.#character()}` : ""}]`,
      );
    } while (!this.#take(/\]/y));
    return isNegated ? `^(?!${members.join("|")})` : members.join("|");
  }

  #set(): string | undefined {
    const [, letter] = this.#take(/\\([dws])/iy) ?? [];
    if (letter) return `[${letter < "a" ? "^" : ""}${NAMED_CLASSES.get(letter.toLowerCase())}]`;
    const [, p, short, caret, long] = this.#take(/\\([pP])(?:([A-Z])|\{(\^?)(\w+)\})/y) ?? [];
    if (p === undefined) return undefined;
    const name = short ?? long!, property = name.length <= 2 || name === "Any" ? name : `Script=${name}`;
    return `[${(p === "P") !== Boolean(caret) ? "^" : ""}\\p{${property}}]`;
  }

  #character(): string {
    const match = this.#take(
      /\\x(?:([\da-fA-F]{2})|\{([\da-fA-F]+)\})|\\(0[0-7]{0,2}|[1-7][0-7]{1,2})|\\([atnvfr])|\\([^\dA-Za-z])|([^\\])/yu,
    );
    if (match === undefined) {
      throw new SyntaxError(
        this.#at < this.source.length ? "has an escape that RE2 lacks" : "has a [ that is never closed",
      );
    }
    const [, pair, braced, octal, control, escaped, bare] = match,
      hex = pair ?? braced,
      plain = escaped ?? bare;
    if (plain !== undefined) return written(plain.codePointAt(0)!);
    return written(control ? CONTROLS.get(control)! : hex ? parseInt(hex, 16) : parseInt(octal!, 8));
  }
}

/** Throws a SyntaxError, worded to follow the pattern's name. */
export function parseExpression(source: string): Expression {
  return new Reader(source).whole();
}
