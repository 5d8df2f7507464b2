import { about, defineCommand, v } from "../../lib/api.ts";
import { bashWords } from "../../lib/registry/completion/bash_words.ts";
import { complete } from "../../lib/registry/completion/candidates.ts";
import { enter } from "../../lib/registry/invoke.ts";
import { COMPLETION_SCRIPTS } from "../../templates/completions.ts";

export default defineCommand({
  name: "completions",
  summary: "Print the script that makes Tab complete idd's commands",
  description:
    "It completes commands, flags, choices, and the ids of questions, inbox items and decisions. It knows installed plugins too.\n" +
    'bash, in ~/.bashrc: `eval "$(idd completions bash)"`\n' +
    'zsh, in ~/.zshrc after compinit: `eval "$(idd completions zsh)"`\n' +
    "fish, once: `idd completions fish > ~/.config/fish/completions/idd.fish`",
  section: "upkeep",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({
    shell: about("Your shell", v.picklist(["bash", "zsh", "fish"])),
    line: about(
      "The command line to complete, which the script passes in",
      v.optional(v.array(v.string()), []),
    ),
  }),
  positionals: ["shell", "line"],
  examples: [{ about: "The script for zsh", argv: ["zsh"] }],
  async run({ shell, line }, context) {
    if (line.length === 0) return { script: COMPLETION_SCRIPTS[shell] };
    const words = shell === "bash" ? bashWords(line.join(" ")) : line;
    // A person who presses Tab cannot wait for a remote.
    return await complete(words.slice(1), enter({ ...context, isOffline: true }, "read"));
  },
  render: (result) =>
    "script" in result ? result.script : [
      `${result.kind}\t${result.lead}`,
      ...result.candidates.map(({ value, about = "" }) => `${value}\t${about}`),
    ].join("\n"),
});
