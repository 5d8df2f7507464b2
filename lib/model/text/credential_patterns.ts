// The patterns by which credentials.ts recognises credentials, and tells them from the placeholders that
// documentation uses. To recognise another kind, add a line to `PATTERNS`.

export interface Pattern {
  /** What a message calls it, such as "a GitHub token". */
  kind: string;
  /** A text that every match holds. The pattern is compiled only if this is found, which is rare. */
  literal: string;
  /** A regular expression. A repetition that can fail is bounded or starts once in a run, so scans are linear. */
  pattern: string;
  isPlaceholder(match: string): boolean;
}

const ALNUM = "[A-Za-z0-9]";
const BASE64 = "[A-Za-z0-9+/]";
const WORD = "[\\w-]";
const HEX = "[a-fA-F0-9]";
/** Matches anywhere but inside a word. An escaped line break, as in a pasted log, ends a word too. */
const START = `(?<!(?<!\\\\)${ALNUM})`;

/** Means `{count,}`. That form keeps a backtracking point for each character, and overflows on a long run. */
const atLeast = (count: number, characters: string): string => `${characters}{${count}}${characters}*`;

/** Whether a token ends in EXAMPLE, in one repeated character, or in words, as `sk-proj-your-key-goes-here` does. */
function isSampleToken(match: string): boolean {
  return /EXAMPLE(KEY)?$|(.)\2{15}$|([_-]([a-z]{2,14}|[A-Z]{2,14})){3}$/.test(match.slice(-48));
}

