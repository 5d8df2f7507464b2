// Matching without backtracking (Pike's method). A pattern written for RE2 can take JavaScript's engine for ever.
import type { Expression } from "./syntax.ts";

type Instruction =
  | { type: "character" | "position"; test: RegExp; next: Instruction }
  /** In order of preference. */
  | { type: "fork"; ways: Instruction[] }
  | { type: "match" };

export type Program = Instruction;

/** Counts down the steps of all the searches that share it. */
export interface Budget {
  steps: number;
}

const MOST_PARTS = 20_000;

export function compile(whole: Expression): Program {
  let size = 0;
  const before = (next: Instruction, expression: Expression): Instruction => {
    if (++size > MOST_PARTS) throw new SyntaxError("is too large once its counts are written out");
    switch (expression.type) {
      case "character":
      case "position":
        return { ...expression, next };
      case "sequence":
        return expression.parts.reduceRight(before, next);
      case "choice":
        return { type: "fork", ways: expression.parts.map((part) => before(next, part)) };
    }
    const { part, least, most, isLazy } = expression;
    const ordered = (more: Instruction) => isLazy ? [next, more] : [more, next];
    let start = next;
    if (most === Infinity) {
      const loop: Instruction = { type: "fork", ways: [] };
      loop.ways = ordered(before(loop, part));
      start = loop;
    } else {
      for (let count = least; count < most; count++) {
        start = { type: "fork", ways: ordered(before(start, part)) };
      }
    }
    for (let count = 0; count < least; count++) start = before(start, part);
    return start;
  };
  return before({ type: "match" }, whole);
}

/** The leftmost match at or after `from`. A thread is an instruction, and the offset where its match began. */
function search(program: Program, line: string, from: number, budget: Budget): [number, number] | undefined {
  let found: [number, number] | undefined, threads: [Instruction, number][] = [];
  const reachedAt = new Map<Instruction, number>();
  for (let at = from; at <= line.length && (found === undefined || threads.length > 0);) {
    const character = at < line.length ? String.fromCodePoint(line.codePointAt(at)!) : "";
    if (found === undefined) threads.push([program, at]);
    const waiting = threads.reverse();
    threads = [];
    for (let thread; (thread = waiting.pop());) {
      if (--budget.steps < 0) return undefined;
      const [instruction, start] = thread;
      if (reachedAt.get(instruction) === at) continue;
      reachedAt.set(instruction, at);
      if (instruction.type === "match") {
        // The threads that still wait are less preferred.
        found = [start, at];
        break;
      } else if (instruction.type === "fork") {
        for (let way = instruction.ways.length; way-- > 0;) waiting.push([instruction.ways[way]!, start]);
      } else if (instruction.type === "position") {
        instruction.test.lastIndex = at;
        if (instruction.test.test(line)) waiting.push([instruction.next, start]);
      } else if (character !== "" && instruction.test.test(character)) {
        threads.push([instruction.next, start]);
      }
    }
    at += character.length || 1;
  }
  return found;
}

/** The start and end of each match that is not empty. Incomplete if the budget ends below zero. */
export function matchesIn(program: Program, line: string, budget: Budget): [number, number][] {
  const matches: [number, number][] = [];
  for (let from = 0, match; (match = search(program, line, from, budget));) {
    const [start, end] = match;
    if (end > start) matches.push(match);
    from = end > start ? end : end + ((line.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
  return matches;
}
