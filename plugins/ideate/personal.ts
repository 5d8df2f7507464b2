// Finding personal details in text. Every pattern starts only at the start of a run, so a scan is linear.
import type { Identity } from "./identity.ts";
import { isGeneric, isOrdinary } from "./ordinary_words.ts";

export interface Rule {
  /** Such as "an email address". */
  kind: string;
  replacement: string;
  /** A cheap test that every text with a match passes, which spares most runs the compiling of `pattern`. */
  suspects(text: string): boolean;
  pattern(): RegExp;
  /** True for a match that only looks personal. */
  spares?(match: string): boolean;
}

const OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const WORD = "[\\p{L}\\p{N}]";

function isIpv6(text: string): boolean {
  try {
    return Boolean(new URL(`http://[${text}]`));
  } catch {
    return false;
  }
}

/** What is personal whoever runs idd. */
export const GENERAL_RULES: readonly Rule[] = [
  {
    kind: "an agent session's address",
    replacement: "[redacted-url]",
    suspects: (text) => text.includes("/session_") || text.includes("/task_"),
    pattern: () => /(?:https:\/\/)?(?:claude\.ai\/code\/session_|chatgpt\.com\/codex\/tasks\/task_)[\w-]+/g,
  },
  {
    kind: "an email address",
    replacement: "[redacted-email]",
    suspects: (text) => text.includes("@"),
    pattern: () => /(?<![\p{L}\p{N}_.%+-])[\p{L}\p{N}_.%+-]+@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/gu,
    // git@host, logo@2x.png, package@1.2.0-rc.final
    spares: (match) => /^git@|@\dx\.|@v?\d+\.\d+\./.test(match),
  },
  {
    kind: "a home folder",
    replacement: "[redacted-path]",
    suspects: (text) => /home\/|users[\\/]/i.test(text),
    pattern: () =>
      /(?:(?<![\w.~-])(?:\/var|\/mnt\/[a-z]|\/[a-z])?\/(?:home|Users)\/|\b[A-Za-z]:[\\/]{1,2}[Uu]sers[\\/]{1,2}(?:[A-Z][a-z]{1,30} (?=[A-Z][a-z]{1,30}[\\/]))?)[\w\u00c0-\u1fff\u3040-\ud7ff-]+(?:\.[\w-]+)?/g,
  },
  {
    kind: "a MAC address",
    replacement: "[redacted-mac]",
    suspects: (text) => /[:-]\w\w[:-]\w\w[:-]/.test(text),
    pattern: () => /(?<!\w|\b[\da-f]{1,4}[:-])[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}(?!\w|[:-]\w)/gi,
  },
  {
    kind: "an IP address",
    replacement: "[redacted-address]",
    suspects: (text) => /\d\.\d{1,3}\.\d{1,3}\.\d/.test(text),
    pattern: () =>
      new RegExp(`(?<![\\w.]|(?:version|section|§) ?)(?:${OCTET}\\.){3}${OCTET}(?!\\w|\\.\\d)`, "gi"),
    spares: (match) => /^(?:127|0|255)\./.test(match),
  },
  {
    kind: "an IP address",
    replacement: "[redacted-address]",
    suspects: (text) => /:\w{0,4}:/.test(text),
    // Routable and link-local addresses only, which leaves `Face::add` and `x[2000::2]` alone.
    pattern: () => /(?<!\w)(?:[23][\da-f]{3}|f[cde][\da-f]{2})(?::[\da-f]{0,4}){1,6}:[\da-f]{1,4}(?!\w)/gi,
    spares: (match) => !isIpv6(match) || /^\d+::\d+$/.test(match),
  },
];

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** One word is matched in its own letter case, so that Mark does not take "mark" with him. */
function wordRule(kind: string, replacement: string, value: string | undefined): Rule[] {
  const words = value?.trim().split(/\s+/) ?? [];
  const [first = ""] = words;
  const isOne = words.length === 1;
  if (words.join("").length < 3 || (isOne && isGeneric(first))) return [];
  const name = words.map(literal).join("\\s+");
  const lower = words.map((word) => word.toLowerCase());
  // `will@host`, `@will` and `~will` are the account; "it will fail" is not.
  const source = isOne && isOrdinary(first) && first === lower[0]
    ? `(?:(?<=[@~])${name}|${name}(?=@))`
    : name;
  return [{
    kind,
    replacement,
    suspects(text) {
      const lowered = text.toLowerCase();
      return lower.every((word) => lowered.includes(word));
    },
    pattern: () =>
      new RegExp(`(?<!${WORD})${source}(?!${WORD})`, isOne || words.every(isGeneric) ? "gu" : "giu"),
  }];
}

/** The general rules, and those for the person and the machine that run idd. */
export function rulesFor({ home = "", name, user, hostname }: Identity): Rule[] {
  const folder = home.replace(/[\\/]$/, "");
  const ownHome: Rule = {
    kind: "a home folder",
    replacement: "~",
    suspects: (text) => folder.length > 2 && text.includes(folder),
    pattern: () => new RegExp(`(?<![\\w.~-])${literal(folder)}(?![\\w-]|\\.\\w)`, "g"),
  };
  return [
    ownHome,
    ...GENERAL_RULES,
    ...[...new Set([hostname, hostname?.split(".")[0]])].flatMap((form) =>
      wordRule("this machine's name", "[redacted-hostname]", form)
    ),
    ...wordRule("your name", "[redacted-name]", name),
    ...wordRule("your user name", "[redacted-user]", user),
  ];
}
