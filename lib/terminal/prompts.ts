// Asks a person at a terminal what to do with one question. Enter alone skips the question, so that no answer is given
// by accident. Option X is "none of the above", and needs an explanation.
import type { Given } from "../model/operations/verdicts.ts";
import { matchKey, X_OPTION } from "../model/records/options.ts";
import type { QuestionReport } from "../model/records/report.ts";
import { clipped } from "../model/text/text.ts";

/** Prints the text and reads a line. Returns undefined at the end of input. */
export type Prompt = (text: string) => Promise<string | undefined>;

/** What the person has chosen to do. */
export type PromptResult = { answer: Given } | { comment: { text: string; to?: string } } | "skip" | "quit";

/** Nothing has come of what was typed. The person is told why, and is asked again. */
interface Retry {
  retry: string;
}

const OTHER_WAYS = "Enter skips, ? asks back, @ hands over, q quits";

function promptText({ kind, options }: QuestionReport): string {
  const keys = options.map(({ key }) => key).join(", ");
  if (kind === "text") return `Your answer (${OTHER_WAYS}): `;
  if (kind === "many") return `Your choices (any of ${keys}; ${OTHER_WAYS}): `;
  return `Your choice (${keys}; ${OTHER_WAYS}): `;
}

/** Reads the typed text as the keys of options, or says why the question does not take it as that. */
function parseChoices({ kind, options }: QuestionReport, typed: string): string[] | Retry {
  const isOffered = (key: string) => options.some((option) => option.key === key);
  // A key may itself contain a space or a comma, so the whole text is tried first.
  const wholeKey = matchKey(options, typed);
  if (isOffered(wholeKey)) return [wholeKey];

  const keys = typed.split(/[,\s]+/).filter(Boolean).map((key) => matchKey(options, key));
  const unknownKey = keys.find((key) => !isOffered(key));
  if (keys.length === 0 || unknownKey !== undefined) {
    const quoted = clipped(kind === "many" ? unknownKey ?? typed : typed, 40);
    return { retry: `"${quoted}" is not an option's key. To answer in your own words, choose X.` };
  }
  if (kind !== "many") return { retry: "This question takes one choice." };
  if (keys.length > 1 && keys.includes(X_OPTION.key)) return { retry: "X goes with no other choice." };
  return keys;
}

async function promptForNote(prompt: Prompt, choices: string[]): Promise<PromptResult | Retry> {
  const needsNote = choices[0] === X_OPTION.key;
  const line = await prompt(needsNote ? "Explain: " : "A note (Enter for none): ");
  if (line === undefined) return "quit";
  const note = line.trim();
  if (needsNote && note === "") return { retry: "X needs an explanation, so nothing was recorded." };
  return { answer: { choices, note } };
}

async function promptToAskBack(prompt: Prompt): Promise<PromptResult | Retry> {
  const text = await prompt("Your question to the agent: ");
  if (text === undefined) return "quit";
  if (text.trim() === "") return { retry: "Nothing was sent." };
  return { comment: { text } };
}

async function promptToHandOver(prompt: Prompt): Promise<PromptResult | Retry> {
  const to = (await prompt("To whom? "))?.trim();
  if (to === undefined) return "quit";
  if (to === "") return { retry: "Nothing was sent." };
  const text = await prompt("A comment (Enter for none): ");
  if (text === undefined) return "quit";
  return { comment: { text, to } };
}

/** Acts on the person's first line, and prompts for whatever else that needs. */
async function interpret(
  question: QuestionReport,
  prompt: Prompt,
  line: string,
): Promise<PromptResult | Retry> {
  // An input method for Chinese or Japanese may give the full-width form of a letter or a sign.
  const typed = line.normalize("NFKC");
  if (typed === "") return "skip";
  // An option's key comes before the shortcuts, since a question may have an option Q.
  const choices = parseChoices(question, typed);
  if (Array.isArray(choices)) return await promptForNote(prompt, choices);
  if (typed.toLowerCase() === "q") return "quit";
  if (typed === "?") return await promptToAskBack(prompt);
  if (typed === "@") return await promptToHandOver(prompt);
  if (question.kind === "text") return { answer: { value: line } };
  return choices;
}

/** Prints `introduction`, and then prompts until the person has answered, commented, skipped or quit. */
export async function promptFor(
  question: QuestionReport,
  prompt: Prompt,
  introduction: string,
): Promise<PromptResult> {
  let textAbove = introduction;
  while (true) {
    const line = await prompt(textAbove + promptText(question));
    if (line === undefined) return "quit";
    const result = await interpret(question, prompt, line.trim());
    if (typeof result === "string" || !("retry" in result)) return result;
    textAbove = `${result.retry}\n`;
  }
}
