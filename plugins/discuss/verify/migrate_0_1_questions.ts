// Migration: recognises the questions with which `idd dod verify` asked for confirmations in version 0.1.0,
// so that they are not asked again. Those questions have no keys, so only their exact wording identifies
// them. Never reword the texts in this file.
import { clipped, digestOf, type Draft } from "../../../lib/api.ts";
import type { DodItem } from "../jdi/dod.ts";
import type { Phase } from "../jdi/roadmap.ts";
import type { CodeState } from "./code_state.ts";

/** The title that 0.1.0 gave to the question about an item. */
export const legacyTitle = (item: DodItem, { slug }: Phase): string =>
  `Confirm for ${slug}: ${clipped(item.text, 160)}`;

/** The words near the end of the question's body that name the command that asked it. */
export const legacySignature = ({ slug }: Phase): string => `\nAsked by \`idd dod verify ${slug}\``;

/**
 * The whole question. `attempt` counts from 1, and went up each time the question was
 * withdrawn and asked again.
 */
export function legacyConfirmationQuestion(
  item: DodItem,
  phase: Phase,
  code: CodeState,
  attempt: number,
): Draft {
  const request = digestOf(phase.slug, code, item.text, attempt).slice(0, 12);
  const changes = code.changes ? " with its present uncommitted changes" : "";
  return {
    title: legacyTitle(item, phase),
    body: [
      `Phase ${phase.position}, ${phase.name}, is done only if this is true, and no command can check it:`,
      item.text,
      item.evidence && `Look at: ${item.evidence}`,
      item.command && `How to check: \`${item.command}\``,
      `Your answer holds only for commit ${code.commit}${changes}.${
        legacySignature(phase)
      } (request ${request}).`,
    ].filter(Boolean).join("\n\n"),
    options: [
      { key: "A", text: "Confirmed: I checked, and it is true" },
      { key: "B", text: "Not met: it blocks the phase" },
      { key: "C", text: "Waived: it is not met, but need not block the phase" },
    ],
  };
}
