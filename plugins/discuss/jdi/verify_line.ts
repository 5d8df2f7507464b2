// What follows `Verify:`. A wrong guess could pass an item that was never checked, so a doubt means no command.

export const HUMAN_CONFIRMATION = "human confirmation required";

export interface Check {
  command?: string;
  /** The prose after the command, or all of the line if it has none. */
  remark?: string;
  /** Why there is no command. */
  problem?: string;
}

const PROSE = "its Verify is prose; a command goes first, in backticks";
const JOINED_TO_ANOTHER = /^(?:&&|\|\|?|[+;,]|,? ?(?:and|then|and then|e)) ?`/i;
const BARE_PROGRAM =
  /^(?:! )?(?:(?:npm|pnpm|yarn|bun|deno|node|cargo|dotnet|pytest|python3?|mvn|gradle|git|bash|sh|grep|rg|jq|diff|\.\/\S+)(?: |$)|(?:test|\[\[?) [-!"$]|(?:go|make) (?:test|build|vet|check|lint)(?: |$))/;
const BARE_PROSE =
  /[`→—]| [-=]> | \(| (?:the|is|are|should|must|with|and|pass(?:es|a)?|succeeds|returns|shows|prints|exits|green|deve|retorna|sem)(?: |\.?$)/i;

/** `docs/api.md` in "`docs/api.md` has a section on paging". */
function isSubjectOfProse(span: string, rest: string): boolean {
  if (/\s/.test(span) || /^\.\/|\.sh$/.test(span)) return false;
  return /\.(?:md|txt|json|ya?ml|toml|xml|html)$/i.test(span) || (/[./]/.test(span) && /^\p{L}/u.test(rest));
}

/** Without backticks: a well-known program, and nothing that reads as a sentence. */
function isBareCommand(value: string): boolean {
  if (!BARE_PROGRAM.test(value) || BARE_PROSE.test(value.replace(/"[^"]*"|'[^']*'/g, '""'))) return false;
  return / -|["'|&/]/.test(value) || /^\S+(?: run)?(?: \S+)?$/.test(value);
}

export function readCheck(value: string): Check {
  const runs = value.matchAll(/`+/g);
  const opening = value.startsWith("`") ? runs.next().value![0] : undefined;
  if (opening === undefined) {
    return isBareCommand(value) ? { command: value } : { remark: value, problem: PROSE };
  }
  for (const { 0: run, index } of runs) {
    if (run !== opening) continue;
    const command = value.slice(opening.length, index).trim();
    const after = value.slice(index + run.length);
    const rest = after.trim();
    if (command === "" || command.toLowerCase() === HUMAN_CONFIRMATION || isSubjectOfProse(command, rest)) {
      return { remark: value, problem: PROSE };
    }
    if (JOINED_TO_ANOTHER.test(rest)) {
      return {
        remark: value,
        problem: "its Verify has several commands; join them in one pair of backticks",
      };
    }
    if (/^[^\s.,;:]/.test(after) && after.includes("`")) {
      return {
        remark: value,
        problem: "its command holds a backtick; put the command between double backticks",
      };
    }
    return { command, remark: /^\.?$/.test(rest) ? undefined : rest };
  }
  return { remark: value, problem: "its command's backticks are not closed on the same line" };
}
