// Turns a question from a client's own question tool into an idd question, without losing any of its words.
import type { QuestionInput } from "../../model/operations/ask_input.ts";
import { MAX_OPTIONS } from "../../model/records/draft.ts";
import { clipped, oneLine } from "../../model/text/text.ts";

const MAX_TITLE_LENGTH = 200;

export interface ClientOption {
  key?: string;
  label: string;
  description?: string;
  preview?: string;
}

/** A question as a client's dialog shows it. */
export interface ClientQuestion {
  /** The short label above the question. It may be all that tells two questions apart. */
  header?: string;
  text: string;
  options: readonly ClientOption[];
  allowsMany?: boolean;
}

/** The header goes into the title, because lists and digests show nothing else of a question. */
function titleAndBody({ header = "", text }: ClientQuestion): { title: string; body: string } {
  const label = oneLine(header).replace(/:$/, "");
  const wholeText = label === "" ? text.trim() : `${label}: ${text.trim()}`;
  const [firstLine = "", ...otherLines] = wholeText.split(/\r?\n/);
  const title = clipped(firstLine, MAX_TITLE_LENGTH);
  const isClipped = title !== oneLine(firstLine);
  return { title, body: isClipped ? wholeText : otherLines.join("\n").trim() };
}

/** If there are too few or too many options for idd to offer, they become suggestions for a free-text answer. */
export function toQuestionInput(question: ClientQuestion): QuestionInput {
  const { title, body } = titleAndBody(question);
  const { options } = question;
  if (options.length >= 2 && options.length <= MAX_OPTIONS) {
    return { title, body, kind: question.allowsMany ? "many" : "one", options };
  }
  const suggestions = options.map(({ label, description }) =>
    description ? `- ${label}: ${description}` : `- ${label}`
  );
  return { title, body: `${body}\n\n${suggestions.join("\n")}`.trim(), kind: "text" };
}