/** Whether a password is a variable, a template's placeholder, a row of stars, or a word such as "password". */
function isSamplePassword(match: string): boolean {
  return /^(\$([A-Z_][A-Z\d_]*|[a-z_]+|\d)|[A-Z_]*(PASS|SECRET|TOKEN|KEY)[A-Z_]*)$/.test(match) ||
    /^([$#]?\{.*\}|\$\(.*\)|\$env:\w+|<.*>|\[.*\]|%\w+%|%(\(\w+\))?[sv]|[*x.…•]+)$/i.test(match) ||
    /^((my|your|the|db)?[_-]?(pass(word|wd)?|pwd?|secret|token)([_-]?here)?|redacted|x-oauth-basic)$/i.test(
      match,
    );
}

function matching(kind: string, literal: string, pattern: string, isPlaceholder = isSampleToken): Pattern {
  return { kind, literal, pattern, isPlaceholder };
}

/** Makes patterns for tokens that are a prefix and at least `count` characters. Spaces separate the `prefixes`. */
function prefixed(kind: string, prefixes: string, count: number, characters = ALNUM): Pattern[] {
  return prefixes.split(" ").map((prefix) =>
    matching(kind, prefix, prefix.replaceAll(".", "\\.") + atLeast(count, characters))
  );
}

/**
 * Matches what lies between a key's header and its material: real or escaped line breaks, quoting, and named fields.
 */
const KEY_PREAMBLE =
  "(?:[\\s\"'`>#*+,]|\\\\{1,2}[rn]|(?:Proc-Type|DEK-Info|Version|Comment|Charset): [^\\r\\n\\\\:]{1,100}(?=[\\r\\n\\\\]| DEK| [\\w+/]{32})){0,200}";

/** Matches a default password of container images and tutorials, in front of a loopback address. */
const LOCAL_DEFAULT =
  "(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|guest|root|admin|minioadmin|neo4j|elastic|" +
  "user|test|dev|demo|example|changeme|changeit|password123)" +
  '@(?:localhost|127(?:\\.\\d{1,3}){3}|\\[::1\\])(?![\\w-]|\\.\\w|[^\\s/"`]{0,256}@)';

export const PATTERNS: readonly Pattern[] = [
  ...prefixed("an idd viewer's token", "idd_", 48, HEX),
  ...prefixed("an idd agent's token", "idd_agent_", 64, HEX),
  ...prefixed("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", 36),
  matching("a GitHub token", "github_pat_", `github_pat_${ALNUM}{22}_${atLeast(40, ALNUM)}`),
  ...prefixed("a GitLab token", "glpat- glrt- gldt- glptt-", 20, WORD),
  matching("an Anthropic key", "sk-ant-", `sk-ant-[a-z]{2,8}\\d\\d-${atLeast(20, WORD)}`),
  ...prefixed("an OpenRouter key", "sk-or-v1-", 32),
  matching("an OpenAI key", "sk-", `${START}sk-(?:proj|svcacct|admin)-${atLeast(32, WORD)}`),
  matching("an API key", "sk-", `${START}sk-${atLeast(32, ALNUM)}`),
  ...prefixed("a Groq key", "gsk_", 48),
  ...prefixed("an xAI key", "xai-", 70),
  ...prefixed("a Perplexity key", "pplx-", 48),
  matching("a Hugging Face token", "hf_", `${START}hf_${atLeast(34, ALNUM)}`),
  matching("an AWS access key", "AKIA", `${START}AKIA[A-Z0-9]{16}`),
  matching("an AWS access key", "ASIA", `${START}ASIA(?=[A-Z]{0,15}\\d)[A-Z0-9]{16}`),
  ...["secret_access_key", "SECRET_ACCESS_KEY", "ecretAccessKey", "Secret Access Key"].map((name) =>
    matching("an AWS secret key", name, `(?<=${name}["']?\\s{0,3}[=:]?\\s{0,3}["']?)${BASE64}{40}`)
  ),
  matching("an Azure storage key", "AccountKey=", `(?<=AccountKey=)${BASE64}{86}==`),
  matching("a Google API key", "AIza", `AIza${WORD}{35}`),
  ...prefixed("a Google OAuth secret", "GOCSPX-", 24, WORD),
  ...prefixed("a Google access token", "ya29.", 40, WORD),
  matching("a Slack token", "xox", `xox[abeprs]-\\d${atLeast(18, "[A-Za-z0-9-]")}`),
  matching("a Slack token", "xapp-", `xapp-\\d-${atLeast(18, "[A-Za-z0-9-]")}`),
  matching(
    "a Slack webhook",
    "hooks.slack.com",
    `hooks\\.slack\\.com/services/T\\w{6,16}/B\\w{6,16}/${atLeast(20, "\\w")}`,
  ),
  matching(
    "a Discord webhook",
    "/api/webhooks/",
    `discord(?:app)?\\.com/api/webhooks/\\d{15,22}/${atLeast(60, WORD)}`,
  ),
  matching("a Telegram bot token", ":AA", `\\d{8,10}:AA${WORD}{33}`),
  ...prefixed("a Stripe key", "sk_live_ rk_live_ sk_test_ rk_test_", 20),
  ...prefixed("a webhook secret", "whsec_", 32, BASE64),
  ...prefixed("an npm token", "npm_", 36),
  ...prefixed("a PyPI token", "pypi-AgE", 50, WORD),
  ...prefixed("a RubyGems key", "rubygems_", 48, HEX),
  ...prefixed("a Docker token", "dckr_pat_", 27, WORD),
  ...prefixed("a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", 64, HEX),
  ...prefixed("a Supabase key", "sbp_ sb_secret_", 30, WORD),
  ...prefixed("a Linear key", "lin_api_", 40),
  ...prefixed("an Atlassian token", "ATATT3", 100, "[\\w=-]"),
  matching("a Vault token", "hvs.", `hvs\\.(?=${WORD}{0,90}\\d)${atLeast(24, WORD)}`),
  ...prefixed("a Shopify token", "shpat_ shpca_ shppa_ shpss_", 32, HEX),
  matching("a SendGrid key", "SG.", `${START}SG\\.${WORD}{16,32}\\.${atLeast(32, WORD)}`),
  matching(
    "a JSON web token",
    "eyJ",
    `(?<!(?<!\\\\)${WORD})eyJ${atLeast(8, WORD)}\\.eyJ${atLeast(8, WORD)}\\.${atLeast(16, WORD)}`,
  ),
  matching(
    "a bearer token",
    "Bearer ",
    `(?<=Bearer )(?=[\\w.+/-]{0,60}\\d)(?=[\\w.+/-]{0,60}${ALNUM}{16})${atLeast(32, "[\\w.+/=-]")}(?<!\\.)`,
  ),
  ...prefixed("a private key", "AGE-SECRET-KEY-1", 58, "[A-Z0-9]"),
  matching(
    "a private key",
    "Private-Lines:",
    `Private-Lines: \\d{1,3}\\s{1,8}${BASE64}{32}[A-Za-z0-9+/=\\r\\n]*`,
  ),
  // A header alone may be talk about keys, so key material must follow it.
  matching(
    "a private key",
    "PRIVATE KEY",
    `-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----${KEY_PREAMBLE}[A-Za-z0-9]${BASE64}{31}` +
      "(?:[^-]{0,20000}-----END [A-Z0-9 ]{0,40}-----|[A-Za-z0-9+/=\\s\\\\]*)",
  ),
  // The lookaheads rule out a port with a query after it, and a container image's tag and digest.
  matching(
    "a password in a URL",
    "://",
    `(?<=://[^\\s/:?#]{0,128}:)(?!\\d{1,5}[?#,;)]|${LOCAL_DEFAULT})` +
      '[^\\s/"`]{1,256}(?=@(?!sha256:)[\\w[<{$])',
    isSamplePassword,
  ),
];
