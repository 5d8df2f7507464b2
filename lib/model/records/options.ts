// A question's options, and comparisons of answers. Every question ends in the option X, which lets a person reject
// all the others. The page's script includes this file, so it imports nothing that needs a runtime.
import type { Option, Verdict } from "./types.ts";

export const X_OPTION: Option = { key: "X", text: "None of the above are right. Let me explain:" };

export function withoutX(options: readonly Option[]): readonly Option[] {
  return options.at(-1)?.key === X_OPTION.key ? options.slice(0, -1) : options;
}

/** Returns the options as a person sees them. An older question may have been stored without X. */
export function withX(options: readonly Option[]): readonly Option[] {
  return options.at(-1)?.key === X_OPTION.key ? options : [...options, X_OPTION];
}

/** Returns the key that a person meant: `b` means `B`, unless the question has both. */
export function matchKey(options: readonly Option[], typed: string): string {
  const matches = withX(options).filter(({ key }) => key.toLowerCase() === typed.toLowerCase());
  return matches.length === 1 ? matches[0]!.key : typed;
}

/** Whether an answer is empty. A blank answer may be stored, but is never a decision. */
export function isBlank({ choice, note, value = "" }: Verdict): boolean {
  return choice === "" && note === "" && value === "";
}

/** Whether two answers say the same, whenever they were given. */
export function sameVerdict(a: Verdict, b: Verdict | undefined): boolean {
  return a.choice === b?.choice && a.note === b.note && (a.value ?? "") === (b.value ?? "");
}

/** Returns what a person must add before the answer can be taken, or undefined if it is complete. */
export function missingFromAnswer({ choice, note, value }: Verdict): string | undefined {
  if (note.trim() !== "" || value?.trim()) return undefined;
  if (value !== undefined) return "Write an answer.";
  if (choice === "") return "Choose an option or write a note.";
  return choice === X_OPTION.key ? "X needs a note that explains." : undefined;
}
