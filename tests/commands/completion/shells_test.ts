// The scripts in the real shells, with Tab pressed on a terminal.
import { assert, assertEquals } from "@std/assert";
import { addPlugin, HAS_TERMINAL, hasProgram, onTerminal, putIddOnPath } from "../../support/plugins.ts";
import { draft, sandbox, until } from "../../support/sandbox.ts";

const TITLE = "Run $(touch pwned) or `touch pwned`: 100%s \\n *?";

/** Each start-up file loads the script as the help says, and makes Ctrl-T log the line and clear it. */
const SHELLS = {
  bash: {
    start: "bash --noprofile --rcfile ../rc -i",
    file: "rc",
    text: `PS1='ready> '; eval "$(idd completions bash)"; bind 'set show-all-if-ambiguous off'
      bind -x '"\\C-t": printf "%s\\n" "$READLINE_LINE" >> ../lines; READLINE_LINE='`,
  },
  zsh: {
    start: "ZDOTDIR=.. zsh -d -i",
    file: ".zshrc",
    text:
      `PS1='ready> '; autoload -U compinit; compinit -u -D; eval "$(idd completions zsh)"; unsetopt auto_menu
      log-line() { print -r -- "$BUFFER" >> ../lines; BUFFER= }; zle -N log-line; bindkey -e '^T' log-line`,
  },
  fish: {
    start: "fish --no-config -C 'source ../rc' -i",
    file: "rc",
    text:
      `function fish_prompt; echo 'ready> '; end; idd completions fish | source; set fish_autosuggestion_enabled 0
      bind \\t complete; bind \\ct 'commandline >> ../lines; commandline ""'`,
  },
};

for (const [shell, { start, file, text }] of Object.entries(SHELLS)) {
  const absent = !HAS_TERMINAL ? "util-linux's script" : hasProgram(shell) ? undefined : shell;
  const name = `Tab completes in ${shell}${absent ? ` (skipped: needs ${absent})` : ""}`;
  Deno.test(name, { ignore: absent !== undefined }, async () => {
    await using box = sandbox();
    putIddOnPath(box);
    const project = await box.project("my shop");
    const id = await project.ok(["add"], { stdin: draft(TITLE) });
    await project.ok(["add"], { stdin: draft("Another question?") });
    await addPlugin(box, "zebra");
    box.write(file, text);
    box.write("lines", "");
    project.write("question.json", "");

    const terminal = onTerminal(project, `stty cols 120 rows 40; ${start}`);
    await until(() => terminal.stdout.includes("ready>"), "the prompt");
    const lines = () => box.read("lines").split("\n").slice(0, -1);
    const cases = [
      ["idd zeb", "idd zebra"],
      ["idd plugin rem", "idd plugin remove"],
      ["idd count --nos", "idd count --nosync"],
      ["idd list --state=op", "idd list --state=open"],
      ["idd add --file=que", "idd add --file=question.json"],
      [`idd -C '../my shop' show ${id.slice(0, 6)}`, `idd -C '../my shop' show ${id.slice(0, 10)}`],
    ];
    for (const [index, [typed]] of cases.entries()) {
      await terminal.write(`${typed}\t\x14`);
      await until(() => lines().length > index, `the completion of ${typed}`);
    }
    assertEquals(lines().map((line) => line.trimEnd()), cases.map(([, completed]) => completed));

    await terminal.write("idd show \t\t");
    // deno-lint-ignore no-control-regex
    const screen = () => terminal.stdout.replace(/\x1b(\[[\d;?]*[A-Za-z]|\(B)/g, "");
    await until(() => screen().includes(TITLE) && screen().includes("Another question?"), "the titles");
    assert(!project.has("pwned"));
    // The shell leaves when its terminal closes.
    await terminal.kill();
  });
}

Deno.test("the ids of thoughts, conflicts and decisions are offered where they are taken", async () => {
  await using box = sandbox();
  const project = await box.project();
  const question = await project.ok(["add"], { stdin: draft() });
  for (const key of ["A", "B"]) await project.idd(["reply", question, key]);
  const [conflict] = (await project.json(["show", question])).conflicts;
  const thought = await project.json(["think", "Cache it"]);
  const decision = await project.json(["decision", "add", "--title", "Use cents"]);
  const offered = async (...words: string[]) =>
    (await box.json(["completions", "zsh", "--", "idd", "-C", "project", ...words, ""])).candidates.map((
      { value },
    ) => value).sort();
  assertEquals(
    await offered("done"),
    [question, conflict.id, thought.id].map((id) => id.slice(0, 10)).sort(),
  );
  assertEquals(await offered("claim", "thought"), [thought.id]);
  assertEquals(await offered("decision", "show"), [decision.id]);
});

Deno.test("Tab goes by what the clone holds, and never waits for the remote", async () => {
  await using box = sandbox();
  const { a, b } = await box.team("a", "b");
  const { id } = await a.json(["ask"], { stdin: draft() });
  await b.ok(["think", "Only a fetch would bring this"]);
  const offered = async (...words: string[]) =>
    (await a.json(["completions", "zsh", "--", "idd", ...words, ""])).candidates.map(({ value }) => value);
  assertEquals(await offered("reply", id), ["A", "B", "X"]);
  assertEquals(await offered("done"), []);
});
