// The command reference, from the same definitions as `--help`.
import { exampleLine, explainParameter, sectionsOf } from "../lib/registry/help.ts";
import type { CatalogEntry, Parameter } from "../lib/registry/types.ts";
import { commonFlags, syntaxOf, usageLine } from "../lib/registry/usage.ts";
import { shippedCommands } from "./catalog.ts";

/** Help's text as Markdown: backticks mark code in both, and nothing else may mean anything. */
function prose(text: string): string {
  return text.split(/(`[^`]*`)/).map((part, index) =>
    index % 2 ? part : part.replace(/[\\*<[]|\b_|_\b/g, "\\$&")
  )
    .join("");
}

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows]
    .map((cells) =>
      `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |`
    )
    .join("\n");
}

function parameterTable(parameters: readonly Parameter[]): string {
  const rows = parameters.map((each) => [`\`${syntaxOf(each)}\``, prose(explainParameter(each))]);
  return table(["Argument", "Meaning"], rows);
}

const EFFECTS = { read: "Reads", write: "Writes", admin: "Changes settings or runs a program" };
const NEEDS = { nothing: "", repository: "; needs a git repository", project: "; needs a questionnaire" };

function commandSection(entry: CatalogEntry): string {
  const { name, summary, description, parameters, stdin, examples, effect, needs, mcp } = entry;
  const lines = examples.map((example) => `# ${example.about}\n${exampleLine(name, example)}`);
  return [
    `### idd ${name}`,
    `${prose(summary)}. ${EFFECTS[effect]}${NEEDS[needs]}${mcp ? "; also an MCP tool" : ""}.`,
    `\`\`\`\n${usageLine(entry)}\n\`\`\``,
    description && prose(description).replace(/\n+/g, "\n\n"),
    parameters.length > 0 && parameterTable(parameters),
    stdin &&
    `Standard input, or \`--file\`${stdin.fileFlag ? ` or \`--${stdin.fileFlag}\`` : ""}: ${
      prose(stdin.description ?? stdin.member)
    }.`,
    lines.length > 0 && `\`\`\`sh\n${lines.join("\n")}\n\`\`\``,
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

/** The command reference, docs/commands.md, by path. */
export async function referenceFiles(): Promise<Record<string, string>> {
  const sections = sectionsOf((await shippedCommands()).map(({ entry }) => entry));
  const link = ({ name }: CatalogEntry) => `[${name}](#idd-${name.replace(" ", "-")})`;
  const parts = [
    "<!-- Written by `npm run build` from the commands' definitions. -->\n\n# Command reference",
    table(
      ["Group", "Commands"],
      sections.map(({ heading, entries }) => [heading, entries.map(link).join(", ")]),
    ),
    "## For every command",
    parameterTable(commonFlags({ needs: "project", stdin: { member: "document" } })),
    "`--file` is for commands that read a document, and `--branch` for those that use a questionnaire. `--` ends " +
    "the options. Results go to standard output and remarks to standard error. `--json` makes the result one " +
    'line of JSON, which for a failure is `{"error": {"code", "message", "hint"}}`.',
    table(["Exit code", "Meaning"], EXIT_CODES),
    ...sections.flatMap(({ heading, entries }) => [`## ${heading}`, ...entries.map(commandSection)]),
  ];
  return { "docs/commands.md": `${parts.join("\n\n")}\n` };
}
