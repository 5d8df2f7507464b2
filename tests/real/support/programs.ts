// Other makers' programs that these tests run, at pinned versions, in build/real.
import { host } from "../../../lib/host/mod.ts";
import { join } from "../../../lib/host/path.ts";
import { npm, ROOT } from "../../../scripts/artifacts.ts";

const FOLDER = join(ROOT, "build", "real");
const PLATFORM = `linux-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;

/** Install scripts are not run, so `file` is the program itself, under node_modules. */
export const PROGRAMS = {
  claude: {
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    file: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  },
  codex: { package: "@openai/codex", version: "0.177.4", file: "@openai/codex/bin/codex.js" },
  gemini: { package: "@google/gemini-cli", version: "0.72.0", file: "@google/gemini-cli/bundle/gemini.js" },
  opencode: { package: "opencode-ai", version: "1.19.5", file: `opencode-${PLATFORM}/bin/opencode` },
  copilot: { package: "@github/copilot", version: "1.0.102", file: `@github/copilot-${PLATFORM}/copilot` },
};

export type ProgramName = keyof typeof PROGRAMS;

const fileOf = (name: string) => join(FOLDER, "node_modules", PROGRAMS[name as ProgramName].file);

export async function installPrograms() {
  const dependencies = Object.fromEntries(
    Object.values(PROGRAMS).map((each) => [each.package, each.version]),
  );
  const wanted = JSON.stringify({ private: true, dependencies });
  const done = join(FOLDER, "installed.json");
  if (host.stat(done) && Deno.readTextFileSync(done) === wanted) return;
  for (const name of ["node_modules", "package-lock.json"]) host.remove(join(FOLDER, name));
  host.makeFolder(FOLDER);
  host.writeFile(join(FOLDER, "package.json"), wanted);
  await npm(["install", "--ignore-scripts"], FOLDER);
  host.writeFile(done, wanted);
}

export function programPath(name: ProgramName) {
  if (host.stat(fileOf(name)) === undefined) {
    throw new Error(`${name} is not installed: run \`npm run test:real\``);
  }
  return fileOf(name);
}
