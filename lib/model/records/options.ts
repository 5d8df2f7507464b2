// No imports that need a runtime: the page's script uses this too.
import type { Option, Verdict } from "./types.ts";

export const X_OPTION: Option = { key: "X", text: "None of the above are right. Let me explain:" };

export function withoutX(options: readonly Option[]): readonly Option[] {
  return options.at(-1)?.key === X_OPTION.key ? options.slice(0, -1) : options;
}

/** The options as a person sees them: an older question may not store X. */
export function withX(options: readonly Option[]): readonly Option[] {
  return options.at(-1)?.key === X_OPTION.key ? options : [...options, X_OPTION];
}

/** `b` means `B`, unless the question has both. */
export function matchKey(options: readonly Option[], typed: string): string {
  const matches = withX(options).filter(({ key }) => key.toLowerCase() === typed.toLowerCase());
  return matches.length === 1 ? matches[0]!.key : typed;
}

/** A blank may be stored, but is never a decision. */
export function isBlank({ choice, note, value = "" }: Verdict): boolean {
  return choice === "" && note === "" && value === "";
}

export function sameVerdict(a: Verdict, b: Verdict | undefined): boolean {
  return a.choice === b?.choice && a.note === b.note && (a.value ?? "") === (b.value ?? "");
}

/** Why a person's answer says too little to be taken, if it does. */
export function missingFromAnswer({ choice, note, value }: Verdict): string | undefined {
  if (note.trim() !== "" || value?.trim()) return undefined;
  if (value !== undefined) return "Write an answer.";
  if (choice === "") return "Choose an option or write a note.";
  return choice === X_OPTION.key ? "X needs a note that explains." : undefined;
}
