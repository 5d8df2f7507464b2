// Extracts acceptance criteria, links and paths from free text, by its syntax alone. The text is a brief (the
// card or issue that a phase starts from) or a note on a person's answer.
import type { Markdown } from "../../../lib/api.ts";

const LIST_ITEM = /^\s*(?:[-*+]|\d{1,3}[.)]) (\[[ xX]\] )?(.+)/;
const CRITERIA_TITLE = /^\W{0,8}(?:done when|acceptance criteria|definition of done)/i;
const DOCUMENT_PATH = /^[\w./-]+\.(?:md|pdf|rst|adoc|txt)(?:#[\w-]+)?$/;
const MAX_TOKEN_LENGTH = 1000;

/** Returns a brief's criteria: its checklist items, and its bullets under a title such as "Done when". */
export function criteriaIn(brief: string, markdown: Markdown): string[] {
  const criteria: string[] = [];
  let isUnderCriteriaTitle = false;
  for (const { text, quoted, heading, isUnderline } of markdown.linesOf(brief)) {
    if (quoted || isUnderline) continue;
    const [, checkbox, item] = LIST_ITEM.exec(text) ?? [];
    if (item !== undefined) {
      if (checkbox || isUnderCriteriaTitle) criteria.push(item.trim());
    } else if (heading || /^\S/.test(text)) {
      isUnderCriteriaTitle = CRITERIA_TITLE.test(text);
    }
  }
  return criteria;
}

function withoutSurroundingPunctuation(token: string): string {
  const trimmed = token.replace(/^[(['*]+/, "").replace(/[.,;:!?\]'*]{1,5}$/, "");
  // A closing parenthesis is part of a link that has an opening one, as Wikipedia's often do.
  return trimmed.includes("(") ? trimmed : trimmed.replace(/\){1,3}$/, "");
}

/** Splits a text into the pieces that could be a link or a path. */
function tokensOf(text: string): string[] {
  const tokens = text.split(/[\s<>"`]+|\]\(/);
  return tokens.filter((token) => token.length <= MAX_TOKEN_LENGTH).map(withoutSurroundingPunctuation);
}

const isLink = (token: string): boolean => /^https?:\/\/./.test(token);

/** Returns the web links in a text. */
export const linksIn = (text: string): string[] => tokensOf(text).filter(isLink);

/** Returns the web links and the paths of documents in a text. */
export function referencesIn(text: string): string[] {
  return tokensOf(text).filter((token) => isLink(token) || DOCUMENT_PATH.test(token));
}
