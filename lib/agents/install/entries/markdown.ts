// Adds and removes the Markdown that idd writes for the model to read: a block in an instruction file, and a skill.
import {
  INSTRUCTIONS_HEADING,
  INSTRUCTIONS_PATTERN,
  instructionsBody,
  SKILL_HEADER,
  SKILL_PATTERN,
  skillBody,
} from "../../../../templates/agents.ts";
import {
  blockBody,
  findBlock,
  MARKDOWN_MARKERS,
  repairMarkers,
  withBlock,
  withoutBlock,
} from "../editing/marked_block.ts";
import type { ConfigEntry } from "./entry.ts";

const ONLY_SKILL_HEADER = /^---\s+name: idd\s+description: .*\s+---\s*$/;

/** Formatters put a blank line on each side of Markdown that follows a comment, so the block starts out that way. */
function withMarkdownBlock(text: string, body: string): string {
  return withBlock(text, MARKDOWN_MARKERS, `\n${body}\n`);
}

export function withoutInstructions(text: string): string {
  return withoutBlock(repairMarkers(text, MARKDOWN_MARKERS, INSTRUCTIONS_PATTERN), MARKDOWN_MARKERS);
}

/** The pointer that an earlier run of setup put above the block's heading, or "". */
function existingPointer(text: string): string {
  const body = blockBody(text, MARKDOWN_MARKERS) ?? "";
  const headingAt = body.indexOf(INSTRUCTIONS_HEADING);
  return headingAt === -1 ? "" : body.slice(0, headingAt).trim();
}

export interface InstructionsOptions {
  /** How the agent's shell starts idd. */
  shellCommand: string;
  isUserLevel: boolean;
  /** A line that refers to another instruction file, which the client stops reading once this file exists. */
  pointer?: string;
  /** How much of the file the client reads. */
  maxBytes?: number;
}

export function instructionsEntry(path: string, options: InstructionsOptions): ConfigEntry {
  const { shellCommand, isUserLevel, pointer, maxBytes = Infinity } = options;
  return {
    path,
    kind: "instructions",
    isOptional: true,
    add(original, warn) {
      const text = repairMarkers(original, MARKDOWN_MARKERS, INSTRUCTIONS_PATTERN);
      const isNewFile = withoutInstructions(text).trim() === "";
      const firstLine = existingPointer(text) || (isNewFile ? pointer : undefined);
      const body = [firstLine, instructionsBody(shellCommand, isUserLevel)].filter(Boolean).join("\n\n");
      const edited = withMarkdownBlock(text, body);
      const upToBlockEnd = edited.slice(0, findBlock(edited, MARKDOWN_MARKERS)!.end);
      if (new TextEncoder().encode(upToBlockEnd).length > maxBytes) {
        warn(`is read only up to ${maxBytes / 1024} KiB; move idd's block nearer to its top`);
      }
      return edited;
    },
    remove: withoutInstructions,
  };
}

export function skillEntry(path: string, shellCommand: string): ConfigEntry {
  return {
    path,
    kind: "skill",
    isOptional: true,
    add(original, warn) {
      const text = repairMarkers(original, MARKDOWN_MARKERS, SKILL_PATTERN);
      const isNewFile = text.trim() === "";
      if (!isNewFile && findBlock(text, MARKDOWN_MARKERS) === undefined) {
        warn("is a skill of your own, so setup left it unchanged");
        return original;
      }
      return withMarkdownBlock(isNewFile ? SKILL_HEADER : text, skillBody(shellCommand));
    },
    remove(text) {
      const rest = withoutBlock(repairMarkers(text, MARKDOWN_MARKERS, SKILL_PATTERN), MARKDOWN_MARKERS);
      return rest !== text && ONLY_SKILL_HEADER.test(rest) ? "" : rest;
    },
  };
}
