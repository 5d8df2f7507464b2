// These stand in for some of markdown-it's dependencies, which would be a third of the page's script.
import { decodeNamedCharacterReference } from "decode-named-character-reference";

/** `entities` carries a table of every name, and a browser has its own. */
export function decodeHTMLStrict(reference: string): string {
  return decodeNamedCharacterReference(reference.slice(1, -1)) || reference;
}

/** markdown-it makes one even when its `linkify` option is off, and then never uses it. */
export class LinkifyIt {}

// markdown-it uses `punycode.js` and `mdurl` only to rewrite links, and idd's parser keeps each link as written.
export default {};

/** `uc.micro` spells out Unicode's punctuation and symbols, which a browser knows by name. */
export const P = /\p{P}/u;
export const S = /\p{S}/u;
