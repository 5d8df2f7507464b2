// Detects items of a Definition of Done for which nobody could tell whether they are met.
import { normalizeWords } from "../jdi/markdown_text.ts";
import { Item } from "./document/schema.ts";

/** Stock phrases, in English and Portuguese, that state an opinion instead of a fact. */
const SUBJECTIVE_PHRASE = new RegExp(
  `\\b(?:${
    [
      "clean code|code is clean|well (?:documented|tested|designed)|(?:high|good) quality|best practices",
      "performance (?:is )?(?:ok|okay|good|fine)|good performance|fast enough|user friendly|looks good",
      "tests (?:work|ok)|(?:everything|it) works$|works (?:well|fine)",
      "codigo limpo|boa performance|bem documentad[oa]|qualidade alta|alta qualidade|testes ok",
    ].join("|")
  })\\b`,
);
/** A number, a name in backticks or a path, any of which can make such a phrase checkable. */
const SOMETHING_CONCRETE = /\d|`[^`]+`|\w\/\w/;
const ALWAYS_PASSES = /^(?:true|:|exit 0|echo(?: [^|&;$<>]*)?)$|(?:\|\||;) ?(?:true|:|exit 0)$/;

/** Returns the reason that an item cannot be checked, or undefined if it can. */
export function whyUnmeasurable({ text, verify, evidence }: Item): string | undefined {
  const judgement = SUBJECTIVE_PHRASE.exec(normalizeWords(text))?.[0];
  if (judgement && !SOMETHING_CONCRETE.test(text)) {
    return `"${judgement}" is a judgement, with no number, path or name to go by`;
  }
  if (verify === undefined && evidence === undefined) return "nothing says how to verify it";
  if (verify !== undefined && ALWAYS_PASSES.test(verify)) return "its command cannot fail";
  return undefined;
}
