// What agents are told. The details are in `idd guide`, so files that are committed do not go stale.

export const SERVER_INSTRUCTIONS: string =
  `idd puts multiple-choice questions to people and keeps their answers in git. Use it when you meet a decision that \
is not yours: what the product should do, a trade-off of cost or risk, anything hard to undo.

1. \`inbox\` when you start: answers and thoughts that no agent has handled.
2. \`search\` before you ask; it may be decided already.
3. \`ask\`, then go on with other work. The person has seen none of it, so the question must stand on its own. \
Write characters as they are, not as \\u escapes. Pass any link on to the person.
4. \`show\` with \`wait\` when nothing else is left. "open" means that nobody has answered: call it again. \
Silence is never an answer. The person's note outranks the option; X means that none fits.
5. \`inbox\` with \`take\` before you act on an answer, and \`done\` after.

Pass \`cwd\` if you work in another worktree than the one you started in. \`guide\` has the rest; where it or a tool speaks of exit 3, a result says "Still open" or "Not yet".`;

const howToRun = (idd: string): string =>
  `Use the \`idd\` MCP tools if you have them, or else the command \`${idd}\`.`;

export const INSTRUCTIONS_HEADING = "## Asking people (idd)";

/** `idd` is how a shell starts it. A personal block is read in every project, set up or not. */
export function instructionsBody(idd: string, isPersonal: boolean): string {
  return `${INSTRUCTIONS_HEADING}

${isPersonal ? "In a repository where idd is set up, when" : "When"} a decision is not yours to make, \
ask a person through idd. Never answer for them.
Check the \`inbox\` when you start, \`search\` earlier decisions before you \`ask\`, and mark an answer \`done\` once \
you have acted on it.
${howToRun(idd)} Read \`${idd} guide\` before your first question.`;
}

export const SKILL_HEADER: string = `---
name: idd
description: Ask a person a multiple-choice question through idd, wait for the answer, and look up earlier \
decisions. Use when a choice of product behaviour, cost or risk is not yours to make, when an action is hard to \
undo, or when the idd inbox has answers to act on.
---
`;

export function skillBody(idd: string): string {
  return `# Asking people with idd

${howToRun(idd)} Tools and subcommands have the same names and results.

1. Read the guide once: \`${idd} guide\`.
2. Look for an earlier decision: \`${idd} search <words>\`.
3. Ask: \`${idd} ask --title <question> --body <context> --option <one> --option <another>\`. The person has seen
   none of your work, so say what you found and what each option leads to.
4. Go on with work that does not depend on the answer. When none is left: \`${idd} show <id> --wait --timeout 100\`.
   Exit 3 means still open: run it again. Silence is never an answer.
5. Take the answer with \`${idd} inbox --take <id>\`, act on it, then \`${idd} done <id>\`.`;
}

/** Node's own look-up finds the package from a subfolder or a nested worktree too, where a relative path would not. */
export const FIND_IN_PROJECT: string = 'require(process.argv[1]=require.resolve("@debonet/idd/cli"))';

export const FIND_IN_WORKSPACE: string =
  'require(process.argv[1]=require.resolve("@debonet/idd/cli",{paths:[process.env.IDD_WORKSPACE||".","."]}))';
