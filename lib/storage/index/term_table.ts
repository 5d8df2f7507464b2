// The section of an index file that says where the postings of each term are. It is sorted text, which is searched as
// it is, because parsing it would take longer than a whole query.
//
// Each line starts with a newline, and holds a term, a space, and the position of the term's first posting. The last
// line has no term, and gives the end of the postings. So "\ncache 0\ncart 3\n 4\n" has three postings for "cache".
import type { QueryTerm } from "../../model/search/bm25.ts";

/** Returns the table, and all the postings in its order. */
export function buildTermTable(
  postingsByTerm: ReadonlyMap<string, readonly number[]>,
): { table: string; postings: Uint32Array } {
  const terms = [...postingsByTerm.keys()].sort();
  let table = "";
  let position = 0;
  for (const term of terms) {
    table += `\n${term} ${position}`;
    position += postingsByTerm.get(term)!.length;
  }
  const postings = Uint32Array.from(terms.flatMap((term) => postingsByTerm.get(term)!));
  return { table: `${table}\n ${position}\n`, postings };
}

/** Returns the range of the postings for a query's term, and how many of the table's terms it matches. */
export function findInTermTable(
  table: string,
  { text, isPrefix }: QueryTerm,
): { start: number; end: number; termCount: number } {
  const sought = isPrefix ? `\n${text}` : `\n${text} `;
  const firstLine = firstLineNotBefore(table, sought);
  let endLine = firstLine;
  let termCount = 0;
  while (table.startsWith(sought, endLine)) {
    endLine = nextLine(table, endLine);
    termCount++;
  }
  if (termCount === 0) return { start: 0, end: 0, termCount };
  return { start: positionOn(table, firstLine), end: positionOn(table, endLine), termCount };
}

/** Makes a binary search. Here and below, a line is given as the offset of the newline that starts it. */
function firstLineNotBefore(table: string, sought: string): number {
  let low = 0;
  let high = table.lastIndexOf("\n", table.length - 2);
  while (low < high) {
    const middle = table.lastIndexOf("\n", (low + high) >> 1);
    if (table.slice(middle, middle + sought.length) < sought) low = nextLine(table, middle);
    else high = middle;
  }
  return low;
}

function nextLine(table: string, line: number): number {
  return table.indexOf("\n", line + 1);
}

function positionOn(table: string, line: number): number {
  return parseInt(table.slice(table.indexOf(" ", line), nextLine(table, line)));
}
