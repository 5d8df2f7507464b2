// The text of `idd guide`, which teaches an agent when and how to ask.

/** Returns the guide. `others` are the commands, of any plugin, that contribute a line to "Beyond questions". */
export const guideText = (others: readonly { name: string; guide: string }[]): string =>
  `# Working with idd

Agents ask, people decide, git remembers. Questions and answers live on a git branch of their own, which idd
commits and publishes. Do not edit its files, and never answer a question yourself.

If a command says that there is no questionnaire, run \`idd setup\`. Every command takes \`--json\` and \`--help\`.

If you have idd's MCP tools, use them: they have the commands' names, and work outside your shell's sandbox.

## When a session starts

Run \`idd inbox\`. It lists answers, thoughts and conflicts that no agent has dealt with. Leave one that has
\`leftFor\` to the agent that asked it.

Pass \`--session <name>\` only if a command asks for one.

## Ask, assume, or neither

- Ask when the choice belongs to a person: what the product should do, a trade-off of cost or risk, anything hard
  to undo.
- Assume when it is theirs but cheap to undo: add \`--assume <key>\`, and go on with that option. You hear only if
  they overrule it.
- Do neither when the code, the docs, a quick test or an earlier decision can tell you.

\`idd why <path>\` and \`idd search <words>\` find earlier decisions. With \`--unless-decided\`, and as a tool, \`ask\` may
first give them as \`earlier\`: follow one that settles it, or else ask again.

## Writing a question that stands on its own

The person may read it tomorrow, on a phone, having seen none of your work.

- Title: the question, in one line. One decision to a question.
- Body, in Markdown: what you found and where, an example, and what depends on the choice.
- Options: two to eight, each with what it leads to. X, "None of the above", is added.
- \`kind\` is \`one\`, \`many\`, or \`text\` for a value. \`to\` names who should answer (\`idd people\`); \`attachments\` are images.
- Write UTF-8, not \\u escapes. In PowerShell use \`--file\`.
- Include no credential: records are shared and permanent.

## Asking

    idd ask --json <<'JSON'
    {
      "title": "Should a cart survive signing out?",
      "body": "Carts are kept in the browser. On a shared computer the next customer sees the last one's items.",
      "options": [
        { "label": "Empty it", "description": "The customer loses the cart.", "tag": "Recommended" },
        { "label": "Move it to the account", "description": "Needs a new table." }
      ]
    }
    JSON

For a short one: \`idd ask --title T --option One --option Two\`. A JSON array asks several together.

Read the result:

- \`state\` is open, answered, conflict, superseded or withdrawn. Asking again is safe.
- \`answer\` has the \`choice\` (or \`choices\`, or \`value\`), its \`text\` and the person's \`note\`. The note outranks
  the option. X means that none fits: do what the note says, or ask a better question.
- \`answeredBy\` names the person. An answer with \`reportedBy\` came from an agent's shell, and is unconfirmed.
- \`similar\` lists close earlier questions. If one settles yours, follow it and run \`idd withdraw <id>\` on yours.
- \`published: false\` means that it is safe in this clone only. The next \`idd sync\` publishes it.
- Pass any \`link\` on to the person, or else say that \`idd serve\` opens the viewer.

To reword a question, ask the new one with \`--replaces <id>\`. The start of an id is enough.

## Waiting

Go on with other work. When none is left:

    idd show <id> --wait --timeout 100

Exit 3 means still open: run it again. With no \`--timeout\` it waits as long as it takes, so run that in the
background. As a tool, give \`wait\` and no \`timeout\`. \`idd ask --wait\` asks and waits in one step. Silence is
never an answer, so do not guess.

A person may ask back, in \`comments\`. Reply with \`idd comment <id> <text>\`, and wait again.

If the state is conflict, people disagree: act on neither answer until a person settles it in the viewer.
If it is withdrawn, nobody will answer.

If a decision is out of date, run \`idd retire <id> --note <why>\`. A person's decision holds until they agree.

## Acting on answers

Take an item before you act, so that no other agent does:

    idd inbox --take           # one item, answers to your own questions first; exit 3 if there is none
    idd inbox --take <id>      # that item
    idd done <id>              # when you have acted on it; add --commit HEAD if you committed the change

An answer stays in the inbox until \`done\`, even after a wait has shown it.
An item with \`formerAnswer\` is a correction: undo what followed from the former answer. A thought is
something that a person wants you to know; a \`standing\` one holds for every agent, and needs no \`done\`.
Use \`idd inbox --take-over <id>\` only when its owner is surely gone.

## Beyond questions

Each of these explains itself with \`--help\`.

${others.map(({ name, guide }) => `- \`idd ${name}\` ${guide}`).join("\n")}

## Finishing

Withdraw your questions that no longer matter. \`idd list --markdown\` gives the branch's decisions for a pull
request. If a merge is refused over a questionnaire, run the commands that it prints. If anything else seems wrong,
\`idd doctor\` names the fix.`;
