// Between the words of a client's question tool and idd's questions and answers.
import type { QuestionInput } from "../../model/ask_input.ts";
import { MOST_OPTIONS } from "../../model/draft.ts";
import { shortId } from "../../model/ids.ts";
import { withoutX, X_OPTION } from "../../model/options.ts";
import type { QuestionReport } from "../../model/report.ts";
import { clipped, oneLine } from "../../model/text.ts";
import type { Verdict } from "../../model/types.ts";
import { threadLines } from "../../service/render.ts";
import type { Spoken } from "./dialogs.ts";

const TITLE_LENGTH = 200;
const SEPARATOR = ", ";

export interface Offered {
  label: string;
  description?: string;
  preview?: string;
}

/** A list that idd cannot offer as options becomes suggestions for a text. */
export function questionFrom(
  text: string,
  offered: readonly Offered[] = [],
  takesMany = false,
): QuestionInput {
  const [line = "", ...rest] = text.trim().split(/\r?\n/);
  const title = clipped(line, TITLE_LENGTH);
  const body = title === oneLine(line) ? rest.join("\n").trim() : text;
  if (offered.length >= 2 && offered.length <= MOST_OPTIONS) {
    return { title, body, kind: takesMany ? "many" : "one", options: offered };
  }
  const suggestions = offered.map(({ label, description }) =>
    `- ${label}${description ? `: ${description}` : ""}`
  );
  return { title, body: `${body}\n\n${suggestions.join("\n")}`.trim(), kind: "text" };
}

/** As Claude Code writes several picks. */
export function joinWords(words: readonly string[]): string {
  return words.map((word) => /, |"/.test(word) ? JSON.stringify(word) : word).join(SEPARATOR);
}

/** Clients put the labels first, bare or quoted, and what was typed last. A label may hold the separator. */
function splitWords(text: string, labels: readonly string[]): string[] {
  const forms = labels.flatMap((label) => [label, JSON.stringify(label)].map((form) => ({ label, form })));
  const first = forms.sort((a, b) => b.form.length - a.form.length)
    .find(({ form }) => text === form || text.startsWith(form + SEPARATOR));
  if (first === undefined) return [text];
  const others = labels.filter((label) => label !== first.label);
  return [first.label, ...splitWords(text.slice(first.form.length + SEPARATOR.length), others)];
}

/** Undefined if the question was skipped. */
export function verdictFrom({ kind, options }: QuestionReport, spoken: Spoken): Verdict | undefined {
  const own = withoutX(options);
  const labels = own.map(({ text }) => text);
  const words = typeof spoken.words !== "string"
    ? spoken.words
    : kind === "many"
    ? splitWords(spoken.words, labels)
    : [spoken.words];
  const typed = words.filter((word) => !labels.includes(word)).join(SEPARATOR).trim();
  const note = spoken.note?.trim() ?? "";
  if (kind === "text") return typed === "" ? undefined : { choice: "", value: typed, note };
  const picked = own.filter(({ text }) => words.includes(text)).map(({ key }) => key);
  const choice = picked.slice(0, kind === "many" ? undefined : 1).join(",");
  const said = [typed, note].filter(Boolean).join("\n");
  return choice === "" && said === "" ? undefined : { choice: choice || X_OPTION.key, note: said };
}

/** What became of a question in the viewer, for the model. The note says who decided. */
export function spokenOf(report: QuestionReport): { words: string[]; note: string } {
  const { id, state, kind, options, answer, answeredBy, withdrawalNote, replacedBy } = report;
  if (replacedBy !== undefined) {
    const note = `Another question has taken its place in idd. See it with \`show\` for ${
      shortId(replacedBy)
    }.`;
    return { words: ["No answer"], note };
  }
  if (state === "conflict") {
    return {
      words: ["No answer yet"],
      note: `People disagree in idd. Wait with its \`show\` for ${shortId(id)}.`,
    };
  }
  if (state === "open") {
    const next = `It is open in idd as ${
      shortId(id)
    }: reply with \`comment\` if you are asked, and wait with \`show\`.`;
    return { words: ["No answer yet"], note: [...threadLines(report), next].join("\n  ") };
  }
  if (answer === undefined) {
    const reason = withdrawalNote === undefined ? "" : ` The reason: ${withdrawalNote}`;
    return { words: ["No answer"], note: `The question was withdrawn in idd.${reason}` };
  }
  const keys = answer.choices ?? [answer.choice];
  const words = kind === "text" && answer.value !== undefined
    ? [answer.value]
    : withoutX(options).filter(({ key }) => keys.includes(key)).map(({ text }) => text);
  const note = answer.note === "" ? "" : ` Their note, which outranks the choice: ${answer.note}`;
  return {
    words: words.length > 0 ? words : ["None of these"],
    note: `Answered by ${oneLine(answeredBy?.user ?? "a person")} through idd.${note}`,
  };
}

/** For a client that takes no answers, only a reason for not running the tool. */
export function outcomesText(reports: readonly QuestionReport[]): string {
  const lines = reports.map((report) => {
    const { words, note } = spokenOf(report);
    return `- ${oneLine(report.title)} -> ${joinWords(words)}. ${note}`;
  });
  return ["This was asked through idd, and here is the outcome. Do not ask it again.", ...lines].join("\n");
}
