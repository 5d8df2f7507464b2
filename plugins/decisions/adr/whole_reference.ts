// Says whether a reference after "Supersedes" means a whole ADR (architecture decision record) of this repository.
// Such a reference takes that ADR out of force, so one that may mean less, or something else, does not count.

/** The words that may come before a reference to a whole ADR, as in "the earlier decision in ADR-3". */
const INTRODUCTORY_WORDS = new Set(
  `the our both all and also as well of in from by adr adrs record records decision decisions made recorded
  earlier previous prior old older original former existing following whole entire entirely fully completely
  replaces obsoletes deprecates 和 与 及 と`.split(/\s+/),
);

/** Matches the start of a text that limits the reference before it, such as "'s retry rule" or ", section 2". */
const LIMIT_AT_START =
  /^['’]s\b|^[^\p{L}.;]*?(?:§|(?:only|for(?! the (?:\w+ )?reason)|except|regarding|where|as far as|with (?:respect|regard)|sections?|paragraphs?|(?:decision|rule|point|item|clause) #?\d+)\b)/iu;
/** Matches words that limit a reference anywhere in its clause. */
const LIMIT_IN_CLAUSE =
  /\b(?:partly|partial|partially|in part)\b|\sonly\W*$|部分|一部|\b(?:in|of|from) (?!this )(?:\S+ ){1,3}repo(?:sitory)?\b/i;
const END_OF_CLAUSE = /[.;,](?:\s|$)|[。；]|\b(?:and|because|since|which)\b/i;

/** Whether the words before a reference leave it whole. "The retry rule of" and another project's name do not. */
export function introducesWholeAdr(before: string): boolean {
  const words = before.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words.every((word) => INTRODUCTORY_WORDS.has(word));
}

/** Whether the text after a reference limits it to a part of the ADR, or places it in another repository. */
export function limitsReference(after: string): boolean {
  const clause = after.replace(/^[\s,]+/, "").split(END_OF_CLAUSE, 1)[0]!;
  return LIMIT_AT_START.test(after) || LIMIT_IN_CLAUSE.test(clause);
}

/** A reference with the text around it. `link` has the text and the target of a link, or a bare web address. */
interface ReferenceInText {
  before: string;
  link: { text?: string; target?: string; address?: string };
  after: string;
}

export function meansWholeAdr({ before, link, after }: ReferenceInText): boolean {
  const target = link.target ?? link.address ?? "";
  const pointsAtSection = /#./.test(target) || /§|\bsection \d/i.test(link.text ?? "");
  const isWebPage = /^https?:/i.test(target) && !/\.(?:mdx?|markdown)\b/i.test(target);
  return !pointsAtSection && !isWebPage && introducesWholeAdr(before) && !limitsReference(after);
}
