// Decisions as plain text.
import { clipped, oneLine } from "../../lib/api.ts";
import { deciderOf, type Decision, listOf, partsOf, statusOf, textOf, titleOf } from "./decision.ts";

const TITLE_WIDTH = 100;

export function decisionLine(decision: Decision): string {
  const title = titleOf(decision);
  const outcome = decision.ratification?.outcome;
  const decider = oneLine(deciderOf(decision));
  const by = [decider && `by ${decider}`, outcome === "ratified" && "ratified"].filter(Boolean).join(", ");
  const brief = clipped(title, TITLE_WIDTH);
  return `${oneLine(decision.id)}  ${statusOf(decision) ?? "-"}  ${by && `${by}  `}${brief}`;
}

const indented = (text: string): string => text.replace(/\n(?=.)/g, "\n  ");
const bullets = (items: readonly string[]): string => items.map((item) => `- ${indented(item)}`).join("\n");

/** What was decided and why, in parts. */
export function sectionsOf(decision: Decision): { heading: string; text: string }[] {
  const options = listOf(decision.options).map(partsOf)
    .map(({ option, outcome }) => outcome ? `${option} (${outcome})` : option);
  const summary = textOf(decision.summary);
  const isReported = deciderOf(decision) === "agent" && decision.question !== undefined;
  return Object.entries({
    Summary: oneLine(summary) === titleOf(decision) ? "" : summary,
    Context: textOf(decision.context),
    Decision: textOf(decision.decision),
    [isReported ? "Note, as an agent reported it" : "In the person's words"]: textOf(decision.user_words),
    Rationale: textOf(decision.rationale),
    Options: bullets(options),
    Consequences: bullets(listOf(decision.consequences).map(textOf)),
    More: textOf(decision.more),
  }).filter(([, text]) => text !== "").map(([heading, text]) => ({ heading, text }));
}

export function sectionsText(decision: Decision): string {
  return sectionsOf(decision).map(({ heading, text }) => `${heading}:\n  ${indented(text)}`).join("\n\n");
}

/** The members that `sectionsText` and the title show. */
export const PROSE_MEMBERS: readonly string[] = [
  "title",
  "context",
  "decision",
  "user_words",
  "rationale",
  "options",
  "consequences",
  "more",
];

export function decisionText(decision: Decision): string {
  const facts = Object.entries({ ...decision, decided_by: deciderOf(decision) })
    .filter(([member]) => !["id", "summary", "markup", "source_digest", ...PROSE_MEMBERS].includes(member))
    .map(([member, value]) => {
      const values = listOf(value).map((item) => typeof item === "string" ? item : JSON.stringify(item));
      return values.join("") && oneLine(`${member.replaceAll("_", " ")}: ${values.join(", ")}`);
    });
  const heading = [`${oneLine(decision.id)}  ${titleOf(decision)}`, ...facts].filter(Boolean).join("\n  ");
  return [heading, sectionsText(decision)].filter(Boolean).join("\n\n");
}
