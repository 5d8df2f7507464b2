// Outside plugins for tests, and a shell in which `idd` is the program under test.
import { dirname, join } from "../../lib/host/path.ts";
import { commandOf, type Folder, type Sandbox } from "./sandbox.ts";

/** A command's source. `members` is source too, and replaces the defaults. */
export function commandSource(name: string, members = "") {
  return `{ name: ${
    JSON.stringify(name)
  }, summary: "Try ${name}", effect: "read", needs: "nothing", examples: [],
    input: v.strictObject({}), run: () => "ran ${name}", render: (result) => result, ${members} }`;
}

/** A module whose default export runs `before`, then returns `value`. */
export function pluginSource(value: string, before = "") {
  return `export default async ({ v, ...api }) => { ${before}\nreturn ${value}; };\n`;
}

/** The same folder on every system. */
export function usePluginFolder(box: Sandbox) {
  box.env.XDG_DATA_HOME = join(box.path, "data");
  return box.at("data/idd/plugins");
}

export async function addPlugin(box: Sandbox, name: string, source = pluginSource(commandSource(name))) {
  box.write(`${name}.js`, source);
  return await box.json(["plugin", "add", `${name}.js`, "--yes"]);
}

/** Puts the idd under test on the sandbox's PATH. Each call to it is logged in `calls`. */
export function putIddOnPath(box: Sandbox) {
  const words = commandOf().map((word) => `'${word}'`).join(" ");
  box.write("calls", "");
  box.write("bin/idd", `#!/bin/sh\necho "$*" >>'${box.path}/calls'\nexec ${words} "$@"\n`, 0o755);
  box.env.PATH = `${join(box.path, "bin")}:${box.env.PATH}`;
}

export function hasProgram(name: string) {
  return Deno.build.os !== "windows" &&
    new Deno.Command("sh", { args: ["-c", `command -v ${name}`] }).outputSync().success;
}

/** Starts a shell command on a terminal of its own, by util-linux's `script`. */
export function onTerminal(folder: Folder, command: string) {
  return folder.spawn(["script", "--quiet", "--return", "--command", command, "/dev/null"], {
    interactive: true,
    env: { TERM: "xterm", LANG: "C.UTF-8", SHELL: "/bin/sh" },
  });
}

export const HAS_TERMINAL = Deno.build.os === "linux" && hasProgram("script");

/** The fenced blocks of docs/plugins.md in one language. */
export function documentedBlocks(language: string) {
  const page = Deno.readTextFileSync(join(dirname(import.meta.dirname!), "..", "docs", "plugins.md"));
  return [...page.matchAll(/^```(\w+)\n(.*?)^```$/gms)].filter((block) => block[1] === language).map((
    block,
  ) => block[2]!);
}
