// The rules that find personal details in text: addresses, home folders, and the names of the user and the
// machine. Each pattern can match only at the start of a run of its characters, which keeps a scan linear in
// the length of the text.
import { isEverydayWord, isGenericName } from "./common_words.ts";
import type { PersonalDetails } from "./identity.ts";

/** How to find one kind of personal detail, and what to put in its place. */
export interface RedactionRule {
  /** What the rule finds, for messages, such as "an email address". */
  kind: string;
  replacement: string;
  /** A cheap test that every text with a match passes. It saves most runs from compiling `pattern`. */
  mayMatch(text: string): boolean;
  pattern(): RegExp;
  /** Whether a match only looks personal, and so is left as it is. */
  isHarmless?(match: string): boolean;
}

const OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const LETTER_OR_DIGIT = "[\\p{L}\\p{N}]";

function isIpv6(text: string): boolean {
  try {
    return Boolean(new URL(`http://[${text}]`));
  } catch {
    return false;
  }
}

/** The rules that apply whoever runs idd. */
export const GENERAL_RULES: readonly RedactionRule[] = [
  {
    kind: "an agent session's address",
    replacement: "[redacted-url]",
    mayMatch: (text) => text.includes("/session_") || text.includes("/task_"),
    pattern: () => /(?:https:\/\/)?(?:claude\.ai\/code\/session_|chatgpt\.com\/codex\/tasks\/task_)[\w-]+/g,
  },
  {
    kind: "an email address",
    replacement: "[redacted-email]",
    mayMatch: (text) => text.includes("@"),
    pattern: () => /(?<![\p{L}\p{N}_.%+-])[\p{L}\p{N}_.%+-]+@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/gu,
    // Texts such as git@host, logo@2x.png and package@1.2.0-rc.final are not addresses.
    isHarmless: (match) => /^git@|@\dx\.|@v?\d+\.\d+\./.test(match),
  },
  {
    kind: "a home folder",
    replacement: "[redacted-path]",
    mayMatch: (text) => /home\/|users[\\/]/i.test(text),
    pattern: () =>
      /(?:(?<![\w.~-])(?:\/var|\/mnt\/[a-z]|\/[a-z])?\/(?:home|Users)\/|\b[A-Za-z]:[\\/]{1,2}[Uu]sers[\\/]{1,2}(?:[A-Z][a-z]{1,30} (?=[A-Z][a-z]{1,30}[\\/]))?)[\w\u00c0-\u1fff\u3040-\ud7ff-]+(?:\.[\w-]+)?/g,
  },
  {
    kind: "a MAC address",
    replacement: "[redacted-mac]",
    mayMatch: (text) => /[:-]\w\w[:-]\w\w[:-]/.test(text),
    pattern: () => /(?<!\w|\b[\da-f]{1,4}[:-])[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}(?!\w|[:-]\w)/gi,
  },
  {
    kind: "an IP address",
    replacement: "[redacted-address]",
    mayMatch: (text) => /\d\.\d{1,3}\.\d{1,3}\.\d/.test(text),
    pattern: () =>
      new RegExp(`(?<![\\w.]|(?:version|section|§) ?)(?:${OCTET}\\.){3}${OCTET}(?!\\w|\\.\\d)`, "gi"),
    isHarmless: (match) => /^(?:127|0|255)\./.test(match),
  },
  {
    kind: "an IP address",
    replacement: "[redacted-address]",
    mayMatch: (text) => /:\w{0,4}:/.test(text),
    // Only routable and link-local addresses count, so that code such as `Face::add` or
    // `x[2000::2]` is left alone.
    pattern: () => /(?<!\w)(?:[23][\da-f]{3}|f[cde][\da-f]{2})(?::[\da-f]{0,4}){1,6}:[\da-f]{1,4}(?!\w)/gi,
    isHarmless: (match) => !isIpv6(match) || /^\d+::\d+$/.test(match),
  },
];

const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/**
 * Returns the rule that redacts a name, or no rule if the name is too short or too
 * generic to identify anyone.
 */
function nameRules(kind: string, replacement: string, name: string | undefined): RedactionRule[] {
  const words = name?.trim().split(/\s+/) ?? [];
  const [firstWord = ""] = words;
  const isSingleWord = words.length === 1;
  if (words.join("").length < 3 || (isSingleWord && isGenericName(firstWord))) return [];

  const lowerCaseWords = words.map((word) => word.toLowerCase());
  const escaped = words.map(escapeRegExp).join("\\s+");
  // `will@host`, `@will` and `~will` name the account, but "it will fail" does not.
  const needsAccountSyntax = isSingleWord && isEverydayWord(firstWord) && firstWord === lowerCaseWords[0];
  const source = needsAccountSyntax ? `(?:(?<=[@~])${escaped}|${escaped}(?=@))` : escaped;
  // A name that could be ordinary text keeps its letter case, so that redacting Mark leaves "mark" alone.
  const isCaseSensitive = isSingleWord || words.every(isGenericName);
  return [{
    kind,
    replacement,
    mayMatch(text) {
      const lowerCaseText = text.toLowerCase();
      return lowerCaseWords.every((word) => lowerCaseText.includes(word));
    },
    pattern: () =>
      new RegExp(`(?<!${LETTER_OR_DIGIT})${source}(?!${LETTER_OR_DIGIT})`, isCaseSensitive ? "gu" : "giu"),
  }];
}

/** Returns the general rules together with those for the person and the machine that run idd. */
export function redactionRulesFor({ home = "", name, user, hostname }: PersonalDetails): RedactionRule[] {
  const folder = home.replace(/[\\/]$/, "");
  const ownHome: RedactionRule = {
    kind: "a home folder",
    replacement: "~",
    mayMatch: (text) => folder.length > 2 && text.includes(folder),
    pattern: () => new RegExp(`(?<![\\w.~-])${escapeRegExp(folder)}(?![\\w-]|\\.\\w)`, "g"),
  };
  const fullAndShortHostname = [...new Set([hostname, hostname?.split(".")[0]])];
  return [
    ownHome,
    ...GENERAL_RULES,
    ...fullAndShortHostname.flatMap((form) => nameRules("this machine's name", "[redacted-hostname]", form)),
    ...nameRules("your name", "[redacted-name]", name),
    ...nameRules("your user name", "[redacted-user]", user),
  ];
}
