// Builds the text of `idd --help`, of `idd help <topic>` and of each command's `--help` from the catalog. The
// generated command reference uses the same sections and wording.
import { shellWord } from "../model/text/text.ts";
import { firstWord } from "./spelling.ts";
import type { CatalogEntry, Example, Parameter } from "./types.ts";
import { allParameters, syntaxOf, usageLine } from "./usage.ts";

const TERMINAL_WIDTH = 80;
/** A longer entry in a table's left column gets a line of its own. */
const MAX_LEFT_COLUMN_WIDTH = 28;
/** The headings of the sections that the overview lists in full. */
const EVERYDAY_HEADINGS = { people: "For people", agents: "For agents" };
const OTHER_HEADINGS = { upkeep: "Upkeep", team: "Team", plumbing: "Plumbing", plugins: "Plugins" };
/** Commands in the order that people use them. All others follow in alphabetical order. */
const ORDER_OF_USE =
  "ask show comment inbox done withdraw list search why demo setup serve reply think sync config doctor"
    .split(" ");
/** The sections that only `idd help <topic>` lists, with their titles. */
const TOPICS = { plumbing: "Commands for scripts and hooks", plugins: "Commands that plugins add" };

/** Breaks text at spaces to fit the terminal, and indents every line but the first. */
function wrap(text: string, indent: number): string {
  // This matches as many words as fit on a line, or else one word that is too long to fit.
  const fittingWords = new RegExp(`\\s*\\S.{0,${TERMINAL_WIDTH - indent - 1}}(?= |$)|\\S+`, "g");
  const lines = text.split("\n").flatMap((line) => {
    const pieces = line.match(fittingWords) ?? [""];
    return pieces.map((piece, index) => index === 0 ? piece : piece.trimStart());
  });
  return lines.join(`\n${" ".repeat(indent)}`);
}

/** Lays out names and their explanations in two indented columns. */
function table(rows: readonly (readonly [string, string])[], minWidth = 0): string {
  const widest = Math.max(minWidth, ...rows.map(([left]) => left.length));
  const width = Math.min(widest, MAX_LEFT_COLUMN_WIDTH);
  const rightColumnStart = width + 4;
  return rows.map(([left, right]) => {
    const leftCell = left.length > width
      ? `${left}\n${" ".repeat(rightColumnStart)}`
      : left.padEnd(width + 2);
    return `  ${leftCell}${wrap(right, rightColumnStart)}`.trimEnd();
  }).join("\n");
}

function summaryRows(entries: readonly CatalogEntry[]): [string, string][] {
  return entries.map(({ name, summary }) => [name, summary]);
}

export interface HelpSection {
  key: string;
  heading: string;
  entries: CatalogEntry[];
}

function sectionKey({ plugin, section }: CatalogEntry): string {
  if (plugin !== undefined) return "plugins";
  return section ?? "upkeep";
}

function compareCommands(a: CatalogEntry, b: CatalogEntry): number {
  const rank = ({ name }: CatalogEntry) =>
    ORDER_OF_USE.includes(name) ? ORDER_OF_USE.indexOf(name) : ORDER_OF_USE.length;
  return rank(a) - rank(b) || (a.name < b.name ? -1 : 1);
}

/** Sorts every command into one section, in the order that help and the reference list them. */
export function sectionsOf(catalog: readonly CatalogEntry[]): HelpSection[] {
  const sections = Object.entries({ ...EVERYDAY_HEADINGS, ...OTHER_HEADINGS }).map(([key, heading]) => {
    const entries = catalog.filter((entry) => sectionKey(entry) === key).toSorted(compareCommands);
    return { key, heading, entries };
  });
  return sections.filter(({ entries }) => entries.length > 0);
}

/** Returns the text of `idd --help`, which must fit a terminal of 80 columns and 24 lines. */
export function overview(catalog: readonly CatalogEntry[]): string {
  const sections = sectionsOf(catalog);
  const everyday = sections.filter(({ key }) => key in EVERYDAY_HEADINGS)
    .map(({ heading, entries }) => `${heading}\n${table(summaryRows(entries), 9)}`);
  const upkeep = sections.find(({ key }) => key === "upkeep")!;
  const upkeepNames = new Set(upkeep.entries.map(({ name }) => firstWord(name)));
  return [
    "idd: coding agents ask, people decide, git remembers",
    "usage: idd <command> [arguments] [--json] [-C <dir>]",
    ...everyday,
    `Upkeep: ${wrap([...upkeepNames].join(", "), "Upkeep: ".length)}`,
    "Team: idd help team (a server for people who have no clone)",
    "More: idd help <command>, idd help plugins, idd help plumbing",
  ].join("\n");
}

/** Returns the text of `idd help <topic>`, or undefined if the word is not a topic. */
export function topicHelp(topic: string, catalog: readonly CatalogEntry[]): string | undefined {
  if (!Object.hasOwn(TOPICS, topic)) return undefined;
  const title = TOPICS[topic as keyof typeof TOPICS];
  const entries = sectionsOf(catalog).find(({ key }) => key === topic)?.entries ?? [];
  return `${title}:\n${table(summaryRows(entries))}`;
}

/** Lists the commands of a group, such as `add` and `remove` for `idd plugin`. */
export function groupHelp(group: string, commands: readonly CatalogEntry[]): string {
  const rows = commands.map(({ name, summary }) => [name.slice(group.length + 1), summary] as const);
  return [
    `usage: idd ${group} <command> [arguments]`,
    table(rows),
    `\`idd ${group} <command> --help\` shows more.`,
  ].join("\n\n");
}

/** Formats a command's example as a line that can be pasted into a shell. */
export function exampleLine(name: string, { argv, stdin }: Example): string {
  const command = ["idd", name, ...argv.map(shellWord)].join(" ");
  if (stdin === undefined) return command;
  return `echo ${shellWord(typeof stdin === "string" ? stdin : JSON.stringify(stdin))} | ${command}`;
}

/**
 * Returns a parameter's description, followed by its default and any choices that its syntax does not show.
 */
export function explainParameter(parameter: Parameter): string {
  const { description = "", choices } = parameter;
  const notes: string[] = [];
  if (choices !== undefined && !syntaxOf(parameter).includes(choices.join("|"))) {
    notes.push(`one of ${choices.join(", ")}`);
  }
  if (parameter.default !== undefined) notes.push(`default ${JSON.stringify(parameter.default)}`);
  return (notes.length > 0 ? `${description} (${notes.join("; ")})` : description).trim();
}

/** Returns the text of `idd <command> --help`. */
export function commandHelp(entry: CatalogEntry): string {
  const { name, summary, description, stdin, examples } = entry;
  const parameters = allParameters(entry).filter(({ flag }) => flag !== "help");
  const paragraphs = [`${summary}.\nusage: ${usageLine(entry)}`];
  if (description) paragraphs.push(wrap(description, 0));
  if (stdin?.description) paragraphs.push(`Standard input\n  ${wrap(stdin.description, 2)}`);
  paragraphs.push(table(parameters.map((parameter) => [syntaxOf(parameter), explainParameter(parameter)])));
  if (examples.length > 0) {
    const lines = examples.map((example) => `  # ${example.about}\n  ${exampleLine(name, example)}`);
    paragraphs.push(["Examples", ...lines].join("\n"));
  }
  return paragraphs.join("\n\n");
}
