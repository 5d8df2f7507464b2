// Checks what a person gives as an answer against the question, and converts it to the stored form. A verdict is
// the content of an answer: the choice, the note and, for a `text` question, the value.
import { Refusal } from "../../errors.ts";
import { refuseCredentials } from "../text/credentials.ts";
import { matchKey, missingFromAnswer, sameVerdict, withX, X_OPTION } from "../records/options.ts";
import { quoteKey } from "../format/problems.ts";
import { fromFormat1Verdict, toFormat1Verdict } from "../format/format_1.ts";
import type { Answer, Question, Verdict } from "../records/types.ts";

/** An answer as it is given. Several keys come as `choices`, or in `choice` with commas between them. */
export interface Given extends Partial<Verdict> {
  choices?: readonly string[];
}

/** An answer that the person had seen, as a report shows it. */
export type Seen = Verdict & { time: string };

function refuse(message: string, hint?: string): never {
  throw new Refusal(message, { hint });
}

/** Returns the chosen keys in the options' order, and refuses a choice that the question does not allow. */
function chosenKeys({ kind, options }: Question, { choice = "", choices }: Given): string[] {
  const offered = withX(options).map(({ key }) => key);
  // A key may itself hold a comma or a space, so the whole choice is tried first.
  const isOneKey = offered.includes(matchKey(options, choice));
  const typed = choices ?? (isOneKey ? [choice] : choice.split(/[,\s]+/));
  const keys = new Set(typed.filter((key) => key !== "").map((key) => matchKey(options, key)));
  const unknownKey = [...keys].find((key) => !offered.includes(key));
  if (unknownKey !== undefined) {
    if (kind === "text") refuse("this question has no options", "Give your answer with --text.");
    const unknown = kind === "many" || choices ? unknownKey : choice;
    refuse(
      `choice ${quoteKey(unknown)} is not one of the question's options: ${offered.map(quoteKey).join(", ")}`,
    );
  }
  if (keys.size > 1 && kind !== "many") refuse(`this question takes one option, not ${keys.size}`);
  if (keys.size > 1 && keys.has(X_OPTION.key)) {
    refuse("X cannot be chosen with other options", "Add a --note instead.");
  }
  return offered.filter((key) => keys.has(key));
}

/** Returns the answer as it is stored, or throws a `Refusal` that says what is wrong with it. */
export function storedAnswer(question: Question, given: Given): Omit<Answer, "time"> {
  const { note = "" } = given;
  const value = given.value?.replaceAll("\r\n", "\n").trim() || undefined;
  refuseCredentials({ note, text: value });
  const choice = chosenKeys(question, given).join(",");
  if (value !== undefined && question.kind !== "text") {
    refuse("this question has options, and takes no text", "Choose one, or give your words with --note.");
  }
  if (value !== undefined && choice !== "") refuse("X cannot be given with a text");
  if (missingFromAnswer({ choice, note, value }) !== undefined) {
    const lacksText = question.kind === "text" && choice === "";
    throw new Refusal(
      lacksText
        ? "the answer is blank"
        : `${choice || "an answer without an option"} needs a note that explains`,
      { code: "blank-answer", hint: `Give one with ${lacksText ? "--text" : "--note"}.` },
    );
  }
  return toFormat1Verdict(question, { choice, note, value });
}

/**
 * Returns the stored form of an answer that a person saw. It is not in `current` if they saw it in another clone.
 */
export function storedSeen(question: Question, seen: Seen, current: readonly Answer[]): Answer {
  const isSeen = (answer: Answer) =>
    answer.time === seen.time && sameVerdict(fromFormat1Verdict(question, answer), seen);
  return current.find(isSeen) ?? { ...toFormat1Verdict(question, seen), time: seen.time };
}
