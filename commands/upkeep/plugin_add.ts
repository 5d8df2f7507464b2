import { defineCommand, v } from "../../lib/api.ts";
import { consentedSource, SOURCE_INPUTS } from "../../lib/registry/outside/consent.ts";
import { examineInChildProcess, withPluginPath } from "../../lib/registry/outside/examine.ts";
import { install } from "../../lib/registry/outside/install.ts";
import { flag } from "../../lib/questions/inputs.ts";

export default defineCommand({
  name: "plugin add",
  summary: "Install or update a plugin for this user",
  description:
    "Asks before it runs any of the plugin's code, then copies the file into your data folder. Only that copy " +
    "runs, so add the plugin again after you edit it.",
  section: "upkeep",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    ...SOURCE_INPUTS,
    replace: flag("Replace a plugin of the same name that came from another file"),
  }),
  positionals: ["path"],
  examples: [
    { about: "Install the plugin in a folder", argv: ["./standup"] },
    { about: "From a script", argv: ["standup.js", "--yes"] },
  ],
  async run(input, context) {
    const source = await consentedSource(input, context);
    const { path, hash, text } = source;
    const offer = await withPluginPath(source, examineInChildProcess(source, context));
    const manifest = { ...offer, hash, source: path, addedAt: context.now().toISOString() };
    const change = await install(manifest, text, context.registry.shippedNames(), input.replace);
    return { name: offer.name, change, hash, source: path, commands: offer.commands.map(({ name }) => name) };
  },
  render({ name, change, commands }) {
    const verb = change === "added" ? "Added" : "Updated";
    const heading = change === "unchanged"
      ? `The plugin ${name} is up to date:`
      : `${verb} the plugin ${name}:`;
    return [heading, ...commands.map((command) => `  idd ${command}`)].join("\n");
  },
});
