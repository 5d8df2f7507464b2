// The parts that a model reads: a block in its instruction file, and a skill.
import { INSTRUCTIONS_HEADING, instructionsBody, SKILL_HEADER, skillBody } from "../../templates/agents.ts";
import { blockIn, locate, MARKDOWN_MARKERS, withBlock, withoutBlock } from "./marked_block.ts";
import type { Part } from "./part.ts";

const INSTRUCTIONS = "instructions";

/** Formatters put a blank line on each side of Markdown that follows a comment. */
const spaced = (body: string): string => `\n${body}\n`;

export const withoutInstructions = (text: string): string => withoutBlock(text, MARKDOWN_MARKERS);

interface Instructions {
  idd: string;
  isPersonal: boolean;
  /** A line for a file that setup creates, where that would hide another which the agent reads now. */
  pointer?: string;
  /** The agent reads no further. */
  readsBytes?: number;
}

export function instructions(
  path: string,
  { idd, isPersonal, pointer, readsBytes = Infinity }: Instructions,
): Part {
  return {
    path,
    what: INSTRUCTIONS,
    add(text, remark) {
      const block = blockIn(text, MARKDOWN_MARKERS) ?? "";
      const earlierPointer = block.slice(0, Math.max(block.indexOf(INSTRUCTIONS_HEADING), 0)).trim();
      const opening = earlierPointer || (withoutInstructions(text).trim() === "" ? pointer : undefined);
      const body = [opening, instructionsBody(idd, isPersonal)].filter(Boolean).join("\n\n");
      const edited = withBlock(text, MARKDOWN_MARKERS, spaced(body));
      if (
        new TextEncoder().encode(edited.slice(0, locate(edited, MARKDOWN_MARKERS)!.end)).length > readsBytes
      ) {
        remark(`is read only up to ${readsBytes / 1024} KiB; move idd's block nearer to its top`);
      }
      return edited;
    },
    remove: withoutInstructions,
  };
}

export function skill(path: string, idd: string): Part {
  return {
    path,
    what: "skill",
    add(text, remark) {
      if (text.trim() !== "" && blockIn(text, MARKDOWN_MARKERS) === undefined) {
        return remark("is a skill of your own, which is kept"), text;
      }
      return withBlock(text.trim() === "" ? SKILL_HEADER : text, MARKDOWN_MARKERS, spaced(skillBody(idd)));
    },
    remove(text) {
      const rest = withoutInstructions(text);
      const isOnlyHeader = /^---\s+name: idd\s+description: .*\s+---\s*$/.test(rest);
      return rest !== text && isOnlyHeader ? "" : rest;
    },
  };
}
