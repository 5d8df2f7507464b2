import { about, API_VERSION, defineCommand, Refusal, v } from "../../lib/api.ts";
import { host } from "../../lib/host/mod.ts";
import { join } from "../../lib/host/path.ts";
import { findNameClashes, PLUGIN_NAME, PLUGIN_NAME_RULE } from "../../lib/registry/outside/names.ts";
import { pluginScaffold } from "../../templates/plugin.ts";

export default defineCommand({
  name: "plugin new",
  summary: "Start a plugin in a new folder, with a working command and its test",
  section: "upkeep",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    name: about(
      "The name of the plugin, its command and its folder",
      v.pipe(v.string(), v.regex(PLUGIN_NAME, PLUGIN_NAME_RULE)),
    ),
  }),
  positionals: ["name"],
  examples: [{ about: "Start one whose command is `idd standup`", argv: ["standup"] }],
  run({ name }, { cwd, files, registry }) {
    const [clash] = findNameClashes({ name, commands: [{ name }] }, registry.shippedNames(), []);
    if (clash !== undefined) throw new Refusal(clash, { code: "name-clash", hint: "Choose another name." });
    if (files.kind(name) !== undefined && (files.kind(name) !== "folder" || files.list(name).length > 0)) {
      throw new Refusal(`${name} already exists here`, { hint: "Choose another name, or another folder." });
    }
    const scaffold = pluginScaffold(name, API_VERSION);
    // The files are written to a temporary folder that is then renamed, so a failure leaves no partial plugin.
    const folder = join(cwd, name);
    const tempFolder = join(cwd, `.${name}.${host.randomHex(4)}`);
    try {
      host.makeFolder(tempFolder);
      for (const [file, text] of Object.entries(scaffold)) host.writeFile(join(tempFolder, file), text);
      if (files.kind(name) !== undefined && files.list(name).length === 0) host.remove(folder);
      host.rename(tempFolder, folder);
    } finally {
      host.remove(tempFolder);
    }
    return { name, folder, files: Object.keys(scaffold) };
  },
  render: ({ name, files }) =>
    [
      `Wrote ${files.map((file) => `${name}/${file}`).join(", ")}.`,
      "",
      `  idd plugin add ${name}     # install it, and again after each edit`,
      `  idd ${name}`,
      `  cd ${name} && node --test`,
    ].join("\n"),
});
