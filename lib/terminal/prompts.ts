// One question put to a person at a terminal. Enter alone skips, so that no answer is given by accident.
import { matchKey, X_OPTION } from "../model/records/options.ts";
import type { QuestionReport } from "../model/records/report.ts";
import { clipped } from "../model/text/text.ts";
import type { Given } from "../model/operations/verdicts.ts";

export type Prompt = (text: string) => Promise<string | undefined>;

export type Response = { answer: Given } | { comment: { text: string; to?: string } } | "skip" | "quit";

const OTHER_WAYS = "Enter skips, ? asks back, @ hands over, q quits";

/** The keys that were typed, or why the question does not take them. */
function choicesIn({ kind, options }: QuestionReport, typed: string): { choices?: string[]; fault?: string } {
  const isOffered = (key: string) => options.some((option) => option.key === key);
  const whole = matchKey(options, typed);
  if (isOffered(whole)) return { choices: [whole] };
  const keys = typed.split(/[,\s]+/).filter(Boolean).map((key) => matchKey(options, key));
  if (keys.length === 0 || !keys.every(isOffered)) {
    const unknown = kind === "many" && keys.find((key) => !isOffered(key)) || typed;
    return {
      fault: `"${clipped(unknown, 40)}" is not an option's key. To answer in your own words, choose X.`,
    };
  }
  if (kind !== "many") return { fault: "This question takes one choice." };
  return keys.length > 1 && keys.includes(X_OPTION.key)
    ? { fault: "X goes with no other choice." }
    : { choices: keys };
}

/** Undefined when the person thinks better of it. */
async function promptForComment(prompt: Prompt, handsOver: boolean): Promise<Response | undefined> {
  const to = handsOver ? await prompt("To whom? ") : "";
  if (to === undefined) return "quit";
  if (handsOver && to.trim() === "") return undefined;
  const text = await prompt(handsOver ? "A comment (Enter for none): " : "Your question to the agent: ");
  if (text === undefined) return "quit";
  return handsOver || text.trim() !== "" ? { comment: { text, to: to.trim() || undefined } } : undefined;
}

export async function promptFor(question: QuestionReport, prompt: Prompt, lead: string): Promise<Response> {
  const { kind, options } = question;
  const keys = options.map(({ key }) => key).join(", ");
  const request = {
    one: `Your choice (${keys}; ${OTHER_WAYS}): `,
    many: `Your choices (any of ${keys}; ${OTHER_WAYS}): `,
    text: `Your answer (${OTHER_WAYS}): `,
  }[kind];
  for (let above = lead;;) {
    const line = (await prompt(above + request))?.trim();
    const typed = line?.normalize("NFKC");
    if (typed === undefined) return "quit";
    if (typed === "") return "skip";
    const { choices, fault } = choicesIn(question, typed);
    if (choices !== undefined) {
      const explains = choices[0] === X_OPTION.key;
      const note = await prompt(explains ? "Explain: " : "A note (Enter for none): ");
      if (note === undefined) return "quit";
      if (!explains || note.trim() !== "") return { answer: { choices, note: note.trim() } };
      above = "X needs an explanation, so nothing was recorded.\n";
    } else if (typed.toLowerCase() === "q") return "quit";
    else if (typed === "?" || typed === "@") {
      const comment = await promptForComment(prompt, typed === "@");
      if (comment !== undefined) return comment;
      above = "Nothing was sent.\n";
    } else if (kind === "text") return { answer: { value: line } };
    else above = `${fault}\n`;
  }
}
