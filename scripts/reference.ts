// Generates the command reference, docs/commands.md, from the same definitions as `--help`.
import { exampleLine, explainParameter, sectionsOf } from "../lib/registry/help.ts";
import type { CatalogEntry, Parameter } from "../lib/registry/types.ts";
import { commonFlags, labelOf, syntaxOf, usageLine } from "../lib/registry/usage.ts";
import { shippedCommands } from "./catalog.ts";

/** Turns a help text into Markdown. Backticks mark code in both, and all other markup is escaped. */
function prose(text: string): string {
  const escape = (part: string) => part.replace(/[\\*<[]|\b_|_\b/g, "\\$&");
  // Splitting with a group leaves the code spans at the odd positions.
  return text.split(/(`[^`]*`)/).map((part, index) => index % 2 === 1 ? part : escape(part)).join("");
}

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows]
    .map((cells) =>
      `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |`
    )
    .join("\n");
}

const parameterLine = (parameter: Parameter): string =>
  `- \`${syntaxOf(parameter)}\`: ${prose(explainParameter(parameter))}`;

/** Returns the lines of the flags that three or more commands explain in the same words, such as --wait. */
function sharedFlags(entries: readonly CatalogEntry[]): Set<string> {
  const lines = entries.flatMap(({ parameters }) => parameters.filter(({ flag }) => flag).map(parameterLine));
  return new Set(lines.filter((line) => lines.filter((other) => other === line).length >= 3));
}

/** Lists a command's arguments. Shared flags are only named, because the page explains them once. */
function argumentList(entry: CatalogEntry, shared: ReadonlySet<string>): string {
  const { parameters, stdin } = entry;
  const usage = usageLine(entry);
  const isShared = (parameter: Parameter) => shared.has(parameterLine(parameter));
  const lines = parameters.filter((each) => !isShared(each)).map(parameterLine);
  if (stdin) {
    const flags = stdin.fileFlag ? `, \`--file\` or \`--${stdin.fileFlag}\`` : " or `--file`";
    lines.push(`- Standard input${flags}: ${prose(stdin.description ?? stdin.member)}`);
  }
  const labels = parameters.filter((each) => isShared(each) && !usage.includes(labelOf(each)))
    .map((each) => `\`${labelOf(each)}\``);
  if (labels.length > 0) lines.push(`- [Shared flags](#shared-flags): ${labels.join(", ")}`);
  return lines.join("\n");
}

/** Shows the first example that says more than the usage line does. `--help` has them all. */
function exampleBlock({ name, examples }: CatalogEntry): string {
  const example = examples.find(({ argv, stdin }) =>
    stdin !== undefined || argv.some((word) => word.startsWith("--"))
  );
  return example === undefined ? "" : `\`\`\`sh\n${exampleLine(name, example)}\n\`\`\``;
}

function commandSection(entry: CatalogEntry, shared: ReadonlySet<string>): string {
  const { name, summary, description, effect, needs, mcp } = entry;
  const traits = [effect, needs !== "nothing" && needs, mcp && "MCP"].filter(Boolean).join(", ");
  return [
    `### idd ${name}`,
    // A backslash at the end of a line is Markdown's line break.
    `\`${usageLine(entry)}\` (${traits})\\\n${
      prose(`${summary}. ${description ?? ""}`.trim()).replace(/\n+/g, "\\\n")
    }`,
    argumentList(entry, shared),
    exampleBlock(entry),
  ].filter(Boolean).join("\n\n");
}

const EXIT_CODES = [
  ["0", "Done"],
  ["1", "The project's files, git, a check or a plugin failed"],
  ["2", "Wrong usage or refused input; nothing was written"],
  ["3", "Not yet: the question is still open, consent is needed, or there is nothing to take"],
  ["70", "A bug in idd"],
  ["130", "Interrupted"],
];

/** Returns the reference's text, by its path. */
export async function referenceFiles(): Promise<Record<string, string>> {
  const catalog = (await shippedCommands()).map(({ entry }) => entry);
  const sections = sectionsOf(catalog);
  const shared = sharedFlags(catalog);
  const link = ({ name }: CatalogEntry) => `[${name}](#idd-${name.replace(" ", "-")})`;
  const parts = [
    "<!-- Written by `npm run build` from the commands' definitions. -->\n\n# Command reference",
    table(
      ["Group", "Commands"],
      sections.map(({ heading, entries }) => [heading, entries.map(link).join(", ")]),
    ),
    "The plumbing commands change the files one step at a time and never commit or push; they are for scripts. The " +
    "plugins in this list come with idd. `idd <command> --help` has more examples.",
    "A command is marked _read_, _write_ or _admin_, which changes settings or runs a program. _Repository_ needs " +
    "a git repository, _project_ needs a questionnaire, and _MCP_ is also an agent's tool.",
    "## For every command",
    commonFlags({ needs: "project", stdin: { member: "document" } }).map(parameterLine).join("\n"),
    "`--file` is for commands that read a document, and `--branch` for those that use a questionnaire. `--` ends " +
    "the options. Results go to standard output and remarks to standard error. `--json` makes the result one " +
    'line of JSON, which for a failure is `{"error": {"code", "message", "hint"}}`.',
    table(["Exit code", "Meaning"], EXIT_CODES),
    "## Shared flags",
    "These mean the same in each command that names them.",
    [...shared].join("\n"),
    ...sections.flatMap(({ heading, entries }) => [
      `## ${heading}`,
      ...entries.map((entry) => commandSection(entry, shared)),
    ]),
  ];
  return { "docs/commands.md": `${parts.join("\n\n")}\n` };
}
