import { Refusal } from "../errors.ts";
import { forEachString } from "./json.ts";

export interface Credential {
  /** Such as "a GitHub token". */
  kind: string;
  start: number;
  end: number;
}

/**
 * Each row: the kind, a literal that every match holds, and the pattern. Most text holds no literal, and then
 * no pattern is compiled. Every repetition that can fail is bounded, so a scan is linear.
 */
const PATTERNS: readonly (readonly [kind: string, literal: string, pattern: string])[] = [
  ...["ghp_", "gho_", "ghu_", "ghs_", "ghr_"].map((prefix) =>
    ["a GitHub token", prefix, `${prefix}[A-Za-z0-9]{36,}`] as const
  ),
  ["a GitHub token", "github_pat_", "github_pat_[A-Za-z0-9]{22}_[A-Za-z0-9]{40,}"],
  ["a GitLab token", "glpat-", "glpat-[\\w-]{20,}"],
  ["an Anthropic key", "sk-ant-", "sk-ant-[a-z]{2,8}\\d\\d-[\\w-]{20,}"],
  ["an OpenRouter key", "sk-or-", "sk-or-v1-[A-Za-z0-9]{32,}"],
  ["an OpenAI key", "sk-", "\\bsk-(?:proj|svcacct|admin)-[\\w-]{32,}"],
  ["an API key", "sk-", "\\bsk-[A-Za-z0-9]{32,}"],
  ...["AKIA", "ASIA"].map((prefix) =>
    ["an AWS access key", prefix, `(?<![A-Za-z0-9])${prefix}[A-Z0-9]{16}`] as const
  ),
  ...["secret_access_key", "SECRET_ACCESS_KEY"].map((name) =>
    ["an AWS secret key", name, `(?<=${name}["']?\\s{0,3}[=:]\\s{0,3}["']?)[A-Za-z0-9/+]{40}`] as const
  ),
  ["an Azure storage key", "AccountKey=", "(?<=AccountKey=)[A-Za-z0-9/+]{86}=="],
  ["a Google API key", "AIza", "AIza[\\w-]{35}"],
  ["a Google OAuth secret", "GOCSPX-", "GOCSPX-[\\w-]{24,}"],
  ["a Google access token", "ya29.", "ya29\\.[\\w-]{40,}"],
  ["a Slack token", "xox", "xox[abeprs]-\\d[A-Za-z0-9-]{18,}"],
  ["a Slack token", "xapp-", "xapp-\\d-[A-Za-z0-9-]{18,}"],
  ["a Slack webhook", "hooks.slack.com", "hooks\\.slack\\.com/services/T\\w{6,16}/B\\w{6,16}/\\w{20,}"],
  ["a Stripe key", "k_live_", "[sr]k_live_[A-Za-z0-9]{20,}"],
  ["a Stripe key", "k_test_", "[sr]k_test_[A-Za-z0-9]{20,}"],
  ["an npm token", "npm_", "npm_[A-Za-z0-9]{36,}"],
  ["a PyPI token", "pypi-AgE", "pypi-AgE[\\w-]{50,}"],
  ["a Hugging Face token", "hf_", "\\bhf_[A-Za-z0-9]{34,}"],
  ["a DigitalOcean token", "_v1_", "do[opr]_v1_[a-f0-9]{64}"],
  ["a Vault token", "hvs.", "hvs\\.[\\w-]{24,}"],
  ["a Shopify token", "shp", "shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}"],
  ["a SendGrid key", "SG.", "SG\\.[\\w-]{16,32}\\.[\\w-]{32,}"],
  ["a JSON web token", "eyJ", "(?<![\\w-])eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]{16,}"],
  [
    "a private key",
    "PRIVATE KEY",
    // A header alone is talk about keys; it takes key material after it, on real or escaped lines.
    "-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----[^]{0,200}?[A-Za-z0-9+/]{32}(?:[A-Za-z0-9+/=\\s]|\\\\[rn])*" +
    "(?:-----END [A-Z0-9 ]{0,40}-----)?",
  ],
  ["a password in a URL", "@", '(?<=://[^\\s/:@]{0,128}:)[^\\s/@"`]{1,256}(?=@[\\w\\[])'],
];

/** What documentation writes where a secret would go. */
const PLACEHOLDER =
  /EXAMPLE(KEY)?$|(.)\2{15}$|^(?:[<{[$%].*|\*+|x+|\.+|…|(?:my|your)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token)|redacted)$/i;

/** Every credential in a text, in order and without overlaps. */
export function findCredentials(text: string): Credential[] {
  const found: Credential[] = [];
  for (const [kind, literal, pattern] of PATTERNS) {
    if (!text.includes(literal)) continue;
    for (const match of text.matchAll(new RegExp(pattern, "g"))) {
      if (!PLACEHOLDER.test(match[0])) {
        found.push({ kind, start: match.index, end: match.index + match[0].length });
      }
    }
  }
  const merged: Credential[] = [];
  for (const credential of found.sort((a, b) => a.start - b.start)) {
    const previous = merged.at(-1);
    if (previous && credential.start < previous.end) previous.end = Math.max(previous.end, credential.end);
    else merged.push(credential);
  }
  return merged;
}

export function maskCredentials(text: string): string {
  let masked = "", done = 0;
  for (const { start, end } of findCredentials(text)) {
    masked += `${text.slice(done, start)}***`;
    done = end;
  }
  return masked + text.slice(done);
}

/** Refuses a value, naming each member that holds a credential and its kind, never the text. */
export function refuseCredentials(value: unknown, name = ""): void {
  const problems = new Set<string>();
  forEachString(value, (text, path) => {
    for (const { kind } of findCredentials(text)) {
      problems.add(
        `${
          maskCredentials(path) || "a member's name"
        } holds ${kind}; records are shared and permanent, so leave it out`,
      );
    }
  }, name);
  if (problems.size > 0) throw new Refusal([...problems], { code: "credential" });
}
