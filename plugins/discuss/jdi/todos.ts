// Adds to the project's todo list under .jdi the things that came up in a phase's interview but are outside
// that phase.
import { type CheckoutWrites, type Files, IMPORT_BYTES } from "../../../lib/api.ts";
import { appendLines, escapeInline } from "./markdown_text.ts";
import { generationOf, type Phase } from "./roadmap.ts";

const TODO_FILE = ".jdi/todos.md";
const TODO_FOLDER = ".jdi/todos";
const CHECKBOX = "- [ ] ";

/** Returns the writes that append the todos that the project does not have yet, whether ticked or not. */
export function todoWrites(
  files: Files,
  { slug }: Phase,
  date: string,
  todos: readonly string[],
): CheckoutWrites {
  const read = (path: string) => files.readText(path, IMPORT_BYTES) ?? "";
  // The third generation of the layout has a file for each phase and date, and the others have a single list.
  const usesFolder = generationOf(files) === 3;
  const path = usesFolder ? `${TODO_FOLDER}/${date}-${slug}.md` : TODO_FILE;
  const existingPaths = usesFolder ? todoFilesOfPhase(files, slug) : [path];
  const existingLines = existingPaths.flatMap((existing) => read(existing).split("\n"));
  const known = new Set(existingLines.map((line) => line.slice(CHECKBOX.length).trim()));

  const wanted = new Set(todos.map((todo) => `(phase ${slug}) ${escapeInline(todo)}`));
  const lines = [...wanted].filter((todo) => !known.has(todo)).map((todo) => CHECKBOX + todo);
  if (lines.length === 0) return {};
  const source = read(path);
  const heading = source === "" && !usesFolder ? ["# Todos", ""] : [];
  return { [path]: appendLines(source, [...heading, ...lines], { afterBlankLine: false }) };
}

function todoFilesOfPhase(files: Files, slug: string): string[] {
  const names = files.list(TODO_FOLDER).filter((name) => name.endsWith(`-${slug}.md`));
  return names.map((name) => `${TODO_FOLDER}/${name}`);
}
