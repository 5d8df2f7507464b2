// Parses what follows `Verify:` under an item of a Definition of Done, to find the command that checks the
// item. People write commands, prose, or both there. A wrong guess could pass an item that was never checked,
// so in any doubt the line counts as having no command.

/** What a Verify line says when a person has to check the item. */
export const HUMAN_CONFIRMATION = "human confirmation required";

/** How an item is checked: either a command, or the reason that it has none. */
export interface Check {
  command?: string;
  /** The prose after the command, or the whole line if it has no command. */
  remark?: string;
  /** Why there is no command. */
  problem?: string;
}

const IS_PROSE_PROBLEM = "its Verify is prose; a command goes first, in backticks";
const ANOTHER_COMMAND_FOLLOWS = /^(?:&&|\|\|?|[+;,]|,? ?(?:and|then|and then|e)) ?`/i;
const STARTS_WITH_KNOWN_PROGRAM =
  /^(?:! )?(?:(?:npm|pnpm|yarn|bun|deno|node|cargo|dotnet|pytest|python3?|mvn|gradle|git|bash|sh|grep|rg|jq|diff|\.\/\S+)(?: |$)|(?:test|\[\[?) [-!"$]|(?:go|make) (?:test|build|vet|check|lint)(?: |$))/;
/** Matches marks and words, in English or Portuguese, that suggest a sentence instead of a command. */
const SIGN_OF_PROSE =
  /[`→—]| [-=]> | \(| (?:the|is|are|should|must|with|and|pass(?:es|a)?|succeeds|returns|shows|prints|exits|green|deve|retorna|sem)(?: |\.?$)/i;

/**
 * Whether a code span only names a file that the sentence is about, as in "`docs/api.md` has
 * a section on paging".
 */
function isSubjectOfProse(span: string, rest: string): boolean {
  if (/\s/.test(span) || /^\.\/|\.sh$/.test(span)) return false;
  return /\.(?:md|txt|json|ya?ml|toml|xml|html)$/i.test(span) || (/[./]/.test(span) && /^\p{L}/u.test(rest));
}

/**
 * Whether a line without backticks is a command: it starts with a well-known program and does
 * not read as prose.
 */
function isBareCommand(line: string): boolean {
  const withoutQuotedText = line.replace(/"[^"]*"|'[^']*'/g, '""');
  if (!STARTS_WITH_KNOWN_PROGRAM.test(line) || SIGN_OF_PROSE.test(withoutQuotedText)) return false;
  const hasShellSyntax = / -|["'|&/]/.test(line);
  const isShortInvocation = /^\S+(?: run)?(?: \S+)?$/.test(line);
  return hasShellSyntax || isShortInvocation;
}

/** Splits off the code span at the start of a line. Returns undefined if its backticks are never closed. */
function splitLeadingCodeSpan(line: string): { code: string; after: string } | undefined {
  const opening = /^`+/.exec(line)![0];
  for (const { 0: backticks, index } of line.matchAll(/`+/g)) {
    if (index === 0 || backticks !== opening) continue;
    return { code: line.slice(opening.length, index).trim(), after: line.slice(index + backticks.length) };
  }
  return undefined;
}

/** Parses the text after the `Verify:` label. */
export function parseVerifyLine(line: string): Check {
  const noCommand = (problem: string): Check => ({ remark: line, problem });
  if (!line.startsWith("`")) return isBareCommand(line) ? { command: line } : noCommand(IS_PROSE_PROBLEM);

  const span = splitLeadingCodeSpan(line);
  if (span === undefined) return noCommand("its command's backticks are not closed on the same line");
  const { code: command, after } = span;
  const remark = after.trim();
  if (command === "" || command.toLowerCase() === HUMAN_CONFIRMATION || isSubjectOfProse(command, remark)) {
    return noCommand(IS_PROSE_PROBLEM);
  }
  if (ANOTHER_COMMAND_FOLLOWS.test(remark)) {
    return noCommand("its Verify has several commands; join them in one pair of backticks");
  }
  const wasClosedByInnerBacktick = /^[^\s.,;:]/.test(after) && after.includes("`");
  if (wasClosedByInnerBacktick) {
    return noCommand("its command holds a backtick; put the command between double backticks");
  }
  return { command, remark: remark === "" || remark === "." ? undefined : remark };
}
