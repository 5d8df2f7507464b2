// The texts that introduce idd to agents: the MCP server's instructions, the block for AGENTS.md and its like,
// and the skill. They leave the details to `idd guide`, so that the copies that users commit do not go stale.

/**
 * The MCP server's instructions. The essentials come first, because Codex shows only the first 250 characters.
 * The `@exec` line is there because Codex otherwise interrupts a script after 30 seconds.
 */
export const SERVER_INSTRUCTIONS: string =
  `Ask a person when a decision is not yours: \`search\`, \`ask\`, then \`show\` with \`wait\` while it is "open". Never \
guess. Take an answer with \`inbox\`, act, call \`done\`. Start a script that waits with \
\`// @exec: {"yield_time_ms": 3600000}\`

Ask about product behaviour, cost, risk, anything hard to undo; \`assume\` if cheap to undo; neither if the code can \
tell you. The person has seen none of your work; pass any link on. Do other work before you wait. The \
person's note outranks the option; X means that none fits. Check \`inbox\` when you start. \`guide\` has the rest.`;

/** The instructions of a team server's MCP endpoint, whose agents have no hooks, and can lose their connection. */
export const REMOTE_INSTRUCTIONS: string = `${SERVER_INSTRUCTIONS}

Give your git \`branch\` to \`inbox\` and \`ask\`. If a call breaks off, make it again: nobody is asked twice.`;

const howToRun = (idd: string): string =>
  `Use the \`idd\` MCP tools if you have them, or else the command \`${idd}\`.`;

export const INSTRUCTIONS_HEADING = "## Asking people (idd)";

/** Matches the instructions block of any release (a heading and one paragraph) if its markers were removed. */
export const INSTRUCTIONS_PATTERN =
  /^## Asking people \(idd\)(?:\r?\n){2}(?:.+\r?\n){0,8}?.*\bidd\S* guide`.*/gm;

/**
 * Returns the block for an agent's instructions file. `idd` is the shell command that starts idd. A personal block
 * goes into the user's home folder, where agents also read it in projects that do not use idd.
 */
export function instructionsBody(idd: string, isPersonal: boolean): string {
  return `${INSTRUCTIONS_HEADING}

${isPersonal ? "In a repository where idd is set up, when" : "When"} a decision is not yours to make, \
ask a person through idd. Never answer for them.
Check the \`inbox\` when you start, \`search\` earlier decisions before you \`ask\`, and mark an answer \`done\` once \
you have acted on it. While a question is "open", nobody has answered: \`show\` with \`wait\`, again if need be.
${howToRun(idd)} Read \`${idd} guide\` before your first question.`;
}

/** The front matter of SKILL.md, which tells an agent when to load the skill. */
export const SKILL_HEADER: string = `---
name: idd
description: Ask a person a question through idd, wait for the answer, and look up earlier \
decisions. Use when a choice of product behaviour, cost or risk is not yours to make, when an action is hard to \
undo, or when the idd inbox has answers to act on.
---
`;

/** Matches the skill's body from any release if its markers were removed. */
export const SKILL_PATTERN = /^# Asking people with idd\r?\n(?:.*\r?\n){0,16}?.* done <id>`\.$/gm;

/** Returns the body of SKILL.md. `idd` is the shell command that starts idd. */
export function skillBody(idd: string): string {
  return `# Asking people with idd

${howToRun(idd)} Tools and subcommands have the same names and results.

1. Read the guide once: \`${idd} guide\`.
2. Do not ask what the code or \`${idd} search <words>\` tells.
3. Ask: \`${idd} ask --title <question> --body <context> --option <one> --option <another>\`. The person has seen
   none of your work. If it is cheap to undo, add \`--assume A\` and go on.
4. Do other work. When none is left: \`${idd} show <id> --wait --timeout 100\`.
   Exit 3 means still open: run it again. As a tool, leave \`timeout\` out. Silence is never an answer.
5. Take the answer with \`${idd} inbox --take <id>\`, act on it, then \`${idd} done <id>\`.`;
}

/**
 * A script for `node -e` that starts the project's installed idd. Node's module lookup finds the package from a
 * subfolder or a nested worktree, where a relative path would not.
 */
export const FIND_IN_PROJECT: string = 'require(process.argv[1]=require.resolve("@debonet/idd/cli"))';

/** The same script for a client that may start it outside the project, and names the project in IDD_WORKSPACE. */
export const FIND_IN_WORKSPACE: string =
  'require(process.argv[1]=require.resolve("@debonet/idd/cli",{paths:[process.env.IDD_WORKSPACE||".","."]}))';
