import { about, defineCommand, Text, v } from "../../lib/api.ts";
import { uninstall } from "../../lib/registry/outside/install.ts";

export default defineCommand({
  name: "plugin remove",
  summary: "Uninstall a plugin",
  description: "Its records and settings stay in every project, and its records go on syncing.",
  section: "upkeep",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    name: about("The plugin's name, from `idd plugin list`", v.pipe(Text, v.title("plugin"))),
  }),
  positionals: ["name"],
  examples: [{ about: "Uninstall one", argv: ["standup"] }],
  async run({ name }, { registry }) {
    await uninstall(name, registry.shippedNames());
    return { name };
  },
  render: ({ name }) => `Removed the plugin ${name}.`,
});
