// The files that `idd plugin new` writes. The command has checked that the plugin's name is a plain word, so it
// needs no escaping here.

const plugin = (name: string, apiVersion: number): string =>
  `// An idd plugin is this one file. It gets the API as an argument, and imports nothing from idd but types.

/** @param {typeof import("@debonet/idd")} api */
export default ({ about, defineCommand, definePlugin, v }) =>
  definePlugin({
    name: "${name}",
    apiVersion: ${apiVersion},
    commands: [
      defineCommand({
        name: "${name}",
        summary: "Greet someone, and say how many questions are open",
        // "write" if the command changes records or files.
        effect: "read",
        // "repository" or "project" if it can't do without one.
        needs: "nothing",
        // Agents get it as a tool of \`idd mcp\`.
        mcp: true,
        // Each member is a flag, unless it is a positional. Help, validation and completion follow from this.
        input: v.strictObject({
          who: about("Whom to greet", v.optional(v.string(), "world")),
          shout: about("Use capitals", v.optional(v.boolean(), false)),
        }),
        positionals: ["who"],
        examples: [{ about: "Greet the team", argv: ["team", "--shout"] }],
        // Return a value and print nothing: the value is what --json and MCP give.
        async run({ who, shout }, context) {
          const open = await context.hasProject() ? await context.questions.list({ state: ["open"] }) : [];
          const greeting = \`Hello, \${who}!\`;
          return {
            greeting: shout ? greeting.toUpperCase() : greeting,
            open: open.length,
          };
        },
        render: ({ greeting, open }) => \`\${greeting} Open questions: \${open}\`,
      }),
    ],
  });
`;

const test = (name: string): string =>
  `// Run with \`node --test\`. It needs Node 20 or later, and idd on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

/** An idd in a scratch folder, with this plugin installed there and not among your own. */
function scratchIdd(t) {
  const folder = mkdtempSync(join(tmpdir(), "${name}-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const idd = (...args) =>
    execFileSync("idd", args, {
      cwd: folder,
      env: { ...process.env, XDG_DATA_HOME: folder },
      encoding: "utf8",
      // npm installs idd as a .cmd file on Windows, and only a shell runs those.
      shell: process.platform === "win32",
    }).trimEnd();
  copyFileSync(new URL("plugin.js", import.meta.url), join(folder, "plugin.js"));
  idd("plugin", "add", "plugin.js", "--yes");
  return idd;
}

test("${name} greets, and counts the open questions", (t) => {
  const idd = scratchIdd(t);
  assert.equal(idd("${name}"), "Hello, world! Open questions: 0");

  idd("init", "Scratch", "0".repeat(64));
  idd("ask", "--title", "Ship?", "--body", "Ready.", "--option", "Yes", "--option", "No");
  assert.deepEqual(JSON.parse(idd("${name}", "team", "--shout", "--json")), { greeting: "HELLO, TEAM!", open: 1 });
});
`;

const readme = (name: string): string =>
  `# ${name}

A plugin for idd. It adds the command \`idd ${name}\`.

\`\`\`sh
idd plugin add .   # install it, and again after each edit
idd ${name} --help
node --test        # needs Node 20 or later, and idd on the PATH
\`\`\`

For types in your editor, install \`@debonet/idd\` here as a development dependency. That package's
\`docs/plugins.md\` shows what a plugin can do, and \`specs/plugins.md\` has the whole API.
`;

/** Returns the text of each file, by file name. */
export function pluginScaffold(name: string, apiVersion: number): Record<string, string> {
  const manifest = {
    name: `idd-plugin-${name}`,
    version: "0.1.0",
    private: true,
    type: "module",
    main: "plugin.js",
    scripts: { test: "node --test" },
  };
  return {
    "plugin.js": plugin(name, apiVersion),
    "plugin.test.js": test(name),
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "README.md": readme(name),
  };
}
